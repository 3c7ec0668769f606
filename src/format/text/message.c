#include "format/text/message.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/suggest.h"
#include "format/wire.h"

#include <errno.h>
#include <onnx.pb-c.h>
#include <stdlib.h>

struct message message_of_model(struct parser *p)
{
    return (struct message){.parser = p, .schema = &onnx__model_proto__descriptor};
}

static void close_packed_list(struct message *message)
{
    if (message->packing)
        encode_close(&message->parser->out, message->packed_start);
    message->packing = NULL;
}

struct message message_open(struct message *outer, const ProtobufCFieldDescriptor *field,
                            struct position from)
{
    struct parser *p = outer->parser;

    arena_poll(p->in.arena);
    if (outer->depth >= LIMIT_MESSAGE_DEPTH)
        arena_refuse(p->in.arena, REFUSAL_LIMIT, "messages nest deeper than the limit of %d",
                     LIMIT_MESSAGE_DEPTH);
    close_packed_list(outer);
    return (struct message){.parser = p,
                            .schema = field->descriptor,
                            .depth = outer->depth + 1,
                            .mark = parser_open(p, field->id, from),
                            .op_type = {from.line, from.column, from.line, from.column}};
}

static uint32_t add_operands(struct text_map *map, const struct text_range *ranges, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        *PUSH(map->arena, map->operands, map->n_operands) = ranges[i];
    return map->n_operands - count;
}

void message_close(struct message *message)
{
    struct text_map *map = message->parser->map;
    struct text_mark *mark = &map->marks[message->mark];

    close_packed_list(message);
    parser_close(message->parser, message->mark);
    if (message->schema != &onnx__node_proto__descriptor)
        return;
    mark->first_input = add_operands(map, message->inputs, message->n_inputs);
    mark->first_output = add_operands(map, message->outputs, message->n_outputs);
    add_operands(map, &message->op_type, 1);
}

static bool is_camel_case_of(struct slice text, const char *name)
{
    size_t i = 0;

    for (; *name && i < text.length; name++, i++) {
        bool is_capital = *name == '_';

        name += is_capital;
        if (text.text[i] != (is_capital ? *name - 'a' + 'A' : *name))
            return false;
    }
    return !*name && i == text.length;
}

static _Noreturn void refuse_field(const struct message *message, const struct scanner *at,
                                   struct slice name)
{
    struct suggestion nearest = {.word = arena_strndup(at->arena, name.text, MIN(name.length, 64))};

    for (unsigned i = 0; i < message->schema->n_fields; i++)
        suggest_offer(&nearest, message->schema->fields[i].name);
    if (nearest.best)
        at->error->help = arena_printf(at->arena, "Did you mean '%s'?", nearest.best);
    scan_fail(at, "%s has no field '%s'", message->schema->short_name, nearest.word);
}

