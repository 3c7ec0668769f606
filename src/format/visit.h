/* Every field of a model, with its description in the schema. */
#pragma once

#include "format/wire.h"

#include <onnx.pb-c.h>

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

static inline bool visit_is(const struct visit *visit, const ProtobufCMessageDescriptor *message,
                            uint32_t number)
{
    return visit && visit->schema && visit->message == message && visit->schema->id == number;
}

/* The span of the model itself. */
static inline struct span source_span(const struct source *source)
{
    return (struct span){0, (uint32_t)source->size};
}

/* The occurrence of a single field that counts. If there is none, `last` has an empty body. */
bool wire_find_last(struct wire wire, uint32_t tag, struct wire_field *last);
/* Takes the first number off the body of a field, packed or not. False when none is left. */
bool window_take_number(struct window *window, struct span *run, enum wire_type type,
                        uint64_t *bits);
