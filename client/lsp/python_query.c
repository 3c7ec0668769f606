/* Shapes on Python lines, from the `origins` of the models that were exported from them. */
#include "base/buffer.h"
#include "base/unicode.h"
#include "client/lsp/answering.h"
#include "client/lsp/survey.h"

/* What one model made on one line of the document. */
struct sighting {
    const struct known_model *model;
    const cJSON *record; /* An element of `lines`. */
    struct lsp_range range;
};

struct sightings {
    struct arena *arena;
    struct sighting *items; /* Those of the newest model first. */
    size_t count;
};

static void gather(struct sightings *found, const struct query *query,
                   const struct known_model *model, struct source_files *texts)
{
    struct python_finder finder = python_finder_of(model->lsp, model->path, texts);
    const cJSON *record;

    cJSON_ArrayForEach (record, model->python_lines) {
        int64_t number = json_get_int(record, "line", 0);

        if (number <= query->range.start.line || number > query->range.end.line + 1)
            continue;

        struct python_line line = python_find(&finder, record);
        if (line.text && line.document == query->document)
            *PUSH(found->arena, found->items, found->count) =
                (struct sighting){model, record, line_range(line.text, line.number)};
    }
}

static const char *field(struct arena *arena, const cJSON *tensor, const char *key)
{
    const char *text = json_get_text(tensor, key);

    return text_inert(arena, text ? text : "");
}

static void describe_tensor(struct buffer *text, const cJSON *tensor)
{
    struct arena *arena = text->arena;
    const char *module = field(arena, tensor, "module");
    int64_t count = json_get_int(tensor, "count", 1);

    buffer_printf(text, "\n%s %s: %s  '%s'%s%s", json_get_bool(tensor, "result") ? "=>" : "  ",
                  field(arena, tensor, "op"), field(arena, tensor, "type"),
                  field(arena, tensor, "name"), *module ? " in " : "", module);
    if (count > 1)
        buffer_printf(text, ", and %" PRId64 " more", count - 1);
}

static cJSON *hover(const struct query *query, const struct sightings *found)
{
    struct buffer text = {.arena = found->arena};

    for (size_t i = 0; i < found->count; i++) {
        const struct known_model *model = found->items[i].model;
        const cJSON *tensors = json_get(found->items[i].record, "tensors"), *tensor;
        int64_t n_omitted = json_get_int(found->items[i].record, "omitted", 0);

        buffer_printf(&text, "%sIn %s", i ? "\n\n" : "",
                      text_inert(found->arena, lsp_name_of(model->lsp, model->path)));
        cJSON_ArrayForEach (tensor, tensors)
            describe_tensor(&text, tensor);
        if (n_omitted)
            buffer_printf(&text, "\n   and %" PRId64 " more", n_omitted);
    }
    return found->count ? hover_of(query, buffer_text(&text), found->items[0].range) : NULL;
}

/*
 * "..., Relu: float[N,8], float[N,16]": the last results, since the line ends with them. The
 * operator is named because an optimiser may have left only part of the line.
 */
static const char *hint_label(struct arena *arena, const cJSON *record)
{
    enum { ENOUGH_BYTES = 40 };
    const cJSON *tensors = json_get(record, "tensors");
    const char *label = "", *next_op = NULL;

    for (int i = cJSON_GetArraySize(tensors); i-- > 0;) {
        const cJSON *tensor = cJSON_GetArrayItem(tensors, i);
        const char *op = field(arena, tensor, "op"), *type = field(arena, tensor, "type");

        if (!json_get_bool(tensor, "result") || same_text(type, "?"))
            continue;
        if (strlen(label) > ENOUGH_BYTES)
            return arena_printf(arena, "..., %s: %s", next_op, label);
        if (next_op && !same_text(op, next_op))
            label = arena_printf(arena, "%s: %s", next_op, label);
        label = arena_printf(arena, "%s%s%s", type, next_op ? ", " : "", label);
        next_op = op;
    }
    return next_op ? arena_printf(arena, "%s: %s", next_op, label) : "";
}

/* A line gets one, from the newest model that has it. */
static cJSON *hints(const struct query *query, const struct sightings *found)
{
    bool *has_hint = NEW_ARRAY(found->arena, bool, query->document->lines.count);
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < found->count; i++) {
        const char *label = hint_label(found->arena, found->items[i].record);
        struct lsp_position end = found->items[i].range.end;

        if (*label && !has_hint[end.line])
            add_hint(list, query, end, label);
        has_hint[end.line] = true;
    }
    return list;
}

static void advance(struct query *query)
{
    struct arena arena = {0};
    struct source_files texts = {.paths.arena = &arena};
    struct sightings found = {.arena = &arena};
    struct exports exports;

    if (survey_exports(query->document, &texts, &exports)) {
        for (size_t i = 0; i < exports.count; i++)
            gather(&found, query, exports.models[i], &texts);
        query_answer(query,
                     query->kind == QUERY_HINTS ? hints(query, &found) : hover(query, &found));
    }
    arena_free(&arena);
}

void python_query_start(struct query *query)
{
    query->resume = advance;
    advance(query);
}
