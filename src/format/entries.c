#include "format/entries.h"

#include <errno.h>

/*
 * Lists are mostly written a number at a time, each after the same tag. This takes up to `most`
 * such fields, as far as they follow one another in the window. `out` may be NULL.
 */
__attribute__((always_inline)) static inline size_t take_run(struct wire *wire, enum wire_type type,
                                                             char *out, size_t most)
{
    const struct window *window = wire->window;
    uint32_t tag = WIRE_TAG(type == WIRE_VARINT ? ATTRIBUTE_INTS : ATTRIBUTE_FLOATS, type);
    size_t size = type == WIRE_VARINT ? sizeof(int64_t) : sizeof(float), count = 0;
    size_t at = wire->at - window->start, end = at + (wire->end - wire->at);
    const uint8_t *bytes = window->bytes;

    for (size_t heads = window->heads; count < most && at < heads && bytes[at] == tag; count++) {
        uint64_t value = bytes[at + 1];
        size_t length = type == WIRE_VARINT ? 1 : size;

        if (type != WIRE_VARINT)
            memcpy(&value, bytes + at + 1, size);
        else if (value >= 0x80)
            length = wire_varint(bytes + at + 1, VARINT_BYTES, &value);
        if (!length || at + 1 + length > end)
            break;
        if (out)
            memcpy(out + count * size, &value, size);
        at += 1 + length;
    }
    wire->at = window->start + (uint32_t)at;
    return count;
}

static uint32_t count_packed(struct window *window, const struct wire_field *field)
{
    enum { CHUNK = 32 << 10 };
    uint32_t count = 0, unended = 0;

    if (field_number(field) == ATTRIBUTE_FLOATS) {
        count = field->body.length / sizeof(float);
        unended = field->body.length % sizeof(float);
    }
    for (uint32_t at = 0; field_number(field) == ATTRIBUTE_INTS && at < field->body.length;
         at += CHUNK) {
        struct span part = {field->body.offset + at, MIN(field->body.length - at, CHUNK)};
        const uint8_t *bytes = window_bytes(window, part);

        for (uint32_t i = 0; i < part.length && unended < VARINT_BYTES; i++) {
            count += bytes[i] < 0x80;
            unended = bytes[i] < 0x80 ? 0 : unended + 1;
        }
    }
    if (unended)
        window_damage(window, DAMAGE_PACKED, field->start);
    return count;
}

uint32_t entries_count(struct wire *wire, const struct wire_field *field)
{
    if (field_type(field) == WIRE_VARINT)
        return 1 + (uint32_t)take_run(wire, WIRE_VARINT, NULL, SIZE_MAX);
    if (field_type(field) == WIRE_FIXED32)
        return 1 + (uint32_t)take_run(wire, WIRE_FIXED32, NULL, SIZE_MAX);
    return field_number(field) == ATTRIBUTE_STRINGS ? 1 : count_packed(wire->window, field);
}

static size_t entry_size(const struct attr *attr)
{
    return attr->type == ATTR_FLOATS || attr->type == ATTR_FLOAT ? sizeof(float) : sizeof(int64_t);
}

/* The loader has counted the entries, so only another file can have fewer. */
static inline struct wire_field next_field(struct entries_reader *reader)
{
    struct wire_field field;

    do {
        if (!wire_next(&reader->fields, &field))
            source_refuse(reader->fields.window->arena, -ENODATA);
    } while (list_of_field(&field) != reader->attr->type);
    return field;
}

/* Inlined for each type, so that the copy is one store. */
__attribute__((always_inline)) static inline void read_numbers(struct entries_reader *reader,
                                                               enum wire_type type, size_t size,
                                                               char *out, size_t count)
{
    for (const char *end = out + count * size; out < end;) {
        struct wire_field field;

        if (reader->packed.length) {
            window_take_number(reader->fields.window, &reader->packed, type, &field.value);
        } else {
            field = next_field(reader);
            if (field_type(&field) == WIRE_BYTES) {
                reader->packed = field.body;
                continue;
            }
        }
        memcpy(out, &field.value, size);
        out += size;
        if (!reader->packed.length)
            out += size * take_run(&reader->fields, type, out, (size_t)(end - out) / size);
    }
}

static void read_strings(struct entries_reader *reader, struct names *names,
                         const struct name **out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct span body = next_field(reader).body;
        const uint8_t *bytes = window_bytes(reader->fields.window, body);
        bool is_repeat = i && out[i - 1]->length == body.length &&
                         memcmp(out[i - 1]->text, bytes, body.length) == 0;

        out[i] = is_repeat ? out[i - 1] : names_intern(names, bytes, body.length);
    }
}

static void read_entries(struct entries_reader *reader, struct names *names, void *out,
                         size_t count)
{
    if (reader->attr->type == ATTR_INTS)
        read_numbers(reader, WIRE_VARINT, sizeof(int64_t), out, count);
    else if (reader->attr->type == ATTR_FLOATS)
        read_numbers(reader, WIRE_FIXED32, sizeof(float), out, count);
    else
        read_strings(reader, names, out, count);
}

void entries_fetch(struct model *model, struct attr *attr)
{
    struct entries_reader reader = {.attr = attr, .fields = wire_over(model->window, attr->span)};
    void *entries = arena_take(model->arena, attr->count * entry_size(attr));

    read_entries(&reader, &model->names, entries, attr->count);
    attr->ints = entries;
}

struct entries_reader entries_open(struct arena *arena, const struct model *model,
                                   const struct attr *attr)
{
    struct window *window = attr_is_in_file(attr) ? window_open(arena, model->source) : NULL;

    return (struct entries_reader){.attr = attr,
                                   .fields = wire_over(window, attr->span),
                                   .entries.arena = arena,
                                   .strings.arena = arena};
}

struct attr entries_next(struct entries_reader *reader, uint32_t most)
{
    struct attr part = *reader->attr;
    size_t size = entry_size(&part);

    part.count = MIN(most, part.count - reader->done);
    if (attr_is_in_file(reader->attr)) {
        buffer_reserve(&reader->entries, part.count * size);
        read_entries(reader, &reader->strings, reader->entries.data, part.count);
        part.ints = (const void *)reader->entries.data;
    } else if (reader->done) {
        part.ints = (const void *)((const char *)part.ints + reader->done * size);
    }
    reader->done += part.count;
    return part;
}

const struct attr *entries_whole(struct arena *arena, const struct model *model,
                                 const struct attr *attr)
{
    if (!attr_is_in_file(attr))
        return attr;

    struct entries_reader reader = entries_open(arena, model, attr);
    struct attr whole = entries_next(&reader, attr->count);
    return arena_copy(arena, &whole, 1, sizeof whole);
}
