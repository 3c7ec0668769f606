/* Graphs, functions and their nodes. */
#include "base/limits.h"
#include "format/load/loader.h"

static void push_name(struct buffer *stack, const struct name *name)
{
    buffer_append(stack, &name, sizeof name);
}

/* Moves what lies above `base`. */
static void pop_items(struct buffer *stack, size_t base, void *to)
{
    if (stack->length > base)
        memcpy(to, stack->data + base, stack->length - base);
    stack->length = base;
}

static const struct node_op *share_operation(struct loader *loader, const struct node_op *op)
{
    uint32_t hash = (op->type->id + op->domain->id) * UINT32_C(2654435769);
    const struct node_op **recent = &loader->operations[(hash >> 24) % RECENT_OPERATIONS];

    if (!*recent || (*recent)->type != op->type || (*recent)->domain != op->domain ||
        (*recent)->overload != op->overload)
        *recent = arena_copy(loader->arena, op, 1, sizeof *op);
    return *recent;
}

/* The same names may mean something else under another function's imports. */
static void forget_operations(struct loader *loader)
{
    memset(loader->operations, 0, sizeof loader->operations);
}

static void read_node_field(struct loader *loader, struct node *node, struct node_op *op,
                            const struct wire_field *field)
{
    struct attr attr;

    switch (field->tag) {
    case BYTES_TAG(NODE_INPUT):
        push_name(&loader->input_stack, read_name(loader, field));
        break;
    case BYTES_TAG(NODE_OUTPUT):
        push_name(&loader->output_stack, read_name(loader, field));
        break;
    case BYTES_TAG(NODE_NAME):
        node->name_key = hash_node_name(loader->model, window_bytes(loader->window, field->body),
                                        field->body.length);
        node->is_name_unread = node->name_key;
        break;
    case BYTES_TAG(NODE_OP_TYPE):
        op->type = read_name(loader, field);
        break;
    case BYTES_TAG(NODE_DOMAIN):
        op->domain = read_name(loader, field);
        break;
    case BYTES_TAG(NODE_OVERLOAD):
        op->overload = read_name(loader, field);
        break;
    case BYTES_TAG(NODE_ATTRIBUTE):
        attr = read_attr(loader, wire_into(loader, field));
        buffer_append(&loader->attr_stack, &attr, sizeof attr);
        break;
    default:
        decode_skip(&loader->decoder, &onnx__node_proto__descriptor, field);
    }
}

static void limit_attrs(struct loader *loader, const char *owner, uint32_t count)
{
    if (count > LIMIT_ATTRIBUTES)
        arena_refuse(loader->arena, REFUSAL_LIMIT,
                     "a %s has %" PRIu32 " attributes, more than the limit of %d", owner, count,
                     LIMIT_ATTRIBUTES);
}

static void read_node(struct loader *loader, struct graph *graph, struct wire wire)
{
    struct node *node = arena_take(loader->arena, sizeof *node);
    size_t inputs = loader->input_stack.length, outputs = loader->output_stack.length;
    size_t attrs = loader->attr_stack.length;
    struct node_op op = {.type = loader->empty, .domain = loader->empty, .overload = loader->empty};

    *node = (struct node){.index = graph->n_nodes, .span = wire_span(wire), .graph = graph};
    for (struct wire_field field; wire_next(&wire, &field);)
        read_node_field(loader, node, &op, &field);
    node->op = share_operation(loader, &op);

    node->n_inputs = (uint32_t)((loader->input_stack.length - inputs) / sizeof(void *));
    node->n_outputs = (uint32_t)((loader->output_stack.length - outputs) / sizeof(void *));
    node->operand_names =
        arena_take(loader->arena, ((size_t)node->n_inputs + node->n_outputs) * sizeof(void *));
    pop_items(&loader->input_stack, inputs, node->operand_names);
    pop_items(&loader->output_stack, outputs, node->operand_names + node->n_inputs);

    size_t n_attrs = (loader->attr_stack.length - attrs) / sizeof *node->attrs;
    limit_attrs(loader, "node", (uint32_t)n_attrs);
    node->n_attrs = (uint16_t)n_attrs;
    if (n_attrs) {
        node->attrs = arena_take(loader->arena, n_attrs * sizeof *node->attrs);
        pop_items(&loader->attr_stack, attrs, node->attrs);
    }
    graph->n_node_outputs += node->n_outputs;
    *PUSH_ALONE(loader->arena, graph->nodes, graph->n_nodes) = node;
}

