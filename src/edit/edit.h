/*
 * One round of changes to a model, which itself stays as it was loaded.
 *
 * Nodes and values are the model's own structs. Those made here get ids after the model's, so they
 * have no facts and fit no array that was sized by the model. Wherever a node or a value is taken,
 * it may be an old or a new one, and it may be changed any number of times.
 *
 * edit_finish does the bookkeeping. It puts each node after those that it reads, removes the nodes,
 * stored tensors and value_info entries that the round left unused, keeps the names of outputs, and
 * gives a new value or node the name of the one that it replaced.
 */
#pragma once

#include "edit/store.h"

struct values {
    const struct value *const *items; /* NULL for an omitted one. */
    uint32_t count;
};

#define VALUES(...)                                                                                \
    ((struct values){(const struct value *const[]){__VA_ARGS__},                                   \
                     sizeof((const struct value *const[]){__VA_ARGS__}) / sizeof(struct value *)})
#define NO_VALUES ((struct values){0})

static inline struct values inputs_of(const struct node *node)
{
    return (struct values){(const struct value *const *)node->inputs, node->n_inputs};
}

static inline struct values outputs_of(const struct node *node)
{
    return (struct values){(const struct value *const *)node->outputs, node->n_outputs};
}

/* The edit lives in the model's arena. */
struct edit *edit_begin(struct model *model, struct store *store);
bool edit_is_empty(const struct edit *edit);
/* Appends the changed model to `out`. The edit cannot be used again. */
void edit_finish(struct edit *edit, struct pieces *out);

/* `wanted`, with a number after it if the model has that text anywhere. */
const struct name *edit_fresh_name(struct edit *edit, const char *wanted);

/* Nodes */

/* The node as it now stands, for node_input, node_attr and the like; NULL once removed. */
const struct node *edit_now(const struct edit *edit, const struct node *node);
/* The node that now makes the value, as it stands; else NULL. */
const struct node *edit_producer(const struct edit *edit, const struct value *value);

/*
 * A node of the default domain. It takes its name, source line and metadata from `origin`, the node
 * that it stands for, which may be NULL. An output may be an old value, which it then makes in
 * place of the old producer.
 */
const struct node *edit_add(struct edit *edit, const struct graph *graph, const struct node *origin,
                            const char *op_type, struct values inputs, struct values outputs);
/* The same in origin's graph, with one new output. Its `producer` is the node. */
const struct value *edit_op(struct edit *edit, const struct node *origin, const char *op_type,
                            struct values inputs);
const struct value *edit_cast(struct edit *edit, const struct node *origin,
                              const struct value *value, enum dtype to);
/* A Cast that makes `result`, old or new, in that value's graph. `origin` may be NULL. */
void edit_cast_into(struct edit *edit, const struct node *origin, const struct value *value,
                    const struct value *result, enum dtype to);
/* Seldom needed, since a node goes by itself when nothing reads it any more. */
void edit_remove(struct edit *edit, const struct node *node);
/* Lets a node go likewise that was dead before the round. */
void edit_remove_if_unused(struct edit *edit, const struct node *node);

/* `domain` is "" for the default one. */
void edit_set_op(struct edit *edit, const struct node *node, const char *domain,
                 const char *op_type);
void edit_set_name(struct edit *edit, const struct node *node, const struct name *name);
/* A slot past the end lengthens the list. NULL omits one, and shortens the list if it is last. */
void edit_set_input(struct edit *edit, const struct node *node, uint32_t slot,
                    const struct value *value);
void edit_set_inputs(struct edit *edit, const struct node *node, struct values inputs);
void edit_set_output(struct edit *edit, const struct node *node, uint32_t slot,
                     const struct value *value);
void edit_set_outputs(struct edit *edit, const struct node *node, struct values outputs);
/*
 * Gives the node a new output in that slot, and returns it. The old value keeps its readers and its
 * declarations, and needs a new producer: for putting a Cast or the like after a node.
 */
const struct value *edit_detach(struct edit *edit, const struct node *node, uint32_t slot);

/* Each replaces any attribute of that name. Lists are copied. */
void edit_set_int(struct edit *edit, const struct node *node, const char *name, int64_t value);
void edit_set_ints(struct edit *edit, const struct node *node, const char *name,
                   const int64_t *values, size_t count);
void edit_set_float(struct edit *edit, const struct node *node, const char *name, float value);
void edit_set_floats(struct edit *edit, const struct node *node, const char *name,
                     const float *values, size_t count);
void edit_set_text(struct edit *edit, const struct node *node, const char *name, const char *text);
void edit_set_tensor(struct edit *edit, const struct node *node, const char *name,
                     const struct tensor *tensor);
/* Any attribute of any node under this name: a reference too. A graph is copied. */
void edit_set_attr(struct edit *edit, const struct node *node, const char *name,
                   const struct attr *attr);
