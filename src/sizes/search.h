/* Particular sizes: some that work, and some that fail. Values are arrays, by symbol. */
#pragma once

#include "sizes/sizes.h"

/* Where a value may be missing. */
enum { NO_SIZE = -1 };

/* NO_SIZE for every symbol. */
int64_t *sizes_no_values(const struct sizes *sizes);
/* Moves the values to working ones nearby. False if it finds none. */
bool sizes_repair(struct sizes *sizes, int64_t *values);
/* Values that work; NULL if none were found. */
int64_t *sizes_example(struct sizes *sizes);

/*
 * The sizes of one symbol that work with the others as given, by the constraints up to `last`, or
 * by all if that is NULL. False if none are found.
 */
bool sizes_along(struct sizes *sizes, const int64_t *values, uint32_t symbol,
                 const struct demand *last, struct size_set *set);
