/* How a language server is set up. */
#pragma once

#include "base/json.h"

struct lsp_options {
    const char *socket; /* NULL for the default. */
    bool no_daemon;
    int editor_pid;      /* From the command line, or 0. The server ends when that process does. */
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