/* Does nothing if there is none. */
void edit_remove_attr(struct edit *edit, const struct node *node, const char *name);

/*
 * Copies the nodes and stored tensors of `body`, a subgraph or a function's, into the graph of
 * `at`. `inputs` stand for its inputs; the result is the copies of its outputs. If `at` calls the
 * function, references take its attributes or their defaults, and missing imports are added.
 */
struct values edit_inline(struct edit *edit, const struct node *at, const struct graph *body,
                          struct values inputs);

/* Values */

/* A value with a fresh name, to be some node's output. */
const struct value *edit_value(struct edit *edit, const struct graph *graph, const char *stem);
bool edit_is_new(const struct edit *edit, const struct value *value);
/*
 * Whatever now reads or returns `old`, in any graph, takes `value` instead; except the new nodes
 * that `value` is computed from. Outputs keep their names and declared types.
 */
void edit_replace(struct edit *edit, const struct value *old, const struct value *value);
/* Whether that would take an Identity: `old` is an output, and `value` cannot have its name. */
bool edit_needs_identity(const struct edit *edit, const struct value *old,
                         const struct value *value);
/* Everywhere, the interface included. The caller sees to it that the name is free. */
void edit_rename(struct edit *edit, const struct value *value, const struct name *name);

/* Stored tensors: see store.h for making one from bytes, or from other tensors */

/* The numbers that a value holds, if they can be read and no caller can override them. */
const struct tensor *fixed_tensor(const struct model *model, const struct value *value);
/*
 * A value that holds the tensor, old or new, for the nodes of `graph`: an initializer, or a
 * Constant in a function. Equal small ones share a value. value_tensor gives the tensor back.
 */
const struct value *edit_constant(struct edit *edit, const struct graph *graph, const char *stem,
                                  const struct tensor *tensor);
/* The same, but always a new value. */
const struct value *edit_unshared_constant(struct edit *edit, const struct graph *graph,
                                           const char *stem, const struct tensor *tensor);
/* int64[count], and an int64 scalar. */
const struct value *edit_ints(struct edit *edit, const struct graph *graph, const int64_t *values,
                              size_t count);
const struct value *edit_int(struct edit *edit, const struct graph *graph, int64_t value);
/* A vector, as store_reals makes it; NULL if the type cannot hold the numbers. */
const struct value *edit_reals(struct edit *edit, const struct graph *graph, const char *stem,
                               enum dtype dtype, const double *values, size_t count);
/* A scalar, as store_reals makes it; NULL if the type cannot hold the number. */
const struct value *edit_scalar(struct edit *edit, const struct graph *graph, enum dtype dtype,
                                double value);
/* Removes an initializer. An input that it was the default of stays. */
void edit_remove_stored(struct edit *edit, const struct value *value);

/* Declarations */

enum role { ROLE_INPUT, ROLE_OUTPUT, ROLE_INFO, ROLE_COUNT };

/* Adds one to the end of its list. `type` may be NULL. */
void edit_declare(struct edit *edit, const struct graph *graph, enum role role,
                  const struct value *value, const struct type *type);
/* Writes only the parts that differ, so denotations stay. */
void edit_retype(struct edit *edit, const struct declaration *declaration, const struct type *type);
void edit_undeclare(struct edit *edit, const struct declaration *declaration);
/* Makes one output return another value. It keeps its name, as in edit_replace. */
void edit_redirect(struct edit *edit, const struct declaration *output, const struct value *value);
/* The type that it now has; NULL if it has none, or was removed. */
const struct type *edit_declared_type(struct edit *edit, const struct declaration *declaration);
bool types_are_same(const struct type *a, const struct type *b);
/* A copy with another element type, within sequences and optionals too. */
const struct type *type_with_dtype(struct arena *arena, const struct type *type, enum dtype dtype);
const struct type *type_of_tensor(struct arena *arena, const struct tensor *tensor);

/* Graphs and the model */

/* Needed only for a graph that was out of order to begin with. */
void edit_sort(struct edit *edit, const struct graph *graph);
void edit_name_graph(struct edit *edit, const struct graph *graph, const struct name *name);
void edit_remove_function(struct edit *edit, const struct function *function);
/* Of the model if `function` is NULL. "" and "ai.onnx" are one domain. Version 0 removes it. */
void edit_set_opset(struct edit *edit, const struct function *function, const char *domain,
                    int64_t version);
/* The version as it now stands, or 0. */
int64_t edit_opset(const struct edit *edit, const struct function *function, const char *domain);
void edit_set_ir_version(struct edit *edit, int64_t version);
/* Replaces every entry with that key. NULL removes them. */
void edit_set_metadata(struct edit *edit, const char *key, const char *value);
/* Whether training steps or quantisation annotations name values, which edits do not follow. */
bool model_has_outside_references(const struct model *model);
