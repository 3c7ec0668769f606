/* The quirks that look at a node and its neighbours. Each is asked of an output of that node. */
#include "base/limits.h"
#include "format/payload.h"
#include "targets/quirks.h"

static const struct fact *input_fact(const struct judge *judge, const struct value *output)
{
    return inference_fact(judge->inference, node_input(output->producer, 0));
}

/* The one node that reads the value, if it is that operator; else NULL. */
static const struct node *only_reader(const struct value *value, const char *op_type)
{
    return value && value->n_uses == 1 && node_is(value->uses->node, op_type) ? value->uses->node
                                                                              : NULL;
}

static const struct value *other_operand(const struct value *value)
{
    return node_input(value->uses->node, !value->uses->slot);
}

/* It multiplies something other than its own node's input, as the gate of a squeeze-and-excite. */
enum truth has_other_factor(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(only_reader(value, "Mul") &&
                    other_operand(value) != node_input(value->producer, 0));
}

/* It is the Div of x * (0.5 * (Erf(x / root) + 1)), with the 0.5 applied before the x. */
enum truth has_gelu_after(struct judge *judge, const struct value *value)
{
    const struct value *x = node_input(value->producer, 0);

    (void)judge;
    for (const char *const *step = WORDS("Erf", "Add", "Mul"); *step; step++) {
        const struct node *next = only_reader(value, *step);

        if (!next || (next->n_inputs == 2 && !value_tensor(other_operand(value))))
            return TRUTH_NO;
        value = node_output(next, 0);
    }
    return truth_of(only_reader(value, "Mul") && other_operand(value) == x);
}

enum truth has_product_after(struct judge *judge, const struct value *value)
{
    const struct node *next = value->n_uses == 1 && !value->uses->slot ? value->uses->node : NULL;

    (void)judge;
    return truth_of(next && node_has(next, OP_PRODUCT) && value_tensor(node_input(next, 1)));
}

/* It comes straight from a Conv, or through a Relu. */
enum truth has_conv_origin(struct judge *judge, const struct value *value)
{
    (void)judge;
    if (node_is(value->producer, "Relu"))
        value = node_input(value->producer, 0);
    return truth_of(value && value->producer && node_is(value->producer, "Conv") &&
                    value_tensor(node_input(value->producer, 1)));
}

enum truth has_axis_past_end(struct judge *judge, const struct value *value)
{
    int rank = input_fact(judge, value)->rank;

    return rank < 0 ? TRUTH_UNDECIDED : truth_of(node_attr_int(value->producer, "axis", 1) == rank);
}

/* Some size after the node's axis, which is 1 by default, is above 1. */
enum truth has_trailing_axes(struct judge *judge, const struct value *value)
{
    const struct fact *fact = input_fact(judge, value);
    int64_t axis = node_attr_int(value->producer, "axis", 1);
    enum truth truth = fact->rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    if (axis < -fact->rank || axis >= fact->rank)
        return truth;
    for (axis += 1 + (axis < 0 ? fact->rank : 0); axis < fact->rank; axis++)
        if (!dim_is(fact->dims[axis], 1))
            truth = MAX(truth, dim_is_const(fact->dims[axis]) ? TRUTH_YES : TRUTH_UNDECIDED);
    return truth;
}

/* Of a Tile: it repeats an axis that comes after a longer one that it does not repeat. */
enum truth has_skipped_axis(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value);
    size_t count;
    const double *repeats = fact_reals(
        judge->arena, inference_fact(judge->inference, node_input(value->producer, 1)), &count);
    enum truth has_skipped = TRUTH_NO, truth = TRUTH_NO;

    if (!repeats || in->rank < 0 || count != (size_t)in->rank)
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < in->rank; axis++) {
        if (repeats[axis] > 1)
            truth = MAX(truth, has_skipped);
        else if (!dim_is(in->dims[axis], 1))
            has_skipped =
                MAX(has_skipped, dim_is_const(in->dims[axis]) ? TRUTH_YES : TRUTH_UNDECIDED);
    }
    return truth;
}

/* It is the norm of x / Expand(Clip(norm)), along the last axis. */
enum truth has_division_after(struct judge *judge, const struct value *value)
{
    const struct attr *axes = node_attr(value->producer, "axes");

    if (!attr_holds(axes, ATTR_INTS) ||
        (axes->ints[0] != -1 && axes->ints[0] != input_fact(judge, value)->rank - 1))
        return TRUTH_NO;
    for (const char *const *step = WORDS("Clip", "Expand", "Div"); *step && value; step++)
        value = only_reader(value, *step) ? node_output(value->uses->node, 0) : NULL;
    return truth_of(value);
}

/* The axes that a reduction lists, in its order. NULL if they are not known. */
static const int64_t *listed_axes(struct judge *judge, const struct node *node, size_t *count)
{
    const struct attr *attr = node_attr(node, "axes");
    const struct tensor *tensor = value_tensor(node_input(node, 1));

    *count = 0;
    if (attr_holds(attr, ATTR_INTS) && !attr_is_in_file(attr)) {
        *count = attr->count;
        return attr->ints;
    }
    if (!tensor || !tensor->is_readable)
        return NULL;
    *count = (size_t)tensor->count;
    return payload_ints(judge->arena, tensor, LIMIT_RANK);
}

