/* Options, for both programs. Help, manual pages and completions come from the same tables. */
#pragma once

#include "base/arena.h"

enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_TROUBLE };

struct option_spec {
    const char *name;  /* Without the dashes. */
    const char *value; /* Its placeholder, such as "FILE" or "this|that"; NULL for a flag. */
    const char *help;  /* A short sentence with no full stop. */
    char letter;       /* Optional. */
};

/* Set the first three fields. */
struct command_line {
    struct arena *arena;
    const char *program;
    const char *command; /* NULL if there is none. */
    struct word_list operands;
    struct given_option *given;
    size_t n_given;
};

/* Reads the words after argv[0]. {0} ends `specs`. A mistake ends the program. */
void line_parse(struct command_line *line, const struct option_spec *specs, int argc, char **argv);

/* The last value given, "" for a flag, or NULL. */
const char *line_value(const struct command_line *line, const char *name);
struct word_list line_values(const struct command_line *line, const char *name);
/* Refuses a value that is no whole number within the bounds. */
int64_t line_int(const struct command_line *line, const char *name, int64_t fallback,
                 int64_t lowest, int64_t highest);
/* The index of the value among the choices, of which the first is the default. */
int line_choice(const struct command_line *line, const char *name, const char *const *choices);
/* Reads digits, and the spaces around them. */
bool read_size(const char **text, int64_t *size);

/* Says what is wrong, points to --help and exits with STATUS_TROUBLE. */
PRINTF_LIKE(2) _Noreturn void line_refuse(const struct command_line *line, const char *format, ...);
/* The part of --help that follows the usage line. `description` may be NULL. */
void print_options(const char *description, const struct option_spec *specs);
