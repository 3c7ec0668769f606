#include "format/encode.h"
#include "format/load/loader.h"

/* The values that are messages, which stay out of protobuf-c's way. */
static const uint32_t nested_fields =
    FIELD_BIT(ATTRIBUTE_T) | FIELD_BIT(ATTRIBUTE_G) | FIELD_BIT(ATTRIBUTE_TENSORS) |
    FIELD_BIT(ATTRIBUTE_GRAPHS) | FIELD_BIT(ATTRIBUTE_TP) | FIELD_BIT(ATTRIBUTE_TYPE_PROTOS) |
    FIELD_BIT(ATTRIBUTE_SPARSE_TENSOR) | FIELD_BIT(ATTRIBUTE_SPARSE_TENSORS);

static const struct name *const *copy_strings(struct loader *loader,
                                              const ProtobufCBinaryData *strings, size_t count)
{
    const struct name **names = NEW_ARRAY(loader->arena, const struct name *, count);

    for (size_t i = 0; i < count; i++)
        names[i] = decoded_name(loader, strings[i]);
    return names;
}

static void copy_values(struct loader *loader, struct attr *attr, const Onnx__AttributeProto *from)
{
    switch (attr->type) {
    case ATTR_FLOAT:
    case ATTR_FLOATS:
        attr->count = attr->type == ATTR_FLOAT ? 1 : (uint32_t)from->n_floats;
        attr->floats = arena_copy(loader->arena, attr->type == ATTR_FLOAT ? &from->f : from->floats,
                                  attr->count, sizeof(float));
        break;
    case ATTR_INT:
    case ATTR_INTS:
        attr->count = attr->type == ATTR_INT ? 1 : (uint32_t)from->n_ints;
        attr->ints = arena_copy(loader->arena, attr->type == ATTR_INT ? &from->i : from->ints,
                                attr->count, sizeof(int64_t));
        break;
    case ATTR_STRING:
    case ATTR_STRINGS:
        attr->count = attr->type == ATTR_STRING ? 1 : (uint32_t)from->n_strings;
        attr->strings =
            copy_strings(loader, attr->type == ATTR_STRING ? &from->s : from->strings, attr->count);
        break;
    default:
        break;
    }
}

static uint16_t fields_present(const Onnx__AttributeProto *from, uint32_t nested)
{
    int fields = (from->has_f != 0) << ATTR_FLOAT | (from->has_i != 0) << ATTR_INT |
                 (from->has_s != 0) << ATTR_STRING | (from->n_floats > 0) << ATTR_FLOATS |
                 (from->n_ints > 0) << ATTR_INTS | (from->n_strings > 0) << ATTR_STRINGS;

    for (enum attr_type type = ATTR_FLOAT; type <= ATTR_TYPES; type++)
        if (nested & FIELD_BIT(field_of_attr(type)))
            fields |= 1 << type;
    return (uint16_t)fields;
}

/* All but the span and the nested messages, whose fields are those in `nested`. */
static const struct attr *decode_attr(struct loader *loader, struct wire message, uint32_t nested)
{
    const Onnx__AttributeProto *from =
        decode_message(&loader->decoder, &onnx__attribute_proto__descriptor, message,
                       nested_fields | FIELD_BIT(ATTRIBUTE_DOC_STRING));
    struct attr *attr = NEW(loader->arena, struct attr);

    attr->name = decoded_name(loader, from->name);
    if (from->ref_attr_name.len)
        attr->reference = decoded_name(loader, from->ref_attr_name);
    if ((uint32_t)from->type <= ATTR_TYPES)
        attr->type = attr->declared_type = (enum attr_type)from->type;
    attr->fields = fields_present(from, nested);
    if (!attr->type && attr->fields)
        attr->type = (enum attr_type)__builtin_ctz(attr->fields);
    copy_values(loader, attr, from);
    return attr;
}

static void read_value(struct loader *loader, struct attr *attr, struct wire message)
{
    struct arena *arena = loader->arena;

    if (attr->type == ATTR_TENSOR || attr->type == ATTR_TENSORS)
        *PUSH(arena, attr->tensors, attr->count) = read_tensor(loader, message);
    else if (attr->type == ATTR_GRAPH || attr->type == ATTR_GRAPHS)
        *PUSH(arena, attr->graphs, attr->count) = read_graph(loader, message);
    else if (attr->type == ATTR_TYPE || attr->type == ATTR_TYPES)
        *PUSH(arena, attr->types, attr->count) = read_type(loader, message);
    else
        *PUSH(arena, attr->sparse_tensors, attr->count) = read_sparse_tensor(loader, message);
}

/* Reads the nested messages that the attribute's type names, and checks any others. */
static void read_nested(struct loader *loader, struct attr *attr, struct wire message)
{
    uint32_t number = field_of_attr(attr->type);
    bool is_list = attr->type == ATTR_TENSORS || attr->type == ATTR_GRAPHS ||
                   attr->type == ATTR_SPARSE_TENSORS || attr->type == ATTR_TYPES;
    struct wire merged;

    if (!is_list && (nested_fields & FIELD_BIT(number)) &&
        wire_find_message(message, number, &merged))
        read_value(loader, attr, merged);
    for (struct wire_field field; wire_next(&message, &field);) {
        if (field.tag != BYTES_TAG(number))
            decode_skip(&loader->decoder, &onnx__attribute_proto__descriptor, &field);
        else if (is_list)
            read_value(loader, attr, wire_into(loader, &field));
    }
}

struct attr read_attr(struct loader *loader, struct wire message)
{
    struct wire wire = message, only = message;
    uint32_t nested = 0, n_nested = 0;
    struct memo_key key;

    key.length = 0;
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field_type(&field) == WIRE_BYTES && field_is_among(&field, nested_fields)) {
            nested |= FIELD_BIT(field_number(&field));
            n_nested++;
            only = wire_into(loader, &field);
        } else if (field.tag != BYTES_TAG(ATTRIBUTE_DOC_STRING)) {
            memo_key_add_span(&key, loader->window, field_span(&field));
        }
    }
    memo_key_add(&key, &nested, sizeof nested);

    const void **slot = memo_slot(&loader->attrs, &key);
    if (!*slot)
        *slot = decode_attr(loader, message, nested);

    struct attr attr = *(const struct attr *)*slot;
    attr.span = wire_span(message);
    if (n_nested == 1 && nested == FIELD_BIT(field_of_attr(attr.type)))
        read_value(loader, &attr, only);
    else if (n_nested)
        read_nested(loader, &attr, message);
    return attr;
}
