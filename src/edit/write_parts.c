/* Declarations, tensors and attributes. */
#include "edit/writer.h"

void copy_field(struct writer *writer, const struct wire_field *field)
{
    pieces_add_span(writer->out, writer->window, field_span(field));
}

void copy_message(struct writer *writer, uint32_t number, struct span body)
{
    encode_header(writer->bytes, number, body.length);
    pieces_add_span(writer->out, writer->window, body);
}

void copy_others(struct writer *writer, struct span message, uint32_t numbers)
{
    struct wire wire = wire_over(writer->window, message);

    for (struct wire_field field; wire_next(&wire, &field);)
        if (!field_is_in(&field, numbers))
            copy_field(writer, &field);
}

/* Copies all but the fields of those numbers, whatever their wire type. */
static void copy_except(struct writer *writer, struct wire wire, uint32_t numbers)
{
    for (struct wire_field field; wire_next(&wire, &field);)
        if (field_number(&field) >= 32 || !(numbers & FIELD(field_number(&field))))
            copy_field(writer, &field);
}

/* Empty if there is none. */
static struct wire child_of(struct wire parent, uint32_t number)
{
    struct wire child;

    wire_find_message(parent, number, &child);
    return child;
}

/* With the same rank as before, each axis keeps its denotation. */
static void write_shape(struct writer *writer, struct wire old, const struct type *type)
{
    struct opening shape = pieces_open(writer->out, KIND_SHAPE);
    int axis = 0;

    for (struct wire_field field; wire_next(&old, &field);) {
        if (field.tag != BYTES_TAG(SHAPE_DIM) || axis == type->rank) {
            copy_field(writer, &field);
            continue;
        }

        struct opening dim = pieces_open(writer->out, SHAPE_DIM);
        encode_dimension(writer->bytes, &type->dims[axis++]);
        copy_except(writer, wire_over(writer->window, field.body),
                    FIELD(DIMENSION_VALUE) | FIELD(DIMENSION_PARAM));
        pieces_close(writer->out, dim);
    }
    pieces_close(writer->out, shape);
}

/* The TypeProto in field `number` of `holder`, which held `old`. */
static void write_type(struct writer *writer, struct wire holder, uint32_t number,
                       const struct type *old, const struct type *type)
{
    if (!old || old->kind != type->kind || !type->kind) {
        encode_type(writer->bytes, number, type);
        return;
    }

    struct wire message = child_of(holder, number);
    struct wire kind = child_of(message, field_of_kind(type->kind));
    struct opening outer = pieces_open(writer->out, number);
    struct opening inner = pieces_open(writer->out, field_of_kind(type->kind));
    bool is_tensor = type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE;

    if (is_tensor || type->kind == TYPE_MAP)
        encode_int(writer->bytes, KIND_ELEM_TYPE, type->dtype_number);
    if (type->element)
        write_type(writer, kind, type->kind == TYPE_MAP ? KIND_MAP_VALUE : KIND_ELEM_TYPE,
                   old->element, type->element);
    else if (is_tensor && type->rank >= 0 && type->rank == old->rank)
        write_shape(writer, child_of(kind, KIND_SHAPE), type);
    else if (is_tensor && type->rank >= 0)
        encode_shape(writer->bytes, type);
    copy_except(writer, kind,
                type->kind == TYPE_OPAQUE ? 0 : FIELD(KIND_ELEM_TYPE) | FIELD(KIND_SHAPE));
    pieces_close(writer->out, inner);
    copy_except(writer, message, FIELD(field_of_kind(type->kind)));
    pieces_close(writer->out, outer);
}

void write_declaration(struct writer *writer, uint32_t number, const struct listing *listing,
                       const struct name *name)
{
    const struct declaration *old = listing->old ? listing->old : &(struct declaration){0};
    bool keeps_type = types_are_same(old->type, listing->type);

    if (keeps_type && name == old->name) {
        copy_message(writer, number, old->span);
        return;
    }

    struct opening opening = pieces_open(writer->out, number);
    encode_name(writer->bytes, VALUE_INFO_NAME, name);
    if (!keeps_type && listing->type)
        write_type(writer, wire_over(writer->window, old->span), VALUE_INFO_TYPE, old->type,
                   listing->type);
    copy_others(writer, old->span,
                FIELD(VALUE_INFO_NAME) | (keeps_type ? 0 : FIELD(VALUE_INFO_TYPE)));
    pieces_close(writer->out, opening);
}

