/* Looking things up in a linked model. */
#include "model/model.h"

#include "base/hash.h"

const struct value_extra value_no_extra;

struct value_extra *value_own_extra(struct arena *arena, struct value *value)
{
    if (value->extra == &value_no_extra)
        value->extra = NEW(arena, struct value_extra);
    return (struct value_extra *)value->extra;
}

const struct name *node_name(const struct node *node)
{
    struct model *model = node->graph->model;

    if (node->is_name_unread) {
        struct node *cache = (struct node *)node;
        size_t length;
        const char *bytes = model->read_node_name(model, node, &length);

        cache->name_key = names_intern(&model->names, bytes, length)->id;
        cache->is_name_unread = false;
    }
    return model->names.by_id[node->name_key];
}

const char *node_name_text(struct arena *arena, const struct node *node, size_t *length)
{
    struct model *model = node->graph->model;

    if (!node->is_name_unread) {
        *length = node_name(node)->length;
        return node_name(node)->text;
    }

    const char *bytes = model->read_node_name(model, node, length);
    return arena_strndup(arena, bytes, *length);
}

const struct name *node_name_or_output(const struct node *node)
{
    return node->name_key || !node->n_outputs ? node_name(node) : node_output_name(node, 0);
}

void model_read_node_names(const struct model *model)
{
    for (uint32_t g = 0; g < model->n_graphs; g++)
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++)
            node_name(model->graphs[g]->nodes[i]);
}

uint32_t hash_node_name(const struct model *model, const void *bytes, size_t length)
{
    return length ? (uint32_t)hash_bytes(bytes, length, (uintptr_t)model) | 1U << 31 : 0;
}

uint32_t node_name_hash(const struct node *node)
{
    if (node->is_name_unread)
        return node->name_key;
    return hash_node_name(node->graph->model, node_name(node)->text, node_name(node)->length);
}

static const struct name *operand_name(const struct node *node, const struct value *value)
{
    return value ? value->name : node->graph->model->names.by_id[0];
}

const struct name *node_input_name(const struct node *node, uint32_t slot)
{
    return operand_name(node, node->inputs[slot]);
}

const struct name *node_output_name(const struct node *node, uint32_t slot)
{
    return operand_name(node, node->outputs[slot]);
}

struct node *model_nodes_of(const struct model *model, const char *op_type)
{
    bool may_be_there = model->op_initials >> (*op_type & 63) & 1;
    const struct name *name = may_be_there ? names_find(&model->op_index, op_type) : NULL;

    return name ? model->first_of_op[name->id] : NULL;
}

struct value *model_find_value(const struct model *model, const char *text)
{
    const struct name *name = names_find(&model->names, text);
    struct value *value =
        name && name->id < model->n_linked_names ? model->main_values[name->id] : NULL;

    return value && !value->is_undefined ? value : NULL;
}

static const char *canonical_domain(const char *domain)
{
    return same_text(domain, "ai.onnx") ? "" : domain;
}

/* Of two imports of a domain the later one counts, as in onnx's checker and ONNX Runtime. */
int64_t opset_version(const struct opset_import *opsets, uint32_t count, const char *domain)
{
    for (uint32_t i = count; i-- > 0;)
        if (same_text(canonical_domain(opsets[i].domain->text), canonical_domain(domain)))
            return opsets[i].version;
    return 0;
}

const struct attr *node_attr(const struct node *node, const char *name)
{
    size_t length = strlen(name);

    for (uint32_t i = 0; i < node->n_attrs; i++) {
        const struct name *own = node->attrs[i].name;

        if (own->length == length && memcmp(own->text, name, length) == 0)
            return &node->attrs[i];
    }
    return NULL;
}

int64_t node_attr_int(const struct node *node, const char *name, int64_t fallback)
{
    return attr_as_int(node_attr(node, name), fallback);
}

float node_attr_float(const struct node *node, const char *name, float fallback)
{
    return attr_as_float(node_attr(node, name), fallback);
}

const char *node_attr_text(const struct node *node, const char *name, const char *fallback)
{
    return attr_as_text(node_attr(node, name), fallback);
}

const struct attr *function_default(const struct function *function, const struct name *parameter)
{
    for (uint32_t i = 0; i < function->n_attrs; i++) {
        const struct attr *attr = &function->attrs[i];

        if (attr->name == parameter && attr->type != ATTR_NONE && !attr->reference)
            return attr;
    }
    return NULL;
}

bool op_is_of_default_domain(const struct node_op *op)
{
    return !op->domain->length || name_is(op->domain, "ai.onnx");
}

bool node_has_subgraph(const struct node *node)
{
    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (attr_type_single(node->attrs[i].type) == ATTR_GRAPH)
            return true;
    return false;
}

bool declares_zero_size(const struct declaration *input)
{
    if (!input->type || !input_must_be_fed(input))
        return false;
    for (int axis = 0; axis < input->type->rank; axis++)
        if (input->type->dims[axis].has_value && !input->type->dims[axis].value)
            return true;
    return false;
}
