/* Reading and making the facts of sequences. */
#pragma once

#include "shapes/infer.h"

/* The input as a sequence of tensors. Never NULL: it may be unknown in every respect. */
const struct container *sequence_input(const struct infer *in, uint32_t slot);
/* The item at a position counted from the front, which may be unknown. */
struct fact sequence_item(struct infer *in, const struct container *sequence, struct dim position);
/* The sequence of these items, which are kept. There is at least one. */
struct fact sequence_of_items(struct infer *in, const struct fact *items, size_t count);
