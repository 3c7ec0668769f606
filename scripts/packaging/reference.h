/* Manual pages and the shells' completions, written from the tables of options when building. */
#pragma once

#include "service/command_line.h"

/* One command, or a whole program that has none. */
struct usage {
    const char *command, *operands, *description; /* Each may be NULL. */
    const char *summary;
    const char *const *formats;
    const struct option_spec *options;
};

struct program {
    struct arena *arena;
    const char *name;
    struct usage *usages;
    size_t n_usages;
    bool has_commands;
};

#define FOR_USAGES(usage, program)                                                                 \
    for (const struct usage *usage = (program)->usages;                                            \
         (usage) < (program)->usages + (program)->n_usages; (usage)++)

void write_manual(const struct program *program);
void write_bash(const struct program *program);
void write_zsh(const struct program *program);
void write_fish(const struct program *program);
