#include "format/load/decode.h"

#include "base/limits.h"
#include "format/encode.h"

/* A graph within a graph is three messages down, and a type within a type two. */
enum { DEEPEST_MESSAGE = 3 * LIMIT_NESTING };

static void descend(struct decoder *decoder)
{
    if (++decoder->depth > DEEPEST_MESSAGE)
        arena_refuse(decoder->scratch, REFUSAL_LIMIT,
                     "graphs or types are nested deeper than the limit of %d", LIMIT_NESTING);
}

void decode_skip(struct decoder *decoder, const ProtobufCMessageDescriptor *parent,
                 const struct wire_field *field)
{
    const ProtobufCFieldDescriptor *known = wire_describe(parent, field);

    if (!known || known->type != PROTOBUF_C_TYPE_MESSAGE)
        return;

    struct wire wire = wire_over(decoder->window, field->body);
    /* An export may have several of these for each node, and they hold no messages. */
    bool is_entry = known->descriptor == &onnx__string_string_entry_proto__descriptor;

    descend(decoder);
    for (struct wire_field inner; wire_next(&wire, &inner);)
        if (!is_entry)
            decode_skip(decoder, known->descriptor, &inner);
    decoder->depth--;
}

static void copy_fields(struct decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                        struct wire message, uint32_t omitted);

static void copy_nested(struct decoder *decoder, const ProtobufCFieldDescriptor *known,
                        struct wire message)
{
    size_t start = encode_open(&decoder->copy, known->id);

    descend(decoder);
    copy_fields(decoder, known->descriptor, message, 0);
    decoder->depth--;
    encode_close(&decoder->copy, start);
}

static void copy_merged(struct decoder *decoder, const ProtobufCFieldDescriptor *known,
                        struct wire parent)
{
    struct wire message;

    wire_find_message(parent, known->id, &message);
    copy_nested(decoder, known, message);
}

static void copy_fields(struct decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                        struct wire message, uint32_t omitted)
{
    const ProtobufCFieldDescriptor *choice = NULL; /* Of a oneof: the last one replaces others. */
    struct wire wire = message, before = message, from_choice = message;

    for (struct wire_field field; wire_next(&wire, &field); before = wire) {
        const ProtobufCFieldDescriptor *known = wire_describe(descriptor, &field);

        if (!known || field_is_among(&field, omitted))
            continue;
        if (known->type != PROTOBUF_C_TYPE_MESSAGE) {
            struct span whole = field_span(&field);

            buffer_append(&decoder->copy, window_bytes(decoder->window, whole), whole.length);
        } else if (known->label == PROTOBUF_C_LABEL_REPEATED) {
            copy_nested(decoder, known, wire_over(decoder->window, field.body));
        } else if (!(known->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)) {
            copy_merged(decoder, known, before);
            omitted |= FIELD_BIT(known->id);
        } else if (known != choice) {
            choice = known;
            from_choice = before;
        }
    }
    if (choice)
        copy_merged(decoder, choice, from_choice);
}

static void *take(void *arena, size_t size)
{
    return arena_take(arena, size);
}

static void leave(void *arena, void *block)
{
    (void)arena;
    (void)block;
}

const void *decode_message(struct decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                           struct wire message, uint32_t omitted)
{
    ProtobufCAllocator allocator = {take, leave, decoder->scratch};

    arena_reset(decoder->scratch);
    decoder->copy.length = 0;
    copy_fields(decoder, descriptor, message, omitted);

    const void *decoded = protobuf_c_message_unpack(descriptor, &allocator, decoder->copy.length,
                                                    (const uint8_t *)buffer_text(&decoder->copy));
    if (!decoded) /* The walk has checked all else. */
        window_damage(decoder->window, DAMAGE_PACKED, message.at);
    return decoded;
}

const void **memo_slot(struct memo *memo, const void *key, size_t length)
{
    if (length > MEMO_KEY_BYTES) {
        memo->unkept = NULL;
        return &memo->unkept;
    }

    uint32_t id = names_intern(&memo->keys, key, length)->id;
    return ITEM_FOR_ID(memo->keys.arena, memo->values, memo->n_values, id);
}
