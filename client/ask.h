/* Getting an answer: from the user's daemon if one will give it, and otherwise here. */
#pragma once

#include "client/command.h"
#include "service/remote.h"

/* One for each thread. Set the first two fields in a zeroed one. */
struct asker {
    const struct invocation *call;
    onnxlint *lint;                  /* Gets the result, whoever works it out. */
    struct progress_hearer progress; /* Optional. */
    bool skips_excluded;             /* The result for an excluded path is {"excluded": true}. */
    bool has_no_pipe;                /* The path is not to be read as one. */
    struct arena arena;              /* Reset by each question. */
    char *bare_directory;            /* The latest to which no configuration applied. */
    struct remote remote;
    enum { DAEMON_UNTRIED, DAEMON_CONNECTED, DAEMON_LOST } daemon;
};

/* Calls the method on `path` with call->params. NULL, or a failure that lasts until the next. */
const char *ask(struct asker *asker, const char *method, const char *path);
void asker_close(struct asker *asker);

/* For a method that takes no model. The result is in call->lint. */
void ask_catalogue(const struct invocation *call, const char *method, const cJSON *params);
