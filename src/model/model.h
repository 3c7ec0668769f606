/*
 * A model in memory. The loader records what the file says, right or wrong; model_link then fills
 * the fields marked "linked". Names are never NULL: an absent one is the empty name.
 */
#pragma once

#include "model/attr.h"
#include "ops/traits.h"

/* A ValueInfoProto: an input, an output or a value_info entry. */
struct declaration {
    const struct name *name;
    const struct type *type; /* NULL when absent. */
    struct span span;
    struct value *value; /* Linked. NULL for value_info about a name that no scope defines. */
};

/* What a node's domain and op_type turned out to mean. */
enum node_status {
    NODE_OPERATOR,     /* `signature` is set. */
    NODE_CALL,         /* `callee` is set. */
    NODE_CUSTOM,       /* Legal, and beyond the tables: a custom domain, or a newer opset. */
    NODE_NOT_IMPORTED, /* Its domain has no opset import. */
    NODE_NOT_IN_OPSET, /* A standard domain without that operator at the imported version. */
    NODE_DEPRECATED,   /* Withdrawn at the imported version; `signature` is that version's. */
};

/* What a node computes. Most nodes that agree in it share one. */
struct node_op {
    const struct name *type, *domain, *overload;

    /* Linked. */
    const struct op_signature *signature;
    struct function *callee;
    int32_t opset;   /* The imported version of its domain; 0 if none. */
    uint32_t traits; /* enum op_trait; none without a signature. */
    uint32_t chain;  /* The place of `type` in model->op_types, from 1. */
    enum node_status status : 8;
    bool is_linked;
    const struct node *last_fit; /* The latest that was found to fit the signature. */
};

struct node {
    const struct node_op *op;
    union {
        struct value **inputs;             /* Linked. NULL where the name is empty. */
        const struct name **operand_names; /* Until then: the inputs', then the outputs'. */
    };
    struct value **outputs; /* Linked, likewise. */
    struct attr *attrs;
    struct graph *graph;
    struct node *next_of_op; /* Linked. See model_nodes_of. */
    struct span span;
    uint32_t n_inputs, n_outputs;
    uint32_t index;    /* In graph->nodes. */
    uint32_t id;       /* Linked. Dense over the model. */
    uint32_t name_key; /* See node_name: the name's id, or while it is unread its hash. */
    uint16_t n_attrs;
    bool is_name_unread : 1;

    /* Linked. */
    bool is_misfit : 1; /* Its operands or attributes break the signature, so it is not inferred. */
    bool in_cycle : 1;  /* A walk from producer to producer ends if it stops at these. */
    bool is_live : 1;   /* It feeds an output of its graph. */
};

struct use {
    struct node *node;
    uint32_t slot;
};

/* What few values have. The others share value_no_extra. */
struct value_extra {
    struct tensor *initializer;
    struct sparse_tensor *sparse_initializer;
    const struct declaration *input, *output, *info; /* The first of each kind, in its graph. */
    /* An earlier definition, in this scope or an outer one, that this one may not repeat. */
    struct value *redefines;
    struct tensor *listed; /* What a Constant's number or list comes to. */
};

extern const struct value_extra value_no_extra;

/* One definition of a name. Made by model_link. */
struct value {
    const struct name *name;
    struct graph *graph;
    struct node *producer;
    const struct value_extra *extra; /* Never NULL. */
    struct use *uses;                /* Includes reads from nested graphs. */
    uint32_t n_uses;
    uint32_t id;           /* Dense over the model. */
    uint32_t slot;         /* Which output of `producer`. */
    bool is_undefined : 1; /* Read, or listed as an output, but defined nowhere. */
    bool is_ambiguous : 1; /* The name has several definitions, so a reader's is unknown. */
    bool is_returned : 1;  /* An output of its graph, or of a nested one. */
    bool is_constant : 1;  /* Its producer is a Constant with a tensor. See value_tensor. */
};

/* For filling in. */
struct value_extra *value_own_extra(struct arena *arena, struct value *value);

