/*
 * A JSON array with an entry for each node or tensor. As a tree it would take six times the room
 * of its text and longer to build than the analysis. So it is one item of the result, which holds
 * either the text or, while the analysis lasts, the means to make the rows as they are read.
 */
#pragma once

#include "base/json.h"

#include <stdio.h>

/*
 * Adds the few rows of one step, if it has any, with json_add_*; false past the last step. Steps
 * come in order from 0, perhaps several times over. `array` is a pen: nothing can be read back from
 * it or its parts, and adding to one ends those within it. Texts must last until the next step.
 */
typedef bool rows_maker(void *state, size_t step, cJSON *array);

/*
 * If it `defers`, the rows are lazy: the steps are gone through now only to count the rows and for
 * their effects, and `state` must last as long as the item is read.
 */
void rows_add(struct arena *arena, cJSON *parent, const char *key, rows_maker *make, void *state,
              bool defers);
/* Whether this is that first time, so that a maker may leave its rows empty. */
bool rows_are_only_counted(const cJSON *array);

struct rows {
    struct arena *scratch; /* Holds the row, and is reset for a later one. */
    const char *text;
    const cJSON *item;
    const struct lazy_rows *lazy;
    cJSON *pen;
    size_t step;
};

/* For any array, in whichever form. NULL counts as empty. */
struct rows rows_of(struct arena *arena, const cJSON *array);
/* NULL after the last. */
const cJSON *rows_next(struct rows *rows);
size_t rows_count(const cJSON *array);
bool is_list(const cJSON *item);
/* Whether anything below is text or lazy; and whether anything is lazy. */
bool holds_rows(const cJSON *parent);
bool holds_lazy_rows(const cJSON *parent);

/* What json_print would give if the rows were trees. */
void json_write(struct arena *arena, FILE *out, const cJSON *item);
