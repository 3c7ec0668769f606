/* The routes of operators that move elements about. */
#include "flow/routing.h"

static bool moves_along(struct routing *r, int axis)
{
    if (axis >= 0)
        r->route->moves |= AXIS_BIT(axis);
    return axis >= 0;
}

bool route_transpose(struct routing *r)
{
    for (int i = 0; i < r->rank; i++) {
        int64_t from = spot_attr_at(r->spot, "perm", i, r->rank - 1 - i);

        if (from < 0 || from >= r->rank)
            return false;
        r->route->to[from] = (int8_t)i;
    }
    return true;
}

bool route_squeeze(struct routing *r)
{
    const struct fact *data = spot_input(r->spot, 0);
    uint32_t mask;

    if (r->input || !routing_axes(r, 1, r->rank, &mask))
        return false;

    /* Without axes, the rank depends on each dynamic size. */
    bool has_axes = mask;
    for (int i = 0; i < r->rank && !has_axes; i++) {
        if (!dim_is_const(data->dims[i]))
            return false;
        mask |= dim_is(data->dims[i], 1) ? AXIS_BIT(i) : 0;
    }
    routing_drop(r, mask);
    return true;
}

bool route_unsqueeze(struct routing *r)
{
    struct numbers axes;
    uint32_t mask;

    spot_numbers(r->spot, 1, "axes", &axes);
    if (r->input || r->rank + axes.count > FLOW_RANK ||
        !routing_axes(r, 1, r->rank + axes.count, &mask))
        return false;
    for (int i = 0, next = 0; i < r->rank; i++) {
        while (has_axis(mask, next))
            next++;
        r->route->to[i] = (int8_t)next++;
    }
    return true;
}

bool route_expand(struct routing *r)
{
    const struct fact *shape = spot_input(r->spot, 1);

    return !r->input && shape->rank == 1 && dim_is_const(shape->dims[0]) &&
           shape->dims[0].constant <= FLOW_RANK &&
           routing_broadcast(r, MAX(r->rank, (int)shape->dims[0].constant));
}

bool route_concat(struct routing *r)
{
    return r->spot->node->n_inputs == 1 || moves_along(r, routing_axis(r, 1, r->rank));
}

bool route_split(struct routing *r)
{
    return !r->input &&
           (r->spot->node->n_outputs == 1 || moves_along(r, routing_axis(r, 0, r->rank)));
}

bool route_slice(struct routing *r)
{
    for (int axis = 0; axis < r->rank && !r->input; axis++) {
        struct slicing slicing;
        int cuts = spot_slicing(r->spot, axis, &slicing);

        if (cuts < 0)
            return false;
        if (cuts && !(dim_is(slicing.start, 0) && dim_is(slicing.step, 1) &&
                      (dim_same(slicing.end, spot_input(r->spot, 0)->dims[axis]) ||
                       (dim_is_const(slicing.end) && slicing.end.constant >= FAR_END))))
            moves_along(r, axis);
    }
    return !r->input;
}

bool route_pad(struct routing *r)
{
    struct numbers pads, axes;

    spot_numbers(r->spot, 1, "pads", &pads);
    spot_numbers(r->spot, 3, NULL, &axes);

    int count = axes.count ? axes.count : r->rank;
    if (r->input || count < 0 || pads.count != 2 * count)
        return false;
    for (int i = 0; i < count; i++)
        if (!(dim_is(pads.items[i], 0) && dim_is(pads.items[count + i], 0)) &&
            !moves_along(r, axes.count ? axis_at_rank(axes.items[i], r->rank) : i))
            return false;
    return true;
}

bool route_tile(struct routing *r)
{
    struct numbers repeats;

    spot_numbers(r->spot, 1, NULL, &repeats);
    if (r->input || repeats.count != r->rank)
        return false;
    for (int i = 0; i < r->rank; i++)
        if (!dim_is(repeats.items[i], 1))
            moves_along(r, i);
    return true;
}