struct graph {
    struct model *model;
    const struct name *name;
    struct node **nodes;
    struct declaration *inputs, *outputs, *value_infos;
    struct tensor **initializers;
    struct sparse_tensor **sparse_initializers;
    uint32_t n_nodes, n_inputs, n_outputs, n_value_infos, n_initializers, n_sparse_initializers;
    uint32_t n_node_outputs; /* Of all its nodes. */
    struct span span;

    /* Linked. */
    struct node *owner; /* The node whose attribute this is; NULL at the top and for a body. */
    const struct attr *owner_attr;
    struct function *function; /* The function it is, or lies within; else NULL. */
    struct node **order;       /* All nodes, producers first, except within a cycle. */
    struct value **values;     /* Inputs, initializers, node outputs, then undefined names. */
    uint32_t n_values;
    uint32_t id;
    bool has_dead_nodes; /* Some node is not live. */
    bool is_sorted;      /* `nodes` is already in that order. */
};

struct opset_import {
    const struct name *domain;
    int64_t version;
    struct span span;
};

struct function {
    const struct name *name, *domain, *overload;
    struct graph *body; /* Its inputs and outputs have no types. */
    struct attr *attrs; /* Parameters. Those with no default have the type ATTR_NONE. */
    struct opset_import *opsets;
    uint32_t n_attrs, n_opsets;
    struct span span;
    bool is_recursive; /* Linked: it lies on a cycle of calls. */
    bool is_ambiguous; /* Linked: another has its domain, name and overload. */
    bool is_repeat;    /* Linked: that other one comes before it. */
    uint32_t cycle;    /* Linked: the index of one function, the same for all on its cycle. */
};

struct property {
    const struct name *key, *value;
};

struct model {
    struct arena *arena;
    struct names names; /* The empty name has the id 0. */
    const char *path;
    struct source *source;       /* The protobuf bytes that spans refer to. */
    struct window *window;       /* Onto `source`, for reading more of it: see format/wire.h. */
    const struct text_map *text; /* For a model read from text; else NULL. */
    /* For node_name. It has a window of its own, so it may be called at any time. */
    const char *(*read_node_name)(struct model *model, const struct node *node, size_t *length);
    struct window *names_window;
    struct findings faults; /* Damage that the loader found. */
    struct graph *graph;    /* NULL when there is nothing to analyse; `faults` says why. */
    bool has_ir_version;
    bool has_counted_payloads; /* See model_count_payloads. */
    int64_t ir_version, model_version;
    const struct name *producer_name, *producer_version, *domain;
    struct opset_import *opsets;
    struct property *metadata;
    struct function **functions;
    struct tensor **tensors;               /* Every tensor, wherever it is, by id. */
    struct sparse_tensor **sparse_tensors; /* Likewise. */
    struct data_file **data_files;
    uint32_t n_opsets, n_metadata, n_functions, n_tensors, n_sparse_tensors, n_data_files;
    int deepest_graph, deepest_type; /* How many others lie around one, at most. */

    /* Linked. */
    struct graph **graphs; /* By id: the main graph first, and each graph before those within it. */
    uint32_t n_graphs, n_nodes, n_values;
    struct value **main_values;   /* See model_find_value. */
    const struct name **op_types; /* Each that some node has, once. */
    struct names op_index;        /* The same, in that order. */
    uint32_t *op_type_traits;     /* Likewise. */
    struct node **first_of_op;    /* Likewise. */
    uint64_t op_initials;         /* A bit for the first letter of each. */
    uint32_t n_linked_names, n_op_types;
    bool has_odd_nodes;     /* See node_is_odd. */
    bool has_redefinitions; /* Some value redefines another. */
    /*
     * Some name is read but undefined, is a node's output and defined before, or lies on a cycle.
     * What then looks unused may be just what the broken reference was meant to reach.
     */
    bool has_broken_links;
};

/* Resolves names to values and operators to signatures, and sorts. Needs a graph. */
void model_link(struct model *model);

/* The first node of that op_type in any graph or domain, or NULL; `next_of_op` leads on. */
struct node *model_nodes_of(const struct model *model, const char *op_type);
/* The main graph's value of that name, or NULL. */
struct value *model_find_value(const struct model *model, const char *text);
/* The version imported for a domain, or 0. "" and "ai.onnx" are the same domain. */
int64_t opset_version(const struct opset_import *opsets, uint32_t count, const char *domain);

