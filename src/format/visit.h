/* Every field of a model, with its description in the schema. */
#pragma once

#include "format/wire.h"

struct visit {
    struct window *window;
    const struct visit *parent; /* The field that holds this one; NULL at the top. */
    const ProtobufCMessageDescriptor *message;
    const ProtobufCFieldDescriptor *schema; /* NULL for an unknown field. */
    struct wire_field field;
    int depth;
};

struct visitor {
    /* For a message, returns whether to look inside. */
    bool (*enter)(const struct visit *visit, void *data);
    void (*leave)(const struct visit *visit, void *data); /* Optional; after looking inside. */
    void *data;
};

void visit_model(struct window *window, struct visitor visitor);

/* The field's name in the schema; "" for an unknown field. */
static inline const char *visit_name(const struct visit *visit)
{
    return visit->schema ? visit->schema->name : "";
}

/* Whether the field belongs to a message of that type, such as "NodeProto". */
static inline bool visit_is_in(const struct visit *visit, const char *message)
{
    return same_text(visit->message->short_name, message);
}

/* Whether the field holds the name of a value, a node or a graph. */
bool visit_holds_name(const struct visit *visit);
/* Whether ONNX has that field of bytes as any bytes, and not as text. Our schema does not say. */
bool field_is_binary(const ProtobufCMessageDescriptor *message,
                     const ProtobufCFieldDescriptor *field);
