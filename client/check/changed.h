/* Which models a change to some files concerns, as for a commit hook. */
#pragma once

#include "client/command.h"

/*
 * The models among the operands, and those that keep their data in one of the others. What the
 * configuration excludes is left out.
 */
struct word_list changed_models(const struct invocation *call);
