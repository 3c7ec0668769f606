/* The models in the workspace's folders, and keeping their findings published. */
#pragma once

#include "client/lsp/known_model.h"

/* For backend_new. */
struct backend_events workspace_events(struct lsp *lsp);
/* Adds and removes folders, given as lists of objects with a `uri`, and follows those left. */
void workspace_change_folders(struct lsp *lsp, const cJSON *added, const cJSON *removed);

/* Some Python file has other lines now, so findings may have to move. */
void workspace_note_python(struct lsp *lsp);
/* A text model has been opened or closed, and only a closed one is judged by the disk. */
void workspace_note_text_model(struct lsp *lsp);
/* Notices what no event tells of. Call it every second. */
void workspace_tick(struct lsp *lsp);
void workspace_close(struct lsp *lsp);
