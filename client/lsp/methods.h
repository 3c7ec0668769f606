/* The messages that the language server understands. */
#pragma once

#include "client/lsp/state.h"

/* Answers `initialize`, and starts following the workspace. */
void lsp_initialize(struct lsp *lsp, const char *id, const cJSON *params);
/* Any message but those of the life cycle. `id` is NULL for a notification. */
void lsp_dispatch(struct lsp *lsp, const char *method, const char *id, const cJSON *params);
