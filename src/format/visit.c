#include "format/visit.h"

#include "base/limits.h"

/* A graph is three messages below the one around it, and a type two. */
enum { DEEPEST = 5 * LIMIT_NESTING + 16 };

static void visit_message(struct visit visit, struct span span, const struct visitor *visitor)
{
    struct wire wire = wire_over(visit.window, span);

    if (visit.depth > DEEPEST)
        arena_refuse(visit.window->arena, REFUSAL_LIMIT,
                     "messages nest deeper than the limit of %d", DEEPEST);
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

bool window_take_number(struct window *window, struct span *run, enum wire_type type,
                        uint64_t *bits)
{
    uint32_t width = type == WIRE_VARINT ? VARINT_BYTES : type == WIRE_FIXED32 ? 4 : 8;
    struct span head = {run->offset, MIN(run->length, width)};

    if (!run->length)
        return false;

    const uint8_t *bytes = window_bytes(window, head);
    *bits = 0;
    if (type == WIRE_VARINT)
        width = (uint32_t)wire_varint(bytes, head.length, bits);
    else
        memcpy(bits, bytes, head.length);
    if (!width || width > run->length)
        window_damage(window, DAMAGE_PACKED, run->offset);
    *run = (struct span){run->offset + width, run->length - width};
    return true;
}

bool wire_find_last(struct wire wire, uint32_t tag, struct wire_field *last)
{
    *last = (struct wire_field){.body = {wire.at, 0}};
    for (struct wire_field field; wire_next(&wire, &field);)
        if (field.tag == tag)
            *last = field;
    return last->tag;
}