/* Few answers need the names of nodes, so each stays in the file until it is asked for. */
const struct name *node_name(const struct node *node);
/* For going through every node: a copy in that arena, where node_name would keep one for good. */
const char *node_name_text(struct arena *arena, const struct node *node, size_t *length);
/* For an unnamed node, its first output's. */
const struct name *node_name_or_output(const struct node *node);
/* After this, model->names has every name in the model. */
void model_read_node_names(const struct model *model);
/* Equal for equal names of one model, and 0 for the empty one alone. It reads nothing. */
uint32_t node_name_hash(const struct node *node);
uint32_t hash_node_name(const struct model *model, const void *bytes, size_t length);

/* The slot exists. An omitted one has the empty name. */
const struct name *node_input_name(const struct node *node, uint32_t slot);
const struct name *node_output_name(const struct node *node, uint32_t slot);

/* NULL when absent or omitted. */
const struct attr *node_attr(const struct node *node, const char *name);
int64_t node_attr_int(const struct node *node, const char *name, int64_t fallback);
float node_attr_float(const struct node *node, const char *name, float fallback);
const char *node_attr_text(const struct node *node, const char *name, const char *fallback);
bool node_has_subgraph(const struct node *node);

/* What a reference to that parameter stands for in a call that omits it; NULL for nothing. */
const struct attr *function_default(const struct function *function, const struct name *parameter);

static inline struct value *node_input(const struct node *node, uint32_t slot)
{
    return slot < node->n_inputs ? node->inputs[slot] : NULL;
}

static inline struct value *node_output(const struct node *node, uint32_t slot)
{
    return slot < node->n_outputs ? node->outputs[slot] : NULL;
}

/* By a node, or as an output of its graph. */
static inline bool value_is_read(const struct value *value)
{
    return value && (value->n_uses || value->is_returned);
}

/* Whether any output but the first is read. */
static inline bool later_output_is_read(const struct node *node)
{
    for (uint32_t slot = 1; slot < node->n_outputs; slot++)
        if (value_is_read(node->outputs[slot]))
            return true;
    return false;
}

static inline struct value *graph_input(const struct graph *graph, uint32_t slot)
{
    return slot < graph->n_inputs ? graph->inputs[slot].value : NULL;
}

static inline struct value *graph_output(const struct graph *graph, uint32_t slot)
{
    return slot < graph->n_outputs ? graph->outputs[slot].value : NULL;
}

bool op_is_of_default_domain(const struct node_op *op);

/* Whether it is that operator of the default domain. */
static inline bool node_is(const struct node *node, const char *op_type)
{
    return name_is(node->op->type, op_type) && op_is_of_default_domain(node->op);
}

/* Whether it is a misfit, or anything but an operator that ONNX defines. */
static inline bool node_is_odd(const struct node *node)
{
    return node->is_misfit || node->op->status != NODE_OPERATOR ||
           node->op->signature->is_runtime_only;
}

/* Whether it has any of those bits of enum op_trait. */
static inline bool node_has(const struct node *node, uint32_t traits)
{
    return node->op->traits & traits;
}

/* The tensor of an initializer, or of a Constant node in any numeric form; else NULL. */
static inline struct tensor *value_tensor(const struct value *value)
{
    if (!value || value->is_ambiguous)
        return NULL;
    if (!value->producer)
        return value->extra->initializer;
    return value->is_constant ? value->producer->attrs->tensors[0] : value->extra->listed;
}

static inline bool value_is_stored(const struct value *value)
{
    return value->extra->initializer || value->extra->sparse_initializer;
}

/* An input of a graph that has no default. */
static inline bool input_must_be_fed(const struct declaration *input)
{
    return input->value && !value_is_stored(input->value);
}

/*
 * The node of `graph` that is, or holds, a node of that graph or of one nested in it. NULL from
 * within the default value of a function's attribute, which no node holds.
 */
static inline const struct node *enclosing_node(const struct graph *graph, const struct node *node)
{
    while (node && node->graph != graph)
        node = node->graph->owner;
    return node;
}

/* Whether it is an input without an initializer that only an empty tensor fits. */
bool declares_zero_size(const struct declaration *input);
