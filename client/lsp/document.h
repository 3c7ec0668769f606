/* The Python files and text models that are open in the editor. */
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

    /* The brief marks of `annotate` for some lines, from 1, so that scrolling analyses nothing. */
    struct {
        cJSON *marks;
        int64_t first_line, last_line;
    } hints;
};

/* The path in the parameters' `textDocument`, or NULL. */
const char *document_path_named(const struct lsp *lsp, struct arena *arena, const cJSON *params);
/* The one that the parameters' `textDocument` names, or NULL. */
struct document *document_named(const struct lsp *lsp, const cJSON *params);
/* `path` and `text`, for the API. */
cJSON *document_params(const struct document *document);

void document_forget_hints(struct document *document);
