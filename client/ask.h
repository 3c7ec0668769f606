/* Getting an answer: from the user's daemon if one will give it, and otherwise here. */
#pragma once

#include "client/command.h"
#include "service/remote.h"

/* One for each thread. Start with `{.call = call}`. */
struct asker {
    const struct invocation *call;
    struct scan_options scan;
    FILE *out;            /* For the methods that stream text, which no daemon serves. */
    bool heeds_exclusion; /* As in api_request. */
    struct arena arena;   /* Reset by each question. */
    struct remote remote;
    enum { DAEMON_UNTRIED, DAEMON_CONNECTED, DAEMON_LOST } daemon;
};

/*
 * Calls the method on `path` with call->params. The reply's message lasts until the next question,
 * and the caller deletes its result. Its dependencies are not to be relied on.
 */
void ask(struct asker *asker, const char *method, const char *path, struct api_reply *reply);
void asker_close(struct asker *asker);

/* For a method that takes no model. The result lasts as long as call->arena. */
const cJSON *ask_catalogue(const struct invocation *call, const char *method, const cJSON *params);