static void write_new_tensor(struct writer *writer, const struct tensor *tensor,
                             const struct name *name)
{
    for (int i = 0; i < tensor->rank; i++)
        encode_int(writer->bytes, TENSOR_DIMS, tensor->dims[i]);
    encode_int(writer->bytes, TENSOR_DATA_TYPE, tensor->dtype);
    if (name)
        encode_name(writer->bytes, TENSOR_NAME, name);
    if (tensor->bytes)
        encode_bytes(writer->bytes, TENSOR_RAW_DATA, tensor->bytes, tensor->length);
    else
        encode_external_data(writer->bytes, STORE_LOCATION, tensor->offset, tensor->length);
}

/* A tensor that is the one value of an attribute may come in several fields, which protobuf merges.
 */
static struct wire whole_message(struct writer *writer, const struct node *node, struct span first)
{
    for (uint32_t i = 0; node && i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];

        if ((attr->type == ATTR_TENSOR || attr->type == ATTR_SPARSE_TENSOR) &&
            first.offset - attr->span.offset <= attr->span.length)
            return child_of(wire_over(writer->window, attr->span), field_of_attr(attr->type));
    }
    return wire_over(writer->window, first);
}

static void copy_tensor(struct writer *writer, uint32_t number, struct wire old,
                        const struct name *new_name)
{
    if (!new_name && !old.n_rest) {
        copy_message(writer, number, wire_span(old));
        return;
    }

    struct opening opening = pieces_open(writer->out, number);
    if (new_name)
        encode_name(writer->bytes, TENSOR_NAME, new_name);
    copy_except(writer, old, new_name ? FIELD(TENSOR_NAME) : 0);
    pieces_close(writer->out, opening);
}

void write_tensor(struct writer *writer, uint32_t number, const struct tensor *tensor,
                  const struct name *name)
{
    const struct model *model = writer->edit->model;

    if (tensor->id < model->n_tensors && model->tensors[tensor->id] == tensor) {
        copy_tensor(writer, number, whole_message(writer, tensor->node, tensor->span),
                    name == tensor->name ? NULL : name);
        return;
    }

    struct opening opening = pieces_open(writer->out, number);
    write_new_tensor(writer, tensor, name);
    pieces_close(writer->out, opening);
}

void write_sparse_tensor(struct writer *writer, uint32_t number, const struct sparse_tensor *sparse,
                         const struct name *name)
{
    const struct tensor *values = sparse->values;
    struct wire old = whole_message(writer, values ? values->node : NULL, sparse->span);
    struct opening opening = pieces_open(writer->out, number);

    if (values)
        copy_tensor(writer, SPARSE_VALUES, child_of(old, SPARSE_VALUES),
                    name == values->name ? NULL : name);
    copy_except(writer, old, FIELD(SPARSE_VALUES));
    pieces_close(writer->out, opening);
}

static void write_attr_value(struct writer *writer, const struct attr *attr, uint32_t index)
{
    uint32_t number = field_of_attr(attr->type);
    struct wire old = wire_over(writer->window, attr->span);

    switch (attr_type_single(attr->type)) {
    case ATTR_FLOAT:
        encode_float(writer->bytes, number, attr->floats[index]);
        break;
    case ATTR_INT:
        encode_int(writer->bytes, number, attr->ints[index]);
        break;
    case ATTR_STRING:
        encode_name(writer->bytes, number, attr->strings[index]);
        break;
    case ATTR_TENSOR:
        write_tensor(writer, number, attr->tensors[index], NULL);
        break;
    case ATTR_GRAPH:
        write_graph(writer, number, attr->graphs[index],
                    attr->type == ATTR_GRAPH && attr->span.length
                        ? child_of(old, number)
                        : wire_over(writer->window, attr->graphs[index]->span));
        break;
    case ATTR_SPARSE_TENSOR:
        write_sparse_tensor(writer, number, attr->sparse_tensors[index], NULL);
        break;
    default:
        encode_type(writer->bytes, number, attr->types[index]);
    }
}

void write_attr(struct writer *writer, uint32_t number, const struct attr *attr)
{
    struct opening opening = pieces_open(writer->out, number);
    bool is_new = !attr->span.length, writes_values = is_new || attr_graph_count(attr);

    encode_name(writer->bytes, ATTRIBUTE_NAME, attr->name);
    for (uint32_t i = 0; writes_values && i < attr->count; i++)
        write_attr_value(writer, attr, i);
    if (is_new)
        encode_int(writer->bytes, ATTRIBUTE_TYPE, attr->type);
    if (is_new && attr->reference)
        encode_name(writer->bytes, ATTRIBUTE_REF_ATTR_NAME, attr->reference);
    copy_others(writer, attr->span,
                FIELD(ATTRIBUTE_NAME) | (writes_values ? FIELD(field_of_attr(attr->type)) : 0));
    pieces_close(writer->out, opening);
}
