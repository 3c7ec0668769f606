#include "format/encode.h"
#include "format/entries.h"
#include "format/load/loader.h"
#include "model/constant.h"

/* The values that are messages, which stay out of protobuf-c's way. */
static const uint32_t nested_fields =
    FIELD_BIT(ATTRIBUTE_T) | FIELD_BIT(ATTRIBUTE_G) | FIELD_BIT(ATTRIBUTE_TENSORS) |
    FIELD_BIT(ATTRIBUTE_GRAPHS) | FIELD_BIT(ATTRIBUTE_TP) | FIELD_BIT(ATTRIBUTE_TYPE_PROTOS) |
    FIELD_BIT(ATTRIBUTE_SPARSE_TENSOR) | FIELD_BIT(ATTRIBUTE_SPARSE_TENSORS);

static void copy_list(struct loader *loader, struct attr *attr, struct wire message)
{
    attr->count = loader->attr_parts.entries[attr->type];
    attr->span = wire_span(message);
    if (attr->span.length > LONG_ATTRIBUTE && attr->count)
        loader->has_long_lists = true;
    else
        entries_fetch(loader->model, attr);
}

static void copy_single(struct loader *loader, struct attr *attr, const Onnx__AttributeProto *from)
{
    attr->count = 1;
    if (attr->type == ATTR_FLOAT) {
        attr->floats = arena_copy(loader->arena, &from->f, 1, sizeof from->f);
    } else if (attr->type == ATTR_INT) {
        attr->ints = arena_copy(loader->arena, &from->i, 1, sizeof from->i);
    } else {
        const struct name *name = decoded_name(loader, from->s);

        attr->strings = arena_copy(loader->arena, &name, 1, sizeof name);
    }
}

static uint16_t fields_present(const Onnx__AttributeProto *from, const struct attr_parts *parts,
                               uint32_t nested)
{
    int fields = (from->has_f != 0) << ATTR_FLOAT | (from->has_i != 0) << ATTR_INT |
                 (from->has_s != 0) << ATTR_STRING;

    for (enum attr_type type = ATTR_FLOAT; type <= ATTR_TYPES; type++)
        if (parts->entries[type] || nested & FIELD_BIT(field_of_attr(type)))
            fields |= 1 << type;
    return (uint16_t)fields;
}

/* All but the nested messages, whose fields are those in `nested`. */
static const struct attr *decode_attr(struct loader *loader, struct wire message, uint32_t nested)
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
    if (attr->type == ATTR_FLOAT || attr->type == ATTR_INT || attr->type == ATTR_STRING)
        copy_single(loader, attr, from);
    else if (attr->type == ATTR_FLOATS || attr->type == ATTR_INTS || attr->type == ATTR_STRINGS)
        copy_list(loader, attr, message);
    return attr;
}

static void read_value(struct loader *loader, struct attr *attr, struct wire message)
{
    struct arena *arena = loader->arena;

    if (attr->type == ATTR_TENSOR) {
        struct tensor *tensor = read_tensor(loader, message);

        attr->tensors = arena_copy(arena, &tensor, attr->count = 1, sizeof tensor);
        return;
    }
    if (attr->type == ATTR_TENSORS)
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

static struct attr read_fields(struct loader *loader, struct wire message)
{
    struct attr_parts *parts = &loader->attr_parts;
    struct wire wire = message, only = message;
    uint32_t nested = 0, n_nested = 0;
    struct memo_key key;

    key.length = 0;
    parts->others.length = 0;
    memset(parts->entries, 0, sizeof parts->entries);
    for (struct wire_field field; wire_next(&wire, &field);) {
        if (field_type(&field) == WIRE_BYTES && field_is_among(&field, nested_fields)) {
            nested |= FIELD_BIT(field_number(&field));
            n_nested++;
            only = wire_into(loader, &field);
        } else if (field.tag != BYTES_TAG(ATTRIBUTE_DOC_STRING)) {
            struct span whole = field_span(&field);
            enum attr_type list = list_of_field(&field);

            memo_key_add_span(&key, loader->window, whole);
            if (list)
                parts->entries[list] += entries_in_field(loader->window, &field);
            else
                buffer_append(&parts->others, &whole, sizeof whole);
        }
    }
    memo_key_add(&key, &nested, sizeof nested);

    const void **slot = memo_slot(&loader->attrs, key.bytes, key.length);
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

static bool can_be_repeated(const struct attr *attr)
{
    if (attr->type == ATTR_TENSOR)
        return attr->count && attr->tensors[0]->is_readable && attr->fields == 1 << ATTR_TENSOR;

    enum attr_type single = attr_type_single(attr->type);
    return single == ATTR_FLOAT || single == ATTR_INT || single == ATTR_STRING;
}

/* An export repeats a few short attributes thousands of times, its Constants' among them. */
struct attr read_attr(struct loader *loader, struct wire message)
{
    enum { SHORT_ATTRIBUTE = 64 };
    struct span span = wire_span(message);

    if (span.length > SHORT_ATTRIBUTE)
        return read_fields(loader, message);

    const struct attr *earlier =
        *memo_slot(&loader->whole_attrs, window_bytes(loader->window, span), span.length);
    struct attr attr = earlier ? *earlier : read_fields(loader, message);

    if (!earlier && can_be_repeated(&attr))
        *memo_slot(&loader->whole_attrs, window_bytes(loader->window, span), span.length) =
            arena_copy(loader->arena, &attr, 1, sizeof attr);
    if (earlier && attr.type == ATTR_TENSOR) {
        attr.tensors = arena_take(loader->arena, sizeof *attr.tensors);
        *attr.tensors =
            repeat_tensor(loader, earlier->tensors[0], span.offset - earlier->span.offset);
    }
    attr.span = span;
    return attr;
}

static void fetch_lists(struct model *model, struct attr *attrs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (attr_is_in_file(&attrs[i]))
            entries_fetch(model, &attrs[i]);
}

void fetch_long_lists(struct model *model)
{
    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++) {
            struct node *node = model->graphs[g]->nodes[i];

            if (node->op->status != NODE_OPERATOR || node->is_misfit ||
                node->op->signature->domain != DOMAIN_ML)
                fetch_lists(model, node->attrs, node->n_attrs);
        }
    }
    for (uint32_t i = 0; i < model->n_functions; i++)
        fetch_lists(model, model->functions[i]->attrs, model->functions[i]->n_attrs);
    link_constants(model); /* Again, since a Constant's tensor points to its list. */
}
