/* What a command of onnxlint-client is, and what it is given. */
#pragma once

#include "api/api.h"

enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_TROUBLE };

struct option_spec {
    const char *name;  /* Without the dashes. */
    const char *value; /* Its placeholder, such as "FILE"; NULL for a flag. */
    const char *help;  /* A short sentence with no full stop. */
    char letter;       /* Optional. */
};

/* Options that several commands take. All take --help, --version and --color. */
enum option_group {
    OPTIONS_SIZES = 1,   /* --input-shape, --dim */
    OPTIONS_RULES = 2,   /* --target, --skip-weights, --select, --ignore */
    OPTIONS_FAIL_ON = 4, /* --fail-on */
    OPTIONS_SOCKET = 8,  /* --socket */
    OPTIONS_DAEMON = 16, /* --socket, --no-daemon */
    OPTIONS_VALUES = 32, /* --input-range, --ranges */
};

struct invocation {
    struct arena *arena; /* For the main thread. A refusal ends the program with STATUS_TROUBLE. */
    const struct command *command;
    struct word_list operands;
    const char *format; /* One of the command's. */
    /* The sizes and rules options as API parameters, without those not given. Add to it freely. */
    cJSON *params;
    enum severity fail_on; /* SEVERITY_DEFAULT for never. */
    const char *socket;    /* NULL unless given. */
    bool no_daemon;
    bool colour; /* For standard output. */
    struct given_option *given;
    size_t n_given;
};

/* commands/NAME.c defines `command_NAME`. Help, manual pages and completions come from this. */
struct command {
    const char *name;
    const char *operands;           /* For the usage line: "MODEL", "PATH...". */
    const char *summary;            /* One line with no full stop. */
    const char *description;        /* Optional sentences, which are wrapped; "\n" starts a line. */
    int min_operands, max_operands; /* -1 is any number. */
    unsigned groups;                /* enum option_group */
    const char *const *formats;     /* For --format, the default first; may be NULL. */
    const struct option_spec *options;   /* Its own, ended by {0}; may be NULL. */
    bool takes_axis_names;               /* In --input-shape. */
    int (*run)(struct invocation *call); /* Returns the exit status. main checks stdout after it. */
};

/* NULL ends it. */
extern const struct command *const command_table[];

/* The command's own options. */
bool option_given(const struct invocation *call, const char *name);
/* The last value given, or NULL. */
const char *option_value(const struct invocation *call, const char *name);
struct word_list option_values(const struct invocation *call, const char *name);
/* Adds the values to `params` as a list, if there are any. */
void option_pass_values(struct invocation *call, const char *name, const char *key);
/* The same, with each value split at commas and spaces. */
void option_pass_words(struct invocation *call, const char *option, const char *key);
/* Values of the form KEY=VALUE, as an object under the option's name. */
void option_pass_pairs(struct invocation *call, const char *option, const char *example);
/* Refuses a value that is no whole number within the bounds. */
int64_t option_int(const struct invocation *call, const char *name, int64_t fallback,
                   int64_t lowest, int64_t highest);

/* Flushes standard output. Returns the errno of the first failure to write it, or 0. */
int flush_output(void);
/* "onnxlint-client: ..." on standard error, as inert text. */
PRINTF_LIKE(1) void complain(const char *format, ...);
/* Complains, points to --help and exits with STATUS_TROUBLE. */
PRINTF_LIKE(2) _Noreturn void usage_error(const struct invocation *call, const char *format, ...);
