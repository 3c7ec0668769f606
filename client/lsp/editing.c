#include "client/lsp/editing.h"

#include "client/lsp/placing.h"
#include "client/lsp/query.h"
#include "client/lsp/target.h"
#include "client/lsp/workspace.h"

static void on_checked(void *data, const struct outcome *outcome)
{
    struct document *document = data;
    cJSON *findings = findings_of_verdict(outcome->is_excluded ? NULL : outcome->result);

    document->check = NULL;
    answer_release(document->checked);
    document->checked = answer_hold(outcome->answer);
    target_publish(document->lsp, target_for(document->lsp, document->path),
                   diagnostics_in_text(findings, &document->lines));
    cJSON_Delete(findings);
    cJSON_Delete(outcome->result);
}

static void start_check(void *item, void *unused)
{
    struct document *document = item;

    (void)unused;
    if (document->needs_check)
        document->check = backend_ask(document->lsp->backend, "check", document_params(document),
                                      on_checked, document);
    document->needs_check = false;
}

static void start_checks(uv_timer_t *timer)
{
    map_each(&((struct lsp *)timer->data)->documents, start_check, NULL);
}

static void note_change(struct document *document, uint64_t pause_ms)
{
    struct lsp *lsp = document->lsp;

    if (!document->is_model) {
        workspace_note_python(lsp);
        return;
    }
    document_forget_hints(document);
    question_cancel(&document->check);
    document->needs_check = true;
    uv_timer_start(&lsp->check_timer, start_checks, pause_ms, 0);
}

static void note_opening_or_closing(const struct document *document)
{
    target_renew(target_for(document->lsp, document->path));
    (document->is_model ? workspace_note_text_model : workspace_note_python)(document->lsp);
}

static void forget(struct document *document)
{
    struct lsp *lsp = document->lsp;

    queries_outdate(lsp, document);
    question_cancel(&document->check);
    map_remove(&lsp->documents, document);
    note_opening_or_closing(document);
    answer_release(document->checked);
    document_forget_hints(document);
    lines_free(&document->lines);
    free(document->key);
    free(document->path);
    free(document->uri);
    free(document);
}

void document_close(struct lsp *lsp, const cJSON *params)
{
    struct document *document = document_named(lsp, params);

    if (document)
        forget(document);
}

static bool is_text_model(const char *path, const char *text)
{
    return onnxlint_classify(path, text, strlen(text)) ==
           (ONNXLINT_KIND_MODEL | ONNXLINT_KIND_TEXT);
}

void document_open(struct lsp *lsp, const cJSON *params)
{
    const cJSON *item = json_get(params, "textDocument");
    struct arena arena = {0};
    const char *path = document_path_named(lsp, &arena, params),
               *text = json_get_text(item, "text");

    document_close(lsp, params);
    if (path && text && (is_text_model(path, text) || ends_with(path, ".py"))) {
        struct document *document = HEAP_NEW(struct document);

        *document = (struct document){.key = must(strdup(file_key(&arena, path))),
                                      .path = must(strdup(path)),
                                      .uri = must(strdup(json_get_text(item, "uri"))),
                                      .lsp = lsp,
                                      .version = json_get_int(item, "version", 0),
                                      .is_model = !ends_with(path, ".py")};
        lines_edit(&document->lines, NULL, text);
        map_add(&lsp->documents, document);
        note_opening_or_closing(document);
        note_change(document, 0);
    }
    arena_free(&arena);
}

void document_change(struct lsp *lsp, const cJSON *params)
{
    struct document *document = document_named(lsp, params);
    const cJSON *changes = json_get(params, "contentChanges"), *change;

    if (!document)
        return;
    queries_outdate(lsp, document);
    document->version = json_get_int(json_get(params, "textDocument"), "version", 0);
    cJSON_ArrayForEach (change, changes) {
        const cJSON *range = json_get(change, "range");

        if (json_get_text(change, "text"))
            lines_edit(&document->lines, cJSON_IsObject(range) ? range : NULL,
                       json_get_text(change, "text"));
    }
    if (document->lines.length <= LIMIT_LSP_MESSAGE_BYTES) {
        note_change(document, lsp->options.pause_ms);
        return;
    }
    lsp_warn(lsp, "onnxlint: the buffer has grown past 64 MiB, so only the saved file is checked");
    forget(document);
}

static void look_at_files(void *item, void *unused)
{
    struct document *document = item;
    const struct answer *answer = document->check ? NULL : document->checked;

    (void)unused;
    for (size_t i = 0; answer && i < answer->n_dependencies; i++) {
        const struct dependency *file = &answer->dependencies[i];

        if (!stamp_equal(stamp_of_path(file->path), file->stamp))
            note_change(document, 0);
    }
}

void documents_tick(struct lsp *lsp)
{
    map_each(&lsp->documents, look_at_files, NULL);
}

static void note_busy(void *item, void *is_busy)
{
    const struct document *document = item;

    *(bool *)is_busy |= document->needs_check || document->check;
}

bool documents_are_busy(const struct lsp *lsp)
{
    bool is_busy = false;

    map_each(&lsp->documents, note_busy, &is_busy);
    return is_busy;
}

void documents_close(struct lsp *lsp)
{
    for (struct document *document; (document = map_any(&lsp->documents));)
        forget(document);
}
