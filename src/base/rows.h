/*
 * A JSON array with an entry for each node or tensor. As a tree it would take six times the room
 * of its text and longer to build than the analysis, so it is kept as text, in one raw item of the
 * result, and no more than one row is ever a tree.
 */
#pragma once

#include "base/json.h"

#include <stdio.h>

/*
 * Adds such an array, and returns a pen: something to fill with json_add_* as if it were the array.
 * What those return are pens too. Nothing can be read back from a pen, and adding to one ends those
 * within it.
 */
cJSON *rows_open(struct arena *arena, cJSON *parent, const char *key);
/* Until this, the tree may only be added to or deleted. */
void rows_close(cJSON *handle);

struct rows {
    struct arena *scratch; /* Holds the row, and is reset for the next. */
    const char *text;
    const cJSON *item;
};

/* For any array, whether text or tree. NULL counts as empty. */
struct rows rows_of(struct arena *arena, const cJSON *array);
/* NULL after the last. */
const cJSON *rows_next(struct rows *rows);
size_t rows_count(const cJSON *array);
bool rows_are_empty(const cJSON *array);
/* An array, in any of these forms. */
bool is_list(const cJSON *item);
/* Whether there are rows anywhere below. */
bool holds_rows(const cJSON *parent);

/* What json_print gives, without a copy of the rows. */
void json_write(struct arena *arena, FILE *out, const cJSON *item);

/*
 * As json_parse, but only for what json_print and json_write give, and into the arena: the tree is
 * never deleted. Arrays of objects under `keys` stay text. `text` is spoilt, and must last.
 */
cJSON *rows_parse(struct arena *arena, char *text, const char *const *keys);
