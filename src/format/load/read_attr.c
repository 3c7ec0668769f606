#include "format/encode.h"
#include "format/entries.h"
#include "format/load/loader.h"
#include "model/constant.h"

/* The values that are messages. */
static const uint32_t nested_fields =
    FIELD_BIT(ATTRIBUTE_T) | FIELD_BIT(ATTRIBUTE_G) | FIELD_BIT(ATTRIBUTE_TENSORS) |
    FIELD_BIT(ATTRIBUTE_GRAPHS) | FIELD_BIT(ATTRIBUTE_TP) | FIELD_BIT(ATTRIBUTE_TYPE_PROTOS) |
    FIELD_BIT(ATTRIBUTE_SPARSE_TENSOR) | FIELD_BIT(ATTRIBUTE_SPARSE_TENSORS);

/* An attribute while its fields come in. Of a single field, the last one counts. */
struct reading {
    struct wire_field name, reference, type, f, i, s; /* With the tag 0 if absent. */
    uint32_t entries[ATTR_TYPES + 1];                 /* Of its lists, by type. */
    uint32_t nested, n_nested; /* Bits of nested_fields, and how many came. */
    struct wire_field last_nested;
};

static void note_field(struct reading *reading, struct wire *wire, const struct wire_field *field)
{
    switch (field->tag) {
    case BYTES_TAG(ATTRIBUTE_NAME):
        reading->name = *field;
        break;
    case BYTES_TAG(ATTRIBUTE_REF_ATTR_NAME):
        reading->reference = *field;
        break;
    case WIRE_TAG(ATTRIBUTE_TYPE, WIRE_VARINT):
        reading->type = *field;
        break;
    case WIRE_TAG(ATTRIBUTE_F, WIRE_FIXED32):
        reading->f = *field;
        break;
    case WIRE_TAG(ATTRIBUTE_I, WIRE_VARINT):
        reading->i = *field;
        break;
    case BYTES_TAG(ATTRIBUTE_S):
        reading->s = *field;
        break;
    default:
        if (list_of_field(field)) {
            reading->entries[list_of_field(field)] += entries_count(wire, field);
        } else if (field_type(field) == WIRE_BYTES && field_is_among(field, nested_fields)) {
            reading->nested |= FIELD_BIT(field_number(field));
            reading->n_nested++;
            reading->last_nested = *field;
        }
    }
}

static uint16_t fields_present(const struct reading *reading)
{
    int fields = (reading->f.tag != 0) << ATTR_FLOAT | (reading->i.tag != 0) << ATTR_INT |
                 (reading->s.tag != 0) << ATTR_STRING;

    for (enum attr_type type = ATTR_FLOAT; type <= ATTR_TYPES; type++)
        if (reading->entries[type] ||
            (reading->nested && reading->nested & FIELD_BIT(field_of_attr(type))))
            fields |= 1 << type;
    return (uint16_t)fields;
}

static const struct name *name_in(struct loader *loader, const struct wire_field *field)
{
    return field->body.length ? read_name(loader, field) : loader->empty;
}

static void take_single(struct loader *loader, struct attr *attr, const struct reading *reading)
{
    attr->count = 1;
    if (attr->type == ATTR_FLOAT) {
        attr->floats = arena_copy(loader->arena, &reading->f.value, 1, sizeof(float));
    } else if (attr->type == ATTR_INT) {
        attr->ints = arena_copy(loader->arena, &reading->i.value, 1, sizeof(int64_t));
    } else {
        const struct name *name = name_in(loader, &reading->s);

        attr->strings = arena_copy(loader->arena, &name, 1, sizeof name);
    }
}

static void take_list(struct loader *loader, struct attr *attr, const struct reading *reading)
{
    attr->count = reading->entries[attr->type];
    if (attr->span.length > LONG_ATTRIBUTE && attr->count)
        loader->has_long_lists = true;
    else
        entries_fetch(loader->model, attr);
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
    struct reading reading = {0};
    struct wire wire = message;

    for (struct wire_field field; wire_next(&wire, &field);)
        note_field(&reading, &wire, &field);

    struct attr attr = {.name = name_in(loader, &reading.name),
                        .fields = fields_present(&reading),
                        .span = wire_span(message)};
    if (reading.reference.body.length)
        attr.reference = read_name(loader, &reading.reference);
    if ((uint32_t)reading.type.value <= ATTR_TYPES)
        attr.type = attr.declared_type = (enum attr_type)(uint32_t)reading.type.value;
    if (!attr.type && attr.fields)
        attr.type = (enum attr_type)__builtin_ctz(attr.fields);

    if (attr.type == ATTR_FLOAT || attr.type == ATTR_INT || attr.type == ATTR_STRING)
        take_single(loader, &attr, &reading);
    else if (attr.type == ATTR_FLOATS || attr.type == ATTR_INTS || attr.type == ATTR_STRINGS)
        take_list(loader, &attr, &reading);
    if (reading.n_nested == 1 && reading.nested == FIELD_BIT(field_of_attr(attr.type)))
        read_value(loader, &attr, wire_into(loader, &reading.last_nested));
    else if (reading.n_nested)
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
        *memo_slot(&loader->attrs, window_bytes(loader->window, span), span.length);
    struct attr attr = earlier ? *earlier : read_fields(loader, message);

    if (!earlier && can_be_repeated(&attr))
        *memo_slot(&loader->attrs, window_bytes(loader->window, span), span.length) =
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
