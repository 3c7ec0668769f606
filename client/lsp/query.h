/* Hover, inlay hints and go-to-definition: the requests that are answered later. */
#pragma once

#include "client/lsp/document.h"

enum { LIMIT_LSP_QUERIES = 64 };

enum query_kind { QUERY_HOVER, QUERY_HINTS, QUERY_DEFINITION };

struct query {
    LIST_ENTRY(query) entry;
    char *id; /* As JSON. */
    enum query_kind kind;
    struct document *document; /* The query ends if it changes. */
    struct lsp_range range;    /* Empty for a position. */
    struct question *question;
    void (*resume)(struct query *query); /* Optional: for queries_resume. */
    int64_t margin;                      /* The lines beyond its range that the question covers. */
};

/* NULL if the request has been answered already. */
struct query *query_new(struct lsp *lsp, enum query_kind kind, const char *id, const cJSON *params);
/* Replies, takes the result, which may be NULL, and frees the query. */
void query_answer(struct query *query, cJSON *result);

/* The handler of `$/cancelRequest`. */
void query_cancel(struct lsp *lsp, const cJSON *params);
/* Fails those about a document that is changing, or with NULL all of them. */
void queries_outdate(struct lsp *lsp, const struct document *document);
/* Goes on with those that wait for the workspace's models. */
void queries_resume(struct lsp *lsp);

/* The protocol's results. `text` is inert lines. */
cJSON *hover_of(const struct query *query, const char *text, struct lsp_range range);
/* Does nothing for a position outside the query's range. */
void add_hint(cJSON *hints, const struct query *query, struct lsp_position position,
              const char *label);
