#pragma once

#include "client/command.h"

void help_overview(FILE *out);
void help_command(struct arena *arena, const struct command *command);
