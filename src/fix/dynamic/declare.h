#pragma once

#include "fix/fixer.h"

/* Renames each declared axis, the inputs' apart, whose size in that inference is not as declared.
 */
void declare_dynamic_sizes(struct fixer *fixer, const struct inference *inference);
