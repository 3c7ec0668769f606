#include "model/constant.h"

struct tensor *constant_of_attr(struct arena *arena, const struct attr *attr,
                                const struct name *name)
{
    enum attr_type single = attr_type_single(attr->type);
    bool is_list = attr_type_is_list(attr->type);

    if (attr->reference || (!attr->count && !is_list))
        return NULL;
    if (attr->type == ATTR_TENSOR)
        return attr->tensors[0];
    if (single != ATTR_FLOAT && single != ATTR_INT)
        return NULL;

    struct tensor *tensor = NEW(arena, struct tensor);
    tensor->name = name;
    tensor->span = attr->span;
    tensor->count = attr->count;
    tensor->dims = &tensor->count;
    tensor->rank = is_list;
    tensor->dtype = single == ATTR_FLOAT ? DTYPE_FLOAT : DTYPE_INT64;
    tensor->length = (uint64_t)dtype_bytes(tensor->dtype, tensor->count);
    tensor->bytes = attr->count ? (const void *)attr->ints : (const void *)"";
    tensor->is_readable = true;
    return tensor;
}

void link_constants(struct model *model)
{
    for (const struct node *node = model_nodes_of(model, "Constant"); node;
         node = node->next_of_op) {
        struct value *value = node_output(node, 0);

        if (!value || node->n_attrs != 1 || !node_is(node, "Constant"))
            continue;

        struct tensor *tensor = constant_of_attr(model->arena, node->attrs, value->name);
        value->is_constant = tensor && node->attrs->type == ATTR_TENSOR;
        if (tensor && !value->is_constant)
            value_own_extra(model->arena, value)->listed = tensor;
    }
}