/* The fields that may not come beside this one, itself among them. */
static uint32_t rivals_of(const ProtobufCMessageDescriptor *schema, unsigned index)
{
    uint32_t rivals = schema->fields[index].label == PROTOBUF_C_LABEL_REPEATED ? 0 : 1U << index;

    for (unsigned i = 0; i < schema->n_fields; i++)
        if (schema->fields[index].flags & schema->fields[i].flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
            rivals |= 1U << i;
    return rivals;
}

const ProtobufCFieldDescriptor *message_field(struct message *message, const struct scanner *at,
                                              struct slice name, bool takes_camel_case)
{
    const ProtobufCMessageDescriptor *schema = message->schema;

    for (unsigned i = 0; name.length && i < schema->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &schema->fields[i];

        if (*field->name != *name.text ||
            !(slice_is(name, field->name) ||
              (takes_camel_case && is_camel_case_of(name, field->name))))
            continue;

        uint32_t rivals = message->seen & rivals_of(schema, i);
        if (rivals)
            scan_fail(at, "this %s already has '%s'", schema->short_name,
                      schema->fields[__builtin_ctz(rivals)].name);
        message->seen |= 1U << i;
        return field;
    }
    refuse_field(message, at, name);
}

static uint64_t real_bits(const struct scanner *at, const char *text, bool is_single)
{
    uint64_t bits = 0;
    double wide;
    size_t length = real_parse(text, is_single, &wide);
    float single = (float)wide;

    if (!length || text[length + ((text[length] | 0x20) == 'f')])
        scan_expected(at, is_single ? "a number that fits in a float"
                                    : "a number that fits in a double");
    memcpy(&bits, is_single ? (const void *)&single : &wide,
           is_single ? sizeof single : sizeof wide);
    return bits;
}

static uint64_t enumerator_bits(const struct scanner *at, const char *text,
                                const ProtobufCEnumDescriptor *names)
{
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value_by_name(names, text);
    struct suggestion nearest = {.word = text};

    if (value)
        return (uint64_t)value->value;
    for (unsigned i = 0; i < names->n_values; i++)
        suggest_offer(&nearest, names->values[i].name);
    if (nearest.best)
        at->error->help = arena_printf(at->arena, "Did you mean '%s'?", nearest.best);
    scan_fail(at, "%s has no value '%s'", names->short_name, text);
}

static uint64_t integer_bits(const struct scanner *at, const char *text, ProtobufCType type,
                             int base)
{
    bool is_unsigned = type == PROTOBUF_C_TYPE_UINT64;
    char *end;

    errno = 0;

    uint64_t bits = is_unsigned ? strtoull(text, &end, base) : (uint64_t)strtoll(text, &end, base);
    if (end == text || *end)
        scan_expected(at, "an integer");
    if (errno || (is_unsigned && *text == '-'))
        scan_expected(at, "an integer that fits in 64 bits");
    if (!is_unsigned && type != PROTOBUF_C_TYPE_INT64 && (int64_t)bits != (int32_t)bits)
        scan_expected(at, "an integer that fits in 32 bits");
    return bits;
}

void message_add_number(struct message *message, const ProtobufCFieldDescriptor *field,
                        const struct scanner *at, struct slice text, int base)
{
    struct buffer *out = &message->parser->out;
    enum wire_type type = wire_type_of(field->type);
    char word[128] = "";
    uint64_t bits;

    if (text.length < sizeof word)
        memcpy(word, text.text, text.length);
    if (type != WIRE_VARINT)
        bits = real_bits(at, word, type == WIRE_FIXED32);
    else if (field->type == PROTOBUF_C_TYPE_ENUM && *word > '9')
        bits = enumerator_bits(at, word, field->descriptor);
    else
        bits = integer_bits(at, word, field->type, base);

    if (message->packing != field) {
        close_packed_list(message);
        if (field->flags & PROTOBUF_C_FIELD_FLAG_PACKED) {
            message->packing = field;
            message->packed_start = encode_open(out, field->id);
        } else {
            encode_varint(out, WIRE_TAG(field->id, type));
        }
    }
    if (type == WIRE_VARINT)
        encode_varint(out, bits);
    else
        buffer_append(out, &bits, type == WIRE_FIXED32 ? sizeof(float) : sizeof(double));
}

uint32_t message_open_string(struct message *message, const ProtobufCFieldDescriptor *field)
{
    close_packed_list(message);
    return parser_open(message->parser, field->id, message->parser->in.at);
}

void message_close_string(struct message *message, const ProtobufCFieldDescriptor *field,
                          uint32_t mark)
{
    struct parser *p = message->parser;

    parser_close(p, mark);

    struct text_range range = p->map->marks[mark].range;
    /* Only a function's parameters are strings with a span of their own. */
    if (message->schema != &onnx__function_proto__descriptor)
        p->map->n_marks--;
    if (message->schema != &onnx__node_proto__descriptor)
        return;
    if (field->id == NODE_INPUT)
        *PUSH(p->in.arena, message->inputs, message->n_inputs) = range;
    else if (field->id == NODE_OUTPUT)
        *PUSH(p->in.arena, message->outputs, message->n_outputs) = range;
    else if (field->id == NODE_OP_TYPE)
        message->op_type = range;
}
