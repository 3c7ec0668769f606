#include "format/pieces.h"

#include "format/payload.h"

/* It comes before byte `at` of the buffer, and the ranges before it add up to `before`. */
struct piece {
    size_t at;
    uint64_t before;
    const struct source *source;
    uint64_t offset, length;
};

static uint64_t length_before(const struct pieces *pieces, size_t index)
{
    return index ? pieces->ranges[index - 1].before + pieces->ranges[index - 1].length : 0;
}

/* The longest run from `offset` that lies in one place. With no source, that is the buffer. */
static struct piece locate(const struct pieces *pieces, uint64_t offset, uint64_t length)
{
    size_t low = 0, high = pieces->n_ranges;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (pieces->ranges[middle].at + length_before(pieces, middle + 1) <= offset)
            low = middle + 1;
        else
            high = middle;
    }

    uint64_t at = offset - length_before(pieces, low);
    if (low == pieces->n_ranges)
        return (struct piece){.offset = at, .length = length};

    const struct piece *next = &pieces->ranges[low];
    if (at < next->at)
        return (struct piece){.offset = at, .length = MIN(length, next->at - at)};
    return (struct piece){.source = next->source,
                          .offset = next->offset + (at - next->at),
                          .length = MIN(length, next->length - (at - next->at))};
}

static int read_pieces(const struct source *source, uint64_t offset, void *out, size_t length)
{
    const struct pieces *pieces = (const struct pieces *)source;
    int error = 0;

    for (size_t done = 0; !error && done < length;) {
        struct piece run = locate(pieces, offset + done, length - done);

        if (run.source)
            error = source_try_read(run.source, run.offset, (char *)out + done, run.length);
        else
            memcpy((char *)out + done, pieces->bytes.data + run.offset, run.length);
        done += run.length;
    }
    return error;
}

struct pieces *pieces_new(struct arena *arena)
{
    struct pieces *pieces = NEW(arena, struct pieces);

    pieces->source = (struct source){.path = "", .fd = -1, .read = read_pieces};
    pieces->bytes.arena = arena;
    return pieces;
}

struct source *pieces_source(struct pieces *pieces)
{
    pieces->source.size = pieces->bytes.length + length_before(pieces, pieces->n_ranges);
    return &pieces->source;
}

/* False unless the last thing added is the range that leads up to this one. */
static bool extend(struct pieces *pieces, const struct source *from, uint64_t offset,
                   uint64_t length)
{
    struct piece *last = pieces->n_ranges ? &pieces->ranges[pieces->n_ranges - 1] : NULL;

    if (!last || last->at != pieces->bytes.length || last->source != from ||
        last->offset + last->length != offset)
        return false;
    last->length += length;
    return true;
}

void pieces_add_range(struct pieces *pieces, const struct source *from, uint64_t offset,
                      uint64_t length)
{
    if (from->read != read_pieces) {
        struct piece range = {pieces->bytes.length, length_before(pieces, pieces->n_ranges), from,
                              offset, length};

        if (length && !extend(pieces, from, offset, length))
            *PUSH(pieces->bytes.arena, pieces->ranges, pieces->n_ranges) = range;
        return;
    }

    const struct pieces *list = (const struct pieces *)from;
    for (uint64_t done = 0; done < length;) {
        struct piece run = locate(list, offset + done, length - done);

        if (run.source)
            pieces_add_range(pieces, run.source, run.offset, run.length);
        else
            buffer_append(&pieces->bytes, list->bytes.data + run.offset, run.length);
        done += run.length;
    }
}

void pieces_add_span(struct pieces *pieces, struct window *window, struct span span)
{
    if (span.length > SMALL_PAYLOAD || window->source->read == read_pieces)
        pieces_add_range(pieces, window->source, span.offset, span.length);
    else if (!extend(pieces, window->source, span.offset, span.length))
        buffer_append(&pieces->bytes, window_bytes(window, span), span.length);
}

struct opening pieces_open(struct pieces *pieces, uint32_t field)
{
    return (struct opening){encode_open(&pieces->bytes, field), pieces->n_ranges};
}

void pieces_close(struct pieces *pieces, struct opening opening)
{
    uint64_t elsewhere =
        length_before(pieces, pieces->n_ranges) - length_before(pieces, opening.n_ranges);
    size_t shift = encode_close_with(&pieces->bytes, opening.start, elsewhere);

    for (size_t i = opening.n_ranges; i < pieces->n_ranges; i++)
        pieces->ranges[i].at += shift;
}
