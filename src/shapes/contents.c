#include "shapes/contents.h"

#include "base/limits.h"
#include "format/payload.h"
#include "shapes/values/element.h"

#include <assert.h>

/* Enough for the position buffers of long-context models, and still a fraction of a millisecond. */
enum { MOST_SCANNED_ELEMENTS = 1 << 17 };

static_assert(sizeof(union element) == sizeof(struct dim), "elements are handed out as dims");

/* A stored tensor's `elements`, `spread` and `columns` are filled in when first asked for. */
struct contents {
    struct arena *arena;
    const struct tensor *tensor;
    const union element *elements;
    const struct spread *spread;
    const struct spread *columns;
    uint32_t count; /* Of `elements`. */
    uint8_t width;  /* Of `columns`. */
    bool is_real;
};

const struct contents *contents_of_tensor(struct arena *arena, const struct tensor *tensor)
{
    if (!tensor || !tensor->is_readable)
        return NULL;

    struct contents *contents = arena_take(arena, sizeof *contents);
    *contents = (struct contents){arena, tensor, .is_real = dtype_is_float(tensor->dtype)};
    return contents;
}

const struct contents *contents_of_elements(struct arena *arena, enum dtype dtype,
                                            const union element *elements, size_t count)
{
    if (count > LIMIT_TRACKED_ELEMENTS || !dtype_is_tracked(dtype))
        return NULL;

    struct contents *contents = arena_take(arena, sizeof *contents);
    *contents = (struct contents){arena, .elements = elements, .count = (uint32_t)count,
                                  .is_real = dtype_is_float(dtype)};
    return contents;
}

const struct contents *contents_of_dims(struct arena *arena, const struct dim *elements,
                                        size_t count)
{
    return contents_of_elements(arena, DTYPE_INT64, (const union element *)elements, count);
}

const struct contents *contents_of_spread(struct arena *arena, struct spread spread)
{
    if (!dim_is_known(spread.least) && !dim_is_known(spread.greatest) && !dim_is_known(spread.step))
        return NULL;

    struct contents *contents = NEW(arena, struct contents);
    contents->spread = arena_copy(arena, &spread, 1, sizeof spread);
    return contents;
}

static union element stored_element(enum dtype dtype, const void *bytes, size_t index)
{
    if (dtype_is_float(dtype))
        return (union element){.real = real_const(element_real(dtype, bytes, index))};

    int64_t value = element_int(dtype, bytes, index);
    if (dtype == DTYPE_UINT64 && (value < 0 || value == INT64_MAX))
        return ELEMENT_UNKNOWN;
    return (union element){dim_const(dtype == DTYPE_BOOL ? value != 0 : value)};
}

static void read_elements(struct contents *contents)
{
    const struct tensor *tensor = contents->tensor;
    union element *elements = NEW_ARRAY(contents->arena, union element, tensor->count);
    int64_t block[LIMIT_TRACKED_ELEMENTS];
    const void *bytes = tensor->bytes;

    if (!bytes && tensor->count > 0) {
        payload_next(payload_open(contents->arena, tensor), block, sizeof block);
        bytes = block;
    }
    contents->count = (uint32_t)tensor->count;
    for (size_t i = 0; i < contents->count; i++)
        elements[i] = stored_element(tensor->dtype, bytes, i);
    contents->elements = elements;
}

/* NULL unless the fact has its elements listed, and of its own type. */
static const struct contents *listed(const struct fact *fact)
{
    const struct contents *contents = fact->contents;

    if (!contents || !dtype_is_tracked(fact->dtype) ||
        contents->is_real != dtype_is_float(fact->dtype))
        return NULL;
    if (!contents->elements && contents->tensor && dtype_is_tracked(contents->tensor->dtype) &&
        contents->tensor->count <= LIMIT_TRACKED_ELEMENTS)
        read_elements((struct contents *)contents);
    return contents->elements ? contents : NULL;
}

int fact_small_count(const struct fact *fact)
{
    int64_t count = 1;

    if (fact->rank < 0 || fact->rank > MOST_TRACKED_AXES)
        return -1;
    for (int i = 0; i < fact->rank; i++) {
        struct dim size = fact->dims[i];

        if (!dim_is_const(size) || (uint64_t)size.constant > LIMIT_TRACKED_ELEMENTS)
            return -1;
        count *= size.constant;
        if (count > LIMIT_TRACKED_ELEMENTS)
            return -1;
    }
    return (int)count;
}

const union element *fact_small_elements(const struct fact *fact)
{
    const struct contents *contents = listed(fact);

    return contents && (int)contents->count == fact_small_count(fact) ? contents->elements : NULL;
}

const struct contents *contents_in_a_row(struct arena *arena, const struct fact *parts,
                                         size_t count)
{
    union element row[LIMIT_TRACKED_ELEMENTS];
    size_t total = 0;

    for (size_t i = 0; i < count; i++) {
        const struct contents *part = listed(&parts[i]);

        if (!part || parts[i].dtype != parts[0].dtype || part->count > ARRAY_LEN(row) - total)
            return NULL;
        memcpy(row + total, part->elements, part->count * sizeof *row);
        total += part->count;
    }
    if (total == 0)
        return NULL;
    return contents_of_elements(arena, parts[0].dtype, arena_copy(arena, row, total, sizeof *row),
                                total);
}

const struct tensor *fact_tensor(const struct fact *fact)
{
    return fact->contents ? fact->contents->tensor : NULL;
}

