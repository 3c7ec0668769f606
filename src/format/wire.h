/*
 * Walks protobuf's wire format field by field, reading only the parts of a source that it passes
 * over. The descriptors of all messages are in the generated <onnx.pb-c.h>.
 *
 *     struct wire wire = wire_over(window, node->span);
 *     for (struct wire_field field; wire_next(&wire, &field);)
 *         if (field.tag == BYTES_TAG(NODE_NAME))
 *             use(window_bytes(window, field.body), field.body.length);
 */
#pragma once

#include "format/fields.h"
#include "format/source.h"

#include <protobuf-c/protobuf-c.h>

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_GROUP = 3,
    WIRE_GROUP_END = 4,
    WIRE_FIXED32 = 5
};

/* As in protobuf itself, a known number with another wire type is an unknown field. */
#define WIRE_TAG(number, type) ((uint32_t)(number) << 3 | (uint32_t)(type))
#define BYTES_TAG(number) WIRE_TAG(number, WIRE_BYTES)

enum {
    VARINT_BYTES = 10,
    FIELD_HEAD_BYTES = 2 * VARINT_BYTES,
};

enum wire_damage {
    DAMAGE_NONE,
    DAMAGE_TAG,     /* Field 0, an unknown wire type, or a group that does not end. */
    DAMAGE_VARINT,  /* More than ten bytes long. */
    DAMAGE_OVERRUN, /* A field ends after its message. */
    DAMAGE_PACKED,  /* A packed list ends within an element. */
};

/* The part of a source, of less than 2 GiB, that is in memory. */
struct window {
    struct arena *arena;
    const struct source *source;
    uint8_t *bytes;
    uint32_t start, length, capacity;
    uint32_t heads; /* A field that starts within this many bytes has its head in memory. */
    /* Damage sets the two below and jumps here. Without it, damage refuses the job. */
    jmp_buf *escape;
    enum wire_damage damage;
    uint32_t damage_offset;
};

/* A position in a message. Copy it to come back. */
struct wire {
    struct window *window;
    uint32_t at, end;
    const struct span *rest; /* Further parts of a merged message. */
    uint32_t n_rest;
};

struct wire_field {
    uint32_t tag;
    uint32_t start;   /* Of the tag. */
    struct span body; /* What follows the tag and any length. The field ends with it. */
    uint64_t value;   /* A varint, the bits of a fixed-width number, or the length. */
};

struct window *window_open(struct arena *arena, const struct source *source);
void window_move(struct window *window, uint32_t offset, uint32_t length);
_Noreturn void window_damage(struct window *window, enum wire_damage damage, uint32_t offset);

/* Valid until the window is used again. */
static inline const uint8_t *window_bytes(struct window *window, struct span span)
{
    if (span.offset < window->start || span.offset + span.length > window->start + window->length)
        window_move(window, span.offset, span.length);
    return window->bytes + (span.offset - window->start);
}

static inline struct wire wire_over(struct window *window, struct span span)
{
    return (struct wire){.window = window, .at = span.offset, .end = span.offset + span.length};
}

/* The fields that hold a tensor's strings, or its numbers if they are written one by one. */
static inline struct wire wire_over_runs(struct window *window, const struct tensor *tensor)
{
    return (struct wire){.window = window, .rest = tensor->runs, .n_rest = tensor->n_runs};
}

/* What is left of the current part. */
static inline struct span wire_span(struct wire wire)
{
    return (struct span){wire.at, wire.end - wire.at};
}

static inline uint32_t field_number(const struct wire_field *field)
{
    return field->tag >> 3;
}

static inline enum wire_type field_type(const struct wire_field *field)
{
    return (enum wire_type)(field->tag & 7);
}

/* The whole field, from its tag. */
static inline struct span field_span(const struct wire_field *field)
{
    return (struct span){field->start, field->body.offset + field->body.length - field->start};
}

/* Reads at most `size` bytes. Returns how many the varint has, or 0 if it does not end in them. */
static inline size_t wire_varint(const uint8_t *bytes, size_t size, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < MIN(size, VARINT_BYTES); i++) {
        *value |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
        if (bytes[i] < 0x80)
            return i + 1;
    }
    return 0;
}

/* How many varints end within the bytes. */
size_t wire_count_varints(const uint8_t *bytes, size_t length);

/*
 * Reads the field at `offset`, which is within the source, of a message that stops at `end`. With
 * DAMAGE_OVERRUN the field is still described, with its body cut at `end`.
 */
enum wire_damage wire_read_field(struct window *window, uint32_t offset, uint32_t end,
                                 struct wire_field *field);
bool wire_next_slowly(struct wire *wire, struct wire_field *field);

/* False after the last field. Inline for what most fields are: short strings, messages and numbers.
 */
static inline bool wire_next(struct wire *wire, struct wire_field *field)
{
    const struct window *window = wire->window;
    uint32_t at = wire->at;

    if (at == wire->end && !wire->n_rest)
        return false;
    if (at - window->start < window->heads) {
        const uint8_t *head = window->bytes + (at - window->start);
        uint32_t tag = head[0], length = head[1];

        if ((tag & 0x87) == WIRE_BYTES && tag > 7 && length < 0x80 &&
            2 + length <= wire->end - at) {
            *field = (struct wire_field){tag, at, {at + 2, length}, length};
            wire->at = at + 2 + length;
            return true;
        }
        if ((tag & 0x87) == WIRE_VARINT && tag > 7 && length < 0x80 && wire->end - at >= 2) {
            *field = (struct wire_field){tag, at, {at + 1, 1}, length};
            wire->at = at + 2;
            return true;
        }
        if ((tag & 0x87) == WIRE_FIXED32 && tag > 7 && wire->end - at >= 5) {
            *field = (struct wire_field){tag, at, {at + 1, 4}, 0};
            memcpy(&field->value, head + 1, 4);
            wire->at = at + 5;
            return true;
        }
    }
    return wire_next_slowly(wire, field);
}

/*
 * The message in a field that is not repeated. If the field comes several times, protobuf merges
 * them, which is the same as reading one after another. False if it is absent.
 */
bool wire_find_message(struct wire parent, uint32_t number, struct wire *message);

/* The occurrence of a single field that counts. If there is none, `last` has an empty body. */
bool wire_find_last(struct wire wire, uint32_t tag, struct wire_field *last);
/* Takes the first number off the body of a field, packed or not. False when none is left. */
bool window_take_number(struct window *window, struct span *run, enum wire_type type,
                        uint64_t *bits);

/* The span of the model itself. */
static inline struct span source_span(const struct source *source)
{
    return (struct span){0, (uint32_t)source->size};
}

/* How one element of a field of that type is written. */
enum wire_type wire_type_of(ProtobufCType type);
/* NULL for an unknown field. A list of numbers may be packed or not, whatever the schema says. */
const ProtobufCFieldDescriptor *wire_describe(const ProtobufCMessageDescriptor *message,
                                              const struct wire_field *field);
