/* Running a method: JSON parameters in, a JSON tree out. onnxlint.c makes a library of it. */
#pragma once

#include "base/json.h"
#include "base/stamp.h"
#include "onnxlint.h"
#include "weights/weights.h"

#include <stdio.h>

struct api_request {
    const char *method;
    /*
     * As in docs/protocol.md; `path` may be relative here. With `text`, that is analysed in place
     * of the file's contents. `expect` is the daemon's business and is ignored. An unknown key is
     * an error.
     */
    const cJSON *params;
    const atomic_bool *cancel; /* Optional. */
    size_t memory;             /* The budget in bytes; 0 for LIMIT_MEMORY. */
    bool is_lazy; /* The result may have lazy rows (base/rows.h), which need the arena as it is. */
    struct scan_options scan;
    const struct held_file *held;       /* Buffers that stand for files. */
    FILE *out;                          /* Needed where api_has_output. */
    void (*opened)(void *data, int fd); /* Optional: sees each file before it is read. */
    void *opened_data;
};

struct api_reply {
    enum onnxlint_status error;
    const char *message; /* With an error. */
    cJSON *result;       /* Without one. The caller deletes it. */
    /* Every path that the reply rests on, absent ones too; set with an error as well. */
    struct dependencies dependencies;
};

/*
 * Resets the arena, then uses it: the reply's message and dependencies last, and the files stay
 * open, until the next reset. Calls with different arenas may run at once.
 */
void api_call(struct arena *arena, const struct api_request *request, struct api_reply *reply);

#define CHANGED_WHILE_READ "the file changed while it was being read"

enum onnxlint_status api_error_of(enum refusal refusal);

/* Whether the call streams something besides its result: print's text, or a model with no place. */
bool api_has_output(const char *method, const cJSON *params);
