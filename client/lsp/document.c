#include "client/lsp/document.h"

cJSON *document_params(const struct document *document)
{
    cJSON *params = cJSON_CreateObject();

    json_add_path(params, "path", document->path);

    const cJSON *text = must(cJSON_AddStringToObject(params, "text", document->lines.text));
    /* To an editor, a lone CR ends a line wherever it is. */
    for (char *at = text->valuestring; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    return params;
}

const char *document_path_named(const struct lsp *lsp, struct arena *arena, const cJSON *params)
{
    return lsp_path(lsp, arena, json_get_text(json_get(params, "textDocument"), "uri"));
}

struct document *document_named(const struct lsp *lsp, const cJSON *params)
{
    struct arena arena = {0};
    const char *path = document_path_named(lsp, &arena, params);
    struct document *document = path ? map_find(&lsp->documents, file_key(&arena, path)) : NULL;

    arena_free(&arena);
    return document;
}

void document_forget_hints(struct document *document)
{
    cJSON_Delete(document->hints.marks);
    document->hints.marks = NULL;
}
