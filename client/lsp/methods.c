#include "client/lsp/methods.h"

#include "client/lsp/answering.h"
#include "client/lsp/editing.h"
#include "client/lsp/workspace.h"
#include "client/uri.h"

static const cJSON *nested(const cJSON *item, const char *const *keys)
{
    while (*keys)
        item = json_get(item, *keys++);
    return item;
}

static void meet_editor(struct lsp *lsp, const cJSON *params)
{
    const cJSON *formats =
        nested(params, WORDS("capabilities", "textDocument", "hover", "contentFormat"));
    const char *name = json_get_text(json_get(params, "clientInfo"), "name");
    const cJSON *format;

    cJSON_ArrayForEach (format, formats)
        lsp->editor.reads_markdown |=
            cJSON_IsString(format) && same_text(format->valuestring, "markdown");
    lsp->editor.refreshes_hints = cJSON_IsTrue(
        nested(params, WORDS("capabilities", "workspace", "inlayHint", "refreshSupport")));
    lsp->editor.reads_targets = name && same_text(name, "Neovim");
    lsp_follow_editor(lsp, json_get_int(params, "processId", 0));
}

static cJSON *introduction(void)
{
    enum { SYNC_INCREMENTAL = 2 };
    cJSON *result = cJSON_CreateObject(), *abilities = json_add_object(result, "capabilities");
    cJSON *sync = json_add_object(abilities, "textDocumentSync");
    cJSON *folders = json_add_object(json_add_object(abilities, "workspace"), "workspaceFolders");
    cJSON *server = json_add_object(result, "serverInfo");

    json_add_bool(sync, "openClose", true);
    json_add_int(sync, "change", SYNC_INCREMENTAL);
    json_add_bool(sync, "save", true);
    json_add_bool(abilities, "hoverProvider", true);
    json_add_bool(abilities, "inlayHintProvider", true);
    json_add_bool(abilities, "definitionProvider", true);
    json_add_bool(folders, "supported", true);
    json_add_bool(folders, "changeNotifications", true);
    json_add_text(server, "name", "onnxlint");
    json_add_text(server, "version", ONNXLINT_VERSION);
    return result;
}

/* An editor with one folder may name it in either of two older ways. */
static const cJSON *folders_of(struct arena *arena, const cJSON *params)
{
    const cJSON *folders = json_get(params, "workspaceFolders");
    const char *uri = json_get_text(params, "rootUri"), *path = json_get_text(params, "rootPath");

    if (cJSON_IsArray(folders) && folders->child)
        return folders;

    cJSON *list = json_owned(arena, cJSON_CreateArray());
    json_add_text(json_add_object(list, NULL), "uri",
                  uri || !path ? uri : uri_of_path(arena, path));
    return list;
}

void lsp_initialize(struct lsp *lsp, const char *id, const cJSON *params)
{
    struct arena arena = {0};

    meet_editor(lsp, params);
    lsp_reply(lsp, id, introduction());
    workspace_change_folders(lsp, folders_of(&arena, params), NULL);
    arena_free(&arena);
}

static void change_folders(struct lsp *lsp, const cJSON *params)
{
    const cJSON *event = json_get(params, "event");

    workspace_change_folders(lsp, json_get(event, "added"), json_get(event, "removed"));
}

/* A trace that records no code is judged by the saved file. */
static void note_save(struct lsp *lsp, const cJSON *params)
{
    (void)params;
    workspace_note_python(lsp);
}

static void start_query(struct lsp *lsp, enum query_kind kind, const char *id, const cJSON *params)
{
    struct query *query = query_new(lsp, kind, id, params);

    if (query)
        (query->document->is_model ? text_query_start : python_query_start)(query);
}

void lsp_dispatch(struct lsp *lsp, const char *method, const char *id, const cJSON *params)
{
    static const struct {
        const char *name;
        void (*handle)(struct lsp *lsp, const cJSON *params);
    } notifications[] = {
        {"$/cancelRequest", query_cancel},
        {"textDocument/didChange", document_change},
        {"textDocument/didClose", document_close},
        {"textDocument/didOpen", document_open},
        {"textDocument/didSave", note_save},
        {"workspace/didChangeWorkspaceFolders", change_folders},
    };
    static const char *const queries[] = {[QUERY_HOVER] = "textDocument/hover",
                                          [QUERY_HINTS] = "textDocument/inlayHint",
                                          [QUERY_DEFINITION] = "textDocument/definition",
                                          NULL};

    if (id && word_index(queries, method) >= 0)
        start_query(lsp, (enum query_kind)word_index(queries, method), id, params);
    else if (id)
        lsp_fail(lsp, id, ONNXLINT_UNKNOWN_METHOD, "the server has no such method");
    for (size_t i = 0; !id && i < ARRAY_LEN(notifications); i++)
        if (same_text(notifications[i].name, method))
            notifications[i].handle(lsp, params);
}