/* Of a reduction: it lists all the axes of its input. */
enum truth has_every_axis(struct judge *judge, const struct value *value)
{
    int rank = input_fact(judge, value)->rank;
    size_t count;

    if (!listed_axes(judge, value->producer, &count))
        return TRUTH_NO;
    return rank < 0 ? TRUTH_UNDECIDED : truth_of(count == (size_t)rank);
}

/* Of a reduction: the axes that it lists before its last two span more than two elements. */
enum truth has_outer_axes(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value);
    size_t count;
    const int64_t *axes = listed_axes(judge, value->producer, &count);
    int64_t span = 1;
    enum truth truth = TRUTH_NO;

    for (size_t i = 0; axes && i + 2 < count; i++) {
        if (axes[i] < -in->rank || axes[i] >= in->rank)
            return TRUTH_UNDECIDED;

        struct dim size = in->dims[(axes[i] + in->rank) % in->rank];
        if (!dim_is_const(size))
            truth = TRUTH_UNDECIDED;
        else if ((span *= MIN(size.constant, 3)) > 2)
            return TRUTH_YES;
    }
    return truth;
}

enum truth has_uneven_pads(struct judge *judge, const struct value *value)
{
    const struct attr *pads = node_attr(value->producer, "pads");

    (void)judge;
    for (uint32_t i = 0; attr_holds(pads, ATTR_INTS) && i < pads->count / 2; i++)
        if (pads->ints[i] != pads->ints[i + pads->count / 2])
            return TRUTH_YES;
    return TRUTH_NO;
}

/* Each size is a whole multiple of the input's. */
enum truth has_whole_factors(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value),
                      *out = inference_fact(judge->inference, value);
    enum truth truth = in->rank < 0 || in->rank != out->rank ? TRUTH_UNDECIDED : TRUTH_YES;

    for (int axis = 0; axis < in->rank && in->rank == out->rank; axis++) {
        struct dim divides = dim_divides(judge->inference->pool, in->dims[axis], out->dims[axis]);

        truth = MIN(truth, dim_is_const(divides) ? truth_of(divides.constant) : TRUTH_UNDECIDED);
    }
    return truth;
}

static const struct tensor *unfed_tensor(const struct value *value)
{
    return value && !value->extra->input ? value_tensor(value) : NULL;
}

/* It is only the right operand of a plain product, perhaps by way of a Transpose. */
static bool is_right_factor(const struct value *value, bool may_transpose)
{
    const struct node *next = value && value->n_uses == 1 ? value->uses->node : NULL;

    if (!next || value->is_returned || next->graph != value->graph)
        return false;
    if (node_is(next, "Transpose"))
        return may_transpose && is_right_factor(node_output(next, 0), false);
    return value->uses->slot == 1 && (node_is(next, "MatMul") ||
                                      (node_is(next, "Gemm") && !node_attr_int(next, "transA", 0) &&
                                       !node_attr_int(next, "transB", 0)));
}

/*
 * Of a DequantizeLinear in a branch that stays: ONNX Runtime fuses it with the product after it,
 * and its weight or its scale is stored in a graph around the branch.
 */
enum truth has_outer_weight(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer, *owner = node->graph->owner;
    const struct value *weight = node_input(node, 0), *scale = node_input(node, 1);
    const struct tensor *scales = unfed_tensor(scale);

    if (!owner || !node_is(owner, "If") || !node_input(owner, 0) || !scales ||
        !unfed_tensor(weight) || (weight->graph == node->graph && scale->graph == node->graph) ||
        (node_input(node, 2) && !unfed_tensor(node->inputs[2])))
        return TRUTH_NO;

    int64_t axis = node_attr_int(node, "axis", 1), block = node_attr_int(node, "block_size", 0);
    bool is_fused = block ? !axis && block >= 16 && !(block & (block - 1))
                          : !scales->rank || (scales->count > 1 && (axis == 1 || axis == -1));
    return is_fused && is_right_factor(value, !scales->rank) ? is_fed(judge, owner->inputs[0])
                                                             : TRUTH_NO;
}

static int branch_rank(const struct inference *inference, const struct value *value,
                       const char *branch)
{
    const struct attr *attr = node_attr(value->producer, branch);

    if (!attr_holds(attr, ATTR_GRAPH) || value->slot >= attr->graphs[0]->n_outputs)
        return -1;
    return inference_fact(inference, attr->graphs[0]->outputs[value->slot].value)->rank;
}

/* Of an If that shapes do not decide: its branches give it different ranks. */
enum truth has_two_ranks(struct judge *judge, const struct value *value)
{
    size_t count;

    if (fact_reals(judge->arena, input_fact(judge, value), &count))
        return TRUTH_NO;

    int first = branch_rank(judge->inference, value, "then_branch");
    int second = branch_rank(judge->inference, value, "else_branch");
    return first < 0 || second < 0 ? TRUTH_UNDECIDED : truth_of(first != second);
}
