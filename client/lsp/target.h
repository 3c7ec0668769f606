/* The files that diagnostics are published on, and what the editor was last told of each. */
#pragma once

#include "client/lsp/state.h"

struct target {
    char *key; /* See file_key. */
    char *path;
    char *shown_uri; /* NULL while the editor shows nothing. */
    uint64_t shown_digest;
    cJSON *gathered; /* Its next diagnostics, while a publication is due. */

    bool is_python;
    struct stamp stamp; /* Of a Python file, when its lines were last compared. */
};

/* It lasts for the session. */
struct target *target_for(struct lsp *lsp, const char *path);
/* Makes a publication due. */
void target_touch(struct target *target);
/* The same, and it goes out even if it says nothing new. */
void target_renew(struct target *target);
/* Takes the list, and sends it if the editor lacks it. */
void target_publish(struct lsp *lsp, struct target *target, cJSON *diagnostics);
/* Sends what has been gathered. An open text model is left to its own checks. */
void targets_publish(struct lsp *lsp);
void targets_free(struct lsp *lsp);
