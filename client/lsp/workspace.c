#include "client/lsp/workspace.h"

#include "base/files.h"
#include "client/lsp/placing.h"
#include "client/lsp/query.h"
#include "client/lsp/stand_in.h"
#include "client/lsp/target.h"
#include "service/paths.h"

/* Publishing */

static void withdraw_shares(struct known_model *model)
{
    for (size_t i = 0; i < model->n_shares; i++) {
        target_touch(model->shares[i].target);
        cJSON_Delete(model->shares[i].diagnostics);
    }
    free(model->shares);
    model->shares = NULL;
    model->n_shares = 0;
}

static void place_again(void *item, void *texts)
{
    struct known_model *model = item;

    if (!model->needs_placing)
        return;
    model->needs_placing = false;
    withdraw_shares(model);
    place_findings(model, texts);
    for (size_t i = 0; i < model->n_shares; i++)
        target_touch(model->shares[i].target);
}

static void contribute(void *item, void *unused)
{
    const struct known_model *model = item;
    cJSON *diagnostic;

    (void)unused;
    for (size_t i = 0; i < model->n_shares; i++)
        if (model->shares[i].target->gathered)
            cJSON_ArrayForEach (diagnostic, model->shares[i].diagnostics)
                cJSON_AddItemReferenceToArray(model->shares[i].target->gathered, diagnostic);
}

static void publish(uv_timer_t *timer)
{
    struct lsp *lsp = timer->data;
    struct arena arena = {0};

    map_each(&lsp->models, place_again, &(struct source_files){.paths.arena = &arena});
    map_each(&lsp->models, contribute, NULL);
    targets_publish(lsp);
    arena_free(&arena);
    if (lsp->are_hints_stale && lsp->editor.refreshes_hints && lsp->documents.count)
        lsp_request(lsp, "workspace/inlayHint/refresh");
    lsp->are_hints_stale = false;
    queries_resume(lsp);
}

static void publish_soon(struct lsp *lsp)
{
    if (!uv_is_active((uv_handle_t *)&lsp->publish_timer))
        uv_timer_start(&lsp->publish_timer, publish, lsp->options.pause_ms, 0);
}

static void unsettle(void *item, void *unused)
{
    struct known_model *model = item;

    (void)unused;
    model->needs_placing |= model->names_python;
}

void workspace_note_python(struct lsp *lsp)
{
    map_each(&lsp->models, unsettle, NULL);
    publish_soon(lsp);
}

static void unsettle_text(void *item, void *unused)
{
    struct known_model *model = item;

    (void)unused;
    model->needs_placing |= name_is_of_text(model->path);
}

void workspace_note_text_model(struct lsp *lsp)
{
    map_each(&lsp->models, unsettle_text, NULL);
    publish_soon(lsp);
}

/* Models */

static void forget_verdict(struct known_model *model)
{
    question_cancel(&model->survey);
    cJSON_Delete(model->findings);
    cJSON_Delete(model->python_files);
    cJSON_Delete(model->python_lines);
    model->findings = model->python_files = model->python_lines = NULL;
    model->lsp->are_hints_stale = true;
    publish_soon(model->lsp);
}

static void remove_model(struct known_model *model)
{
    forget_verdict(model);
    withdraw_shares(model);
    stand_in_remove(model);
    map_remove(&model->lsp->models, model);
    free(model->path);
    free(model);
}

/* The onnx package alone brings thousands of test models into a virtual environment. */
static bool is_the_users(const struct lsp *lsp, const char *path)
{
    const char *root = lsp_root_of(lsp, path);

    return root && !strstr(path + strlen(root), "/site-packages/") &&
           !strstr(path + strlen(root), "/node_modules/");
}

