#include "format/visit.h"

#include "base/limits.h"
#include "format/fields.h"

#include <onnx.pb-c.h>

static void visit_message(struct visit visit, struct span span, const struct visitor *visitor)
{
    struct wire wire = wire_over(visit.window, span);

    if (visit.depth > LIMIT_MESSAGE_DEPTH)
        arena_refuse(visit.window->arena, REFUSAL_LIMIT,
                     "messages nest deeper than the limit of %d", LIMIT_MESSAGE_DEPTH);
    while (wire_next(&wire, &visit.field)) {
        visit.schema = wire_describe(visit.message, &visit.field);
        if (!visitor->enter(&visit, visitor->data) || !visit.schema ||
            visit.schema->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        visit_message((struct visit){.window = visit.window,
                                     .parent = &visit,
                                     .message = visit.schema->descriptor,
                                     .depth = visit.depth + 1},
                      visit.field.body, visitor);
        if (visitor->leave)
            visitor->leave(&visit, visitor->data);
    }
}

void visit_model(struct window *window, struct visitor visitor)
{
    visit_message((struct visit){.window = window, .message = &onnx__model_proto__descriptor},
                  source_span(window->source), &visitor);
}

bool visit_holds_name(const struct visit *visit)
{
    const char *field = visit_name(visit);
    const ProtobufCMessageDescriptor *message = visit->message;

    if (!visit->schema || visit->schema->type != PROTOBUF_C_TYPE_BYTES)
        return false;
    if (message == &onnx__string_string_entry_proto__descriptor)
        return visit->parent->message == &onnx__training_info_proto__descriptor ||
               (visit->parent->message == &onnx__tensor_annotation__descriptor &&
                visit->schema->id == ENTRY_VALUE);
    if (same_text(field, "name"))
        return message == &onnx__node_proto__descriptor ||
               message == &onnx__value_info_proto__descriptor ||
               message == &onnx__tensor_proto__descriptor ||
               message == &onnx__graph_proto__descriptor;
    return word_index(WORDS("input", "output", "tensor_name"), field) >= 0;
}

bool field_is_binary(const ProtobufCMessageDescriptor *message,
                     const ProtobufCFieldDescriptor *field)
{
    if (message == &onnx__attribute_proto__descriptor)
        return same_text(field->name, "s") || same_text(field->name, "strings");
    return message == &onnx__tensor_proto__descriptor && ends_with(field->name, "_data");
}
