/* Reshape. An entry of 0 copies the input's size unless `allowzero` is set; -1 takes the rest. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

struct reshape {
    struct infer *in;
    const struct fact *data;
    struct list shape;
    bool copies_zeros;
    int rest;         /* The entry that is -1, or else -1. */
    struct dim *dims; /* Of the output. */
};

/* The element counts of the input and of the entries other than `skipped`, less common factors. */
struct counts {
    struct dim input, output;
    struct dim is_empty; /* Whether one of the common factors is 0. */
};

/* An axis of the input, not among those `taken`, that has the size of that entry; or -1. */
static int matching_axis(const struct reshape *r, int entry, uint64_t taken)
{
    struct dim size = r->dims[entry];

    if (dim_is_const(size) || r->data->rank < 0)
        return -1;
    /* A copied size matches even when it is unknown. */
    if (!dim_is_known(size))
        return dim_is(r->shape.items[entry], 0) ? entry : -1;
    for (int axis = 0; axis < r->data->rank; axis++)
        if (!(taken >> axis & 1) && dim_same(size, r->data->dims[axis]))
            return axis;
    return -1;
}

/* Leaving out what both sides have keeps the expressions small, and shows the size at fault. */
static struct counts count_elements(const struct reshape *r, int skipped)
{
    struct dim_pool *pool = r->in->pool;
    struct counts counts = {r->data->rank < 0 ? DIM_UNKNOWN : dim_const(1), dim_const(1),
                            dim_const(0)};
    uint64_t matched = 0;

    for (int i = 0; i < r->shape.count; i++) {
        if (i == skipped)
            continue;

        int axis = matching_axis(r, i, matched);
        if (axis < 0) {
            counts.output = dim_mul(pool, counts.output, r->dims[i]);
        } else {
            matched |= (uint64_t)1 << axis;
            counts.is_empty = dim_or(pool, counts.is_empty, dim_le(pool, r->dims[i], dim_const(0)));
        }
    }
    for (int axis = 0; axis < r->data->rank; axis++)
        if (!(matched >> axis & 1))
            counts.input = dim_mul(pool, counts.input, r->data->dims[axis]);
    return counts;
}

/* Whether the entries, taken as they stand, multiply to the input's count at every size. */
static bool counts_always_agree(const struct reshape *r)
{
    struct counts counts = count_elements(r, -1);

    return dim_same(counts.input, counts.output);
}

static bool fail_entries(struct reshape *r, const char *fault)
{
    list_fail(r->in, &r->shape, FAULT_INPUT_VALUE, "shape is %s, %s", list_text(r->in, &r->shape),
              fault);
    return false;
}

static bool read_constant_entries(struct reshape *r)
{
    bool has_zero = false;

    for (int i = 0; i < r->shape.count; i++) {
        struct dim entry = r->dims[i] = r->shape.items[i];

        if (!dim_is_const(entry) || entry.constant > 0)
            continue;
        if (entry.constant < -1)
            return fail_entries(r, "expected no value below -1");
        if (entry.constant == -1 && r->rest >= 0)
            return fail_entries(r, "expected at most one -1");
        if (entry.constant == -1)
            r->rest = i;
        else if (!r->copies_zeros)
            has_zero = true;
        else if (r->data->rank >= 0 && i >= r->data->rank)
            return fail_entries(r,
                                arena_printf(r->in->arena,
                                             "whose 0 copies axis %d, but the input %s has rank %d",
                                             i, infer_shape_text(r->in, 0), r->data->rank));
        else
            r->dims[i] = infer_input_dim(r->in, 0, i);
    }
    if (has_zero && r->rest >= 0)
        return fail_entries(r, "but with allowzero a 0 leaves the -1 undetermined");
    return true;
}

/* Whether a 0 in this entry, which makes the input empty, would ask for a non-empty output. */
static bool zero_cannot_work(const struct reshape *r, int entry)
{
    if (entry >= r->data->rank)
        return r->data->rank >= 0;
    for (int i = 0; i < r->shape.count; i++)
        if (!proved_at_least(r->in, i == entry ? r->data->dims[i] : r->dims[i], 1))
            return false;
    return counts_always_agree(r);
}

