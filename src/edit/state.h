/* What an edit records. Only this directory includes it. */
#pragma once

#include "edit/edit.h"

struct node_state {
    const struct node *now;
    struct node *own;          /* The same as `now`, once it is new or changed. */
    const struct name *wanted; /* The name that a new node takes if no other has it in the end. */
    bool is_removed;
    bool is_placed;   /* By the sort. */
    bool is_stand_in; /* Its span is another node's, and gives only the doc string and metadata. */
};

/* An input, an output or a value_info entry. */
struct listing {
    const struct declaration *old; /* NULL for a new one. */
    const struct graph *graph;
    const struct value *value;
    const struct value *namesake; /* The value that it was made for. */
    const struct type *type;
    bool is_removed;
};

struct value_state {
    const struct value *value;
    const struct name *name;
    const struct name *wanted; /* As for a node. */
    const struct node *producer;
    const struct value *replacement;
    const struct value *copy; /* While `copying` is the edit's. */
    struct use *new_uses;     /* Like the model's own, some may be out of date. */
    struct listing **returns; /* Likewise, the outputs that return it. */
    uint32_t n_new_uses, n_returns;
    uint32_t copying, walk;
    uint32_t n_reads; /* Counted when finishing. */
    bool is_stored, is_input;
};

struct graph_state {
    const struct graph *graph;
    const struct name *name;
    const struct node **nodes;   /* Removed ones too. */
    const struct value **stored; /* Likewise. */
    struct listing **lists[ROLE_COUNT];
    uint32_t n_nodes, n_stored, counts[ROLE_COUNT];
    bool needs_sort, shares_stored;
    bool is_present; /* Set by the sweep: the result has it. */
};

struct import_change {
    const struct function *function;
    const char *domain;
    int64_t version;
};

struct edit {
    struct arena *arena;
    struct model *model;
    struct store *store;
    bool is_changed;

    /* By id. The first two move when they grow. */
    struct node_state *nodes;
    struct value_state *values;
    struct graph_state **graphs;
    uint32_t n_nodes, n_values, n_graphs;
    uint32_t copying, walk; /* Each starts a new set of marks. */

    struct names stems;
    uint32_t *last_suffix; /* By the id of a stem. */
    struct names contents; /* Of small stored tensors, with their graph. */
    const struct value **holders;
    uint32_t n_stems, n_holders;

    bool *is_function_removed; /* By the id of its body. */
    struct import_change *imports;
    struct property *metadata;
    uint32_t n_imports, n_metadata;
    int64_t ir_version;
};

static inline struct node_state *node_state(const struct edit *edit, const struct node *node)
{
    return &edit->nodes[node->id];
}

static inline struct value_state *value_state(const struct edit *edit, const struct value *value)
{
    return &edit->values[value->id];
}

static inline struct graph_state *graph_state(const struct edit *edit, const struct graph *graph)
{
    return edit->graphs[graph->id];
}

static inline bool graph_is_body(const struct graph *graph)
{
    return graph->function && graph->function->body == graph;
}

static inline bool value_is_defined(const struct value_state *state)
{
    return state->producer || state->is_stored || state->is_input;
}

static inline uint32_t attr_graph_count(const struct attr *attr)
{
    return attr_type_single(attr->type) == ATTR_GRAPH ? attr->count : 0;
}

/* Loops over the graphs in a list of attributes. */
#define FOR_GRAPHS(inner, attrs, n_attrs)                                                          \
    for (uint32_t attr_ = 0, item_ = 0; attr_ < (n_attrs); attr_++, item_ = 0)                     \
        for (const struct graph *(inner); item_ < attr_graph_count(&(attrs)[attr_]) &&             \
                                          ((inner) = (attrs)[attr_].graphs[item_]);                \
             item_++)

struct graph_state *edit_track_graph(struct edit *edit, const struct graph *graph);
struct listing *edit_list(struct edit *edit, const struct graph *graph, enum role role,
                          struct listing listing);
/* The node to change. */
struct node *edit_own(struct edit *edit, const struct node *node);
/* As edit_constant, but never shared. One of the two tensors is NULL. */
const struct value *edit_new_stored(struct edit *edit, const struct graph *graph, const char *stem,
                                    const struct tensor *tensor, struct sparse_tensor *sparse);
/* Without copying any graph. */
void edit_put_attr(struct edit *edit, const struct node *node, struct attr attr);
/* Whether an output of the graph can have the value itself, with no Identity. */
bool edit_can_return(const struct edit *edit, const struct graph *graph, const struct value *value,
                     const struct value *namesake);
void edit_return(struct edit *edit, struct listing *output, const struct value *value);
const struct import_change *edit_import_change(const struct edit *edit,
                                               const struct function *function, const char *domain);

/* The value itself, or what replaced it if nothing defines it any more. */
const struct value *edit_resolve(const struct edit *edit, const struct value *value);

/* The steps of edit_finish, in order. */
void settle_outputs(struct edit *edit);
void sweep(struct edit *edit);
void settle_names(struct edit *edit);
void sort_graph(struct edit *edit, struct graph_state *state);
void write_edited(struct edit *edit, struct pieces *out);
