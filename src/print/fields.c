/*
 * Protobuf's text format and its JSON, straight from the wire and the schema. Fields come in the
 * schema's order, and a single one once, since protobuf's readers of text merge nothing.
 */
#include "base/limits.h"
#include "format/encode.h"
#include "format/entries.h"
#include "format/payload.h"
#include "format/visit.h"
#include "print/printer.h"

#include <math.h>
#include <onnx.pb-c.h>

struct dump {
    FILE *out;
    struct window *window;
    bool is_json, with_weights;
    bool is_first; /* Nothing has been written since the last bracket opened. */
    int depth, nesting;
};

static void start_line(struct dump *dump)
{
    if (dump->is_json)
        fputs(dump->is_first ? "\n" : ",\n", dump->out);
    dump->is_first = false;
    fprintf(dump->out, "%*s", 2 * dump->depth, "");
}

static void open_bracket(struct dump *dump, char bracket)
{
    fprintf(dump->out, dump->is_json ? "%c" : "%c\n", bracket);
    dump->is_first = true;
    dump->depth++;
}

static void close_bracket(struct dump *dump, char bracket)
{
    dump->depth--;
    dump->is_first = true;
    start_line(dump);
    fputc(bracket, dump->out);
}

/* Before and after each value of a field. */
static void start_value(struct dump *dump, const ProtobufCFieldDescriptor *field)
{
    start_line(dump);
    if (!dump->is_json)
        fprintf(dump->out, field->type == PROTOBUF_C_TYPE_MESSAGE ? "%s " : "%s: ", field->name);
    else if (field->label != PROTOBUF_C_LABEL_REPEATED)
        fprintf(dump->out, "\"%s\": ", field->name);
}

static void end_value(struct dump *dump)
{
    if (!dump->is_json)
        fputc('\n', dump->out);
}

/* Octal escapes keep every byte, and leave nothing for a terminal to act on. */
static size_t spell_octal(char *out, const uint8_t *bytes, size_t length)
{
    char *next = out;

    for (const uint8_t *c = bytes; c < bytes + length; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            *next++ = '\\';
        if (*c == '\n' || (*c >= ' ' && *c <= '~'))
            *next++ = (char)(*c == '\n' ? 'n' : *c);
        else
            for (int shift = 6; shift >= 0; shift -= 3)
                *next++ = (char)('0' + (*c >> shift & 7));
    }
    return (size_t)(next - out);
}

static size_t spell_json(char *out, const uint8_t *bytes, size_t length)
{
    char *next = out;

    for (const uint8_t *c = bytes; c < bytes + length; c++) {
        if (*c == '"' || *c == '\\')
            *next++ = '\\';
        if (*c >= ' ' && *c != 0x7f)
            *next++ = (char)*c;
        else
            next += snprintf(next, sizeof "\\u0000", "\\u%04x", *c);
    }
    return (size_t)(next - out);
}

static size_t spell_base64(char *out, const uint8_t *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *next = out;

    for (size_t i = 0; i < length; i += 3) {
        uint32_t bits = 0;

        for (size_t k = i; k < i + 3; k++)
            bits = bits << 8 | (k < length ? bytes[k] : 0U);
        for (size_t k = 0; k < 4; k++)
            *next++ = (char)(i + k <= length ? digits[bits >> (18 - 6 * k) & 63] : '=');
    }
    return (size_t)(next - out);
}

static void dump_bytes(struct dump *dump, struct span rest, bool is_binary)
{
    enum { PART = 3 * 256 }; /* Whole groups of base 64. */
    char text[PART * sizeof "\\u0000"];

    fputc('"', dump->out);
    while (rest.length) {
        struct span part = {rest.offset, MIN(rest.length, PART)};
        size_t length =
            (!dump->is_json ? spell_octal
             : is_binary    ? spell_base64
                            : spell_json)(text, window_bytes(dump->window, part), part.length);

        fwrite(text, 1, length, dump->out);
        rest = (struct span){rest.offset + part.length, rest.length - part.length};
    }
    fputc('"', dump->out);
}

static void dump_real(struct dump *dump, uint64_t bits, bool is_single)
{
    double value = real_from_bits(is_single ? DTYPE_FLOAT : DTYPE_DOUBLE, bits);

    if (dump->is_json && !isfinite(value))
        fputs(isnan(value) ? "\"NaN\"" : value > 0 ? "\"Infinity\"" : "\"-Infinity\"", dump->out);
    else
        put_real(dump->out, value, is_single, true);
}

static void dump_number(struct dump *dump, const ProtobufCFieldDescriptor *field, uint64_t bits)
{
    const char *quote = dump->is_json ? "\"" : "";
    const ProtobufCEnumValue *named = NULL;

    if (field->type == PROTOBUF_C_TYPE_ENUM)
        named = protobuf_c_enum_descriptor_get_value(field->descriptor, (int32_t)bits);
    if (named)
        fprintf(dump->out, "%s%s%s", quote, named->name, quote);
    else if (wire_type_of(field->type) != WIRE_VARINT)
        dump_real(dump, bits, field->type == PROTOBUF_C_TYPE_FLOAT);
    else if (field->type == PROTOBUF_C_TYPE_UINT64)
        fprintf(dump->out, "%s%" PRIu64 "%s", quote, bits, quote);
    else if (field->type == PROTOBUF_C_TYPE_INT64)
        fprintf(dump->out, "%s%" PRId64 "%s", quote, (int64_t)bits, quote);
    else
        fprintf(dump->out, "%" PRId32, (int32_t)bits);
}