static void on_verdict(void *data, const char *path, const cJSON *verdict)
{
    struct lsp *lsp = data;
    struct known_model *model = map_find(&lsp->models, path);
    const cJSON *finding;

    if (!is_the_users(lsp, path))
        return;
    if (!model) {
        model = HEAP_NEW(struct known_model);
        model->path = must(strdup(path));
        model->lsp = lsp;
        map_add(&lsp->models, model);
    }
    forget_verdict(model);
    model->stamp = stamp_of_path(path);
    model->findings = findings_of_verdict(verdict);
    model->is_confirmed = model->needs_placing = true;
    model->names_python = false;
    cJSON_ArrayForEach (finding, model->findings)
        model->names_python |= json_get(finding, "source") != NULL;
}

static void on_removed(void *lsp, const char *path)
{
    struct known_model *model = map_find(&((struct lsp *)lsp)->models, path);

    if (model)
        remove_model(model);
}

static void doubt(void *model, void *unused)
{
    (void)unused;
    ((struct known_model *)model)->is_confirmed = false;
}

static void on_handover(void *lsp)
{
    map_each(&((struct lsp *)lsp)->models, doubt, NULL);
}

static void on_notice(void *lsp, const char *text)
{
    lsp_log(lsp, text);
}

struct backend_events workspace_events(struct lsp *lsp)
{
    return (struct backend_events){on_verdict, on_removed, on_handover, on_notice, lsp};
}

struct sweep {
    struct arena arena;
    onnxlint *lint;
    struct known_model **gone;
    size_t n_gone;
};

static void look_for_model(void *item, void *data)
{
    struct known_model *model = item;
    struct sweep *sweep = data;

    if (!model->is_confirmed &&
        (!is_the_users(model->lsp, model->path) || !stamp_of_path(model->path).inode ||
         engine_excludes(sweep->lint, model->lsp->options.params, model->path)))
        *PUSH(&sweep->arena, sweep->gone, sweep->n_gone) = model;
}

static void sweep_models(struct lsp *lsp)
{
    struct sweep sweep = {.lint = engine_new()};

    map_each(&lsp->models, look_for_model, &sweep);
    for (size_t i = 0; i < sweep.n_gone; i++)
        remove_model(sweep.gone[i]);
    onnxlint_free(sweep.lint);
    arena_free(&sweep.arena);
}

static void look_at_python(void *item, void *has_changed)
{
    struct target *target = item;
    struct stamp stamp = target->is_python ? stamp_of_path(target->path) : target->stamp;

    *(bool *)has_changed |= !stamp_equal(stamp, target->stamp);
    target->stamp = stamp;
}

void workspace_tick(struct lsp *lsp)
{
    bool has_changed = false;

    sweep_models(lsp);
    map_each(&lsp->targets, look_at_python, &has_changed);
    if (has_changed)
        workspace_note_python(lsp);
}

void workspace_close(struct lsp *lsp)
{
    for (struct known_model *model; (model = map_any(&lsp->models));)
        remove_model(model);
    stand_ins_close(lsp);
    targets_free(lsp);
}

/* Folders */

static void remove_root(cJSON *roots, const char *path)
{
    cJSON *root = roots->child;

    while (root && !same_text(root->valuestring, path))
        root = root->next;
    cJSON_Delete(root ? cJSON_DetachItemViaPointer(roots, root) : NULL);
}

static void change_roots(struct lsp *lsp, const cJSON *folders, bool adds)
{
    struct arena arena = {0};
    const cJSON *folder;

    cJSON_ArrayForEach (folder, folders) {
        const char *path = lsp_path(lsp, &arena, json_get_text(folder, "uri"));

        if (path)
            remove_root(lsp->roots, path);
        if (path && adds)
            json_add(lsp->roots, NULL, cJSON_CreateString(path));
    }
    arena_free(&arena);
}

void workspace_change_folders(struct lsp *lsp, const cJSON *added, const cJSON *removed)
{
    change_roots(lsp, removed, false);
    change_roots(lsp, added, true);
    on_handover(lsp);
    sweep_models(lsp);
    backend_follow(lsp->backend, lsp->roots);
}
