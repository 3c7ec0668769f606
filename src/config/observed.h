/* The `input_ranges` and `ranges` parameters. docs/precision.md describes them. */
#pragma once

#include "base/entry.h"
#include "ranges/stated.h"

void read_input_ranges(struct stated *stated, const struct entry *object);
/* From the object, or from the file that it names. */
void read_observed(struct stated *stated, const struct entry *ranges,
                   struct dependencies *dependencies);
