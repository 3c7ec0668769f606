/* The sizes, shapes and types of a result, as text. */
#pragma once

#include "render/page.h"

/* "3", "2*batch", or "?" for null. */
const char *size_text(struct arena *arena, const cJSON *size);
/* "[batch,3,?]", or "[...]" for null. */
const char *shape_text(struct arena *arena, const cJSON *shape);
/* These take a {dtype, shape, ...} object: "seq(float)" and "4 of [2,3]". */
const char *value_type_text(struct arena *arena, const cJSON *value);
const char *value_shape_text(struct arena *arena, const cJSON *value);
/* "{batch,3}", "-1..1" or "0..inf, reaches 0..4.2"; "" if nothing is known of the elements. */
const char *value_elements_text(struct arena *arena, const cJSON *value);

/* Whether print_symbols would print anything. */
bool symbols_need_words(struct arena *arena, const cJSON *symbols);
/* Explains those of a result's `symbols` that need it, under a heading. */
void print_symbols(const struct page *page, const cJSON *symbols);
