#pragma once

#include "fix/fixer.h"

/*
 * Replaces each If by its one branch that works at the model's sizes. A runtime infers both when it
 * loads the model, so a branch that cannot run stops it even if that branch is never taken. ONNX
 * Runtime's optimiser may also fail in folding an If whose condition has become a constant.
 * Where the data chooses, the If stays without --unsafe, and that branch becomes one that only
 * fails. So does the body of a Loop that cannot run.
 */
void drop_dead_branches(struct fixer *fixer);
