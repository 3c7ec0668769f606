#include "format/payload.h"

#include "base/buffer.h"
#include "format/wire.h"
#include "model/describe.h"

enum { VARINT_CHUNK = 32 << 10 };

struct payload_reader {
    struct arena *arena;
    const struct tensor *tensor;
    uint64_t done, size; /* In bytes, as raw_data. */
    struct wire fields;  /* For a tensor with runs: the fields yet to come, */
    struct span body;    /* and the rest of the current one. */
};

static struct payload_reader start_reading(struct arena *arena, struct window *window,
                                           const struct tensor *tensor)
{
    uint64_t size = (uint64_t)dtype_bytes(tensor->dtype, tensor->count);

    return (struct payload_reader){arena, tensor, 0, size, wire_over_runs(window, tensor), {0}};
}

static size_t take_fixed(struct payload_reader *reader, uint8_t *out, size_t size)
{
    struct span part = {reader->body.offset,
                        (uint32_t)MIN(MIN(size, VARINT_CHUNK), reader->body.length)};

    memcpy(out, window_bytes(reader->fields.window, part), part.length);
    reader->body.offset += part.length;
    reader->body.length -= part.length;
    return part.length;
}

enum { BLOCK_BYTES = 64 };

/* A bit for each byte of a block that ends a varint. The product gathers eight of them. */
static inline uint64_t varint_ends(const uint8_t *block)
{
    uint64_t ends = 0, word;

    for (size_t at = 0; at < BLOCK_BYTES; at += sizeof word) {
        memcpy(&word, block + at, sizeof word);
        ends |= ((~word >> 7 & 0x0101010101010101) * 0x0102040810204080 >> 56) << at;
    }
    return ends;
}

/*
 * The varints that end within a block, up to any that is too long. With their ends known at once,
 * none waits for the one before, and their mixed lengths cost no mispredicted branch. Three bytes
 * hold all of a 16-bit entry, and may reach past the block.
 */
static inline size_t narrow_block(const uint8_t *block, uint8_t **out, size_t width)
{
    uint8_t *next = *out;
    size_t start = 0;

    for (uint64_t ends = varint_ends(block); ends; ends &= ends - 1, next += width) {
        size_t end = (size_t)__builtin_ctzll(ends) + 1;
        uint32_t word;

        if (end - start > VARINT_BYTES)
            break;
        memcpy(&word, block + start, sizeof word);
        word &= (~word & 0x80808080) ^ ((~word & 0x80808080) - 1);
        word = (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0xc000);
        memcpy(next, &word, width);
        start = end;
    }
    *out = next;
    return start;
}

/* Inlined for each `width`, so that the copy is one store. Returns the bytes read from `in`. */
__attribute__((always_inline)) static inline size_t
narrow_varints(const uint8_t *in, size_t length, uint8_t **out, const uint8_t *end, size_t width)
{
    uint8_t *next = *out;
    size_t at = 0, used = 1;

    for (; width <= 2 && used && length - at >= BLOCK_BYTES + sizeof(uint32_t) &&
           (size_t)(end - next) >= BLOCK_BYTES * width;
         at += used)
        used = narrow_block(in + at, &next, width);
    for (uint64_t value; next < end && (used = wire_varint(in + at, length - at, &value));
         at += used, next += width)
        memcpy(next, &value, width);
    *out = next;
    return at;
}

/* Returns 0 if the varints are damaged. An entry for a type of under 8 bits is a packed byte. */
static size_t take_varints(struct payload_reader *reader, uint8_t *out, size_t size)
{
    struct span part = {reader->body.offset, MIN(reader->body.length, VARINT_CHUNK)};
    const uint8_t *in = window_bytes(reader->fields.window, part);
    unsigned bits = dtype_table[reader->tensor->dtype].bits;
    uint8_t *next = out;
    size_t used;

    if (bits <= 8)
        used = narrow_varints(in, part.length, &next, out + size, 1);
    else if (bits == 16)
        used = narrow_varints(in, part.length, &next, out + size, 2);
    else if (bits == 32)
        used = narrow_varints(in, part.length, &next, out + size, 4);
    else
        used = narrow_varints(in, part.length, &next, out + size, 8);
    reader->body.offset += (uint32_t)used;
    reader->body.length -= (uint32_t)used;
    return (size_t)(next - out);
}

