#include "format/splice.h"

#include "base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { WRITE_CHUNK = 1 << 20 };

/* No two bodies start at the same byte, so an offset names a field. */
struct edit {
    uint32_t offset;
    bool is_removed, is_replaced, is_moved;
    uint64_t cleared; /* Bit 1 << number. */
    struct span other;
    struct buffer front, back;
};

/* A run of the output: new bytes, or else a range of the source. */
struct piece {
    const char *bytes;
    uint64_t offset, length;
};

struct splice {
    struct arena *arena;
    struct window *window;
    struct names offsets; /* An edit's offset, as a key to its position in `edits`. */
    struct edit **edits;
    struct piece *pieces;
    size_t n_edits, n_pieces;
};

struct splice *splice_new(struct window *window)
{
    struct splice *splice = NEW(window->arena, struct splice);

    splice->arena = splice->offsets.arena = window->arena;
    splice->window = window;
    return splice;
}

bool splice_is_empty(const struct splice *splice)
{
    return !splice->n_edits;
}

static struct edit *edit_of(struct splice *splice, struct span span)
{
    uint32_t id = names_intern(&splice->offsets, &span.offset, sizeof span.offset)->id;

    if (id == splice->n_edits) {
        struct edit *edit = NEW(splice->arena, struct edit);

        edit->offset = span.offset;
        edit->front.arena = edit->back.arena = splice->arena;
        *PUSH(splice->arena, splice->edits, splice->n_edits) = edit;
    }
    return splice->edits[id];
}

void splice_remove(struct splice *splice, struct span field)
{
    edit_of(splice, field)->is_removed = true;
}

void splice_replace(struct splice *splice, struct span field, const struct name *text)
{
    struct edit *edit = edit_of(splice, field);

    edit->is_replaced = true;
    edit->back.length = 0;
    buffer_append(&edit->back, text->text, text->length);
}

void splice_place(struct splice *splice, struct span field, struct span other)
{
    struct edit *edit = edit_of(splice, field);

    edit->is_moved = true;
    edit->other = other;
}

void splice_clear(struct splice *splice, struct span message, uint32_t number)
{
    edit_of(splice, message)->cleared |= UINT64_C(1) << number;
}

struct buffer *splice_front(struct splice *splice, struct span message)
{
    return &edit_of(splice, message)->front;
}

struct buffer *splice_back(struct splice *splice, struct span message)
{
    return &edit_of(splice, message)->back;
}

void splice_set(struct splice *splice, struct span message, uint32_t number,
                const struct name *text)
{
    splice_clear(splice, message, number);
    encode_name(splice_back(splice, message), number, text);
}

static int compare_edits(const void *first, const void *second)
{
    uint32_t a = (*(struct edit *const *)first)->offset,
             b = (*(struct edit *const *)second)->offset;

    return (a > b) - (a < b);
}

/* The first edit of that field or of one within it; NULL if there is none. */
static const struct edit *first_edit_in(const struct splice *splice, struct span span)
{
    size_t low = 0, high = splice->n_edits;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (splice->edits[middle]->offset < span.offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < splice->n_edits && splice->edits[low]->offset - span.offset <= span.length
               ? splice->edits[low]
               : NULL;
}

static const struct edit *own_edit(const struct splice *splice, struct span span)
{
    static const struct edit none;
    const struct edit *edit = first_edit_in(splice, span);

    return edit && edit->offset == span.offset ? edit : &none;
}

static uint64_t add_bytes(struct splice *splice, const struct buffer *bytes)
{
    if (bytes->length)
        *PUSH(splice->arena, splice->pieces, splice->n_pieces) =
            (struct piece){bytes->data, 0, bytes->length};
    return bytes->length;
}

static uint64_t add_range(struct splice *splice, struct span span)
{
    struct piece *last = splice->n_pieces ? &splice->pieces[splice->n_pieces - 1] : NULL;

    if (last && !last->bytes && last->offset + last->length == span.offset)
        last->length += span.length;
    else
        *PUSH(splice->arena, splice->pieces, splice->n_pieces) =
            (struct piece){NULL, span.offset, span.length};
    return span.length;
}

static uint64_t add_body(struct splice *splice, struct span body);

static uint64_t add_field(struct splice *splice, const struct wire_field *field)
{
    if (!first_edit_in(splice, field->body))
        return add_range(splice, field_span(field));

    const struct edit *place = own_edit(splice, field->body);
    struct span body = place->is_moved ? place->other : field->body;
    if (own_edit(splice, body)->is_removed)
        return 0;

    /* The header's piece comes first, and its bytes once the length is known. */
    struct buffer header = {.arena = splice->arena};
    size_t index = splice->n_pieces;
    PUSH(splice->arena, splice->pieces, splice->n_pieces)->bytes = "";

    uint64_t length = add_body(splice, body);
    encode_header(&header, field_number(field), length);
    splice->pieces[index] = (struct piece){header.data, 0, header.length};
    return header.length + length;
}

static uint64_t add_body(struct splice *splice, struct span body)
{
    const struct edit *edit = own_edit(splice, body);
    struct wire wire = wire_over(splice->window, body);
    uint64_t length = add_bytes(splice, &edit->front);

    for (struct wire_field field; !edit->is_replaced && wire_next(&wire, &field);)
        if (field_number(&field) >= 64 || !(edit->cleared >> field_number(&field) & 1))
            length += add_field(splice, &field);
    return length + add_bytes(splice, &edit->back);
}

static int64_t write_pieces(struct arena *arena, const struct source *source,
                            const struct piece *pieces, size_t count, int fd)
{
    struct arena *scratch = arena_scratch(arena);
    uint8_t *chunk = arena_take(scratch, WRITE_CHUNK);
    uint64_t total = 0;
    int error = 0;

    for (const struct piece *piece = pieces; !error && piece < pieces + count; piece++) {
        for (uint64_t done = 0, size; !error && done < piece->length; done += size) {
            size_t filled = total % WRITE_CHUNK;

            size = MIN(piece->length - done, WRITE_CHUNK - filled);
            if (piece->bytes)
                memcpy(chunk + filled, piece->bytes + done, size);
            else
                source_read(arena, source, piece->offset + done, chunk + filled, size);
            total += size;
            if (filled + size == WRITE_CHUNK)
                error = file_write_all(fd, chunk, WRITE_CHUNK);
            arena_poll(arena);
        }
    }
    if (!error)
        error = file_write_all(fd, chunk, total % WRITE_CHUNK);
    arena_free(scratch);
    return error ? error : (int64_t)total;
}

int64_t splice_write(struct splice *splice, int fd)
{
    const struct source *source = splice->window->source;

    if (splice->n_edits)
        qsort(splice->edits, splice->n_edits, sizeof *splice->edits, compare_edits);
    if (add_body(splice, source_span(source)) > INT32_MAX)
        arena_refuse(splice->arena, REFUSAL_LIMIT,
                     "the result would pass protobuf's limit of 2 GiB");
    return write_pieces(splice->arena, source, splice->pieces, splice->n_pieces, fd);
}

int64_t splice_copy(struct arena *arena, const struct source *source, int fd)
{
    return write_pieces(arena, source, &(struct piece){NULL, 0, source->size}, 1, fd);
}
