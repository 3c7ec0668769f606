#include "format/splice.h"

#include <stdlib.h>

/* No two bodies start at the same byte, so an offset names a field. */
struct change {
    uint32_t offset;
    bool is_removed, is_replaced;
    uint64_t cleared; /* Bit 1 << number. */
    struct pieces *back;
};

struct splice {
    struct window *window;
    struct names offsets; /* A change's offset, as a key to its position in `changes`. */
    struct change *changes;
    size_t count, next;
};

struct splice *splice_new(struct window *window)
{
    struct splice *splice = NEW(window->arena, struct splice);

    splice->offsets.arena = window->arena;
    splice->window = window;
    return splice;
}

bool splice_is_empty(const struct splice *splice)
{
    return !splice->count;
}

static struct change *change_of(struct splice *splice, struct span span)
{
    uint32_t id = names_intern(&splice->offsets, &span.offset, sizeof span.offset)->id;
    struct change *change = ITEM_FOR_ID(splice->window->arena, splice->changes, splice->count, id);

    change->offset = span.offset;
    return change;
}

void splice_remove(struct splice *splice, struct span field)
{
    change_of(splice, field)->is_removed = true;
}

void splice_replace(struct splice *splice, struct span field, const struct name *text)
{
    struct change *change = change_of(splice, field);

    change->is_replaced = true;
    change->back = pieces_new(splice->window->arena);
    buffer_append(&change->back->bytes, text->text, text->length);
}

void splice_clear(struct splice *splice, struct span message, uint32_t number)
{
    change_of(splice, message)->cleared |= UINT64_C(1) << number;
}

struct pieces *splice_back(struct splice *splice, struct span message)
{
    struct change *change = change_of(splice, message);

    if (!change->back)
        change->back = pieces_new(splice->window->arena);
    return change->back;
}

static int compare_changes(const void *first, const void *second)
{
    uint32_t a = ((const struct change *)first)->offset,
             b = ((const struct change *)second)->offset;

    return (a > b) - (a < b);
}

/* The first change of that field or of one within it, or NULL. Fields are asked for in order. */
static const struct change *first_change_in(struct splice *splice, struct span span)
{
    while (splice->next < splice->count && splice->changes[splice->next].offset < span.offset)
        splice->next++;
    return splice->next < splice->count &&
                   splice->changes[splice->next].offset - span.offset <= span.length
               ? &splice->changes[splice->next]
               : NULL;
}

static void add_body(struct splice *splice, struct pieces *out, struct span body);

static void add_field(struct splice *splice, struct pieces *out, const struct wire_field *field)
{
    const struct change *first = first_change_in(splice, field->body);

    if (!first) {
        pieces_add_span(out, splice->window, field_span(field));
    } else if (first->offset != field->body.offset || !first->is_removed) {
        struct opening opening = pieces_open(out, field_number(field));

        add_body(splice, out, field->body);
        pieces_close(out, opening);
    }
}

static void add_body(struct splice *splice, struct pieces *out, struct span body)
{
    const struct change *first = first_change_in(splice, body);
    struct change own = first && first->offset == body.offset ? *first : (struct change){0};
    struct wire wire = wire_over(splice->window, body);

    for (struct wire_field field; !own.is_replaced && wire_next(&wire, &field);)
        if (field_number(&field) >= 64 || !(own.cleared >> field_number(&field) & 1))
            add_field(splice, out, &field);
    if (own.back) {
        const struct source *back = pieces_source(own.back);

        pieces_add_range(out, back, 0, back->size);
    }
}

void splice_finish(struct splice *splice, struct pieces *out)
{
    if (splice->count)
        qsort(splice->changes, splice->count, sizeof *splice->changes, compare_changes);
    add_body(splice, out, source_span(splice->window->source));
}
