/*
 * Writes a model again with some of its fields changed. Every other byte is copied from the source,
 * so unknown fields and weights stay as they are, and memory does not grow with them.
 *
 * A field is named by the span of its body, and the model itself by source_span.
 */
#pragma once

#include "format/encode.h"
#include "format/wire.h"

struct splice *splice_new(struct window *window);
bool splice_is_empty(const struct splice *splice);

void splice_remove(struct splice *splice, struct span field);
/* Gives a string another value. */
void splice_replace(struct splice *splice, struct span field, const struct name *text);
/* Writes the message `other`, with its own edits, in the place of `field`. For reordering. */
void splice_place(struct splice *splice, struct span field, struct span other);

/* Removes the message's fields of that number, which is below 64. */
void splice_clear(struct splice *splice, struct span message, uint32_t number);
/* Buffers for fields to add before and after those that the message has. */
struct buffer *splice_front(struct splice *splice, struct span message);
struct buffer *splice_back(struct splice *splice, struct span message);
/* Clears a string field, and adds it again with this value. */
void splice_set(struct splice *splice, struct span message, uint32_t number,
                const struct name *text);

/* Writes from the descriptor's position. Returns the size, or a negative errno. */
int64_t splice_write(struct splice *splice, int fd);
/* Copies all of a source likewise. */
int64_t splice_copy(struct arena *arena, const struct source *source, int fd);
