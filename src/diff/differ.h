/* What the parts of a comparison share. */
#pragma once

#include "base/buffer.h"
#include "diff/diff.h"
#include "diff/match.h"

struct differ {
    struct arena *arena, *scratch;
    struct model *a, *b;
    bool skip_weights;
    struct matching *matching;
    struct difference *result;
    struct graph_pair {
        const struct graph *a, *b;
    } * graphs; /* To compare, outer ones first. */
    size_t n_graphs;
    struct tensor_pair *pairs; /* Large ones. Each has a change, until it turns out equal. */
    size_t n_pairs;
};

/* What a change is about. */
struct subject {
    enum section section;
    const char *name, *op;
    const struct graph *graph;
    bool is_of_precision;
};

struct change *diff_add(struct differ *differ, struct subject subject, enum change_kind kind,
                        const char *what, const char *before, const char *after);
/* Adds a change if the two differ. Without `what`, a NULL means the subject came or went. */
void diff_texts(struct differ *differ, struct subject subject, const char *what, const char *before,
                const char *after);

/* Things that are known by a key. */
struct keyed {
    const char *key, *text;
    const void *item;
    size_t position; /* In the list as it was made. */
};
struct keyed_list {
    struct keyed *items;
    size_t count;
};
void keyed_add(struct differ *differ, struct keyed_list *list, const char *key, const char *text,
               const void *item);
/* Called with the entries that share a key; one that its list lacks is NULL. */
typedef void keyed_visitor(struct differ *differ, const char *key, const struct keyed *a,
                           const struct keyed *b, void *data);
void keyed_join(struct differ *differ, struct keyed_list a, struct keyed_list b,
                keyed_visitor *visit, void *data);
/* Compares the entries' texts. */
void diff_keyed(struct differ *differ, struct subject subject, struct keyed_list a,
                struct keyed_list b);

void diff_queue(struct differ *differ, const struct graph *a, const struct graph *b);
void diff_graphs(struct differ *differ, const struct graph *a, const struct graph *b);
void diff_attrs(struct differ *differ, struct subject owner, const struct attr *a, uint32_t n_a,
                const struct attr *b, uint32_t n_b);
/* Either may be NULL. */
void diff_tensors(struct differ *differ, struct subject subject, const struct tensor *a,
                  const struct tensor *b);
void diff_sparse_tensors(struct differ *differ, struct subject subject,
                         const struct sparse_tensor *a, const struct sparse_tensor *b);
/* Compares the large ones that those two have put off. */
void diff_large_tensors(struct differ *differ, int threads);

/* For models that differ in precision. */
bool is_conversion(const struct model *a, const struct model *b);
/* A Cast, or a node that quantises or undoes that. False for NULL. */
bool node_converts(const struct node *node);
/* Whether a stored value is there only for quantised nodes to read. */
bool only_serves_conversion(const struct value *value);
/* Whether two values correspond once such nodes are passed over. */
bool differ_by_conversion(const struct differ *differ, const struct value *a,
                          const struct value *b);
/* The node of the other model that does the same, one of the two with its weight in blocks. */
const struct node *blocked_counterpart(const struct differ *differ, const struct node *node,
                                       bool is_in_b);
/* For a weight with no counterpart: gives its error if the other model has it quantised. */
bool diff_quantised(struct differ *differ, struct subject subject, const struct value *weight,
                    bool is_in_b);
