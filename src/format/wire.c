#include "format/wire.h"

#include <errno.h>

/* Reads start small after a jump over a payload, and grow while the walk goes straight on. */
enum { FIRST_READ = 2 << 10, LARGEST_READ = 64 << 10 };

struct window *window_open(struct arena *arena, const struct source *source)
{
    struct window *window = NEW(arena, struct window);

    window->arena = arena;
    window->source = source;
    window_move(window, 0, 0);
    return window;
}

void window_move(struct window *window, uint32_t offset, uint32_t length)
{
    uint32_t size = (uint32_t)MIN(window->source->size, INT32_MAX);
    bool goes_on = offset - window->start <= window->length + FIRST_READ;
    uint32_t usual = goes_on ? MIN(2 * window->length, LARGEST_READ) : 0;

    arena_poll(window->arena);
    if (offset > size || length > size - offset)
        source_refuse(window->arena, -ENODATA);
    if (window->bytes && size <= LARGEST_READ) { /* One read serves for a small file. */
        offset = 0;
        length = size;
    } else if (window->bytes) {
        length = MAX(length, MIN(MAX(usual, FIRST_READ), size - offset));
    }
    if (!window->bytes || length > window->capacity) {
        window->capacity = MAX(length, MIN(size, MAX(2 * window->capacity, LARGEST_READ)));
        window->bytes = arena_take(window->arena, (size_t)window->capacity + FIELD_HEAD_BYTES);
    }
    source_read(window->arena, window->source, offset, window->bytes, length);
    memset(window->bytes + length, 0, FIELD_HEAD_BYTES);
    window->start = offset;
    window->length = length;
    window->heads = offset + length == size ? length : length - MIN(length, FIELD_HEAD_BYTES);
}

void window_damage(struct window *window, enum wire_damage damage, uint32_t offset)
{
    window->damage = damage;
    window->damage_offset = offset;
    if (window->escape)
        longjmp(*window->escape, 1);
    arena_refuse(window->arena, REFUSAL_UNREADABLE, "the file is corrupt at byte %" PRIu32, offset);
}

size_t wire_count_varints(const uint8_t *bytes, size_t length)
{
    const uint64_t ones = 0x0101010101010101;
    size_t count = 0, i = 0;

    /* Eight at a time: the product sums the bytes' inverted top bits into its top byte. */
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        count += (~word >> 7 & ones) * ones >> 56;
    }
    for (; i < length; i++)
        count += bytes[i] < 0x80;
    return count;
}

/* Takes the two ends of a group for fields with no body. */
static enum wire_damage read_head(struct window *window, uint32_t offset, uint32_t end,
                                  struct wire_field *field)
{
    if (offset - window->start >= window->heads)
        window_move(window, offset, 1);

    const uint8_t *head = window->bytes + (offset - window->start);
    uint64_t tag, length;
    size_t head_length = wire_varint(head, 5, &tag);

    *field = (struct wire_field){.tag = (uint32_t)tag, .start = offset};
    if (!head_length || tag < 8 || tag > UINT32_MAX)
        return DAMAGE_TAG;
    switch (field_type(field)) {
    case WIRE_FIXED32:
    case WIRE_FIXED64:
        length = field_type(field) == WIRE_FIXED32 ? 4 : 8;
        memcpy(&field->value, head + head_length, length);
        break;
    case WIRE_VARINT:
    case WIRE_BYTES:
        length = wire_varint(head + head_length, VARINT_BYTES, &field->value);
        if (!length)
            return DAMAGE_VARINT;
        if (field_type(field) == WIRE_BYTES) {
            head_length += length;
            length = field->value;
        }
        break;
    case WIRE_GROUP:
    case WIRE_GROUP_END:
        length = 0;
        break;
    default:
        return DAMAGE_TAG;
    }

    uint32_t body = offset + (uint32_t)head_length, room = end - MIN(body, end);
    field->body = (struct span){MIN(body, end), (uint32_t)MIN(length, room)};
    return body > end || length > room ? DAMAGE_OVERRUN : DAMAGE_NONE;
}

