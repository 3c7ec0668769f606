#include "model/describe.h"

#include "base/buffer.h"

const char *node_label(struct arena *arena, const struct node *node)
{
    const char *op = node->op->type->length ? node->op->type->text : "node";

    if (node_name(node)->length)
        return arena_printf(arena, "%s '%s'", op, node_name(node)->text);
    for (uint32_t slot = 0; slot < node->n_outputs; slot++)
        if (node_output_name(node, slot)->length)
            return arena_printf(arena, "%s (output '%s')", op, node_output_name(node, slot)->text);
    return arena_printf(arena, "%s (node %" PRIu32 ")", op, node->index);
}

const char *operator_text(struct arena *arena, const struct node *node)
{
    if (op_is_of_default_domain(node->op))
        return node->op->type->text;
    return arena_printf(arena, "%s.%s", node->op->domain->text, node->op->type->text);
}

const char *value_origin(struct arena *arena, const struct value *value)
{
    const struct node *producer = value->producer;

    if (producer && node_name(producer)->length)
        return arena_printf(arena, "output of %s", node_label(arena, producer));
    if (producer)
        return arena_printf(arena, "output of %s (node %" PRIu32 ")", producer->op->type->text,
                            producer->index);
    if (value_is_stored(value))
        return "initializer";
    if (value->is_undefined)
        return "undefined";
    if (value->graph->owner)
        return "subgraph input";
    return value->graph->function ? "function input" : "graph input";
}

static void add_function_name(struct buffer *path, const struct function *function)
{
    buffer_printf(path, "%s:%s", function->domain->text, function->name->text);
    if (function->overload->length)
        buffer_printf(path, ":%s", function->overload->text);
}

static void add_graph_path(struct buffer *path, const struct graph *graph)
{
    const struct node *owner = graph->owner;
    const struct attr *attr = graph->owner_attr;

    if (owner) {
        add_graph_path(path, owner->graph);
        if (path->length && node_name(owner)->text[0] != '/')
            buffer_puts(path, "/");
        if (node_name(owner)->length)
            buffer_puts(path, node_name(owner)->text);
        else
            buffer_printf(path, "%s#%" PRIu32, owner->op->type->text, owner->index);
    } else if (graph->function) {
        add_function_name(path, graph->function);
    }
    if (attr)
        buffer_printf(path, ".%s", attr->name->text);
    for (uint32_t i = 0; attr && attr->type == ATTR_GRAPHS && i < attr->count; i++)
        if (attr->graphs[i] == graph)
            buffer_printf(path, "[%" PRIu32 "]", i);
}

const char *graph_path(struct arena *arena, const struct graph *graph)
{
    struct buffer path = {.arena = arena};

    add_graph_path(&path, graph);
    return buffer_text(&path);
}

static const char *element_text(const struct type *type)
{
    return type->dtype == DTYPE_UNKNOWN ? "?" : dtype_name(type->dtype);
}

static const char *shaped_type_text(struct arena *arena, const struct type *type)
{
    struct buffer text = {.arena = arena};

    buffer_printf(&text, "%s[%s", element_text(type), type->rank < 0 ? "..." : "");
    for (int i = 0; i < type->rank; i++) {
        const struct declared_dim *dim = &type->dims[i];

        buffer_puts(&text, i ? "," : "");
        if (dim->has_value)
            buffer_printf(&text, "%" PRId64, dim->value);
        else
            buffer_puts(&text, dim->param->length ? dim->param->text : "?");
    }
    buffer_puts(&text, "]");
    return buffer_text(&text);
}

const char *type_text(struct arena *arena, const struct type *type)
{
    switch (type ? type->kind : TYPE_UNKNOWN) {
    case TYPE_TENSOR:
        return shaped_type_text(arena, type);
    case TYPE_SPARSE:
        return arena_printf(arena, "sparse_tensor(%s)", shaped_type_text(arena, type));
    case TYPE_SEQUENCE:
        return arena_printf(arena, "seq(%s)", type_text(arena, type->element));
    case TYPE_OPTIONAL:
        return arena_printf(arena, "optional(%s)", type_text(arena, type->element));
    case TYPE_MAP:
        return arena_printf(arena, "map(%s, %s)", element_text(type),
                            type_text(arena, type->element));
    case TYPE_OPAQUE:
        return "opaque";
    default:
        return "?";
    }
}

const char *scope_label(struct arena *arena, const struct graph *graph)
{
    if (graph->owner)
        return arena_printf(arena, "the %s of %s", graph->owner_attr->name->text,
                            node_label(arena, graph->owner));
    return graph->function
               ? arena_printf(arena, "function '%s'", graph_path(arena, graph->function->body))
               : "the graph";
}

const char *dtype_choices_text(struct arena *arena, uint32_t dtypes)
{
    struct buffer text = {.arena = arena};
    size_t index = 0;

    for (enum dtype dtype = DTYPE_FLOAT; dtype < DTYPE_COUNT; dtype++) {
        if (!(dtypes >> dtype & 1))
            continue;
        buffer_separate(&text, index++, (size_t)__builtin_popcount(dtypes), " or ");
        buffer_puts(&text, dtype_name(dtype));
    }
    return buffer_text(&text);
}

const char *form_text(struct arena *arena, enum type_form form, const char *element)
{
    static const struct {
        const char *before, *after;
    } words[FORM_COUNT] = {
        [FORM_TENSOR] = {"", ""},
        [FORM_SEQUENCE] = {"seq(", ")"},
        [FORM_OPTIONAL] = {"optional(", ")"},
        [FORM_OPTIONAL_SEQUENCE] = {"optional(seq(", "))"},
        [FORM_SPARSE] = {"sparse_tensor(", ")"},
        [FORM_MAP_FROM_INT64] = {"map(int64, ", ")"},
        [FORM_MAP_FROM_STRING] = {"map(string, ", ")"},
        [FORM_SEQUENCE_OF_MAP_FROM_INT64] = {"seq(map(int64, ", "))"},
        [FORM_SEQUENCE_OF_MAP_FROM_STRING] = {"seq(map(string, ", "))"},
    };

    return arena_printf(arena, "%s%s%s", words[form].before, element, words[form].after);
}

const char *constraint_text(struct arena *arena, const struct op_constraint *constraint)
{
    struct buffer text = {.arena = arena};

    for (enum type_form form = 0; form < FORM_COUNT; form++)
        if (constraint->allowed[form])
            buffer_printf(
                &text, "%s%s", text.length ? "; " : "",
                form_text(arena, form, dtype_choices_text(arena, constraint->allowed[form])));
    return buffer_text(&text);
}
