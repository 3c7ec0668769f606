/* A connection to a daemon. It never blocks for long on one that has stopped answering. */
#pragma once

#include "base/json.h"
#include "service/inbox.h"
#include "service/protocol.h"

/* As for onnxlint_on_progress. `tell` may be NULL. */
struct progress_hearer {
    void (*tell)(void *data, uint64_t done, uint64_t total);
    void *data;
};

struct remote {
    int fd;
    int patience_ms; /* For a sign of life. */
    int last_id;
    bool is_absent;                  /* Nothing listens there. */
    struct progress_hearer progress; /* Hears how far the daemon has read the weights. */
    struct inbox input;
    char problem[512]; /* Why the last call that failed did so. */
};

/*
 * Connects to the user's own daemon at `socket`, or with NULL at the default one. One that is
 * required is given more time to answer. Close the remote either way.
 */
bool remote_open(struct remote *remote, const char *socket, bool is_required);
void remote_close(struct remote *remote);

/*
 * Sends a request and waits for its reply, which the caller deletes. It has `result` or `error`.
 * NULL if the daemon hangs, dies or talks nonsense. Notifications that come first are lost.
 */
cJSON *remote_call(struct remote *remote, const char *method, const cJSON *params);
/* The same, but a result is left unparsed, and its text lasts until the next read. Else NULL. */
cJSON *remote_call_for_text(struct remote *remote, const char *method, const cJSON *params,
                            const char **result);
/* Adds and returns `expect`, which has the daemon refuse if it sees another file at `path`. */
cJSON *remote_expect(cJSON *params, const char *path);
/* Puts the path as the user spelt it into a result that has one. */
void remote_respell(cJSON *result, const char *path);
/* Waits for the daemon to close the connection. */
bool remote_await_end(struct remote *remote);

/* For use with an event loop: sends a request, with `last_id` for its id, and does not wait. */
bool remote_send(struct remote *remote, const char *method, const cJSON *params);
/* Reads what has come. False at the end of the stream. */
bool remote_read(struct remote *remote);
/* The next whole line that has been read, good until the next read; or NULL. */
char *remote_take_line(struct remote *remote);
