/* The outcome of one call, printed and detached from its handle, with what it rests on. */
#pragma once

#include "service/engine.h"
#include "service/pool.h"
#include "service/probe.h"

/* It never changes, so a worker may read it while the loop holds a reference. */
struct answer {
    char *key; /* Equal for requests that ask the same; NULL if the model came as text. */
    enum onnxlint_status error;
    char *message; /* With an error. */
    char *json;    /* The result on one line; with an error, the `path` and the `failure`. */
    size_t length;
    int64_t errors, warnings, notes;

    struct dependency *dependencies;
    size_t n_dependencies;
    enum writers writers;  /* Of the files, before they were read. */
    bool is_remote;        /* One of the files is. */
    bool is_provable;      /* While the stamps stay the same, so does the answer. */
    bool looks_unfinished; /* Its errors are of the kind that a half-written model has. */

    bool misses_data; /* It says that external data is missing or unreadable. */

    size_t references; /* The loop thread's business. */
};

/* The caller frees it. */
char *answer_key(const char *method, const cJSON *params);

/*
 * Runs on the task's worker, and keeps its progress. With `yields_to_writers`, a file that is open
 * for writing cancels the task. The answer has one reference.
 */
struct answer *answer_compute(onnxlint *lint, const char *method, const cJSON *params,
                              struct task *task, bool yields_to_writers);

/* Both accept NULL. */
struct answer *answer_hold(struct answer *answer);
void answer_release(struct answer *answer);

/* Whether it is provable and every stamp is as it was. */
bool answer_is_current(const struct answer *answer);
/* Whether a data file that the model names is absent. */
bool answer_lacks_data(const struct answer *answer);
/* Zero if there was no file. */
struct stamp answer_model_stamp(const struct answer *answer);
size_t answer_bytes(const struct answer *answer);
