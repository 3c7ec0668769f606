#include "flow/routing.h"

#include "base/limits.h"

#include <stdlib.h>

int routing_axis(const struct routing *r, int64_t fallback, int rank)
{
    return axis_at_rank(dim_const(spot_attr_int(r->spot, "axis", fallback)), rank);
}

bool routing_axes(const struct routing *r, uint32_t slot, int rank, uint32_t *mask)
{
    struct numbers axes;

    spot_numbers(r->spot, slot, "axes", &axes);
    *mask = 0;
    for (int i = 0; i < axes.count; i++) {
        int axis = axis_at_rank(axes.items[i], rank);

        if (axis < 0 || axis >= FLOW_RANK)
            return false;
        *mask |= AXIS_BIT(axis);
    }
    return axes.count >= 0;
}

void routing_drop(struct routing *r, uint32_t mask)
{
    int8_t next = 0;

    for (int i = 0; i < r->rank; i++)
        r->route->to[i] = (int8_t)(has_axis(mask, i) ? NO_AXIS : next++);
}

bool routing_broadcast(struct routing *r, int rank)
{
    if (rank < r->rank || rank > FLOW_RANK)
        return false;
    for (int i = 0; i < r->rank; i++)
        r->route->to[i] = (int8_t)(rank - r->rank + i);
    r->route->stretches = axes_from(r, 0);
    return true;
}

bool route_elementwise(struct routing *r)
{
    const struct node *node = r->spot->node;
    int rank = r->rank;

    /* Each operand's route looks at all the others. */
    if (node->n_inputs > LIMIT_RANK)
        return false;
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        int other = spot_input(r->spot, i)->rank;

        if (other < 0 && node->inputs[i])
            return false;
        rank = MAX(rank, other);
    }
    /* Before opset 7, an `axis` could align the operands otherwise. */
    return (node->op->opset >= 7 || !node_attr(node, "axis")) && routing_broadcast(r, rank);
}

bool route_first(struct routing *r)
{
    return r->input == 0 && (r->output == 0 || spot_output(r->spot, r->output)->rank == r->rank);
}

struct router {
    char name[28];
    bool (*route)(struct routing *r);
};

/* The operators that no trait places. Sorted as strcmp does. */
static const struct router routers[] = {
    {"AffineGrid", route_by_sample},
    {"ArgMax", route_arg},
    {"ArgMin", route_arg},
    {"Bernoulli", route_first},
    {"BiasAdd", route_elementwise},
    {"BiasSplitGelu", route_by_sample},
    {"CastLike", route_first},
    {"Col2Im", route_by_sample},
    {"Concat", route_concat},
    {"CumProd", route_running},
    {"CumSum", route_running},
    {"DFT", route_by_sample},
    {"DepthToSpace", route_by_sample},
    {"DequantizeLinear", route_first},
    {"Dropout", route_first},
    {"DynamicQuantizeLinear", route_first},
    {"EmbedLayerNormalization", route_by_sample},
    {"Expand", route_expand},
    {"Gather", route_gather},
    {"GatherBlockQuantized", route_gather},
    {"GatherElements", route_elements},
    {"GatherND", route_gather_nd},
    {"GridSample", route_by_samples},
    {"Hardmax", route_softmax},
    {"LRN", route_normalization},
    {"LogSoftmax", route_softmax},
    {"MaxUnpool", route_by_sample},
    {"OneHot", route_one_hot},
    {"Pad", route_pad},
    {"QLinearAdd", route_elementwise},
    {"QLinearLeakyRelu", route_first},
    {"QLinearMul", route_elementwise},
    {"QLinearSigmoid", route_first},
    {"QLinearSoftmax", route_softmax},
    {"QuantizeLinear", route_first},
    {"RandomNormalLike", route_first},
    {"RandomUniformLike", route_first},
    {"Resize", route_resize},
    {"RotaryEmbedding", route_by_sample},
    {"STFT", route_by_sample},
    {"Scatter", route_elements},
    {"ScatterElements", route_elements},
    {"Slice", route_slice},
    {"Softmax", route_softmax},
    {"SpaceToDepth", route_by_sample},
    {"Split", route_split},
    {"Squeeze", route_squeeze},
    {"Tile", route_tile},
    {"TopK", route_top},
    {"Transpose", route_transpose},
    {"Trilu", route_first},
    {"Unsqueeze", route_unsqueeze},
    {"Upsample", route_resize},
};

static int compare_router(const void *name, const void *router)
{
    return strcmp(name, ((const struct router *)router)->name);
}

static bool route_by_family(struct routing *r)
{
    const struct node *node = r->spot->node;

    if (node_has(node, OP_ELEMENTWISE))
        return route_elementwise(r);
    if (node_has(node, OP_PRODUCT))
        return route_product(r);
    if (node_has(node, OP_CONVOLUTION | OP_POOLING))
        return route_window(r);
    if (node_has(node, OP_REDUCTION))
        return route_reduction(r);
    if (node_has(node, OP_NORMALIZATION))
        return route_normalization(r);
    if (node_has(node, OP_RECURRENT))
        return route_recurrent(r);
    if (node_has(node, OP_ATTENTION))
        return route_by_samples(r);

    const struct router *router =
        bsearch(node->op->type->text, routers, ARRAY_LEN(routers), sizeof *routers, compare_router);
    return router && router->route(r);
}

static bool lacks_arguments(const struct spot *spot)
{
    for (uint32_t i = 0; !spot->frame && i < spot->node->n_attrs; i++)
        if (spot->node->attrs[i].reference)
            return true;
    return false;
}

bool flow_route(const struct spot *spot, uint32_t input, uint32_t output, struct route *route)
{
    const struct node *node = spot->node;
    struct routing r = {spot, input, output, spot_input(spot, input)->rank, route};

    if (r.rank < 0 || r.rank > FLOW_RANK || node->op->status != NODE_OPERATOR || node->is_misfit ||
        (node->graph->function && lacks_arguments(spot)))
        return false;
    *route = (struct route){.rank = r.rank,
                            .to = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    return route_by_family(&r);
}

bool node_regroups(const struct node *node)
{
    return node_has(node, OP_VIEW) && !node->is_misfit &&
           (name_is(node->op->type, "Reshape") || name_is(node->op->type, "Flatten"));
}

int regrouped_axis(struct dim_pool *pool, const struct fact *from, int axis, const struct fact *to)
{
    struct dim before = dim_product(pool, from->dims, axis);
    struct dim after = dim_product(pool, from->dims + axis + 1, from->rank - axis - 1);

    for (int i = 0; i < to->rank && i < FLOW_RANK; i++)
        if (dim_same(to->dims[i], from->dims[axis]) &&
            (dim_same(before, dim_product(pool, to->dims, i)) ||
             dim_same(after, dim_product(pool, to->dims + i + 1, to->rank - i - 1))))
            return i;
    return -1;
}