static bool read_runs(struct payload_reader *reader, uint8_t *out, size_t size)
{
    bool is_fixed = storage_width(reader->tensor->storage);

    for (size_t done = 0, step; done < size; done += step) {
        if (!reader->body.length) {
            struct wire_field field;

            if (!wire_next(&reader->fields, &field))
                return false;
            reader->body = field.body;
        }
        step = (is_fixed ? take_fixed : take_varints)(reader, out + done, size - done);
        if (!step)
            return false;
    }
    return true;
}

bool payload_unpack(struct window *window, const struct tensor *tensor, void *out)
{
    struct payload_reader reader = start_reading(window->arena, window, tensor);

    return read_runs(&reader, out, reader.size);
}

struct payload_reader *payload_open(struct arena *arena, const struct tensor *tensor)
{
    struct payload_reader *reader = NEW(arena, struct payload_reader);
    bool needs_window = tensor->runs && !tensor->bytes;

    *reader =
        start_reading(arena, needs_window ? window_open(arena, tensor->source) : NULL, tensor);
    return reader;
}

void payload_seek(struct payload_reader *reader, uint64_t offset)
{
    reader->done = offset;
}

size_t payload_next(struct payload_reader *reader, void *out, size_t size)
{
    const struct tensor *tensor = reader->tensor;

    size = MIN(size, reader->size - reader->done);
    if (!size)
        return 0;
    arena_poll(reader->arena);
    if (tensor->bytes)
        memcpy(out, tensor->bytes + reader->done, size);
    else if (!tensor->runs)
        source_read(reader->arena, tensor->source, tensor->offset + reader->done, out, size);
    else if (!read_runs(reader, out, size))
        arena_refuse(reader->arena, REFUSAL_UNREADABLE, "the %s of %s is short or damaged",
                     storage_name(tensor->storage), tensor_label(reader->arena, tensor));
    reader->done += size;
    return size;
}

/* The whole payload as raw_data, or NULL. */
static const uint8_t *payload_bytes(struct arena *arena, const struct tensor *tensor, int64_t most)
{
    if (!tensor->is_readable || tensor->count > most)
        return NULL;
    if (tensor->bytes)
        return tensor->bytes;

    size_t size = (size_t)dtype_bytes(tensor->dtype, tensor->count);
    uint8_t *bytes = arena_take(arena, size);
    if (tensor->runs)
        return payload_unpack(window_open(arena, tensor->source), tensor, bytes) ? bytes : NULL;
    source_read(arena, tensor->source, tensor->offset, bytes, size);
    return bytes;
}

static bool holds_integers(enum dtype dtype)
{
    return dtype_is_integer(dtype) || dtype == DTYPE_BOOL;
}

const int64_t *payload_ints(struct arena *arena, const struct tensor *tensor, int64_t most)
{
    const uint8_t *bytes =
        holds_integers(tensor->dtype) ? payload_bytes(arena, tensor, most) : NULL;

    if (!bytes)
        return NULL;
    if (tensor->dtype == DTYPE_INT64)
        return (const void *)bytes; /* The arena has aligned them. */

    int64_t *values = NEW_ARRAY(arena, int64_t, tensor->count);
    for (size_t i = 0; i < (size_t)tensor->count; i++) {
        values[i] = element_int(tensor->dtype, bytes, i);
        if (values[i] < 0 && tensor->dtype == DTYPE_UINT64)
            return NULL;
    }
    return values;
}

const double *payload_reals(struct arena *arena, const struct tensor *tensor, int64_t most)
{
    bool is_real = holds_integers(tensor->dtype) || dtype_is_float(tensor->dtype);
    const uint8_t *bytes = is_real ? payload_bytes(arena, tensor, most) : NULL;

    if (!bytes)
        return NULL;

    double *values = NEW_ARRAY(arena, double, tensor->count);
    elements_as_reals(tensor->dtype, bytes, (size_t)tensor->count, values);
    return values;
}

const char *tensor_label(struct arena *arena, const struct tensor *tensor)
{
    if (tensor->node)
        return arena_printf(arena, "the %s of %s",
                            node_is(tensor->node, "Constant") ? "value" : "tensor attribute",
                            node_label(arena, tensor->node));
    if (!tensor->name->length)
        return "an unnamed tensor";
    return arena_printf(arena, "%s '%s'", tensor->value ? "initializer" : "tensor",
                        tensor->name->text);
}

const char *tensor_type_text(struct arena *arena, const struct tensor *tensor)
{
    return arena_printf(arena, "%s%s", dtype_name(tensor->dtype),
                        text_of_ints(arena, tensor->dims, (size_t)tensor->rank));
}
