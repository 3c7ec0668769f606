/* The models in the workspace's folders, and keeping their findings published. */
#pragma once

#include "client/lsp/state.h"

/* A model's diagnostics on one file. */
struct share {
    struct target *target;
    cJSON *diagnostics;
};

struct known_model {
    char *path;
    struct lsp *lsp;
    struct stamp stamp; /* When its verdict came. */
    bool is_confirmed;  /* By whoever watches now. */

    cJSON *findings; /* See findings_of_verdict. */
    bool names_python;
    bool needs_placing;
    struct share *shares;
    size_t n_shares;
    char *stand_in; /* Its path, while there is one. */

    /* For shapes on Python lines, and only on demand. */
    struct question *survey;
    cJSON *python_files; /* A `source` for each file that it records; NULL until surveyed. */
    cJSON *python_lines; /* The `lines` of `origins`; dropped when nothing wants them. */
};

/* For backend_new. */
struct backend_events workspace_events(struct lsp *lsp);
/* Adds and removes folders, given as lists of objects with a `uri`, and follows those left. */
void workspace_change_folders(struct lsp *lsp, const cJSON *added, const cJSON *removed);
/* The outermost folder that holds the path, or NULL. */
const char *workspace_root_of(const struct lsp *lsp, const char *path);
/* From its folder. */
const char *workspace_name_of(const struct lsp *lsp, const char *path);

/* Some Python file has other lines now, so findings may have to move. */
void workspace_note_python(struct lsp *lsp);
/* A text model has been opened or closed, and only a closed one is judged by the disk. */
void workspace_note_text_model(struct lsp *lsp);
/* Notices what no event tells of. Call it every second. */
void workspace_tick(struct lsp *lsp);
void workspace_close(struct lsp *lsp);
