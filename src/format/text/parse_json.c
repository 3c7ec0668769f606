/* Protobuf's JSON. cJSON keeps no positions, and would hold a tree as large as the weights. */
#include "format/text/message.h"
#include "format/text/quoted.h"
#include "format/visit.h"

static void parse_members(struct message *message);

static void parse_value(struct message *message, const ProtobufCFieldDescriptor *field,
                        struct position from)
{
    struct parser *p = message->parser;

    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        struct message inner = message_open(message, field, from);

        parse_members(&inner);
        message_close(&inner);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        uint32_t mark = message_open_string(message, field);

        (field_is_binary(message->schema, field) ? quoted_append_base64 : quoted_append)(&p->out,
                                                                                         &p->in);
        message_close_string(message, field, mark);
    } else {
        const struct scanner at = p->in;
        struct slice text = scan_sees(&at, '"') ? scan_quoted(&p->in, "") : scan_bare(&p->in);

        message_add_number(message, field, &at, text, 10);
    }
}

static void parse_member(struct message *message)
{
    struct scanner *in = &message->parser->in;
    const struct scanner at = *in;
    struct slice name = scan_quoted(in, "the name of a field, in double quotes");
    const ProtobufCFieldDescriptor *field = message_field(message, &at, name, true);

    scan_need(in, ":", "':' and a value");
    if (scan_take(in, "null"))
        return;
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        parse_value(message, field, at.at);
        return;
    }
    scan_need(in, "[", "'[' and a list");
    if (scan_take(in, "]"))
        return;
    do
        parse_value(message, field, in->at);
    while (scan_take(in, ","));
    scan_need(in, "]", "',' or ']' after a value");
}

static void parse_members(struct message *message)
{
    struct scanner *in = &message->parser->in;

    scan_need(in, "{", "'{' and an object");
    if (scan_take(in, "}"))
        return;
    do
        parse_member(message);
    while (scan_take(in, ","));
    scan_need(in, "}", "',' or '}' after a value");
}

void parse_json(struct parser *p)
{
    struct message model = message_of_model(p);

    parse_members(&model);
    if (p->in.next < p->in.end)
        scan_expected(&p->in, "the end of the text");
}
