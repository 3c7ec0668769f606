#include "client/lsp/query.h"

#include "service/protocol.h"

static void free_query(struct query *query)
{
    question_cancel(&query->question);
    LIST_REMOVE(query, entry);
    query->document->lsp->n_queries--;
    free(query->id);
    free(query);
}

void query_answer(struct query *query, cJSON *result)
{
    lsp_reply(query->document->lsp, query->id, result);
    free_query(query);
}

static void fail(struct query *query, int code, const char *message)
{
    lsp_fail(query->document->lsp, query->id, code, message);
    free_query(query);
}

static struct query *begin(struct lsp *lsp, struct query wanted)
{
    struct query *query = HEAP_NEW(struct query);

    *query = wanted;
    LIST_INSERT_HEAD(&lsp->queries, query, entry);
    lsp->n_queries++;
    return query;
}

struct query *query_new(struct lsp *lsp, enum query_kind kind, const char *id, const cJSON *params)
{
    struct document *document = document_named(lsp, params);
    const cJSON *range = json_get(params, "range"), *position = json_get(params, "position");
    const cJSON *start = kind == QUERY_HINTS ? json_get(range, "start") : position;
    const cJSON *end = kind == QUERY_HINTS ? json_get(range, "end") : position;

    if (!cJSON_IsObject(start) || !cJSON_IsObject(end))
        lsp_fail(lsp, id, ONNXLINT_INVALID_PARAMS,
                 kind == QUERY_HINTS ? "'range' is required" : "'position' is required");
    else if (!document || (kind == QUERY_DEFINITION && !document->is_model))
        lsp_reply(lsp, id, NULL);
    else if (lsp->n_queries == LIMIT_LSP_QUERIES)
        lsp_fail(lsp, id, LSP_REQUEST_FAILED, "too many requests are waiting; try again");
    else
        return begin(lsp,
                     (struct query){.id = must(strdup(id)),
                                    .kind = kind,
                                    .document = document,
                                    .range = {position_from_json(start), position_from_json(end)}});
    return NULL;
}

void query_cancel(struct lsp *lsp, const cJSON *params)
{
    char *id = rpc_id_text(json_get(params, "id"));
    struct query *query = id ? LIST_FIRST(&lsp->queries) : NULL;

    while (query && !same_text(query->id, id))
        query = LIST_NEXT(query, entry);
    if (query)
        fail(query, ONNXLINT_CANCELLED, "the request was cancelled");
    free(id);
}

void queries_outdate(struct lsp *lsp, const struct document *document)
{
    for (struct query *query = LIST_FIRST(&lsp->queries), *next; query; query = next) {
        next = LIST_NEXT(query, entry);
        if (!document)
            fail(query, ONNXLINT_CANCELLED, "the server is shutting down");
        else if (query->document == document)
            fail(query, LSP_CONTENT_MODIFIED, "the document has changed");
    }
}

void queries_resume(struct lsp *lsp)
{
    for (struct query *query = LIST_FIRST(&lsp->queries), *next; query; query = next) {
        next = LIST_NEXT(query, entry);
        if (query->resume)
            query->resume(query);
    }
}

/* No line is backticks alone, so a name from a model cannot end the block. */
cJSON *hover_of(const struct query *query, const char *text, struct lsp_range range)
{
    bool is_markdown = query->document->lsp->editor.reads_markdown;
    cJSON *hover = cJSON_CreateObject(), *contents = json_add_object(hover, "contents");
    char *value = is_markdown ? heap_printf("```text\n%s\n```", text) : must(strdup(text));

    json_add_text(contents, "kind", is_markdown ? "markdown" : "plaintext");
    json_add_text(contents, "value", value);
    json_add_lsp_range(hover, "range", range);
    free(value);
    return hover;
}

void add_hint(cJSON *hints, const struct query *query, struct lsp_position position,
              const char *label)
{
    enum { KIND_TYPE = 1 };

    if (position_precedes(position, query->range.start) ||
        position_precedes(query->range.end, position))
        return;

    cJSON *hint = json_add_object(hints, NULL);
    json_add_position(hint, "position", position);
    json_add_text(hint, "label", label);
    json_add_int(hint, "kind", KIND_TYPE);
    json_add_bool(hint, "paddingLeft", !query->document->is_model);
}
