/*
 * Changes single fields, wherever in a model they lie, and leaves every other byte as it is. For
 * changes to the graph there is edit/edit.h.
 *
 * A field is named by the span of its body, and the model itself by source_span.
 */
#pragma once

#include "format/pieces.h"

struct splice *splice_new(struct window *window);
bool splice_is_empty(const struct splice *splice);

void splice_remove(struct splice *splice, struct span field);
/* Gives a string another value. */
void splice_replace(struct splice *splice, struct span field, const struct name *text);
/* Removes the message's fields of that number, which is below 64. */
void splice_clear(struct splice *splice, struct span message, uint32_t number);
/* For fields to add after those that the message has. */
struct pieces *splice_back(struct splice *splice, struct span message);

/* Appends the changed model to `out`. */
void splice_finish(struct splice *splice, struct pieces *out);
