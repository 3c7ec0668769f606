#include "flow/spot.h"

#include "shapes/walk.h"

const struct attr *spot_attr(const struct spot *spot, const char *name)
{
    const struct attr *attr = node_attr(spot->node, name);

    return attr && attr->reference ? call_resolve(spot->frame, attr) : attr;
}

int64_t spot_attr_int(const struct spot *spot, const char *name, int64_t fallback)
{
    return attr_as_int(spot_attr(spot, name), fallback);
}

int64_t spot_attr_at(const struct spot *spot, const char *name, int index, int64_t fallback)
{
    const struct attr *attr = spot_attr(spot, name);

    return attr_holds(attr, ATTR_INTS) && index >= 0 && (uint32_t)index < attr->count
               ? attr->ints[index]
               : fallback;
}

void spot_numbers(const struct spot *spot, uint32_t slot, const char *name, struct numbers *out)
{
    const struct attr *attr = name ? spot_attr(spot, name) : NULL;
    const struct dim *items = NULL;
    size_t count = 0;

    if (attr && attr->type == ATTR_INTS) {
        count = attr->count;
    } else if (node_input(spot->node, slot)) {
        const struct fact *fact = spot_input(spot, slot);

        items = fact_elements(fact, &count);
        if (!items && !(fact->rank == 1 && dim_is(fact->dims[0], 0)))
            count = SIZE_MAX;
    }
    out->count = count <= ARRAY_LEN(out->items) ? (int)count : -1;
    for (int i = 0; i < out->count; i++)
        out->items[i] = items ? items[i] : dim_const(attr->ints[i]);
}

int axis_at_rank(struct dim axis, int rank)
{
    if (!dim_is_const(axis) || axis.constant < -rank || axis.constant >= rank)
        return -1;
    return (int)axis.constant + (axis.constant < 0 ? rank : 0);
}

bool size_is_dynamic(const struct dim_pool *pool, struct dim size)
{
    return !dim_is_const(size) && dim_depends_on(pool, size, SYMBOL_INPUT) &&
           !dim_depends_on(pool, size, SYMBOL_DATA);
}

size_t input_symbol_count(const struct dim_pool *pool)
{
    size_t count = 0;

    while (count < dim_symbol_count(pool) && dim_symbol_at(pool, count)->kind == SYMBOL_INPUT)
        count++;
    return count;
}

int size_symbol(const struct dim_pool *pool, struct dim size)
{
    int found = dim_as_symbol(pool, size);

    if (!size_is_dynamic(pool, size))
        return -1;
    if (found >= 0)
        return found;
    for (size_t i = input_symbol_count(pool); i--;) {
        if (!dim_mentions(pool, size, i))
            continue;
        if (found >= 0)
            return -1;
        found = (int)i;
    }
    return found;
}

bool sizes_overlap(const struct dim_pool *pool, struct dim a, struct dim b)
{
    if (dim_is_const(a) || dim_is_const(b))
        return false;
    for (size_t i = input_symbol_count(pool); i--;)
        if (dim_mentions(pool, a, i) && dim_mentions(pool, b, i))
            return true;
    return false;
}

static struct dim entry_or(const struct numbers *list, int index, int64_t fallback)
{
    if (!list->count)
        return dim_const(fallback);
    return index < list->count ? list->items[index] : DIM_UNKNOWN;
}

int spot_slicing(const struct spot *spot, int axis, struct slicing *out)
{
    const struct fact *starts = spot_input(spot, 1);
    struct numbers axes, list;

    spot_numbers(spot, 3, "axes", &axes);
    spot_numbers(spot, 1, "starts", &list);

    int count = axes.count ? axes.count : list.count;
    if (!axes.count && count < 0 && starts->rank == 1 && dim_is_const(starts->dims[0]))
        count = (int)MIN(starts->dims[0].constant, FLOW_RANK);
    for (int i = 0; i < count; i++) {
        int cut = axis_at_rank(entry_or(&axes, i, i), spot_input(spot, 0)->rank);

        if (cut < 0)
            return -1;
        if (cut != axis)
            continue;
        out->index = i;
        out->start = entry_or(&list, i, 0);
        spot_numbers(spot, 2, "ends", &list);
        out->end = entry_or(&list, i, 0);
        spot_numbers(spot, 4, NULL, &list);
        out->step = entry_or(&list, i, 1);
        return 1;
    }
    return count < 0 ? -1 : 0;
}
