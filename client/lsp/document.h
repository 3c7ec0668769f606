/* The Python files and text models that are open in the editor. A model is checked as it changes.
 */
#pragma once

#include "client/lsp/lines.h"
#include "client/lsp/state.h"

struct document {
    char *key; /* See file_key. */
    char *path, *uri;
    struct lsp *lsp;
    int64_t version;
    struct lines lines;
    bool is_model;

    bool needs_check;
    struct question *check;
    struct answer *checked; /* The last check, for the files that it rests on. */
};

/* The handlers of the protocol's notifications. */
void document_open(struct lsp *lsp, const cJSON *params);
void document_change(struct lsp *lsp, const cJSON *params);
void document_close(struct lsp *lsp, const cJSON *params);

/* The one that the parameters' `textDocument` names, or NULL. */
struct document *document_named(const struct lsp *lsp, const cJSON *params);
/* `path` and `text`, for the API. */
cJSON *document_params(const struct document *document);

/* Checks again each model whose configuration or external data has changed. */
void documents_tick(struct lsp *lsp);
bool documents_are_busy(const struct lsp *lsp);
void documents_close(struct lsp *lsp);
