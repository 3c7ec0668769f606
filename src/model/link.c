/* Turns names into values, scope by scope. */
#include "model/constant.h"
#include "model/order.h"
#include "model/resolve.h"

struct linker {
    struct model *model;
    struct arena *arena;
    struct function *function;
    struct value **bindings; /* By name id: the definition in sight. */
    size_t n_uses;
};

struct scope {
    struct graph *graph;
    struct scope *outer;
    const struct node *current; /* The node whose inputs and subgraphs are being linked. */
    struct capture **captures;  /* By node index; NULL until a subgraph reads from this scope. */
    struct value **hidden;      /* Outer definitions to bring back on leaving. */
    struct value **undefined;
    size_t n_hidden, n_undefined;
};

static struct value *new_value(struct linker *linker, struct graph *graph, const struct name *name)
{
    struct value *value = arena_take(linker->arena, sizeof *value);

    *value = (struct value){
        .name = name, .graph = graph, .extra = &value_no_extra, .id = linker->model->n_values++};
    return value;
}

static struct scope *scope_of(struct scope *scope, const struct value *value)
{
    while (scope->outer && scope->graph != value->graph)
        scope = scope->outer;
    return scope;
}

/* Whether it is made before the node that its scope has reached. */
static bool precedes(const struct scope *scope, const struct value *value)
{
    return !value->producer || !scope->current || value->producer->index < scope->current->index;
}

static void redefine(struct linker *linker, struct value *value, struct value *earlier)
{
    value_own_extra(linker->arena, value)->redefines = earlier;
    value->is_ambiguous = linker->model->has_redefinitions = true;
    linker->model->has_broken_links |= value->producer != NULL;
}

/* A subgraph's inputs and initializers may hide an outer name; its node outputs may not. */
static struct value *define(struct linker *linker, struct scope *scope, const struct name *name,
                            struct node *producer)
{
    struct graph *graph = scope->graph;
    struct value *earlier = linker->bindings[name->id];
    struct value *value = new_value(linker, graph, name);

    value->producer = producer;
    graph->values[graph->n_values++] = value;
    if (earlier && earlier->graph == graph) {
        redefine(linker, value, earlier);
        earlier->is_ambiguous = true;
        return value;
    }
    if (earlier) {
        *PUSH(linker->arena, scope->hidden, scope->n_hidden) = earlier;
        if (producer && !earlier->is_undefined && precedes(scope_of(scope, earlier), earlier))
            redefine(linker, value, earlier);
    }
    linker->bindings[name->id] = value;
    return value;
}

/* An initializer shares the value of the input that it is the default of. */
static struct value *define_stored(struct linker *linker, struct scope *scope,
                                   const struct name *name)
{
    struct value *input = linker->bindings[name->id];

    if (input && input->graph == scope->graph && !value_is_stored(input))
        return input;
    return define(linker, scope, name, NULL);
}

static void define_outputs(struct linker *linker, struct scope *scope, struct node *node)
{
    node->outputs = node->inputs + node->n_inputs;
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct name *name = node->operand_names[node->n_inputs + slot];
        struct value *value = name->length ? define(linker, scope, name, node) : NULL;

        node->outputs[slot] = value;
        if (value)
            value->slot = slot;
    }
}

static void define_all(struct linker *linker, struct scope *scope)
{
    struct graph *graph = scope->graph;
    size_t most = (size_t)graph->n_inputs + graph->n_initializers + graph->n_sparse_initializers +
                  graph->n_node_outputs;

    graph->values = NEW_ARRAY(linker->arena, struct value *, most);

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        struct declaration *input = &graph->inputs[i];

        input->value = define(linker, scope, input->name, NULL);
        value_own_extra(linker->arena, input->value)->input = input;
    }
    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        struct tensor *tensor = graph->initializers[i];

        tensor->value = define_stored(linker, scope, tensor->name);
        value_own_extra(linker->arena, tensor->value)->initializer = tensor;
    }
    for (uint32_t i = 0; i < graph->n_sparse_initializers; i++) {
        struct sparse_tensor *sparse = graph->sparse_initializers[i];

        if (sparse->values)
            value_own_extra(linker->arena, define_stored(linker, scope, sparse->values->name))
                ->sparse_initializer = sparse;
    }
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        graph->nodes[i]->id = linker->model->n_nodes++;
        define_outputs(linker, scope, graph->nodes[i]);
    }
}

