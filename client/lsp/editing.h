/* Documents are opened, changed and closed. A model is checked as it changes. */
#pragma once

#include "client/lsp/document.h"

/* The handlers of the protocol's notifications. */
void document_open(struct lsp *lsp, const cJSON *params);
void document_change(struct lsp *lsp, const cJSON *params);
void document_close(struct lsp *lsp, const cJSON *params);

/* Checks again each model whose configuration or external data has changed. */
void documents_tick(struct lsp *lsp);
bool documents_are_busy(const struct lsp *lsp);
void documents_close(struct lsp *lsp);
