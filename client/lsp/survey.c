#include "client/lsp/survey.h"

#include "client/lsp/query.h"
#include "service/paths.h"

static cJSON *files_of(const cJSON *lines)
{
    struct arena arena = {0};
    struct names seen = {.arena = &arena};
    cJSON *files = must(cJSON_CreateArray());
    const cJSON *line;

    cJSON_ArrayForEach (line, lines) {
        const char *file = json_get_text(line, "file");

        if (file && !names_find(&seen, file))
            json_add_text(json_add_object(files, NULL), "file",
                          names_intern_text(&seen, file)->text);
    }
    arena_free(&arena);
    return files;
}

/* A model that cannot be read has no lines, and its diagnostic says why. */
static void on_origins(void *data, const struct outcome *outcome)
{
    struct known_model *model = data;

    model->survey = NULL;
    model->python_lines = cJSON_DetachItemFromObjectCaseSensitive(outcome->result, "lines");
    cJSON_Delete(model->python_files);
    model->python_files = files_of(model->python_lines);
    cJSON_Delete(outcome->result);
    queries_resume(model->lsp);
}

static void start_survey(struct known_model *model)
{
    if (model->survey)
        return;

    cJSON *params = cJSON_CreateObject();
    json_add_path(params, "path", model->path);
    model->survey = backend_ask(model->lsp->backend, "origins", params, on_origins, model);
}

static bool records(const struct known_model *model, const struct document *document,
                    struct source_files *texts)
{
    struct python_finder finder = python_finder_of(model->lsp, model->path, texts);
    const cJSON *file;

    cJSON_ArrayForEach (file, model->python_files)
        if (python_may_be_in(&finder, file, document))
            return true;
    return false;
}

struct need {
    const struct known_model *model;
    struct source_files *texts;
    bool exists;
};

static void find_need(void *item, void *data)
{
    const struct document *document = item;
    struct need *need = data;

    need->exists = need->exists || records(need->model, document, need->texts);
}

/* A thousand checkpoints of some other network are not kept in memory. */
static void drop_unwanted_lines(struct known_model *model, struct source_files *texts)
{
    struct need need = {model, texts, false};

    if (!model->python_lines)
        return;
    map_each(&model->lsp->documents, find_need, &need);
    if (!need.exists) {
        cJSON_Delete(model->python_lines);
        model->python_lines = NULL;
    }
}

/* Then its shapes are out of date, and a verdict is on its way. */
static bool is_changing(const struct known_model *model)
{
    struct stamp now = stamp_of_path(model->path);

    now.changed_ns = model->stamp.changed_ns;
    return !stamp_equal(now, model->stamp);
}

struct candidates {
    struct arena *arena;
    struct known_model **models;
    size_t count;
};

static void add_candidate(void *item, void *data)
{
    struct known_model *model = item;
    struct candidates *list = data;

    if (!name_is_of_text(model->path) && (!model->python_files || model->python_files->child))
        *PUSH(list->arena, list->models, list->count) = model;
}

static int newest_first(const void *a, const void *b)
{
    const struct known_model *first = *(struct known_model *const *)a;
    const struct known_model *second = *(struct known_model *const *)b;

    if (first->stamp.modified_ns != second->stamp.modified_ns)
        return first->stamp.modified_ns > second->stamp.modified_ns ? -1 : 1;
    return strcmp(first->path, second->path);
}

bool survey_exports(const struct document *document, struct source_files *texts,
                    struct exports *exports)
{
    struct candidates list = {.arena = texts->paths.arena};
    size_t n_awaited = 0;

    map_each(&document->lsp->models, add_candidate, &list);
    exports->count = 0;
    if (!list.models)
        return true;
    qsort(list.models, list.count, sizeof *list.models, newest_first);
    for (size_t i = 0; i < list.count && exports->count + n_awaited < LIMIT_LSP_EXPORTS; i++) {
        struct known_model *model = list.models[i];

        if (model->python_files && !records(model, document, texts)) {
            drop_unwanted_lines(model, texts);
        } else if (is_changing(model)) {
            continue;
        } else if (model->python_lines) {
            exports->models[exports->count++] = model;
        } else {
            start_survey(model);
            n_awaited++;
        }
    }
    return n_awaited == 0;
}
