/* Protobuf's text format. */
#include "format/text/message.h"
#include "format/text/quoted.h"

static void parse_fields(struct message *message);

static bool sees_string(const struct scanner *in)
{
    return scan_sees(in, '"') || scan_sees(in, '\'');
}

static void parse_value(struct message *message, const ProtobufCFieldDescriptor *field,
                        struct position from)
{
    struct scanner *in = &message->parser->in;

    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        bool is_angled = scan_take(in, "<");

        if (!is_angled)
            scan_need(in, "{", "'{' and a message");

        struct message inner = message_open(message, field, from);
        parse_fields(&inner);
        scan_need(in, is_angled ? ">" : "}", is_angled ? "a field or '>'" : "a field or '}'");
        message_close(&inner);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        uint32_t mark = message_open_string(message, field);

        do
            quoted_append(&message->parser->out, in);
        while (sees_string(in));
        message_close_string(message, field, mark);
    } else {
        const struct scanner at = *in;

        message_add_number(message, field, &at, scan_bare(in), 0);
    }
}

static void parse_field(struct message *message)
{
    struct scanner *in = &message->parser->in;
    struct position from = in->at;
    const ProtobufCFieldDescriptor *field = message_field(message, in, scan_peek_word(in), false);

    scan_word(in);
    if (!scan_take(in, ":") && field->type != PROTOBUF_C_TYPE_MESSAGE)
        scan_expected(in, "':' and a value");
    if (field->label != PROTOBUF_C_LABEL_REPEATED || !scan_take(in, "[")) {
        parse_value(message, field, from);
    } else if (!scan_take(in, "]")) {
        do
            parse_value(message, field, in->at);
        while (scan_take(in, ","));
        scan_need(in, "]", "',' or ']' after a value");
    }
    if (!scan_take(in, ","))
        scan_take(in, ";");
}

static void parse_fields(struct message *message)
{
    while (scan_peek_word(&message->parser->in).length)
        parse_field(message);
}

void parse_pbtxt(struct parser *p)
{
    struct message model = message_of_model(p);

    parse_fields(&model);
    if (p->in.next < p->in.end)
        scan_expected(&p->in, "a field of the model");
}
