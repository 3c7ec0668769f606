/* What a command of onnxlint-client is, and what it is given. */
#pragma once

#include "results/severity.h"
#include "service/command_line.h"
#include "service/engine.h"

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
    onnxlint *lint;      /* Likewise; it lasts as long as the arena. */
    const struct command *command;
    struct command_line line;
    struct word_list operands; /* The line's. */
    const char *format;        /* One of the command's. */
    /* The sizes and rules options as parameters, without those not given. Add to it freely. */
    cJSON *params;
    enum severity fail_on; /* SEVERITY_DEFAULT for never. */
    const char *socket;    /* NULL unless given. */
    bool no_daemon;
    bool colour; /* For standard output. */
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

/* The command's own options: see service/command_line.h. */
#define option_value(call, name) line_value(&(call)->line, name)
#define option_given(call, name) (option_value(call, name) != NULL)
#define option_values(call, name) line_values(&(call)->line, name)
#define option_int(call, ...) line_int(&(call)->line, __VA_ARGS__)
#define usage_error(call, ...) line_refuse(&(call)->line, __VA_ARGS__)

/* Adds the values to `params` as a list, if there are any. */
void option_pass_values(struct invocation *call, const char *name, const char *key);
/* The same, with each value split at commas and spaces. */
void option_pass_words(struct invocation *call, const char *option, const char *key);
/* Values of the form KEY=VALUE, as an object under the option's name. */
void option_pass_pairs(struct invocation *call, const char *option, const char *example);

/* Flushes standard output. Returns the errno of the first failure to write it, or 0. */
int flush_output(void);
/* "onnxlint-client: ..." on standard error, as inert text. */
PRINTF_LIKE(1) void complain(const char *format, ...);
