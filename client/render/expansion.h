/* Expressions with their abbreviations written out, for output that has no place to define them. */
#pragma once

#include "base/json.h"
#include "base/names.h"

struct expansion {
    struct names names;
    const char **texts; /* By id in `names`. */
};

/*
 * Of a result's `symbols`. A formula's symbol, or an abbreviation that would be very long, stays in
 * use and is passed to `define`.
 */
struct expansion expansion_of(struct arena *arena, const cJSON *symbols,
                              void (*define)(const char *name, const char *expression));
/* Takes an expression or a shape. */
const char *expansion_apply(const struct expansion *expansion, const char *text);