static void add_capture(struct linker *linker, struct scope *home, struct value *value)
{
    struct capture *capture = NEW(linker->arena, struct capture);

    if (!home->captures)
        home->captures = NEW_ARRAY(linker->arena, struct capture *, home->graph->n_nodes);
    *capture = (struct capture){value, home->captures[home->current->index]};
    home->captures[home->current->index] = capture;
}

static struct value *read_name(struct linker *linker, struct scope *scope, const struct name *name)
{
    struct value *value = linker->bindings[name->id];

    if (!value) {
        value = linker->bindings[name->id] = new_value(linker, scope->graph, name);
        value->is_undefined = linker->model->has_broken_links = true;
        *PUSH(linker->arena, scope->undefined, scope->n_undefined) = value;
    }
    if (!value->producer)
        return value;

    struct scope *home = scope_of(scope, value);
    if (!precedes(home, value))
        home->graph->is_sorted = false;
    if (home != scope && home->current)
        add_capture(linker, home, value);
    return value;
}

static void link_graph(struct linker *linker, struct graph *graph, struct scope *outer);

/* `node` is NULL for the defaults of a function's parameters. */
static void link_attr(struct linker *linker, struct scope *scope, struct node *node,
                      const struct attr *attr)
{
    if (attr->type == ATTR_GRAPH || attr->type == ATTR_GRAPHS) {
        for (uint32_t i = 0; i < attr->count; i++) {
            attr->graphs[i]->owner = node;
            attr->graphs[i]->owner_attr = attr;
            link_graph(linker, attr->graphs[i], scope);
        }
    } else if (attr->type == ATTR_TENSOR || attr->type == ATTR_TENSORS) {
        for (uint32_t i = 0; i < attr->count; i++)
            attr->tensors[i]->node = node;
    } else if (attr->type == ATTR_SPARSE_TENSOR || attr->type == ATTR_SPARSE_TENSORS) {
        for (uint32_t i = 0; i < attr->count; i++) {
            if (attr->sparse_tensors[i]->values)
                attr->sparse_tensors[i]->values->node = node;
            if (attr->sparse_tensors[i]->indices)
                attr->sparse_tensors[i]->indices->node = node;
        }
    }
}

static void link_node(struct linker *linker, struct scope *scope, struct node *node)
{
    scope->current = node;
    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct name *name = node->operand_names[slot];
        struct value *value = name->length ? read_name(linker, scope, name) : NULL;

        node->inputs[slot] = value;
        if (!value)
            continue;
        value->n_uses++;
        linker->n_uses++;
    }
    for (uint32_t i = 0; i < node->n_attrs; i++)
        link_attr(linker, scope, node, &node->attrs[i]);
    scope->current = NULL;
}

static void link_declarations(struct linker *linker, struct scope *scope)
{
    struct graph *graph = scope->graph;

    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        struct declaration *output = &graph->outputs[i];
        struct value *value = output->value = read_name(linker, scope, output->name);

        value->is_returned = true;
        if (value->graph == graph && !value->extra->output)
            value_own_extra(linker->arena, value)->output = output;
    }
    for (uint32_t i = 0; i < graph->n_value_infos; i++) {
        struct declaration *info = &graph->value_infos[i];
        struct value *value = linker->bindings[info->name->id];

        if (!value || value->is_undefined)
            continue;
        info->value = value;
        if (value->graph == graph && !value->extra->info)
            value_own_extra(linker->arena, value)->info = info;
    }
}

static void list_undefined(struct linker *linker, const struct scope *scope)
{
    struct graph *graph = scope->graph;
    struct value **all =
        NEW_ARRAY(linker->arena, struct value *, graph->n_values + scope->n_undefined);

    memcpy(all, graph->values, graph->n_values * sizeof *all);
    for (size_t i = 0; i < scope->n_undefined; i++)
        all[graph->n_values++] = scope->undefined[i];
    graph->values = all;
}

