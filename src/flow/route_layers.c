/* The routes of operators that combine elements along some axes. */
#include "flow/routing.h"

static bool mixes_along(struct routing *r, int axis)
{
    if (axis >= 0)
        r->route->mixes |= AXIS_BIT(axis);
    return axis >= 0 && !r->input;
}

static bool fold(struct routing *r, uint32_t mask)
{
    r->route->mixes = mask;
    if (!spot_attr_int(r->spot, "keepdims", 1))
        routing_drop(r, mask);
    for (int i = 0; i < r->rank; i++)
        if (has_axis(mask, i))
            r->route->to[i] = NO_AXIS;
    return !r->input;
}

bool route_reduction(struct routing *r)
{
    uint32_t mask;

    if (!routing_axes(r, 1, r->rank, &mask))
        return false;
    return fold(r,
                mask || spot_attr_int(r->spot, "noop_with_empty_axes", 0) ? mask : axes_from(r, 0));
}

bool route_arg(struct routing *r)
{
    int axis = routing_axis(r, 0, r->rank);

    return axis >= 0 && fold(r, AXIS_BIT(axis));
}

bool route_softmax(struct routing *r)
{
    bool flattens = spot_attr_int(r->spot, "opset", r->spot->node->op->opset) < 13;
    int axis = routing_axis(r, flattens ? 1 : -1, r->rank);

    if (flattens && axis >= 0)
        r->route->mixes = axes_from(r, axis);
    return mixes_along(r, axis);
}

bool route_running(struct routing *r)
{
    struct numbers axis;

    spot_numbers(r->spot, 1, NULL, &axis);
    return axis.count == 1 && mixes_along(r, axis_at_rank(axis.items[0], r->rank));
}

bool route_top(struct routing *r)
{
    bool is_known = mixes_along(r, routing_axis(r, -1, r->rank));

    r->route->moves = r->route->mixes;
    return is_known;
}

static bool normalise_across(struct routing *r)
{
    const struct name *op = r->spot->node->op->type;

    if (name_is(op, "BatchNormalization"))
        return true; /* Stored statistics. Training mode has a rule of its own. */
    if (name_is(op, "LpNormalization"))
        return mixes_along(r, routing_axis(r, -1, r->rank));
    if (name_is(op, "MeanVarianceNormalization")) {
        if (!routing_axes(r, 1, r->rank, &r->route->mixes))
            return false;
        r->route->mixes = r->route->mixes ? r->route->mixes : axes_from(r, 0) & ~AXIS_BIT(1);
        return true;
    }

    /* Those without an `axis` work within a sample, or a channel of one. */
    int first = name_is(op, "InstanceNormalization") ? 2 : 1;
    if (op_attribute(r->spot->node->op->signature, "axis") || strstr(op->text, "Layer"))
        first = routing_axis(r, -1, r->rank);
    if (first >= 0)
        r->route->mixes = axes_from(r, first);
    return first >= 0;
}

bool route_normalization(struct routing *r)
{
    /* A skip connection or a scale of full rank lines up with the data. */
    if (r->input) {
        r->route->stretches = axes_from(r, 0);
        return r->rank > 1 && r->rank == spot_input(r->spot, 0)->rank;
    }
    return normalise_across(r);
}

/* The first axis counts samples, and what becomes of the others is not said. */
bool route_by_sample(struct routing *r)
{
    for (int i = 1; i < r->rank; i++)
        r->route->to[i] = NO_AXIS;
    r->route->mixes = r->route->moves = axes_from(r, 1);
    return !r->input;
}

/* The same for each operand that has the first one's number of samples, or broadcasts to it. */
bool route_by_samples(struct routing *r)
{
    const struct fact *first = spot_input(r->spot, 0), *own = spot_input(r->spot, r->input);

    route_by_sample(r);
    if (first->rank < 1 || own->rank < 1)
        return false;
    if (!node_has(r->spot->node, OP_ATTENTION))
        return true;
    r->route->stretches = 1;
    return dim_same(own->dims[0], first->dims[0]) || (own->rank == 4 && first->rank == 4);
}

bool route_window(struct routing *r)
{
    const struct node *node = r->spot->node;
    bool is_channels_last = node->op->signature->domain == DOMAIN_NHWC ||
                            starts_with(node->op->type->text, "Nhwc") ||
                            spot_attr_int(r->spot, "channels_last", 0);
    int channels = is_channels_last ? r->rank - 1 : 1;

    if (r->input || r->rank < 3)
        return false;
    r->route->mixes = r->route->moves = axes_from(r, 1) & ~AXIS_BIT(channels);
    if (node_has(node, OP_CONVOLUTION)) {
        r->route->to[channels] = NO_AXIS;
        r->route->mixes |= AXIS_BIT(channels);
    }
    return true;
}

/* The position of a label in a term, with an ellipsis of that many axes; or -1. */
static int position_in(const char *term, char label, int n_hidden)
{
    int position = 0;

    for (; *term && *term != ',' && *term != '-'; term++) {
        if (*term == label)
            return position;
        position += *term == '.' ? n_hidden : *term != ' ';
        if (starts_with(term, "..."))
            term += 2;
    }
    return label ? -1 : position;
}

