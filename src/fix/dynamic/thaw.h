/* Puts the inputs' sizes in the place of the numbers that tracing stored. */
#pragma once

#include "fix/fixer.h"
#include "flow/thaw.h"

/* As thaw_obstacle, and also whatever the model's opset cannot express. */
struct obstacle thaw_edit_obstacle(const struct thaw *thaw, const bool *opened);
/* There is no obstacle. Declarations are brought in line, too. */
void thaw_edit(struct fixer *fixer, const struct thaw *thaw);

/* The obstacle to the thaw of lint_flow, which must not be NULL. */
struct obstacle lint_thaw_obstacle(struct lint *lint);
/* For a finding at a node that has a stored size. */
extern const struct repair repair_traced_sizes;
