/* Pens stand in for an array of rows (base/rows.h), and json_add_* pass on what they are given. */
#pragma once

#include "base/json.h"

#include <stdio.h>

enum { PEN_TYPE = 1 << 12 }; /* Beyond cJSON's types and flags. */

static inline bool is_pen(const cJSON *item)
{
    return item && item->type == PEN_TYPE;
}

/* Goes on from the "[" in a raw item, as json_print would. With `out`, the text passes to that. */
cJSON *pen_of_text(struct arena *arena, cJSON *raw, FILE *out);
/* Makes trees in `scratch`, which refer to the texts that it is given. */
cJSON *pen_of_trees(struct arena *arena, struct arena *scratch);
cJSON *pen_that_counts(struct arena *arena);

/* The first of the rows since the last time, or NULL. */
const cJSON *pen_take_trees(cJSON *handle);
/* Returns how many rows there were. */
int pen_finish(cJSON *handle);

/* `type` is cJSON_Object or cJSON_Array. Returns the pen for what is within. */
cJSON *pen_open(cJSON *handle, const char *key, int type);
/* cJSON_True, cJSON_False or cJSON_NULL. */
void pen_write_word(cJSON *handle, const char *key, int type);
void pen_write_int(cJSON *handle, const char *key, int64_t value);
/* A finite one. */
void pen_write_real(cJSON *handle, const char *key, double value);
void pen_write_text(cJSON *handle, const char *key, const char *text);

/* Counts bytes of the result towards json_limit_size. */
void json_count_bytes(size_t bytes);
