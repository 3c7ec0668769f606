#include "client/lsp/placing.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/unicode.h"
#include "client/lsp/python.h"
#include "client/lsp/stand_in.h"
#include "client/lsp/target.h"
#include "results/severity.h"
#include "results/words.h"
#include "service/paths.h"

static void add_remark(cJSON *findings, const char *severity, char *message)
{
    cJSON *finding = json_add_object(findings, NULL);

    json_add_text(finding, "severity", severity);
    json_add_text(finding, "message", message);
    free(message);
}

static enum severity severity_of(const cJSON *finding)
{
    const char *name = json_get_text(finding, "severity");

    return name && json_get_text(finding, "message") ? severity_from_name(name) : SEVERITY_DEFAULT;
}

cJSON *findings_of_verdict(const cJSON *verdict)
{
    const cJSON *all = json_get(verdict, "diagnostics"), *finding;
    const char *failure = json_get_text(verdict, "failure");
    cJSON *findings = must(cJSON_CreateArray());
    size_t count = 0;

    if (failure)
        add_remark(findings, "error", heap_printf("the model could not be checked: %s", failure));
    for (enum severity severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        cJSON_ArrayForEach (finding, all)
            if (severity_of(finding) == severity && count++ < LIMIT_LSP_FINDINGS)
                json_add(findings, NULL, cJSON_Duplicate(finding, true));
    if (count > LIMIT_LSP_FINDINGS)
        add_remark(findings, "note",
                   heap_printf("%zu more findings are not shown; `onnxlint-client check` has all",
                               count - LIMIT_LSP_FINDINGS));
    return findings;
}

static void add_diagnostic(cJSON *list, const cJSON *finding, struct lsp_range range,
                           const char *message)
{
    static const int levels[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
    cJSON *diagnostic = json_add_object(list, NULL);

    json_add_lsp_range(diagnostic, "range", range);
    json_add_int(diagnostic, "severity", levels[severity_of(finding)]);
    json_add_text(diagnostic, "code", json_get_text(finding, "rule"));
    json_add_text(diagnostic, "source", "onnxlint");
    json_add_text(diagnostic, "message", message);
}

/* On the model's own file. Its Python line is not at hand, so that is named. */
static const char *message_in_model(struct arena *arena, const cJSON *finding)
{
    const cJSON *source = json_get(finding, "source");
    const char *text = diagnostic_text(arena, finding), *file = json_get_text(source, "file");

    return file ? arena_printf(arena, "%s\nsource: %s:%" PRId64 ", when it was exported", text,
                               text_inert(arena, file), json_get_int(source, "line", 0))
                : text;
}

cJSON *diagnostics_in_text(const cJSON *findings, const struct lines *lines)
{
    cJSON *list = must(cJSON_CreateArray());
    struct arena arena = {0};
    const cJSON *finding;

    cJSON_ArrayForEach (finding, findings)
        add_diagnostic(list, finding, lines_range(lines, json_get(finding, "range")),
                       message_in_model(&arena, finding));
    arena_free(&arena);
    return list;
}

static cJSON *add_share(struct known_model *model, struct target *target, cJSON *diagnostics)
{
    model->shares = must(reallocarray(model->shares, model->n_shares + 1, sizeof *model->shares));
    model->shares[model->n_shares++] = (struct share){target, diagnostics};
    return diagnostics;
}

static cJSON *share_on(struct known_model *model, struct target *target)
{
    for (size_t i = 0; i < model->n_shares; i++)
        if (model->shares[i].target == target)
            return model->shares[i].diagnostics;
    return add_share(model, target, must(cJSON_CreateArray()));
}

/* The findings of one rule on one line: a layer that is used forty times has a fault forty times.
 */
struct cluster {
    const cJSON *first;
    struct target *target;
    struct lsp_range range;
    size_t n_more;
};

struct clusters {
    struct names keys;
    struct cluster *items; /* By the key's id. */
    size_t count;
};

/* False if the finding has no Python line. */
static bool join_cluster(struct clusters *clusters, struct known_model *model,
                         struct python_finder *finder, const cJSON *finding)
{
    struct arena *arena = clusters->keys.arena;
    struct python_line line = python_find(finder, json_get(finding, "source"));
    struct target *target = line.path ? target_for(model->lsp, line.path) : NULL;

    if (target && !target->is_python) {
        target->is_python = true;
        target->stamp = stamp_of_path(target->path);
    }
    if (!target || !line.text)
        return false;

    const char *key = arena_printf(arena, "%" PRId64 " %d %s %s", line.number, severity_of(finding),
                                   json_get_text(finding, "rule"), target->key);
    uint32_t id = names_intern_text(&clusters->keys, key)->id;
    if (id < clusters->count)
        clusters->items[id].n_more++;
    else
        *PUSH(arena, clusters->items, clusters->count) =
            (struct cluster){finding, target, line_range(line.text, line.number), 0};
    return true;
}

static void place_cluster(struct arena *arena, struct known_model *model,
                          const struct cluster *cluster)
{
    const char *text = diagnostic_text(arena, cluster->first);
    const char *module = json_get_text(json_get(cluster->first, "source"), "module");
    int n_first = (int)strcspn(text, "\n");
    struct buffer message = {.arena = arena};

    /* Editors show the first line beside the code. */
    buffer_printf(&message, "%.*s (%s)", n_first, text,
                  text_inert(arena, lsp_name_of(model->lsp, model->path)));
    if (module)
        buffer_printf(&message, "\nmodule: %s", text_inert(arena, module));
    buffer_puts(&message, text + n_first);
    if (cluster->n_more)
        buffer_printf(&message, "\nalso: %zu more of this rule on this line", cluster->n_more);
    add_diagnostic(share_on(model, cluster->target), cluster->first, cluster->range,
                   buffer_text(&message));
}

static void place_on_stand_in(struct arena *arena, struct known_model *model, const cJSON *findings)
{
    struct buffer page = {.arena = arena};
    cJSON *list = share_on(model, target_for(model->lsp, model->stand_in));
    const cJSON *finding;
    int64_t line = 0;

    buffer_printf(&page, "The findings of %s\n", text_inert(arena, model->path));
    cJSON_ArrayForEach (finding, findings) {
        const char *text = message_in_model(arena, finding);

        line += 2;
        buffer_printf(&page, "\n%s\n", text);
        add_diagnostic(list, finding, line_range(text, line), text);
        for (; (text = strchr(text, '\n')); text++)
            line++;
    }
    stand_in_write(model, buffer_text(&page));
}

static void place_on_model(struct arena *arena, struct known_model *model, const cJSON *findings)
{
    struct lines lines = {0};
    const char *text;
    size_t length;

    /* Its columns count characters, which only the text can turn into units. */
    if (name_is_of_text(model->path) &&
        !file_read_text(&(struct dependencies){.arena = arena}, model->path, DEPENDENCY_OTHER,
                        LIMIT_LSP_MESSAGE_BYTES, &text, &length))
        lines_edit(&lines, NULL, text);
    add_share(model, target_for(model->lsp, model->path), diagnostics_in_text(findings, &lines));
    lines_free(&lines);
}

void place_findings(struct known_model *model, struct source_files *texts)
{
    struct python_finder finder = python_finder_of(model->lsp, model->path, texts);
    struct arena arena = {0};
    struct clusters clusters = {.keys.arena = &arena};
    cJSON *own = json_owned(&arena, cJSON_CreateArray()), *finding;

    cJSON_ArrayForEach (finding, model->findings)
        if (!join_cluster(&clusters, model, &finder, finding))
            cJSON_AddItemReferenceToArray(own, finding);
    for (size_t i = 0; i < clusters.count; i++)
        place_cluster(&arena, model, &clusters.items[i]);

    bool is_shown = own->child && !map_find(&model->lsp->documents, file_key(&arena, model->path));
    if (is_shown && stand_in_is_used(model)) {
        place_on_stand_in(&arena, model, own);
    } else {
        stand_in_remove(model);
        if (is_shown)
            place_on_model(&arena, model, own);
    }
    arena_free(&arena);
}
