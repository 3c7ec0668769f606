/* A few real elements show what no extent can: how the elements of one row add up. */
#include "ranges/step.h"

/* One channel of an image; and for a whole job, 4 MB. */
enum { MOST_IN_SAMPLE = 1 << 16, MOST_SAMPLED = 1 << 20 };

float *sample_new(struct step *step, size_t count)
{
    struct ranges *ranges = step->ranges;

    if (step->view != VIEW_WHOLE || step->is_waiting || !count || count > MOST_IN_SAMPLE ||
        ranges->sampled + count > MOST_SAMPLED)
        return NULL;
    ranges->sampled += count;
    return arena_take(ranges->arena, count * sizeof(float));
}

struct sample sample_of(struct step *step, const struct range *range, int64_t first, int64_t count)
{
    const struct tensor *tensor = range->stored;

    if (!tensor || range->is_rearranged || range->is_cast || !dtype_is_float(tensor->dtype) ||
        dtype_table[tensor->dtype].bits < 16 || tensor->dtype == DTYPE_DOUBLE ||
        !isfinite(extent_peak(range->extents[FOR_ALL])) ||
        weights_stats(step->ranges->weights, tensor).nans.count)
        return first || range->sample.is_column ? (struct sample){0} : range->sample;
    count = MIN(count, tensor->count - first);

    float *elements = count > 0 ? sample_new(step, (size_t)count) : NULL;
    if (elements)
        weights_read(step->ranges->weights, tensor, (uint64_t)first, (size_t)count, elements);
    return (struct sample){elements, elements ? (uint32_t)count : 0, false};
}

size_t sample_room(const struct fact *fact)
{
    int64_t count = 1;

    for (int axis = fact->rank - 1; axis >= 0 && dim_is_const(fact->dims[axis]); axis--) {
        if (fact->dims[axis].constant > MOST_IN_SAMPLE / MAX(count, 1))
            break;
        count *= MAX(fact->dims[axis].constant, 0);
    }
    return fact->rank < 0 ? 0 : (size_t)count;
}

int64_t sample_index(const struct fact *operand, const struct fact *result, int64_t index)
{
    int64_t found = 0, stride = 1;

    if (operand->rank < 0 || operand->rank > result->rank)
        return -1;
    for (int back = 1; index && back <= operand->rank; back++) {
        struct dim own = operand->dims[operand->rank - back];
        struct dim size = result->dims[result->rank - back];

        if (!dim_is_const(size) || size.constant < 1 || !(dim_is(own, 1) || dim_same(own, size)))
            return -1;
        found += index % own.constant * stride;
        stride *= own.constant;
        index /= size.constant;
    }
    return found;
}