const struct dim *fact_elements(const struct fact *fact, size_t *count)
{
    const struct contents *contents = dtype_is_float(fact->dtype) ? NULL : listed(fact);

    *count = contents ? contents->count : 0;
    return contents ? (const struct dim *)contents->elements : NULL;
}

const double *fact_reals(struct arena *arena, const struct fact *fact, size_t *count)
{
    const struct contents *contents = listed(fact);

    *count = 0;
    if (!contents)
        return NULL;

    double *reals = NEW_ARRAY(arena, double, contents->count);
    for (size_t i = 0; i < contents->count; i++) {
        union element a = contents->elements[i];

        if (contents->is_real ? a.real.kind != REAL_CONSTANT : !dim_is_const(a.integer))
            return NULL;
        reals[i] = contents->is_real ? a.real.constant : (double)a.integer.constant;
    }
    *count = contents->count;
    return reals;
}

/* Extends the spread of the `index` elements so far by one more. */
static void spread_extend(struct dim_pool *pool, struct spread *spread, int64_t index,
                          struct dim previous, struct dim next)
{
    if (index == 0) {
        *spread = (struct spread){next, next, next, dim_const(0)};
        return;
    }

    struct dim step = dim_sub(pool, next, previous);
    spread->step = index == 1 || dim_same(step, spread->step) ? step : DIM_UNKNOWN;
    spread->least = dim_min(pool, spread->least, next);
    spread->greatest = dim_max(pool, spread->greatest, next);
}

/* The spread of each of `width` columns. */
static const struct spread *scan_tensor(struct dim_pool *pool, const struct contents *contents,
                                        int width)
{
    const struct tensor *tensor = contents->tensor;
    struct payload_reader *reader = payload_open(contents->arena, tensor);
    struct spread *spreads = NEW_ARRAY(contents->arena, struct spread, width);
    struct dim previous[LIMIT_RANK] = {0};
    int64_t block[2048], row = 0;
    int column = 0;

    for (size_t bytes; (bytes = payload_next(reader, block, sizeof block)) > 0;) {
        size_t count = bytes * 8 / dtype_table[tensor->dtype].bits;

        for (size_t i = 0; i < count; i++) {
            struct dim next = dim_const(element_int(tensor->dtype, block, i));

            spread_extend(pool, &spreads[column], row, previous[column], next);
            previous[column] = next;
            if (++column == width) {
                column = 0;
                row++;
            }
        }
    }
    return spreads;
}

static bool may_hold_indices(const struct tensor *tensor)
{
    return tensor && (tensor->dtype == DTYPE_INT64 || tensor->dtype == DTYPE_INT32) &&
           tensor->count <= MOST_SCANNED_ELEMENTS;
}

struct spread fact_spread(struct dim_pool *pool, const struct fact *fact)
{
    const struct contents *contents = fact->contents;
    struct spread spread = {0};

    if (listed(fact)) {
        struct dim previous = DIM_UNKNOWN;

        for (uint32_t i = 0; i < contents->count; i++) {
            struct dim next = element_as_whole(fact->dtype, contents->elements[i]);

            if (!dim_is_known(next))
                return (struct spread){0};
            spread_extend(pool, &spread, i, previous, next);
            previous = next;
        }
        return spread;
    }
    if (contents && !contents->spread && may_hold_indices(contents->tensor))
        ((struct contents *)contents)->spread = scan_tensor(pool, contents, 1);
    return contents && contents->spread ? *contents->spread : spread;
}

const struct contents *contents_of_columns(struct arena *arena, const struct contents *whole,
                                           const struct spread *columns, uint32_t width)
{
    struct contents *contents = NEW(arena, struct contents);

    *contents = (struct contents){
        .spread = whole ? whole->spread : NULL, .columns = columns, .width = (uint8_t)width};
    return contents;
}

const struct spread *fact_columns(struct dim_pool *pool, const struct fact *fact, int width)
{
    struct contents *contents = (struct contents *)fact->contents;

    if (contents && !contents->columns && may_hold_indices(contents->tensor)) {
        contents->columns = scan_tensor(pool, contents, width);
        contents->width = (uint8_t)width;
    }
    return contents && contents->width == width ? contents->columns : NULL;
}

void fact_extremes(struct dim_pool *pool, const struct fact *fact, struct dim *least,
                   struct dim *greatest)
{
    struct spread spread = fact_spread(pool, fact);

    *least = spread.least;
    *greatest = spread.greatest;
}

static bool element_is_known(bool is_real, union element a)
{
    return is_real ? a.real.kind != REAL_UNKNOWN : dim_is_known(a.integer);
}

const struct contents *contents_join(struct arena *arena, const struct fact *a,
                                     const struct fact *b)
{
    if (a->contents == b->contents || (fact_tensor(a) && fact_tensor(a) == fact_tensor(b)))
        return a->contents;

    const struct contents *x = listed(a), *y = listed(b);
    if (!x || !y || a->dtype != b->dtype || x->count != y->count)
        return NULL;

    union element *common = NEW_ARRAY(arena, union element, x->count);
    size_t kept = 0, known = 0;
    for (size_t i = 0; i < x->count; i++) {
        union element p = x->elements[i], q = y->elements[i];

        known += element_is_known(x->is_real, p);
        if (x->is_real ? real_same(p.real, q.real) : dim_same(p.integer, q.integer)) {
            common[i] = p;
            kept++;
        }
    }
    if (kept == known && !x->tensor)
        return x;
    return kept ? contents_of_elements(arena, a->dtype, common, x->count) : NULL;
}