/* An entry that is an expression may come to 0 or -1 at some sizes. */
static bool read_computed_entry(struct reshape *r, int i)
{
    struct infer *in = r->in;
    struct dim_pool *pool = in->pool;
    struct dim entry = r->dims[i], copied = infer_input_dim(in, 0, i);
    int64_t lowest =
        r->rest >= 0 || proved_at_least(in, entry, 0) || counts_always_agree(r) ? 0 : -1;

    if (lowest == 0 && r->copies_zeros && !dim_same(entry, copied) && zero_cannot_work(r, i))
        lowest = 1;
    if (!require_at_least(in, entry, lowest))
        return fail_entries(
            r, arena_printf(in->arena, "expected %" PRId64 " or more at index %d", lowest, i));

    if (lowest < 1 && r->copies_zeros && !dim_same(entry, copied))
        r->dims[i] = dim_select(pool, dim_eq(pool, entry, dim_const(0)), copied, entry);
    if (lowest < 0) {
        struct counts counts = count_elements(r, i);

        struct dim rest = dim_floor_div(pool, counts.input, counts.output);
        r->dims[i] = dim_select(pool, dim_eq(pool, entry, dim_const(-1)), rest, r->dims[i]);
    }
    return true;
}

static void fail_count(struct reshape *r)
{
    struct infer *in = r->in;
    struct dim wanted = dim_const(1);

    for (int i = 0; i < r->shape.count; i++)
        if (i != r->rest)
            wanted = dim_mul(in->pool, wanted, r->dims[i]);

    if (r->rest >= 0 && dim_is(wanted, 0))
        list_fail(in, &r->shape, FAULT_RESHAPE_COUNT,
                  "cannot reshape %s to %s: the other sizes multiply to 0, so -1 is undetermined",
                  infer_shape_text(in, 0), list_text(in, &r->shape));
    else
        list_fail(in, &r->shape, FAULT_RESHAPE_COUNT,
                  "cannot reshape %s (%s elements) to %s (%s%s elements)", infer_shape_text(in, 0),
                  dim_text(in->pool, fact_count(in->pool, r->data)), list_text(in, &r->shape),
                  r->rest >= 0 ? "a multiple of " : "", dim_text(in->pool, wanted));
}

static bool check_count(struct reshape *r)
{
    struct infer *in = r->in;
    struct dim_pool *pool = in->pool;
    struct counts counts = count_elements(r, r->rest);

    if (r->rest < 0)
        return infer_require(
            in, dim_or(pool, counts.is_empty, dim_eq(pool, counts.input, counts.output)));

    if (!infer_require(in, dim_not(pool, counts.is_empty)) ||
        !require_at_least(in, counts.output, 1))
        return false;
    r->dims[r->rest] = dim_floor_div(pool, counts.input, counts.output);
    return infer_require(in, dim_divides(pool, counts.output, counts.input));
}

/* A single unknown entry can only be what a -1 in its place would be. */
static void solve_unknown_entry(struct reshape *r)
{
    int unknown = -1;

    for (int i = 0; i < r->shape.count; i++) {
        if (!dim_is_known(r->shape.items[i]) && unknown < 0)
            unknown = i;
        else if (!proved_at_least(r->in, r->dims[i], 1))
            return;
    }
    if (unknown >= 0)
        r->rest = unknown;
}

static void infer_reshape(struct infer *in)
{
    struct dim dims[LIMIT_RANK];
    struct reshape r = {.in = in,
                        .data = infer_input(in, 0),
                        .shape = operand_list(in, 1, "shape"),
                        .copies_zeros = infer_attr_int(in, "allowzero", 0) != 1,
                        .rest = -1,
                        .dims = dims};

    if (!(infer_input(in, 1)->lineage.doubts & DOUBT_RANK_VARIES))
        in->lineage.doubts &= (uint8_t)~DOUBT_RANK_VARIES;
    if (!r.shape.is_present || r.shape.count < 0 || r.shape.count > LIMIT_RANK) {
        infer_require(in, DIM_UNKNOWN);
        return;
    }
    if (!read_constant_entries(&r))
        return;
    for (int i = 0; i < r.shape.count; i++) {
        struct dim entry = r.shape.items[i];

        if (dim_is_known(entry) && !dim_is_const(entry) && !proved_at_least(in, entry, 1) &&
            !read_computed_entry(&r, i))
            return;
    }
    solve_unknown_entry(&r);
    if (!check_count(&r)) {
        fail_count(&r);
        return;
    }
    infer_set_shape(in, 0, r.dims, r.shape.count);
    name_unknown_sizes(in, 0);
    track_same(infer_output(in, 0), r.data);
}

const struct shape_function shapes_reshape[] = {
    {DOMAIN_ONNX, "Reshape", infer_reshape},
    {0},
};
