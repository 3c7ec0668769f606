/* The language server, apart from its input and output. docs/editors.md says what it does. */
#pragma once

#include "base/json.h"

#include <uv.h>

struct lsp_options {
    const char *socket; /* NULL for the default. */
    bool no_daemon;
    const cJSON *params; /* For every check; may be NULL. */
    uint64_t pause_ms;   /* How long a burst of keystrokes or of verdicts is gathered. */

    /* For fuzzing: no directory is watched, and each URI is taken to lie below `mount`. */
    bool never_watches;
    const char *mount;

    /* One whole message, with its header. */
    void (*send)(void *data, const char *bytes, size_t length);
    /* The session is over: call lsp_close, though not from within this callback. */
    void (*on_end)(void *data);
    void *data;
};

struct lsp *lsp_new(uv_loop_t *loop, const struct lsp_options *options);
/* Any part of the stream. Messages may be sent at once, or later from the loop. */
void lsp_feed(struct lsp *lsp, const char *bytes, size_t length);
void lsp_end_input(struct lsp *lsp);

/* Cancels all work and sends nothing more. */
void lsp_close(struct lsp *lsp);
/* After the loop has run dry. Returns the exit status: 0 only if the editor asked to shut down. */
int lsp_free(struct lsp *lsp);
