/* Words for the numbers that tracing stored in the place of sizes. */
#pragma once

#include "lint/flow.h"

/* Names the stored element, in a note and among the tensors. */
void describe_frozen(struct lint *lint, struct finding *finding, const struct frozen *frozen);
/* Lists the other nodes at which sizes of that symbol are stored. */
void describe_others(struct lint *lint, struct finding *finding, size_t symbol);

#define HELP_SIZE_FROM_TENSOR                                                                      \
    "Export again with the size taken from the tensor: x.shape[0], not len(x), int(...) or a "     \
    "number. Naming the axes of a static export afterwards is not enough."
