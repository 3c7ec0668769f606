/* Which Python line, as the user sees it now, made a node. */
#pragma once

#include "client/lsp/document.h"
#include "results/source_file.h"

/* For the `source` objects of one model. It remembers what it finds, so it lives briefly. */
struct python_finder {
    const struct lsp *lsp;
    const char *model_path;
    struct source_files places;
    struct source_files *texts; /* May be shared between models. */
};

struct python_finder python_finder_of(const struct lsp *lsp, const char *model_path,
                                      struct source_files *texts);

struct python_line {
    const char *path;                /* NULL if there is no such file. */
    const struct document *document; /* NULL unless it is open. */
    int64_t number;                  /* From 0. */
    /* From the buffer or else from the disk. NULL unless it is still the line that was exported. */
    const char *text;
};

struct python_line python_find(struct python_finder *finder, const cJSON *source);
/* Whether some line that the model records in the source's file could be in the document. */
bool python_may_be_in(struct python_finder *finder, const cJSON *source,
                      const struct document *document);
