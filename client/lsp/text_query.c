/* Queries about a text model, answered from the marks of `annotate`. */
#include "base/buffer.h"
#include "base/unicode.h"
#include "client/lsp/query.h"

static struct lsp_range range_of(const struct query *query, const cJSON *mark, const char *key)
{
    return lines_range(&query->document->lines, json_get(mark, key));
}

/* The cursor may stand just after a word, unless another starts there. */
static const cJSON *mark_under_cursor(const struct query *query, const cJSON *marks)
{
    struct lsp_position cursor = query->range.start;
    const cJSON *mark, *touched = NULL;

    cJSON_ArrayForEach (mark, marks) {
        struct lsp_range range = range_of(query, mark, "range");

        if (position_precedes(cursor, range.start) || position_precedes(range.end, cursor))
            continue;
        if (position_precedes(cursor, range.end))
            return mark;
        touched = mark;
    }
    return touched;
}

static cJSON *hover(struct arena *arena, const struct query *query, const cJSON *mark)
{
    const cJSON *signature = json_get(mark, "signature"), *line;
    struct buffer text = {.arena = arena};

    cJSON_ArrayForEach (line, signature)
        buffer_printf(&text, "%s%s", text_inert(arena, line->valuestring), line->next ? "\n" : "");
    if (!signature)
        buffer_printf(&text, "%s: %s\n%s", text_inert(arena, json_get_text(mark, "name")),
                      text_inert(arena, json_get_text(mark, "type")),
                      text_inert(arena, json_get_text(mark, "origin")));
    return hover_of(query, buffer_text(&text), range_of(query, mark, "range"));
}

static cJSON *definition(const struct query *query, const cJSON *mark)
{
    if (!json_get(mark, "definition"))
        return NULL;

    cJSON *location = cJSON_CreateObject();
    json_add_text(location, "uri", query->document->uri);
    json_add_lsp_range(location, "range", range_of(query, mark, "definition"));
    return location;
}

static cJSON *hints(struct arena *arena, const struct query *query, const cJSON *marks)
{
    cJSON *list = cJSON_CreateArray();
    const cJSON *mark;

    cJSON_ArrayForEach (mark, marks) {
        const char *type = json_get_text(mark, "type");

        if (!same_text(type, "?"))
            add_hint(list, query, range_of(query, mark, "range").end,
                     arena_printf(arena, ": %s", text_inert(arena, type)));
    }
    return list;
}

/* Text that does not parse has no marks, and its diagnostic says why. */
static void on_marks(void *data, const struct outcome *outcome)
{
    struct query *query = data;
    struct arena arena = {0};
    const cJSON *marks = json_get(json_owned(&arena, outcome->result), "marks");
    const cJSON *mark = query->kind == QUERY_HINTS ? NULL : mark_under_cursor(query, marks);

    query->question = NULL;
    if (query->kind == QUERY_HINTS)
        query_answer(query, hints(&arena, query, marks));
    else if (query->kind == QUERY_DEFINITION)
        query_answer(query, definition(query, mark));
    else
        query_answer(query, mark ? hover(&arena, query, mark) : NULL);
    arena_free(&arena);
}

void text_query_start(struct query *query)
{
    cJSON *params = document_params(query->document);

    json_add_int(params, "first_line", query->range.start.line + 1);
    json_add_int(params, "last_line", query->range.end.line + 1);
    json_add_bool(params, "brief", query->kind == QUERY_HINTS);
    query->question =
        backend_ask(query->document->lsp->backend, "annotate", params, on_marks, query);
}
