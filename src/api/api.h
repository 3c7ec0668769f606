/*
 * The way into the engine: a method and JSON parameters in, a JSON result out. The client, the
 * daemon, the language server and the public functions of onnxlint.h all come through it, so they
 * give the same answers.
 */
#pragma once

#include "base/json.h"
#include "base/stamp.h"
#include "lint/rule.h"

#include <stdio.h>

/* JSON-RPC's codes, and ours. */
enum api_error {
    API_OK = 0,
    API_PARSE_ERROR = -32700,
    API_INVALID_REQUEST = -32600,
    API_UNKNOWN_METHOD = -32601,
    API_INVALID_PARAMS = -32602,
    API_INTERNAL_ERROR = -32603,
    API_UNREADABLE = -32001,
    API_LIMIT = -32002,
    API_BUSY = -32003,
    API_MISMATCH = -32004,
    API_CANCELLED = -32800,
};

struct api_request {
    const char *method;
    /*
     * As in docs/protocol.md; `path` may be relative here. With `text`, that is analysed in place
     * of the file's contents. `expect` is the daemon's business and is ignored. An unknown key is
     * an error.
     */
    const cJSON *params;
    const struct rule *const *rules; /* NULL ends it. Optional: by default, every rule. */
    const atomic_bool *cancel;       /* Optional. */
    size_t memory;                   /* The budget in bytes; 0 for LIMIT_MEMORY. */
    bool heeds_exclusion;            /* The result for an excluded path is {"excluded": true}. */
    struct scan_options scan;
    const struct held_file *held;       /* Buffers that stand for files. */
    FILE *out;                          /* Needed where api_has_output. */
    void (*opened)(void *data, int fd); /* Optional: sees each file before it is read. */
    void *opened_data;
};

struct api_reply {
    enum api_error error;
    const char *message; /* With an error. */
    cJSON *result;       /* Without one. The caller deletes it. */
    /* Every path that the reply rests on, absent ones too; set with an error as well. */
    struct dependencies dependencies;
    bool is_unstable; /* A file kept changing while it was read. The error is API_UNREADABLE. */
};

/*
 * Resets the arena, then uses it: the reply's message and dependencies last, and the files stay
 * open, until the next reset. Calls with different arenas may run at once.
 */
void api_call(struct arena *arena, const struct api_request *request, struct api_reply *reply);

enum api_error api_error_of(enum refusal refusal);

/* Whether the call streams something besides its result: print's text, or a model with no place. */
bool api_has_output(const char *method, const cJSON *params);

/* Whether a daemon may serve the method: it reads one model and writes nothing. */
bool api_is_served(const char *method);

/* The keys of the method's result that hold rows (base/rows.h); NULL if there are none. */
const char *const *api_row_keys(const char *method);

/*
 * Whether the configuration leaves the path out of directory walks and watching. A configuration
 * that cannot be read excludes nothing: checking the model reports it. `params` may be NULL, or
 * have `config`. Resets the arena.
 */
bool api_is_excluded(struct arena *arena, const cJSON *params, const char *path);

/* Refuses a mistake in the common parameters, or in a configuration file that they name. */
void api_check_params(struct arena *arena, const cJSON *params);
/* The rules that the parameters' `select` and `ignore` switch off. */
struct names api_rules_off(struct arena *arena, const cJSON *params);
/* Whether a result has a fault that a half-written file could have. */
bool api_looks_unfinished(const cJSON *result);
/* Whether it says that external data is missing or unreadable. */
bool api_misses_data(const cJSON *result);

/* What stands for the result of `check` on a file that could not be checked. */
cJSON *api_failed_file(const char *path, const char *failure);