static const char *einsum_term(const char *equation, uint32_t slot)
{
    for (; slot && equation; slot--)
        equation = strchr(equation, ',') ? strchr(equation, ',') + 1 : NULL;
    return equation;
}

/* The most axes that an ellipsis stands for; -1 if that is not known. */
static int einsum_hidden(const struct routing *r, const char *equation)
{
    int most = 0;

    for (uint32_t i = 0; i < r->spot->node->n_inputs; i++) {
        const char *term = einsum_term(equation, i);
        int count = term ? spot_input(r->spot, i)->rank - position_in(term, 0, 0) : -1;

        if (count < 0)
            return -1;
        most = MAX(most, count);
    }
    return most;
}

static bool route_einsum(struct routing *r)
{
    const char *equation = attr_as_text(spot_attr(r->spot, "equation"), "");
    const char *arrow = strstr(equation, "->"), *term = einsum_term(equation, r->input);
    int most = arrow && r->spot->node->n_inputs <= FLOW_RANK ? einsum_hidden(r, equation) : -1;

    if (most < 0 || position_in(arrow + 2, 0, most) > FLOW_RANK)
        return false;

    int own = r->rank - position_in(term, 0, 0), dots = position_in(term, '.', 0);
    int hidden_at = position_in(arrow + 2, '.', 0);
    for (int i = 0; i < r->rank; i++)
        r->route->to[i] = (int8_t)(hidden_at < 0 ? NO_AXIS : hidden_at + most - own + i - dots);
    for (const char *at = term; *at != ',' && at < arrow; at++) {
        int axis = *at == '.' || *at == ' ' ? -1 : position_in(term, *at, own);
        int to = position_in(arrow + 2, *at, most);
        ptrdiff_t first = strchr(equation, *at) - equation;

        if (to < 0)
            to = first < FLOW_RANK ? INNER_AXIS + (int)first : NO_AXIS;
        if (axis >= 0 && axis < r->rank)
            r->route->to[axis] = (int8_t)to;
    }
    for (int i = 0; i < r->rank; i++)
        if (route_kept(r->route, i) < 0)
            r->route->mixes |= AXIS_BIT(i);
    r->route->stretches = axes_from(r, 0);
    return true;
}

/* Quantised products list each operand's scale and zero point after it. */
static uint32_t right_operand(const struct node *node)
{
    return name_is(node->op->type, "QLinearMatMul") || name_is(node->op->type, "QGemm") ? 3 : 1;
}

bool route_product(struct routing *r)
{
    const struct node *node = r->spot->node;

    if (name_is(node->op->type, "Einsum"))
        return route_einsum(r);

    uint32_t right = right_operand(node);
    bool is_packed = node_attr(node, "K"); /* The right operand is a matrix in another shape. */
    int ranks[] = {spot_input(r->spot, 0)->rank, is_packed ? 2 : spot_input(r->spot, right)->rank};
    int stacked = MAX(MAX(ranks[0], ranks[1]) - 2, 0);

    if (r->input == 2 && ends_with(node->op->type->text, "Gemm") && right == 1)
        return routing_broadcast(r, 2);
    if ((r->input && (r->input != right || is_packed)) || ranks[0] < 1 || ranks[1] < 1 ||
        stacked + 2 > FLOW_RANK || spot_attr_int(r->spot, "transBatchA", 0) ||
        spot_attr_int(r->spot, "transBatchB", 0))
        return false;

    bool is_flipped = spot_attr_int(r->spot, r->input ? "transB" : "transA", 0);
    bool sums_last = r->rank == 1 || is_flipped == (r->input != 0);
    int inner = r->rank - (sums_last ? 1 : 2), outer = r->rank - (sums_last ? 2 : 1);
    for (int i = 0; i < r->rank - 2; i++) {
        r->route->to[i] = (int8_t)(stacked - (r->rank - 2) + i);
        r->route->stretches |= AXIS_BIT(i);
    }
    if (outer >= 0)
        r->route->to[outer] = (int8_t)(stacked + (r->input && ranks[0] > 1));
    r->route->to[inner] = INNER_AXIS;
    r->route->mixes = AXIS_BIT(inner);
    return true;
}

bool route_recurrent(struct routing *r)
{
    enum { X, LENGTHS = 4, INITIAL_H, INITIAL_C };
    bool is_batch_first = spot_attr_int(r->spot, "layout", 0);
    int8_t batch_to = (int8_t)(is_batch_first ? 0 : r->output ? 1 : 2);

    if (r->input == LENGTHS && r->rank == 1) {
        r->route->to[0] = batch_to;
        return true;
    }
    if (r->rank != 3 || (r->input != X && r->input != INITIAL_H && r->input != INITIAL_C))
        return false;

    int batch = is_batch_first ? 0 : 1, other = 1 - batch;
    r->route->to[batch] = batch_to;
    r->route->to[other] = (int8_t)(r->input == X && !r->output ? other : NO_AXIS);
    r->route->to[2] = NO_AXIS;
    r->route->mixes = AXIS_BIT(other) | AXIS_BIT(2);
    return true;
}
