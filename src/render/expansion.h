/* Expressions with their abbreviations written out, for output that has no place to define them. */
#pragma once

#include "base/names.h"
#include "render/page.h"

struct expansion {
    struct names names;
    const char **texts; /* In parentheses, by id in `names`. */
};

/*
 * Of a result's `symbols`. A formula's symbol, or an abbreviation that would be very long, stays in
 * use and is defined in a remark.
 */
struct expansion expansion_of(const struct page *page, const cJSON *symbols);
/* Takes an expression or a shape. */
const char *expansion_apply(struct arena *arena, const struct expansion *expansion,
                            const char *text);