static void read_graph_field(struct loader *loader, struct graph *graph,
                             const struct wire_field *field)
{
    struct arena *arena = loader->arena;
    struct wire inner = wire_into(loader, field);

    switch (field->tag) {
    case BYTES_TAG(GRAPH_NODE):
        read_node(loader, graph, inner);
        break;
    case BYTES_TAG(GRAPH_NAME):
        graph->name = read_name(loader, field);
        break;
    case BYTES_TAG(GRAPH_INITIALIZER):
        *PUSH_ALONE(arena, graph->initializers, graph->n_initializers) = read_tensor(loader, inner);
        break;
    case BYTES_TAG(GRAPH_SPARSE_INITIALIZER):
        *PUSH(arena, graph->sparse_initializers, graph->n_sparse_initializers) =
            read_sparse_tensor(loader, inner);
        break;
    case BYTES_TAG(GRAPH_INPUT):
        *PUSH_ALONE(arena, graph->inputs, graph->n_inputs) = read_declaration(loader, inner);
        break;
    case BYTES_TAG(GRAPH_OUTPUT):
        *PUSH(arena, graph->outputs, graph->n_outputs) = read_declaration(loader, inner);
        break;
    case BYTES_TAG(GRAPH_VALUE_INFO):
        *PUSH_ALONE(arena, graph->value_infos, graph->n_value_infos) =
            read_declaration(loader, inner);
        break;
    default:
        decode_skip(&loader->decoder, &onnx__graph_proto__descriptor, field);
    }
}

static struct graph *new_graph(struct loader *loader, struct wire message)
{
    struct graph *graph = NEW(loader->arena, struct graph);

    graph->model = loader->model;
    graph->name = loader->empty;
    graph->span = wire_span(message);
    return graph;
}

struct graph *read_graph(struct loader *loader, struct wire message)
{
    struct graph *graph = new_graph(loader, message);

    loader->model->deepest_graph = MAX(loader->model->deepest_graph, loader->depth);
    if (loader->depth++ > LIMIT_NESTING)
        arena_refuse(loader->arena, REFUSAL_LIMIT, "graphs are nested deeper than the limit of %d",
                     LIMIT_NESTING);
    for (struct wire_field field; wire_next(&message, &field);)
        read_graph_field(loader, graph, &field);
    loader->depth--;
    arena_trim(loader->arena, graph->nodes, graph->n_nodes, sizeof *graph->nodes);
    return graph;
}

static struct declaration read_parameter(struct loader *loader, const struct wire_field *field)
{
    return (struct declaration){.name = read_name(loader, field), .span = field->body};
}

static void read_function_field(struct loader *loader, struct function *function,
                                const struct wire_field *field)
{
    struct arena *arena = loader->arena;
    struct graph *body = function->body;
    struct wire inner = wire_into(loader, field);

    switch (field->tag) {
    case BYTES_TAG(FUNCTION_NAME):
        function->name = body->name = read_name(loader, field);
        break;
    case BYTES_TAG(FUNCTION_DOMAIN):
        function->domain = read_name(loader, field);
        break;
    case BYTES_TAG(FUNCTION_OVERLOAD):
        function->overload = read_name(loader, field);
        break;
    case BYTES_TAG(FUNCTION_INPUT):
        *PUSH(arena, body->inputs, body->n_inputs) = read_parameter(loader, field);
        break;
    case BYTES_TAG(FUNCTION_OUTPUT):
        *PUSH(arena, body->outputs, body->n_outputs) = read_parameter(loader, field);
        break;
    case BYTES_TAG(FUNCTION_ATTRIBUTE):
        *PUSH(arena, function->attrs, function->n_attrs) =
            (struct attr){.name = read_name(loader, field), .span = field->body};
        break;
    case BYTES_TAG(FUNCTION_ATTRIBUTE_PROTO):
        *PUSH(arena, function->attrs, function->n_attrs) = read_attr(loader, inner);
        break;
    case BYTES_TAG(FUNCTION_NODE):
        read_node(loader, body, inner);
        break;
    case BYTES_TAG(FUNCTION_OPSET_IMPORT):
        *PUSH(arena, function->opsets, function->n_opsets) = read_opset(loader, inner);
        break;
    case BYTES_TAG(FUNCTION_VALUE_INFO):
        *PUSH(arena, body->value_infos, body->n_value_infos) = read_declaration(loader, inner);
        break;
    default:
        decode_skip(&loader->decoder, &onnx__function_proto__descriptor, field);
    }
}

struct function *read_function(struct loader *loader, struct wire message)
{
    struct function *function = NEW(loader->arena, struct function);

    function->name = function->domain = function->overload = loader->empty;
    function->span = wire_span(message);
    function->body = new_graph(loader, message);
    forget_operations(loader);
    for (struct wire_field field; wire_next(&message, &field);)
        read_function_field(loader, function, &field);
    limit_attrs(loader, "function", function->n_attrs);
    return function;
}
