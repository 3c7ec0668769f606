/* Queries about a text model, answered from the marks of `annotate`. */
#include "base/buffer.h"
#include "base/unicode.h"
#include "client/lsp/answering.h"

enum {
    MARGIN_LINES = 2000, /* Hints are worked out this far around the screen. */
    MOST_HINTS = 20000,  /* Some editors ask for those of the whole buffer. */
};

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
    if (json_get(mark, "values"))
        buffer_printf(&text, "\nvalues: %s", text_inert(arena, json_get_text(mark, "values")));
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

static void answer_with_hints(struct query *query, const cJSON *marks)
{
    struct arena arena = {0};
    cJSON *list = cJSON_CreateArray();
    const cJSON *mark;

    cJSON_ArrayForEach (mark, marks) {
        const char *type = json_get_text(mark, "type");
        int64_t line = json_get_int(json_get(mark, "range"), "end_line", 0) - 1;

        if (line >= query->range.start.line && line <= query->range.end.line &&
            !same_text(type, "?"))
            add_hint(list, query, range_of(query, mark, "range").end,
                     arena_printf(&arena, ": %s", text_inert(&arena, type)));
    }
    query_answer(query, list);
    arena_free(&arena);
}

static void ask(struct query *query, int64_t margin,
                void (*on_answer)(void *query, const struct outcome *outcome))
{
    cJSON *params = document_params(query->document);

    query->margin = margin;
    json_add_int(params, "first_line", query->range.start.line + 1 - margin);
    json_add_int(params, "last_line", query->range.end.line + 1 + margin);
    if (query->kind == QUERY_HINTS) {
        json_add_bool(params, "brief", true);
        json_add_int(params, "most", MOST_HINTS);
    }
    query->question =
        backend_ask(query->document->lsp->backend, "annotate", params, on_answer, query);
}

/* Text that does not parse has no marks, and its diagnostic says why. */
static void on_marks(void *data, const struct outcome *outcome)
{
    struct query *query = data;
    struct arena arena = {0};
    const cJSON *mark =
        mark_under_cursor(query, json_get(json_owned(&arena, outcome->result), "marks"));

    query->question = NULL;
    if (query->kind == QUERY_DEFINITION)
        query_answer(query, definition(query, mark));
    else
        query_answer(query, mark ? hover(&arena, query, mark) : NULL);
    arena_free(&arena);
}

static void on_hint_marks(void *data, const struct outcome *outcome)
{
    struct query *query = data;
    struct document *document = query->document;
    bool is_cut = json_get_bool(outcome->result, "truncated");
    cJSON *marks = json_get(outcome->result, "marks");

    query->question = NULL;
    if (!is_cut) {
        document_forget_hints(document);
        document->hints.marks = cJSON_DetachItemViaPointer(outcome->result, marks);
        document->hints.first_line = query->range.start.line + 1 - query->margin;
        document->hints.last_line = query->range.end.line + 1 + query->margin;
    }
    /* The margin may have used up what was meant for the screen. */
    if (is_cut && query->margin)
        ask(query, 0, on_hint_marks);
    else
        answer_with_hints(query, marks);
    cJSON_Delete(outcome->result);
}

void text_query_start(struct query *query)
{
    const struct document *document = query->document;
    struct lsp_range range = query->range;

    if (query->kind != QUERY_HINTS)
        ask(query, 0, on_marks);
    else if (document->hints.marks && document->hints.first_line <= range.start.line + 1 &&
             range.end.line + 1 <= document->hints.last_line)
        answer_with_hints(query, document->hints.marks);
    else
        ask(query, range.end.line - range.start.line < MARGIN_LINES ? MARGIN_LINES : 0,
            on_hint_marks);
}