static void dump_fields(struct dump *dump, const ProtobufCMessageDescriptor *schema,
                        struct wire message);

static void dump_message(struct dump *dump, const ProtobufCFieldDescriptor *field, struct wire body)
{
    if (++dump->nesting > LIMIT_MESSAGE_DEPTH)
        arena_refuse(dump->window->arena, REFUSAL_LIMIT,
                     "messages nest deeper than the limit of %d", LIMIT_MESSAGE_DEPTH);
    start_value(dump, field);
    open_bracket(dump, '{');
    dump_fields(dump, field->descriptor, body);
    close_bracket(dump, '}');
    end_value(dump);
    dump->nesting--;
}

/* One message, string or number, or a packed list of numbers. */
static void dump_values(struct dump *dump, const ProtobufCMessageDescriptor *schema,
                        const ProtobufCFieldDescriptor *field, struct span body)
{
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        dump_message(dump, field, wire_over(dump->window, body));
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        start_value(dump, field);
        dump_bytes(dump, body, field_is_binary(schema, field));
        end_value(dump);
    } else {
        for (uint64_t bits;
             window_take_number(dump->window, &body, wire_type_of(field->type), &bits);) {
            start_value(dump, field);
            dump_number(dump, field, bits);
            end_value(dump);
        }
    }
}

static void dump_field(struct dump *dump, const ProtobufCMessageDescriptor *schema,
                       const ProtobufCFieldDescriptor *field, struct wire message)
{
    struct wire_field found;

    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        if (dump->is_json) {
            start_line(dump);
            fprintf(dump->out, "\"%s\": ", field->name);
            open_bracket(dump, '[');
        }
        while (wire_next(&message, &found))
            if (field_number(&found) == field->id && wire_describe(schema, &found))
                dump_values(dump, schema, field, found.body);
        if (dump->is_json)
            close_bracket(dump, ']');
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        struct wire merged;

        wire_find_message(message, field->id, &merged);
        dump_message(dump, field, merged);
    } else {
        wire_find_last(message, WIRE_TAG(field->id, wire_type_of(field->type)), &found);
        dump_values(dump, schema, field, found.body);
    }
}

static bool is_payload(const ProtobufCMessageDescriptor *schema, uint32_t number)
{
    if (schema == &onnx__attribute_proto__descriptor)
        return number == ATTRIBUTE_FLOATS || number == ATTRIBUTE_INTS ||
               number == ATTRIBUTE_STRINGS;
    for (enum storage storage = STORAGE_RAW; storage < STORAGE_EXTERNAL; storage++)
        if (number == field_of_storage(storage))
            return schema == &onnx__tensor_proto__descriptor;
    return false;
}

static void dump_fields(struct dump *dump, const ProtobufCMessageDescriptor *schema,
                        struct wire message)
{
    uint32_t present = 0,
             choice = 0; /* Bits of the schema's fields; of a oneof, the last counts. */
    uint64_t payload = 0;
    struct wire wire = message;

    for (struct wire_field found; wire_next(&wire, &found);) {
        const ProtobufCFieldDescriptor *field = wire_describe(schema, &found);

        if (field && field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            choice = 1U << (field - schema->fields);
        } else if (field) {
            present |= 1U << (field - schema->fields);
            payload += !dump->with_weights && is_payload(schema, field->id) ? found.body.length : 0;
        } else if (!dump->is_json) {
            start_line(dump);
            fprintf(dump->out, "# unknown field %" PRIu32 "\n", field_number(&found));
        }
    }

    bool is_large = payload > (schema == &onnx__attribute_proto__descriptor
                                   ? LONG_ATTRIBUTE
                                   : PRINT_MOST_ELEMENTS * sizeof(int64_t));
    for (unsigned i = 0; i < schema->n_fields; i++)
        if ((present | choice) >> i & 1 && !(is_large && is_payload(schema, schema->fields[i].id)))
            dump_field(dump, schema, &schema->fields[i], message);
    if (is_large) {
        start_line(dump);
        fprintf(dump->out, "# elements left out: %s\n",
                text_of_bytes(dump->window->arena, payload));
    }
}

void print_pbtxt(FILE *out, const struct model *model, bool with_weights)
{
    struct dump dump = {.out = out, .window = model->window, .with_weights = with_weights};

    dump_fields(&dump, &onnx__model_proto__descriptor,
                wire_over(model->window, source_span(model->source)));
}

void print_json(FILE *out, const struct model *model)
{
    struct dump dump = {.out = out, .window = model->window, .is_json = true, .with_weights = true};

    open_bracket(&dump, '{');
    dump_fields(&dump, &onnx__model_proto__descriptor,
                wire_over(model->window, source_span(model->source)));
    close_bracket(&dump, '}');
    fputc('\n', out);
}
