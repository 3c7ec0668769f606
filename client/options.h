/* Reading the command line. */
#pragma once

#include "client/command.h"

/* The command's own options, then the shared ones that it takes. {0} ends the list. */
const struct option_spec *options_of(struct arena *arena, const struct command *command);
/* Fills `call` from the words after the command's name, which is argv[0]. */
void options_parse(struct invocation *call, int argc, char **argv);
/* Checks what options_parse found, and sets `params` and the other shared fields. */
void options_settle(struct invocation *call);
