#include "format/encode.h"
#include "format/load/loader.h"

/* The values that are messages, which stay out of protobuf-c's way. */
static const uint32_t nested_fields =
    FIELD_BIT(ATTRIBUTE_T) | FIELD_BIT(ATTRIBUTE_G) | FIELD_BIT(ATTRIBUTE_TENSORS) |
    FIELD_BIT(ATTRIBUTE_GRAPHS) | FIELD_BIT(ATTRIBUTE_TP) | FIELD_BIT(ATTRIBUTE_TYPE_PROTOS) |
    FIELD_BIT(ATTRIBUTE_SPARSE_TENSOR) | FIELD_BIT(ATTRIBUTE_SPARSE_TENSORS);

static void add_packed_ints(struct loader *loader, const struct wire_field *field)
{
    const uint8_t *bytes = window_bytes(loader->window, field->body);

    for (size_t at = 0, used; at < field->body.length; at += used) {
        uint64_t value;

        used = wire_varint(bytes + at, field->body.length - at, &value);
        if (!used)
            window_damage(loader->window, DAMAGE_PACKED, field->start);
        buffer_append(&loader->attr_parts.ints, &value, sizeof value);
    }
}

/* False if the field is no part of a list of numbers or strings. */
static bool add_to_list(struct loader *loader, const struct wire_field *field)
{
    struct attr_parts *parts = &loader->attr_parts;
    const struct name *name;

    switch (field->tag) {
    case WIRE_TAG(ATTRIBUTE_INTS, WIRE_VARINT):
        buffer_append(&parts->ints, &field->value, sizeof field->value);
        return true;
    case BYTES_TAG(ATTRIBUTE_INTS):
        add_packed_ints(loader, field);
        return true;
    case WIRE_TAG(ATTRIBUTE_FLOATS, WIRE_FIXED32):
        buffer_append(&parts->floats, &field->value, sizeof(float));
        return true;
    case BYTES_TAG(ATTRIBUTE_FLOATS):
        if (field->body.length % sizeof(float))
            window_damage(loader->window, DAMAGE_PACKED, field->start);
        buffer_append(&parts->floats, window_bytes(loader->window, field->body),
                      field->body.length);
        return true;
    case BYTES_TAG(ATTRIBUTE_STRINGS):
        name = read_name(loader, field);
        buffer_append(&parts->strings, &name, sizeof name);
        return true;
    default:
        return false;
    }
}

static const void *copy_list(const struct buffer *list, size_t item_size, uint32_t *count)
{
    *count = (uint32_t)(list->length / item_size);
    return arena_copy(list->arena, list->data, *count, item_size);
}

static void copy_values(struct loader *loader, struct attr *attr, const Onnx__AttributeProto *from)
{
    const struct attr_parts *parts = &loader->attr_parts;
    const struct name *name;

    attr->count = attr->type == ATTR_FLOAT || attr->type == ATTR_INT || attr->type == ATTR_STRING;
    switch (attr->type) {
    case ATTR_FLOAT:
        attr->floats = arena_copy(loader->arena, &from->f, 1, sizeof from->f);
        break;
    case ATTR_INT:
        attr->ints = arena_copy(loader->arena, &from->i, 1, sizeof from->i);
        break;
    case ATTR_STRING:
        name = decoded_name(loader, from->s);
        attr->strings = arena_copy(loader->arena, &name, 1, sizeof name);
        break;
    case ATTR_FLOATS:
        attr->floats = copy_list(&parts->floats, sizeof *attr->floats, &attr->count);
        break;
    case ATTR_INTS:
        attr->ints = copy_list(&parts->ints, sizeof *attr->ints, &attr->count);
        break;
    case ATTR_STRINGS:
        attr->strings = copy_list(&parts->strings, sizeof name, &attr->count);
        break;
    default:
        break;
    }
}

static uint16_t fields_present(const Onnx__AttributeProto *from, const struct attr_parts *parts,
                               uint32_t nested)
{
    int fields = (from->has_f != 0) << ATTR_FLOAT | (from->has_i != 0) << ATTR_INT |
                 (from->has_s != 0) << ATTR_STRING | (parts->floats.length > 0) << ATTR_FLOATS |
                 (parts->ints.length > 0) << ATTR_INTS |
                 (parts->strings.length > 0) << ATTR_STRINGS;

    for (enum attr_type type = ATTR_FLOAT; type <= ATTR_TYPES; type++)
        if (nested & FIELD_BIT(field_of_attr(type)))
            fields |= 1 << type;
    return (uint16_t)fields;
}

/* All but the span and the nested messages, whose fields are those in `nested`. */
static const struct attr *decode_attr(struct loader *loader, uint32_t nested)
{
    const struct attr_parts *parts = &loader->attr_parts;
    struct wire others = {.window = loader->window,
                          .rest = (const void *)parts->others.data,
                          .n_rest = (uint32_t)(parts->others.length / sizeof(struct span))};
    const Onnx__AttributeProto *from =
        decode_message(&loader->decoder, &onnx__attribute_proto__descriptor, others, nested_fields);
    struct attr *attr = NEW(loader->arena, struct attr);

    attr->name = decoded_name(loader, from->name);
    if (from->ref_attr_name.len)
        attr->reference = decoded_name(loader, from->ref_attr_name);
    if ((uint32_t)from->type <= ATTR_TYPES)
        attr->type = attr->declared_type = (enum attr_type)from->type;
    attr->fields = fields_present(from, parts, nested);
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
    struct attr_parts *parts = &loader->attr_parts;
    struct wire wire = message, only = message;
    uint32_t nested = 0, n_nested = 0;
    struct memo_key key;

    key.length = 0;
    parts->floats.length = parts->ints.length = parts->strings.length = parts->others.length = 0;
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field_type(&field) == WIRE_BYTES && field_is_among(&field, nested_fields)) {
            nested |= FIELD_BIT(field_number(&field));
            n_nested++;
            only = wire_into(loader, &field);
        } else if (field.tag != BYTES_TAG(ATTRIBUTE_DOC_STRING)) {
            struct span whole = field_span(&field);

            memo_key_add_span(&key, loader->window, whole);
            if (!add_to_list(loader, &field))
                buffer_append(&parts->others, &whole, sizeof whole);
        }
    }
    memo_key_add(&key, &nested, sizeof nested);

    const void **slot = memo_slot(&loader->attrs, &key);
    if (!*slot)
        *slot = decode_attr(loader, nested);

    struct attr attr = *(const struct attr *)*slot;
    attr.span = wire_span(message);
    if (n_nested == 1 && nested == FIELD_BIT(field_of_attr(attr.type)))
        read_value(loader, &attr, only);
    else if (n_nested)
        read_nested(loader, &attr, message);
    return attr;
}
