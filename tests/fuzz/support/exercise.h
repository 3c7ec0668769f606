/* Runs the client's commands in this process, on a model in a furnished scratch directory. */
#pragma once

#include "base/util.h"

/* Every command, with several sets of options each. They print to the standard streams. */
void exercise_fully(const char *name, const void *model, size_t length);
/* One of those, which the model's bytes choose. */
void exercise_briefly(const char *name, const void *model, size_t length);