/* Whether entry `index` of the scales or sizes leaves its axis alone. */
static bool resize_keeps(const struct routing *r, int index, int axis)
{
    const struct spot *spot = r->spot;
    const struct attr *listed = spot_attr(spot, "scales");
    size_t count = 0;
    struct numbers sizes;

    if (axis < spot_output(spot, 0)->rank && !dim_is_const(spot_input(spot, 0)->dims[axis]) &&
        dim_same(spot_output(spot, 0)->dims[axis], spot_input(spot, 0)->dims[axis]))
        return true;
    if (attr_holds(listed, ATTR_FLOATS))
        return (uint32_t)index < listed->count && listed->floats[index] == 1;
    spot_numbers(spot, 3, NULL, &sizes);
    if (sizes.count)
        return index < sizes.count && dim_same(sizes.items[index], spot_input(spot, 0)->dims[axis]);

    const double *scales = fact_reals(spot->inference->arena,
                                      spot_input(spot, spot->node->op->opset < 11 ? 1 : 2), &count);
    return (size_t)index < count && scales[index] == 1;
}

bool route_resize(struct routing *r)
{
    const struct attr *axes = spot_attr(r->spot, "axes");
    int count = attr_holds(axes, ATTR_INTS) ? (int)MIN(axes->count, FLOW_RANK) : r->rank;

    for (int i = 0; i < count && !r->input; i++) {
        int axis = axis_at_rank(dim_const(spot_attr_at(r->spot, "axes", i, i)), r->rank);

        if (axis < 0)
            return false;
        if (!resize_keeps(r, i, axis))
            moves_along(r, axis);
    }
    r->route->mixes = r->route->moves;
    return !r->input;
}

bool route_gather(struct routing *r)
{
    int data = spot_input(r->spot, 0)->rank, indices = spot_input(r->spot, 1)->rank;
    int64_t written = spot_attr_int(r->spot, "axis", spot_attr_int(r->spot, "gather_axis", 0));
    int axis = axis_at_rank(dim_const(written), data);

    if (r->input > 1 || axis < 0 || indices < 0 || data + indices > FLOW_RANK)
        return false;
    for (int i = 0; i < r->rank; i++)
        r->route->to[i] = (int8_t)(r->input ? axis + i : i <= axis ? i : i + indices - 1);
    if (!r->input) {
        r->route->to[axis] = NO_AXIS;
        moves_along(r, axis);
    }
    return true;
}

/* GatherElements has the shape of its indices, and ScatterElements that of its data. */
bool route_elements(struct routing *r)
{
    bool gives_shape = r->input == (node_has(r->spot->node, OP_LOOKUP) ? 1 : 0);

    return gives_shape || moves_along(r, routing_axis(r, 0, r->rank));
}

bool route_gather_nd(struct routing *r)
{
    const struct fact *indices = spot_input(r->spot, 1);
    int64_t shared = spot_attr_int(r->spot, "batch_dims", 0);

    if (indices->rank < 1 || shared < 0 || shared > r->rank)
        return false;
    if (r->input) {
        r->route->to[r->rank - 1] = NO_AXIS;
        return true;
    }

    struct dim depth = indices->dims[indices->rank - 1];
    if (!dim_is_const(depth) || depth.constant > r->rank || r->rank + indices->rank > FLOW_RANK)
        return false;

    int first_whole = (int)(shared + depth.constant);
    for (int i = (int)shared; i < r->rank; i++) {
        r->route->to[i] = (int8_t)(i < first_whole ? NO_AXIS : indices->rank - 1 + i - first_whole);
        if (i < first_whole)
            moves_along(r, i);
    }
    return true;
}

bool route_one_hot(struct routing *r)
{
    int axis = routing_axis(r, -1, r->rank + 1);

    for (int i = MAX(axis, 0); i < r->rank; i++)
        r->route->to[i]++;
    return !r->input && axis >= 0 && r->rank < FLOW_RANK;
}
