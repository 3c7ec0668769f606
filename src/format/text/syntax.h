/* The keywords that the reader and the printer of the text syntax share. */
#pragma once

#include "model/model.h"

/* By enum type_kind, with "" where there is none. NULL ends it. */
extern const char *const type_kind_words[];

/* Stands for an element type of 0. */
#define UNDEFINED_WORD "undefined"

enum header_kind { HEADER_INT, HEADER_STRING, HEADER_OPSETS, HEADER_ENTRIES };

struct header_key {
    const char *word;
    enum header_kind kind;
    uint32_t model_field, function_field; /* 0 where the key does not apply. */
};

/* In the order in which they are printed; an entry with no word ends them. */
extern const struct header_key header_keys[];
enum { HEADER_KEY_COUNT = 9 };

/* Whether it has an element type, or is an opaque one, at the innermost level. `type` may be NULL.
 */
bool type_is_whole(const struct type *type);
