#include "model/resolve.h"

#include "model/components.h"
#include "model/fit.h"

#include <stdlib.h>

struct function_key {
    uint32_t domain, name, overload, index;
};

enum { BAD_OPSET = -1 };

struct resolver {
    struct model *model;
    const struct name *default_domain; /* "ai.onnx", or NULL if the model never spells it. */
    int32_t *opset_of;                 /* By domain_id, for the imports in force. */
    struct function_key *keys;         /* Sorted. */
    struct vertex *callers;            /* As model->functions. */
};

/* Both spellings of the default domain are 0. */
static uint32_t domain_id(const struct resolver *resolver, const struct name *domain)
{
    return !domain->length || domain == resolver->default_domain ? 0 : domain->id + 1;
}

/* The last import of a domain wins, as in onnx.checker and ONNX Runtime. */
static void set_imports(struct resolver *resolver, const struct function *function, bool in_force)
{
    const struct opset_import *opsets = function ? function->opsets : resolver->model->opsets;
    uint32_t count = function ? function->n_opsets : resolver->model->n_opsets;

    for (uint32_t i = 0; i < count; i++) {
        int64_t version = opsets[i].version;
        int32_t opset = version < 1 ? BAD_OPSET : (int32_t)MIN(version, INT32_MAX);

        resolver->opset_of[domain_id(resolver, opsets[i].domain)] = in_force ? opset : 0;
    }
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, offsetof(struct function_key, index));
}

