#include "shapes/values/track.h"

union element *track_elements(struct infer *in, struct fact *out, int *count)
{
    *count = fact_small_count(out);
    if (*count < 0 || !dtype_is_tracked(out->dtype))
        return NULL;

    union element *elements = NEW_ARRAY(in->arena, union element, *count);
    out->contents = contents_of_elements(in->arena, out->dtype, elements, (size_t)*count);
    return elements;
}

void track_spread(struct infer *in, struct fact *out, struct spread spread)
{
    struct calculator calc = calculator_for(in, out);
    int count;

    if (!dim_is_known(spread.least) || !spread_fits(&calc, &spread))
        return;

    union element *elements = dim_is_known(spread.step) ? track_elements(in, out, &count) : NULL;
    if (!elements) {
        out->contents = contents_of_spread(in->arena, spread);
        return;
    }
    for (int i = 0; i < count; i++) {
        elements[i] = element_from_whole(&calc, spread.first);
        spread.first = dim_add(in->pool, spread.first, spread.step);
    }
}

void track_fill(struct infer *in, struct fact *out, union element value)
{
    int count;
    union element *elements = track_elements(in, out, &count);

    if (!elements)
        track_spread(in, out, spread_uniform(element_as_whole(out->dtype, value)));
    for (int i = 0; elements && i < count; i++)
        elements[i] = value;
}

void track_same(struct fact *out, const struct fact *source)
{
    if (out->dtype == source->dtype)
        out->contents = source->contents;
}

void track_extremes(struct infer *in, struct fact *out, const struct fact *source)
{
    if (!source->contents)
        return;

    struct spread spread = fact_spread(in->pool, source);
    if (!spread_is_uniform(&spread))
        spread.step = DIM_UNKNOWN;
    track_spread(in, out, spread);
}

int elements_from_axis(const struct fact *fact, int axis)
{
    int64_t count = 1;

    /* Only the axes of an empty tensor can pass the limit. */
    for (int i = axis; i < fact->rank; i++)
        count = MIN(count * fact->dims[i].constant, LIMIT_TRACKED_ELEMENTS);
    return (int)count;
}

bool runs_along(const struct fact *fact, int axis)
{
    for (int i = 0; i < fact->rank; i++)
        if (i != axis && !dim_is(fact->dims[i], 1))
            return false;
    return fact->rank >= 0;
}

static int view_position(const struct fact *out, const struct fact *source,
                         const struct view_axis *axes, int position)
{
    int64_t found = 0, rest = position;

    for (int i = out->rank - 1; i >= 0; i--) {
        int64_t coordinate = rest % out->dims[i].constant;
        int axis = axes[i].source_axis;

        rest /= out->dims[i].constant;
        if (axis >= 0)
            found += (axes[i].start + coordinate * axes[i].step) % source->dims[axis].constant *
                     elements_from_axis(source, axis + 1);
    }
    return (int)found;
}

bool track_view(struct infer *in, struct fact *out, const struct fact *source,
                const struct view_axis *axes)
{
    const union element *from = fact_small_elements(source);
    int count;

    if (!from || out->dtype != source->dtype || fact_small_count(source) == 0)
        return false;

    union element *to = track_elements(in, out, &count);
    for (int i = 0; to && i < count; i++)
        to[i] = from[view_position(out, source, axes, i)];
    return to != NULL;
}

static void align_last_axes(const struct fact *out, const struct fact *source,
                            struct view_axis *axes)
{
    for (int i = 0; i < MIN(out->rank, MOST_TRACKED_AXES); i++)
        axes[i] = (struct view_axis){i - (out->rank - source->rank), 0, 1};
}

void track_repeat(struct infer *in, struct fact *out, const struct fact *source)
{
    struct view_axis axes[MOST_TRACKED_AXES] = {0};

    if (!source->contents)
        return;
    struct dim source_count = fact_count(in->pool, source);
    if (dim_same(fact_count(in->pool, out), source_count)) {
        track_same(out, source);
        return;
    }
    align_last_axes(out, source, axes);
    if (!track_view(in, out, source, axes))
        track_extremes(in, out, source);
}

int broadcast_position(const struct fact *out, const struct fact *source, int position)
{
    struct view_axis axes[MOST_TRACKED_AXES] = {0};

    if (position == 0 || source->rank == 0)
        return 0;
    align_last_axes(out, source, axes);
    return view_position(out, source, axes, position);
}

/* Whether no axis is shared, so that every element of one meets every element of the other. */
static bool meet_in_every_way(const struct fact *a, const struct fact *b)
{
    for (int i = 1; i <= MIN(a->rank, b->rank); i++)
        if (!dim_is(a->dims[a->rank - i], 1) && !dim_is(b->dims[b->rank - i], 1))
            return false;
    return a->rank >= 0 && b->rank >= 0;
}

