/* Finding the models that were exported from a Python file, by reading as few as will do. */
#pragma once

#include "client/lsp/known_model.h"
#include "client/lsp/python.h"

enum { LIMIT_LSP_EXPORTS = 4 };

/* The newest first. Each has its `python_lines`. */
struct exports {
    const struct known_model *models[LIMIT_LSP_EXPORTS];
    size_t count;
};

/* False if some model has yet to be read. queries_resume is called when it has been. */
bool survey_exports(const struct document *document, struct source_files *texts,
                    struct exports *exports);
