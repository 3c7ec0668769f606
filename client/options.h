/* Reading the command line. */
#pragma once

#include "client/command.h"

/* The command's own options, then the shared ones that it takes. {0} ends the list. */
const struct option_spec *options_of(struct arena *arena, const struct command *command);
/* Checks the parsed line, and sets `params` and the other shared fields. */
void options_settle(struct invocation *call);
