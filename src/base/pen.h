/* What json_add_* do when the parent is a pen; see rows.h. */
#pragma once

#include "base/json.h"

enum { PEN_TYPE = 1 << 12 }; /* Beyond cJSON's types and flags. */

static inline bool is_pen(const cJSON *item)
{
    return item && item->type == PEN_TYPE;
}

/* `bracket` is '{' or '['. Returns the pen for what is within. */
cJSON *pen_open(cJSON *handle, const char *key, char bracket);
/* `json` is written as it is. */
void pen_write(cJSON *pen, const char *key, const char *json, size_t length);
void pen_write_text(cJSON *pen, const char *key, const char *text);
/* Deletes the item. */
void pen_write_tree(cJSON *pen, const char *key, cJSON *item);

/* With U+FFFD for invalid bytes. NULL without memory. */
cJSON *json_string(const char *text);
/* Counts bytes of the result towards json_limit_size. */
void json_count_bytes(size_t bytes);
