/* Facts and symbols as JSON, for every method that shows shapes. */
#pragma once

#include "base/json.h"
#include "dims/printer.h"
#include "shapes/inference.h"

/* An integer, an expression or null. */
void json_add_dim(cJSON *parent, const char *key, struct dim_printer *printer, struct dim dim);
/* Adds `shape`: an empty array to fill, or null for an unknown rank. */
cJSON *json_add_shape(cJSON *object, int rank);
/* Appends {name, dtype, shape} to an array, and returns it. */
cJSON *json_add_value(cJSON *array, struct dim_printer *printer, const struct inference *inference,
                      const struct value *value);
/* Adds `inputs`: those that a caller feeds. */
void json_add_inputs(cJSON *object, struct dim_printer *printer, const struct inference *inference);
/* The same, and `describe` adds more to each. */
typedef void input_describer(cJSON *input, const struct value *value, void *data);
void json_add_inputs_with(cJSON *object, struct dim_printer *printer,
                          const struct inference *inference, input_describer *describe, void *data);
/*
 * Fills an array with the input symbols, in the pool's order, then the other symbols and the
 * abbreviations that were printed. Call it last.
 */
void json_fill_symbols(cJSON *array, struct dim_printer *printer,
                       const struct inference *inference);