/* ONNX has no groups, so one is an unknown field. Its body runs to the end of its closing tag. */
static enum wire_damage pass_group(struct window *window, uint32_t end, struct wire_field *group)
{
    enum { DEEPEST = 100 };
    uint32_t open[DEEPEST] = {field_number(group)}, at = group->body.offset;

    for (size_t depth = 1; depth;) {
        struct wire_field field;

        if (at >= end || read_head(window, at, end, &field))
            return DAMAGE_TAG;
        if (field_type(&field) == WIRE_GROUP_END && open[--depth] != field_number(&field))
            return DAMAGE_TAG;
        if (field_type(&field) == WIRE_GROUP && depth == DEEPEST)
            return DAMAGE_TAG;
        if (field_type(&field) == WIRE_GROUP)
            open[depth++] = field_number(&field);
        at = field.body.offset + field.body.length;
    }
    group->body.length = at - group->body.offset;
    return DAMAGE_NONE;
}

enum wire_damage wire_read_field(struct window *window, uint32_t offset, uint32_t end,
                                 struct wire_field *field)
{
    enum wire_damage damage = read_head(window, offset, end, field);

    if (field_type(field) == WIRE_GROUP_END)
        return DAMAGE_TAG;
    return !damage && field_type(field) == WIRE_GROUP ? pass_group(window, end, field) : damage;
}

/* A node or a name of 128 bytes or more. */
static bool next_of_two_length_bytes(struct wire *wire, struct wire_field *field)
{
    const struct window *window = wire->window;
    uint32_t at = wire->at;

    if (at - window->start >= window->heads)
        return false;

    const uint8_t *head = window->bytes + (at - window->start);
    uint32_t length = (head[1] & 0x7fU) | (uint32_t)head[2] << 7;
    if ((head[0] & 0x87) != WIRE_BYTES || head[0] < 8 || head[1] < 0x80 || head[2] >= 0x80 ||
        3 + length > wire->end - at)
        return false;
    *field = (struct wire_field){head[0], at, {at + 3, length}, length};
    wire->at = at + 3 + length;
    return true;
}

bool wire_next_slowly(struct wire *wire, struct wire_field *field)
{
    if (next_of_two_length_bytes(wire, field))
        return true;
    for (; wire->at == wire->end; wire->rest++, wire->n_rest--) {
        if (!wire->n_rest)
            return false;
        wire->at = wire->rest->offset;
        wire->end = wire->at + wire->rest->length;
    }

    enum wire_damage damage = wire_read_field(wire->window, wire->at, wire->end, field);
    if (damage)
        window_damage(wire->window, damage, wire->at);
    wire->at = field->body.offset + field->body.length;
    return true;
}

bool wire_find_message(struct wire parent, uint32_t number, struct wire *message)
{
    struct span *rest = NULL;
    bool is_found = false;

    *message = wire_over(parent.window, (struct span){0});
    for (struct wire_field field; wire_next(&parent, &field);) {
        if (field.tag != BYTES_TAG(number))
            continue;
        if (is_found)
            *PUSH(parent.window->arena, rest, message->n_rest) = field.body;
        else
            *message = wire_over(parent.window, field.body);
        is_found = true;
    }
    message->rest = rest;
    return is_found;
}

enum wire_type wire_type_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_FLOAT:
        return WIRE_FIXED32;
    case PROTOBUF_C_TYPE_DOUBLE:
        return WIRE_FIXED64;
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return WIRE_BYTES;
    default:
        return WIRE_VARINT;
    }
}

const ProtobufCFieldDescriptor *wire_describe(const ProtobufCMessageDescriptor *message,
                                              const struct wire_field *field)
{
    const ProtobufCFieldDescriptor *known =
        protobuf_c_message_descriptor_get_field(message, field_number(field));

    if (!known || field_type(field) == wire_type_of(known->type))
        return known;
    return field_type(field) == WIRE_BYTES && known->label == PROTOBUF_C_LABEL_REPEATED ? known
                                                                                        : NULL;
}

bool wire_find_last(struct wire wire, uint32_t tag, struct wire_field *last)
{
    *last = (struct wire_field){.body = {wire.at, 0}};
    for (struct wire_field field; wire_next(&wire, &field);)
        if (field.tag == tag)
            *last = field;
    return last->tag;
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