static int compare_keys_then_places(const void *left, const void *right)
{
    const struct function_key *a = left, *b = right;
    int order = compare_keys(a, b);

    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static struct function_key key_of(const struct resolver *resolver, const struct name *domain,
                                  const struct name *name, const struct name *overload)
{
    return (struct function_key){domain_id(resolver, domain), name->id, overload->id, 0};
}

static void index_functions(struct resolver *resolver)
{
    const struct model *model = resolver->model;

    resolver->keys = NEW_ARRAY(model->arena, struct function_key, model->n_functions);
    resolver->callers = NEW_ARRAY(model->arena, struct vertex, model->n_functions);
    for (uint32_t i = 0; i < model->n_functions; i++) {
        const struct function *function = model->functions[i];

        resolver->keys[i] = key_of(resolver, function->domain, function->name, function->overload);
        resolver->keys[i].index = i;
    }
    qsort(resolver->keys, model->n_functions, sizeof *resolver->keys, compare_keys_then_places);
    for (uint32_t i = 1; i < model->n_functions; i++) {
        if (compare_keys(&resolver->keys[i - 1], &resolver->keys[i]) != 0)
            continue;
        model->functions[resolver->keys[i].index]->is_repeat = true;
        model->functions[resolver->keys[i].index]->is_ambiguous = true;
        model->functions[resolver->keys[i - 1].index]->is_ambiguous = true;
    }
}

static const struct function_key *find_function(const struct resolver *resolver,
                                                struct function_key key)
{
    return bsearch(&key, resolver->keys, resolver->model->n_functions, sizeof key, compare_keys);
}

/* An operator that ONNX defines goes before a function of its name, and that before a vendor's. */
static enum node_status look_up(const struct resolver *resolver, struct node_op *op, int32_t opset,
                                struct vertex *caller)
{
    if (!opset)
        return NODE_NOT_IMPORTED;

    enum op_domain domain = op_domain_from_name(op->domain->text);
    int newest = op_domain_is_standard(domain) ? op_newest_opset(domain) : 0;
    bool is_plain_name = strlen(op->type->text) == op->type->length;
    const struct op_signature *signature =
        is_plain_name ? op_find(domain, op->type->text, opset) : NULL;
    const struct function_key *function =
        find_function(resolver, key_of(resolver, op->domain, op->type, op->overload));

    if (function && (!signature || signature->is_runtime_only)) {
        if (resolver->model->functions[function->index]->is_ambiguous)
            return NODE_CUSTOM;
        op->callee = resolver->model->functions[function->index];
        if (caller)
            *PUSH(resolver->model->arena, caller->successors, caller->n_successors) =
                function->index;
        return NODE_CALL;
    }
    if (opset == BAD_OPSET || (newest && opset > newest + OP_OPSETS_AHEAD))
        return NODE_CUSTOM;

    bool is_closed = (domain == DOMAIN_ONNX || domain == DOMAIN_ML) && opset <= newest;
    if (!signature || (signature->is_deprecated && !is_closed))
        return is_closed ? NODE_NOT_IN_OPSET : NODE_CUSTOM;
    op->signature = signature;
    op->traits = op_traits(signature->name);
    return signature->is_deprecated ? NODE_DEPRECATED : NODE_OPERATOR;
}

/* The loader shares an operation only within one function, or among the graphs outside any. */
static void resolve_operation(struct resolver *resolver, struct node_op *op, struct vertex *caller)
{
    int32_t opset = resolver->opset_of[domain_id(resolver, op->domain)];

    op->is_linked = true;
    op->opset = MAX(opset, 0);
    op->status = look_up(resolver, op, opset, caller);
}

/* Whether the two are the same in all that node_fits looks at. Most nodes are like the last. */
static bool is_built_alike(const struct node *a, const struct node *b)
{
    if (a->n_inputs != b->n_inputs || a->n_outputs != b->n_outputs || a->n_attrs != b->n_attrs)
        return false;
    for (uint32_t i = 0; i < a->n_inputs + a->n_outputs; i++) /* The outputs follow the inputs. */
        if (!a->inputs[i])
            return false;
    for (uint32_t i = 0; i < a->n_attrs; i++) {
        const struct attr *x = &a->attrs[i], *y = &b->attrs[i];

        if (x->name != y->name || x->reference != y->reference || x->fields != y->fields ||
            x->declared_type != y->declared_type || !x->count != !y->count)
            return false;
    }
    return true;
}

/* `caller` is NULL outside functions. */
static void resolve_node(struct resolver *resolver, struct node *node, struct vertex *caller)
{
    struct node_op *op = (struct node_op *)node->op;

    if (!op->is_linked)
        resolve_operation(resolver, op, caller);
    node->is_misfit = !(op->last_fit && is_built_alike(node, op->last_fit)) &&
                      !node_fits(node, op->status == NODE_OPERATOR ? op->signature : NULL);
    if (!node->is_misfit)
        op->last_fit = node;

    if (node->is_misfit && node_is_ahead(node)) { /* The operator may have changed since. */
        struct node_op *unknown = arena_copy(resolver->model->arena, op, 1, sizeof *op);

        unknown->status = NODE_CUSTOM;
        unknown->signature = NULL;
        unknown->traits = 0;
        node->op = unknown;
        node->is_misfit = !node_fits(node, NULL);
    }
    if (op->callee)
        node->is_misfit |= node->n_inputs > op->callee->body->n_inputs ||
                           node->n_outputs > op->callee->body->n_outputs;
}

static void mark_recursion(const struct model *model, struct vertex *callers)
{
    components_find(model->arena, callers, model->n_functions);
    for (uint32_t i = 0; i < model->n_functions; i++) {
        model->functions[i]->is_recursive = callers[i].in_cycle;
        model->functions[i]->cycle = callers[i].component;
    }
}

static struct vertex *caller_of(const struct resolver *resolver, const struct function *function)
{
    if (!function)
        return NULL;

    struct function_key key =
        key_of(resolver, function->domain, function->name, function->overload);
    return &resolver->callers[find_function(resolver, key)->index];
}

void model_resolve_operators(struct model *model)
{
    struct resolver resolver = {
        .model = model,
        .default_domain = names_find(&model->names, op_domain_name(DOMAIN_ONNX)),
        .opset_of = NEW_ARRAY(model->arena, int32_t, model->names.count + 1),
    };
    const struct function *scope = NULL;

    index_functions(&resolver);
    set_imports(&resolver, scope, true);
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];
        struct vertex *caller = caller_of(&resolver, graph->function);

        if (graph->function != scope) {
            set_imports(&resolver, scope, false);
            scope = graph->function;
            set_imports(&resolver, scope, true);
        }
        for (uint32_t k = 0; k < graph->n_nodes; k++) {
            resolve_node(&resolver, graph->nodes[k], caller);
            model->has_odd_nodes |= node_is_odd(graph->nodes[k]);
        }
    }
    mark_recursion(model, resolver.callers);
    arena_give_back(model->arena, resolver.opset_of, model->names.count * sizeof(int32_t));
}
