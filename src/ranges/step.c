#include "ranges/step.h"

const struct range *step_input(struct step *step, uint32_t slot)
{
    return step_need(step, step->frame, node_input(step->node, slot));
}

const struct range *step_optional(struct step *step, uint32_t slot, double fallback,
                                  struct range *room)
{
    if (node_input(step->node, slot))
        return step_input(step, slot);
    range_set(room, extent_at(fallback));
    room->is_fixed = true;
    room->is_whole = fallback == floor(fallback);
    return room;
}

const struct fact *step_fact(const struct step *step, uint32_t slot)
{
    return inference_fact(step->ranges->inference, node_input(step->node, slot));
}

int64_t step_int(const struct step *step, const char *attribute, int64_t fallback)
{
    return attr_as_int(frame_attr(step->frame, step->node, attribute), fallback);
}

double step_float(const struct step *step, const char *attribute, double fallback)
{
    const struct attr *attr = frame_attr(step->frame, step->node, attribute);

    return attr_holds(attr, ATTR_FLOAT) && !isnan(attr->floats[0]) ? attr->floats[0] : fallback;
}

const char *step_text(const struct step *step, const char *attribute, const char *fallback)
{
    return attr_as_text(frame_attr(step->frame, step->node, attribute), fallback);
}

/* Each symbol at its stated greatest. Those with none are large, and must then not matter. */
static const int64_t *greatest_sizes(struct ranges *ranges)
{
    struct dim_pool *pool = ranges->inference->pool;

    while (ranges->n_greatest_sizes < dim_symbol_count(pool)) {
        struct dim highest = dim_symbol_at(pool, ranges->n_greatest_sizes)->highest;

        *PUSH(ranges->arena, ranges->greatest_sizes, ranges->n_greatest_sizes) =
            dim_is_const(highest) ? highest.constant : 1 << 20;
    }
    return ranges->greatest_sizes;
}

struct extent step_size(struct step *step, struct dim size, enum extent_kind kind)
{
    struct dim_pool *pool = step->ranges->inference->pool;
    int64_t lowest = INT64_MIN, highest = INT64_MAX, reached;

    if (dim_is_const(size))
        return extent_at((double)size.constant);
    if (dim_is_known(size))
        dim_bounds(pool, size, &lowest, &highest);
    if (kind != FOR_ALL && kind != FOR_OBSERVED && highest < INT32_MAX &&
        !dim_depends_on(pool, size, SYMBOL_DATA) &&
        dim_evaluate(pool, size, greatest_sizes(step->ranges), &reached))
        return extent_at((double)reached);
    return (struct extent){lowest == INT64_MIN ? -INFINITY : (double)lowest,
                           highest == INT64_MAX ? INFINITY : (double)highest};
}

struct dim step_count(const struct step *step, const struct fact *fact, int from, int to)
{
    if (from < 0 || from > to || to > fact->rank)
        return DIM_UNKNOWN;
    return dim_product(step->ranges->inference->pool, fact->dims + from, to - from);
}

struct extent step_terms(struct step *step, struct dim count, enum extent_kind kind)
{
    return extent_clamp(step_size(step, count, kind), (struct extent){1, INFINITY});
}

enum dtype step_dtype(const struct step *step)
{
    enum dtype dtype = step->fact->kind == TYPE_TENSOR ? step->fact->dtype : DTYPE_UNKNOWN;

    if (value_tensor(step->value))
        dtype = value_tensor(step->value)->dtype;
    if (step->out.stored && !step->out.is_cast)
        dtype = step->out.stored->dtype;
    if (step->out.stored && !step->out.is_cast && dtype_is_float(dtype) &&
        dtype_table[dtype].bits < 16)
        return DTYPE_DOUBLE; /* As stored, there is nothing to round. */
    return step->view == VIEW_HALF && dtype == DTYPE_FLOAT ? DTYPE_FLOAT16 : dtype;
}

void range_set(struct range *range, struct extent enclosure)
{
    *range = (struct range){0};
    for (int kind = 0; kind < EXTENT_KINDS; kind++)
        range->extents[kind] = enclosure;
}

void range_widen(struct range *range, const struct range *other)
{
    struct range wide = {.is_whole = range->is_whole && other->is_whole};

    for (int kind = 0; kind < EXTENT_KINDS; kind++)
        wide.extents[kind] = kind < ENCLOSURES
                                 ? extent_hull(range->extents[kind], other->extents[kind])
                                 : wide.extents[FOR_ALL];
    *range = wide;
}

static void keep_farther(struct extent *low, struct extent *high, struct extent witness)
{
    if (witness.hi < low->hi || (witness.hi == low->hi && witness.lo > low->lo))
        *low = witness;
    if (witness.lo > high->lo || (witness.lo == high->lo && witness.hi < high->hi))
        *high = witness;
}

void range_offer(struct range *range, struct extent witness)
{
    keep_farther(&range->extents[SOME_LOW], &range->extents[SOME_HIGH], witness);
    if (extent_peak(witness) < extent_peak(range->extents[SOME_SMALL]))
        range->extents[SOME_SMALL] = witness;
}

void range_offer_each(struct range *range, struct extent witness)
{
    keep_farther(&range->extents[EACH_LOW], &range->extents[EACH_HIGH], witness);
    range_offer(range, witness);
}
