/* Sizes as people write them: "past+seq", "2*((height+1)//2)", "min(seq,512)". */
#pragma once

#include "dims/dim.h"

/* What a name stands for; it may be unknown. */
typedef struct dim dim_lookup(void *data, const char *name);

/*
 * Reads whole numbers, names, + - * // %, min, max and brackets, as Python would. False if the text
 * is anything else, or nests too deeply.
 */
bool dim_parse(struct dim_pool *pool, const char *text, dim_lookup *lookup, void *data,
               struct dim *result);
/* Whether the text is just a name. */
bool dim_text_is_name(const char *text);
