#include "base/limits.h"
#include "format/load/loader.h"

int checked_rank(struct loader *loader, size_t rank)
{
    if (rank > LIMIT_RANK)
        arena_refuse(loader->arena, REFUSAL_LIMIT,
                     "a tensor has %zu dimensions, more than the limit of %d", rank, LIMIT_RANK);
    return (int)rank;
}

static void copy_shape(struct loader *loader, struct type *type, const Onnx__TensorShapeProto *from)
{
    if (!from)
        return;
    type->rank = checked_rank(loader, from->n_dim);

    struct declared_dim *dims = NEW_ARRAY(loader->arena, struct declared_dim, type->rank);
    for (int i = 0; i < type->rank; i++) {
        const Onnx__TensorShapeProto__Dimension *dim = from->dim[i];
        bool has_param = dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;

        dims[i].has_value = dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        dims[i].value = dims[i].has_value ? dim->dim_value : 0;
        dims[i].param = has_param ? decoded_name(loader, dim->dim_param) : loader->empty;
    }
    type->dims = dims;
}

static const struct type *copy_type(struct loader *loader, const Onnx__TypeProto *from, int depth)
{
    if (!from)
        return NULL;
    if (depth > LIMIT_NESTING)
        arena_refuse(loader->arena, REFUSAL_LIMIT, "types are nested deeper than the limit of %d",
                     LIMIT_NESTING);

    loader->model->deepest_type = MAX(loader->model->deepest_type, depth);

    struct type *type = NEW(loader->arena, struct type);
    const Onnx__TypeProto *element = NULL;

    type->rank = -1;
    if (from->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE) {
        type->kind = TYPE_TENSOR;
        type->dtype_number = from->tensor_type->elem_type;
        copy_shape(loader, type, from->tensor_type->shape);
    } else if (from->value_case == ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE) {
        type->kind = TYPE_SPARSE;
        type->dtype_number = from->sparse_tensor_type->elem_type;
        copy_shape(loader, type, from->sparse_tensor_type->shape);
    } else if (from->value_case == ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE) {
        type->kind = TYPE_SEQUENCE;
        element = from->sequence_type->elem_type;
    } else if (from->value_case == ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE) {
        type->kind = TYPE_OPTIONAL;
        element = from->optional_type->elem_type;
    } else if (from->value_case == ONNX__TYPE_PROTO__VALUE_MAP_TYPE) {
        type->kind = TYPE_MAP;
        type->dtype_number = from->map_type->key_type;
        element = from->map_type->value_type;
    } else if (from->value_case == ONNX__TYPE_PROTO__VALUE_OPAQUE_TYPE) {
        type->kind = TYPE_OPAQUE;
        type->domain = decoded_name(loader, from->opaque_type->domain);
        type->name = decoded_name(loader, from->opaque_type->name);
    }
    type->dtype = dtype_from_number(type->dtype_number);
    type->element = copy_type(loader, element, depth + 1);
    return type;
}

const struct type *read_type(struct loader *loader, struct wire message)
{
    struct memo_key key;

    key.length = message.n_rest ? MEMO_KEY_BYTES + 1 : 0;
    memo_key_add_span(&key, loader->window, wire_span(message));

    const void **slot = memo_slot(&loader->types, key.bytes, key.length);
    if (!*slot)
        *slot = copy_type(
            loader, decode_message(&loader->decoder, &onnx__type_proto__descriptor, message, 0), 0);
    return *slot;
}

struct declaration read_declaration(struct loader *loader, struct wire message)
{
    struct declaration declaration = {.name = loader->empty, .span = wire_span(message)};
    struct wire wire = message, type;

    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field.tag == BYTES_TAG(VALUE_INFO_NAME))
            declaration.name = read_name(loader, &field);
        else if (field.tag != BYTES_TAG(VALUE_INFO_TYPE))
            decode_skip(&loader->decoder, &onnx__value_info_proto__descriptor, &field);
    }
    if (wire_find_message(message, VALUE_INFO_TYPE, &type))
        declaration.type = read_type(loader, type);
    return declaration;
}
