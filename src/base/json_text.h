/*
 * Reads back what json_print and json_write gave, and no other JSON, into trees that lie in an
 * arena and are never deleted. NULL for anything else.
 */
#pragma once

#include "base/json.h"

/* Arrays of objects under `keys` stay text, as rows (base/rows.h). `text` is spoilt, and must last.
 */
cJSON *json_text_parse(struct arena *arena, char *text, const char *const *keys);
/* One item of an array. Moves on to the next, or to the closing bracket. */
const cJSON *json_text_next(struct arena *arena, const char **text);
