/* The manual page and the shells' completions, written from the command table when building. */
#pragma once

#include "client/options.h"

void write_manual(struct arena *arena);
void write_bash(struct arena *arena);
void write_zsh(struct arena *arena);
void write_fish(struct arena *arena);