static void leave(struct linker *linker, const struct scope *scope)
{
    for (uint32_t i = 0; i < scope->graph->n_values; i++)
        linker->bindings[scope->graph->values[i]->name->id] = NULL;
    for (size_t i = 0; i < scope->n_hidden; i++)
        linker->bindings[scope->hidden[i]->name->id] = scope->hidden[i];
}

/* The loader has limited the nesting. */
static void link_graph(struct linker *linker, struct graph *graph, struct scope *outer)
{
    struct model *model = linker->model;
    struct function *function = linker->function;
    struct scope scope = {.graph = graph, .outer = outer};

    graph->id = model->n_graphs;
    graph->function = function;
    graph->is_sorted = true;
    *PUSH(linker->arena, model->graphs, model->n_graphs) = graph;

    define_all(linker, &scope);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        link_node(linker, &scope, graph->nodes[i]);
    for (uint32_t i = 0; function && !outer && i < function->n_attrs; i++)
        link_attr(linker, &scope, NULL, &function->attrs[i]);
    link_declarations(linker, &scope);
    if (scope.n_undefined)
        list_undefined(linker, &scope);
    graph_order(linker->arena, graph, scope.captures);

    /* The main graph's bindings stay, for model_find_value. */
    if (graph != model->graph)
        leave(linker, &scope);
}

/* Nodes come last to first, so each list is filled from its end. */
static void add_uses(struct node *node, struct use **room)
{
    for (uint32_t slot = node->n_inputs; slot-- > 0;) {
        struct value *value = node->inputs[slot];

        if (value && !value->uses)
            value->uses = *room += value->n_uses;
        if (value)
            *--value->uses = (struct use){node, slot};
    }
}

static struct node **chain_of(struct model *model, struct node_op *op)
{
    if (!op->chain) {
        uint32_t n_chains = model->n_op_types;
        uint32_t id = names_intern(&model->op_index, op->type->text, op->type->length)->id;

        *ITEM_FOR_ID(model->arena, model->op_types, model->n_op_types, id) = op->type;
        (void)ITEM_FOR_ID(model->arena, model->first_of_op, n_chains, id);
        op->chain = id + 1;
    }
    return &model->first_of_op[op->chain - 1];
}

/* Lists the uses of each value, and the nodes of each op_type. */
static void index_nodes(struct model *model, size_t n_uses)
{
    struct use *room = arena_take(model->arena, n_uses * sizeof *room);

    model->op_index.arena = model->arena;
    for (uint32_t g = model->n_graphs; g-- > 0;) {
        for (uint32_t i = model->graphs[g]->n_nodes; i-- > 0;) {
            struct node *node = model->graphs[g]->nodes[i];
            struct node **first = chain_of(model, (struct node_op *)node->op);

            node->next_of_op = *first;
            *first = node;
            add_uses(node, &room);
        }
    }
    model->op_type_traits = NEW_ARRAY(model->arena, uint32_t, model->n_op_types);
    for (uint32_t i = 0; i < model->n_op_types; i++) {
        const struct node_op *op = model->first_of_op[i]->op;

        model->op_type_traits[i] = op->signature ? op->traits : op_traits(op->type->text);
        model->op_initials |= (uint64_t)1 << (op->type->text[0] & 63);
    }
}

void model_link(struct model *model)
{
    struct linker linker = {.model = model, .arena = model->arena};

    model->n_linked_names = model->names.count;
    model->main_values = NEW_ARRAY(model->arena, struct value *, model->names.count);
    linker.bindings = model->main_values;
    link_graph(&linker, model->graph, NULL);

    if (model->n_functions)
        linker.bindings = NEW_ARRAY(model->arena, struct value *, model->names.count);
    for (uint32_t i = 0; i < model->n_functions; i++) {
        linker.function = model->functions[i];
        link_graph(&linker, linker.function->body, NULL);
    }
    if (model->n_functions)
        arena_give_back(model->arena, linker.bindings,
                        model->n_linked_names * sizeof *linker.bindings);
    model_resolve_operators(model);
    index_nodes(model, linker.n_uses);
    link_constants(model);
}
