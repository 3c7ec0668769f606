/* Follows weights to the nodes that use them, and activations from birth to last use. */
#pragma once

#include "profile/profile.h"
#include "shapes/infer.h"

struct memory *memory_new(struct profile *profile, const struct model *model);
/* Accounts for the node of the latest row: sets its parameters, its bytes and `is_folded`. */
void memory_visit(struct memory *memory, struct infer *in);
/* The rows from `first` on are a loop: what they read from before it stays until its end. */
void memory_repeat(struct memory *memory, size_t first);
/* Whether every activation so far has a known size. */
bool memory_is_known(const struct memory *memory);
/* Sets the live bytes of each row, and the peak. */
void memory_finish(struct memory *memory);
/* In place of that. */
void memory_release(struct memory *memory);
