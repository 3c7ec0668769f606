/* Where ranges start: stored tensors, what inference has worked out, and observations. */
#include "ranges/step.h"

#include "format/payload.h"

static void offer_smallest(struct step *step, const struct tensor *tensor)
{
    /* A large one is read again only by the rule that needs its zeros. */
    for (int64_t i = 0; tensor->bytes && i < tensor->count; i++) {
        double element = element_real(tensor->dtype, tensor->bytes, (size_t)i);

        if (!isnan(element))
            range_offer(&step->out, extent_at(element));
    }
}

void step_stored(struct step *step, const struct tensor *tensor)
{
    struct tensor_stats stats = weights_stats(step->ranges->weights, tensor);
    struct range *out = &step->out;
    bool is_real = dtype_table[tensor->dtype].class != CLASS_COMPLEX;
    struct extent extent =
        stats.has_range ? (struct extent){stats.lowest, stats.highest} : EXTENT_EMPTY;

    if (stats.has_positive_infinity)
        extent = extent_hull(extent, extent_at(INFINITY));
    if (stats.has_negative_infinity)
        extent = extent_hull(extent, extent_at(-INFINITY));
    if (is_real && extent.lo <= extent.hi) {
        range_set(out, extent);
        range_offer(out, extent_at(stats.has_range ? stats.lowest : extent.lo));
        range_offer(out, extent_at(stats.has_range ? stats.highest : extent.hi));
        if (extent.lo < 0 && extent.hi > 0)
            offer_smallest(step, tensor);
        out->is_whole = extent_is_point(extent) && extent.lo == floor(extent.lo);
    }
    out->is_fixed = true;
    out->source = step->value;
    out->stored = tensor;
}

/* Exact elements replace the witnesses, but not what the operator has recorded of its operands. */
static void take_reals(struct step *step, const double *reals, size_t count)
{
    struct range exact;
    struct extent hull = EXTENT_EMPTY;

    for (size_t i = 0; i < count; i++)
        if (!isnan(reals[i]))
            hull = extent_hull(hull, extent_at(reals[i]));
    /* An overflow is recorded from the value that it had before. */
    if (hull.lo > hull.hi || (isinf(extent_peak(hull)) && step->out.is_fixed))
        return;
    range_set(&exact, hull);
    for (size_t i = 0; i < count; i++)
        if (!isnan(reals[i]))
            range_offer(&exact, extent_at(reals[i]));
    memcpy(step->out.extents, exact.extents, sizeof exact.extents);
    step->out.is_fixed = true;
}

bool step_contents(struct step *step)
{
    const struct inference *inference = step->ranges->inference;
    struct range *out = &step->out;
    struct dim least, greatest;
    size_t count;

    if (!step->fact->contents)
        return false;

    const double *reals = fact_reals(inference->arena, step->fact, &count);
    if (reals && count) {
        take_reals(step, reals, count);
        return true;
    }
    if (dtype_is_float(step->fact->dtype))
        return false;
    fact_extremes(inference->pool, step->fact, &least, &greatest);
    if (!dim_is_known(least) || !dim_is_known(greatest))
        return false;

    struct extent all = {step_size(step, least, FOR_ALL).lo, step_size(step, greatest, FOR_ALL).hi};
    struct extent low = step_size(step, least, SOME_LOW),
                  high = step_size(step, greatest, SOME_HIGH);
    if (all.lo > all.hi || low.lo > high.hi)
        return false;
    all = extent_clamp(all, extent_of_type(step->fact->dtype));
    range_set(out, all);
    for (int kind = FOR_LOWEST; kind < ENCLOSURES; kind++)
        if (kind != FOR_OBSERVED)
            out->extents[kind] = (struct extent){low.lo, high.hi};
    range_offer(out, extent_clamp(low, all));
    range_offer(out, extent_clamp(high, all));
    out->is_fixed = dim_is_const(least) && dim_is_const(greatest);
    return true;
}

void step_observed(struct step *step)
{
    const struct observed_tensor *seen = ranges_observed(step->ranges, step->value);
    struct range *out = &step->out;

    if (!seen || seen->finite.lo > seen->finite.hi)
        return;
    out->extents[FOR_OBSERVED] =
        (struct extent){seen->has_negative_infinity ? -INFINITY : seen->finite.lo,
                        seen->has_positive_infinity ? INFINITY : seen->finite.hi};
    /* The samples are inputs in range, whatever else was said. */
    out->extents[FOR_ALL] = extent_hull(out->extents[FOR_ALL], seen->finite);
    range_offer(out, extent_at(seen->finite.lo));
    range_offer(out, extent_at(seen->finite.hi));
    if (isfinite(seen->smallest))
        range_offer(out,
                    extent_clamp((struct extent){-seen->smallest, seen->smallest}, seen->finite));
}