/* Pow alone may have operands of two types, and a float exponent may have a fraction. */
static union element apply(const struct calculator *calc, enum operation operation, union element a,
                           enum dtype b_dtype, union element b)
{
    if (b_dtype != calc->dtype && operation != DO_POW)
        return ELEMENT_UNKNOWN;
    if (b_dtype != calc->dtype)
        b = dtype_is_float(calc->dtype) ? element_cast(calc, b_dtype, b)
                                        : (union element){element_as_whole(b_dtype, b)};
    return element_binary(calc, operation, a, b);
}

static void track_binary_spread(struct infer *in, struct fact *out, enum operation operation,
                                const struct fact *a, const struct fact *b)
{
    struct calculator calc = calculator_for(in, a), b_calc = calculator_for(in, b);
    struct spread x = fact_spread(in->pool, a), y = fact_spread(in->pool, b);

    if (spread_is_uniform(&x) && spread_is_uniform(&y)) {
        track_fill(in, out,
                   apply(&calc, operation, element_from_whole(&calc, x.first), b->dtype,
                         element_from_whole(&b_calc, y.first)));
    } else if (spread_is_uniform(&x) || spread_is_uniform(&y) || meet_in_every_way(a, b)) {
        struct spread result = spread_binary(&calc, operation, &x, &y);
        const struct fact *varying = spread_is_uniform(&x) ? b : a;

        struct dim varying_count = fact_count(in->pool, varying);
        if (!dim_same(fact_count(in->pool, out), varying_count))
            result.step = DIM_UNKNOWN;
        track_spread(in, out, result);
    }
}

void track_binary(struct infer *in, struct fact *out, enum operation operation,
                  const struct fact *a, const struct fact *b)
{
    const struct fact left = *a;
    struct calculator calc = calculator_for(in, a);
    int count;

    out->contents = NULL;
    if (operation == DO_NOTHING || in->has_failed || !left.contents || !b->contents ||
        out->dtype != (operation >= DO_EQUAL ? DTYPE_BOOL : left.dtype))
        return;

    const union element *x = fact_small_elements(&left), *y = x ? fact_small_elements(b) : NULL;
    union element *result = y ? track_elements(in, out, &count) : NULL;
    if (!result)
        track_binary_spread(in, out, operation, &left, b);
    for (int i = 0; result && i < count; i++)
        result[i] = apply(&calc, operation, x[broadcast_position(out, &left, i)], b->dtype,
                          y[broadcast_position(out, b, i)]);
}

void track_unary(struct infer *in, struct fact *out, enum operation operation, const struct fact *a)
{
    struct calculator calc = calculator_for(in, a);
    int count;

    if (!a->contents || in->has_failed || out->dtype != a->dtype)
        return;

    const union element *from = fact_small_elements(a);
    union element *to = from ? track_elements(in, out, &count) : NULL;
    for (int i = 0; to && i < count; i++)
        to[i] = element_unary(&calc, operation, from[i]);
    if (to)
        return;

    struct spread spread = fact_spread(in->pool, a), zero = spread_uniform(dim_const(0));
    if (spread_is_uniform(&spread))
        track_fill(in, out,
                   element_unary(&calc, operation, element_from_whole(&calc, spread.first)));
    else if (operation == DO_NEG)
        track_spread(in, out, spread_binary(&calc, DO_SUB, &zero, &spread));
    else if (operation == DO_ABS && (out->dtype == DTYPE_INT64 || out->dtype == DTYPE_INT32))
        out->contents = contents_of_spread(in->arena, spread_absolute(in->pool, &spread));
}

/* A model converted to float16 passes sizes through it, which keeps those up to 2,048. */
static union element size_as_float16(struct infer *in, struct dim size)
{
    struct calculator calc = {in->arena, in->pool, DTYPE_FLOAT};
    const struct formula *half =
        formula_unary(in->pool, FORMULA_FLOAT16, formula_of_size(in->pool, size));

    return element_from_whole(&calc, formula_to_dim(in->pool, half, FORMULA_FLOOR));
}

void track_cast(struct infer *in, struct fact *out, const struct fact *a)
{
    struct calculator calc = calculator_for(in, out);
    int count;

    track_same(out, a);
    if (!a->contents || out->contents)
        return;

    const union element *from = fact_small_elements(a);
    union element *to = from ? track_elements(in, out, &count) : NULL;
    for (int i = 0; to && i < count; i++) {
        struct dim whole = element_as_whole(a->dtype, from[i]);

        to[i] = out->dtype == DTYPE_FLOAT16 && dim_is_known(whole) && !dim_is_const(whole)
                    ? size_as_float16(in, whole)
                    : element_cast(&calc, a->dtype, from[i]);
    }
    if (!to)
        track_spread(in, out, fact_spread(in->pool, a));
}
