/*
 * Where the language server's answers come from: the user's daemon while there is one, and
 * otherwise a watcher and workers of our own. It changes over by itself, in both directions.
 */
#pragma once

#include "client/lsp/options.h"
#include "service/answer.h"

/* The callbacks run on the loop, and must not change the roots. */
struct backend_events {
    /* `verdict` is a result of `check`, or has `failure`. */
    void (*on_verdict)(void *data, const char *path, const cJSON *verdict);
    void (*on_removed)(void *data, const char *path);
    /* Every verdict will come again, but a model that goes just now may not be reported. */
    void (*on_handover)(void *data);
    void (*on_notice)(void *data, const char *text);
    void *data;
};

/* `options` must outlast it. */
struct backend *backend_new(uv_loop_t *loop, const struct lsp_options *options,
                            const struct backend_events *events);
/* Once every question has been answered or cancelled. */
void backend_close(struct backend *backend);
/* After the loop has run dry. */
void backend_free(struct backend *backend);

/* Watches these directories in place of the earlier ones. Copies the list of paths. */
void backend_follow(struct backend *backend, const cJSON *roots);
/* Call it every second. */
void backend_tick(struct backend *backend);

struct outcome {
    cJSON *result;         /* The callee deletes it. After an error, it has `failure`. */
    struct answer *answer; /* NULL from a daemon. Hold it to keep it. */
    bool is_excluded;      /* By the configuration. Known only without a daemon. */
};

/*
 * Calls an API method off the loop, and takes `params`. A model that is given as `text` is analysed
 * here, since a daemon could keep nothing of it. The callback never runs before this returns.
 */
struct question *backend_ask(struct backend *backend, const char *method, cJSON *params,
                             void (*on_answer)(void *data, const struct outcome *outcome),
                             void *data);
/* Stops the work, and sets `*holder`, which may be NULL already, to NULL. No callback follows. */
void question_cancel(struct question **holder);
