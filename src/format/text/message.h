/*
 * What the readers of protobuf's text format and of its JSON share: both spell out the schema's
 * fields by name, and differ in punctuation and in how they quote.
 */
#pragma once

#include "format/text/parser.h"

#include <protobuf-c/protobuf-c.h>

/* A message being read. */
struct message {
    struct parser *parser;
    const ProtobufCMessageDescriptor *schema;
    int depth;
    uint32_t mark;
    uint32_t seen;                           /* A bit for each of the schema's fields. */
    const ProtobufCFieldDescriptor *packing; /* The packed list that is open, if any. */
    size_t packed_start;
    /* Of a node. */
    struct text_range *inputs, *outputs, op_type;
    uint32_t n_inputs, n_outputs;
};

struct message message_of_model(struct parser *p);
/* The message in a field, whose text starts at `from`. */
struct message message_open(struct message *outer, const ProtobufCFieldDescriptor *field,
                            struct position from);
void message_close(struct message *message);

/*
 * The field of that name, or with `takes_camel_case` of that name in JSON's style too. `at` rests
 * on the name, and is blamed if there is no such field, or if it may not come again.
 */
const ProtobufCFieldDescriptor *message_field(struct message *message, const struct scanner *at,
                                              struct slice name, bool takes_camel_case);

/* Adds a number or an enumerator. `at` rests on it; `base` is as for strtoll. */
void message_add_number(struct message *message, const ProtobufCFieldDescriptor *field,
                        const struct scanner *at, struct slice text, int base);
/* Between these two, the caller reads a string and appends its bytes to the parser's `out`. */
uint32_t message_open_string(struct message *message, const ProtobufCFieldDescriptor *field);
void message_close_string(struct message *message, const ProtobufCFieldDescriptor *field,
                          uint32_t mark);

/* The whole text, as a model. */
void parse_pbtxt(struct parser *p);
void parse_json(struct parser *p);
