/* Why a size that was asked for fails, and which would work. */
#pragma once

#include "shapes/inference.h"

/*
 * If a node fails only because of the sizes in `options`, adds to its fault the rules that they
 * break, the nearest sizes that work, and sizes to try. If it fails only because a size
 * left free was taken not to be 0, the inference is done again at 0, with a warning. Costs nothing
 * otherwise.
 */
void sizes_explain_faults(struct model *model, const struct inference_options *options,
                          struct inference *inference);
