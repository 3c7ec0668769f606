/* Protobuf's text format, straight from the wire and the schema. */
#include "format/encode.h"
#include "format/payload.h"
#include "format/visit.h"
#include "print/printer.h"

#include <onnx.pb-c.h>

struct dump {
    FILE *out;
    bool with_weights;
    uint64_t left_out; /* The bytes of the current tensor's elements, if it is large. */
};

static void start_line(struct dump *dump, int depth, const char *name, const char *after)
{
    fprintf(dump->out, "%*s%s%s", 2 * depth, "", name, after);
}

/* Octal escapes keep every byte, and leave nothing for a terminal to act on. */
static void dump_byte(FILE *out, uint8_t c)
{
    if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
        fputc_unlocked(c, out);
        return;
    }
    fputc_unlocked('\\', out);
    if (c == '\n' || c == '"' || c == '\\')
        fputc_unlocked(c == '\n' ? 'n' : c, out);
    else
        for (int shift = 6; shift >= 0; shift -= 3)
            fputc_unlocked('0' + (c >> shift & 7), out);
}

static void dump_bytes(struct dump *dump, const struct visit *visit)
{
    start_line(dump, visit->depth, visit->schema->name, ": \"");
    for (struct span rest = visit->field.body; rest.length;) {
        struct span part = {rest.offset, MIN(rest.length, PRINT_CHUNK)};
        const uint8_t *bytes = window_bytes(visit->window, part);

        for (uint32_t i = 0; i < part.length; i++)
            dump_byte(dump->out, bytes[i]);
        rest = (struct span){rest.offset + part.length, rest.length - part.length};
    }
    fputs_unlocked("\"\n", dump->out);
}

static void dump_number(FILE *out, const ProtobufCFieldDescriptor *schema, uint64_t bits)
{
    const ProtobufCEnumValue *named = NULL;

    if (schema->type == PROTOBUF_C_TYPE_ENUM)
        named = protobuf_c_enum_descriptor_get_value(schema->descriptor, (int32_t)bits);
    if (named)
        fputs_unlocked(named->name, out);
    else if (schema->type == PROTOBUF_C_TYPE_FLOAT)
        put_real(out, real_from_bits(DTYPE_FLOAT, bits), true, true);
    else if (schema->type == PROTOBUF_C_TYPE_DOUBLE)
        put_real(out, real_from_bits(DTYPE_DOUBLE, bits), false, true);
    else if (schema->type == PROTOBUF_C_TYPE_UINT64)
        fprintf(out, "%" PRIu64, bits);
    else
        fprintf(out, "%" PRId64,
                schema->type == PROTOBUF_C_TYPE_INT64 ? (int64_t)bits : (int32_t)bits);
}

/* One number, or a packed list of them. */
static void dump_numbers(struct dump *dump, const struct visit *visit)
{
    struct span run = visit->field.body;

    for (uint64_t bits;
         window_take_number(visit->window, &run, wire_type_of(visit->schema->type), &bits);) {
        start_line(dump, visit->depth, visit->schema->name, ": ");
        dump_number(dump->out, visit->schema, bits);
        fputc_unlocked('\n', dump->out);
    }
}

static bool is_payload(const struct wire_field *field)
{
    for (enum storage storage = STORAGE_RAW; storage < STORAGE_EXTERNAL; storage++)
        if (field_number(field) == field_of_storage(storage))
            return true;
    return false;
}

static uint64_t large_payload_size(struct wire tensor)
{
    uint64_t size = 0;

    for (struct wire_field field; wire_next(&tensor, &field);)
        size += is_payload(&field) ? field.body.length : 0;
    return size > PRINT_MOST_ELEMENTS * sizeof(int64_t) ? size : 0;
}

static bool dump_field(const struct visit *visit, void *data)
{
    const ProtobufCFieldDescriptor *schema = visit->schema;
    struct dump *dump = data;

    if (!schema) {
        start_line(dump, visit->depth, "# unknown field ", "");
        fprintf(dump->out, "%" PRIu32 "\n", field_number(&visit->field));
    } else if (schema->type == PROTOBUF_C_TYPE_MESSAGE) {
        start_line(dump, visit->depth, schema->name, " {\n");
        if (schema->descriptor == &onnx__tensor_proto__descriptor && !dump->with_weights)
            dump->left_out = large_payload_size(wire_over(visit->window, visit->field.body));
    } else if (!dump->left_out || !is_payload(&visit->field)) {
        (wire_type_of(schema->type) == WIRE_BYTES ? dump_bytes : dump_numbers)(dump, visit);
    }
    return true;
}

static void end_message(const struct visit *visit, void *data)
{
    struct dump *dump = data;

    if (dump->left_out && visit->schema->descriptor == &onnx__tensor_proto__descriptor) {
        start_line(dump, visit->depth + 1, "# elements left out: ", "");
        fprintf(dump->out, "%s\n", text_of_bytes(visit->window->arena, dump->left_out));
        dump->left_out = 0;
    }
    start_line(dump, visit->depth, "}", "\n");
}

void print_pbtxt(FILE *out, const struct model *model, bool with_weights)
{
    struct dump dump = {out, with_weights, 0};

    visit_model(model->window, (struct visitor){dump_field, end_message, &dump});
}
