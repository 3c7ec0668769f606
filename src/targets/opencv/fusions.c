/* OpenCV matches these by operator alone, and does not see that an operand is the same one. */
#include "targets/opencv/fusions.h"

#include "targets/quirks.h"

/* The producer of either of two operands, if it is that operator. */
static const struct node *operand_made_by(const struct node *node, const char *op_type)
{
    const struct node *first = node ? made_by(node_input(node, 0), op_type) : NULL;

    return first || !node ? first : made_by(node_input(node, 1), op_type);
}

static const struct value *other_operand(const struct value *value)
{
    return node_input(value->uses->node, !value->uses->slot);
}

bool opencv_drops_cast(const struct node *cast)
{
    const struct value *x = node_input(cast, 0);

    if (made_by(x, "Gather"))
        return x->n_uses == 1 && made_by(node_input(x->producer, 1), "Constant");
    return operand_made_by(made_by(x, "Mul"), "Constant");
}

const struct node *stored_product(const struct value *value)
{
    const struct node *node = made_by(value, "MatMul");

    return node && value_tensor(node_input(node, 1)) && !value_tensor(node_input(node, 0)) ? node
                                                                                           : NULL;
}

const struct node *biased_product(const struct node *add)
{
    for (uint32_t slot = 0; add->n_inputs == 2 && slot < 2; slot++)
        if (value_tensor(add->inputs[slot]) && stored_product(add->inputs[!slot]))
            return node_is(add, "Add") ? add->inputs[!slot]->producer : NULL;
    return NULL;
}

bool opencv_may_fuse_norm(const struct node *node)
{
    const struct node *mul = node_is(node, "Add") ? operand_made_by(node, "Mul") : node;
    const struct node *sub = operand_made_by(operand_made_by(mul, "Div"), "Sub");
    const struct node *mean = operand_made_by(sub, "ReduceMean");
    const struct value *x = mean && mean->n_inputs == 1 ? mean->inputs[0] : NULL;

    /* It must be told the rank. */
    return x && (x->extra->info || x->extra->input);
}

const struct value *opencv_dropped_sizes(const struct node *node)
{
    if (node_is(node, "Expand"))
        return before(node_input(node, 0), WORDS("Clip", "ReduceL2")) &&
                       node->inputs[0]->producer->inputs[0]->producer->n_inputs == 1
                   ? node_input(node, 1)
                   : NULL;
    if (node_is(node, "Upsample"))
        return node_input(node, 1);
    return made_by(node_input(node, 1), "Constant") && made_by(node_input(node, 2), "Constant")
               ? node_input(node, 3)
               : NULL;
}

/* Of a Cast that is dropped: an operator that needs one type then gets two. */
enum truth has_dropped_cast(struct judge *judge, const struct value *value)
{
    const struct value *x = node_input(value->producer, 0);
    enum dtype from = inference_fact(judge->inference, x)->dtype;

    if (!from || from == inference_fact(judge->inference, value)->dtype ||
        !opencv_drops_cast(value->producer))
        return TRUTH_NO;
    for (const struct use *use = value->uses; use < value->uses + value->n_uses; use++) {
        const struct node *next = use->node;
        const struct value *other = next->n_inputs == 2 ? next->inputs[!use->slot] : NULL;

        if (other && node_has(next, OP_ELEMENTWISE) && !node_is(next, "Pow") &&
            !(made_by(other, "Cast") && opencv_drops_cast(other->producer)))
            return TRUTH_YES;
    }
    return TRUTH_NO;
}

enum truth has_lost_axis(struct judge *judge, const struct value *value)
{
    const struct value *x = node_input(value->producer, 0);
    const struct node *gather = made_by(x, "Gather");

    if (!gather || !opencv_drops_cast(value->producer))
        return TRUTH_NO;

    int64_t axis = node_attr_int(gather, "axis", 0);
    return truth_of(axis && axis != -inference_fact(judge->inference, gather->inputs[0])->rank);
}

/* It is the model's one input, and a Concat of it and constants is made in place. */
enum truth has_place_in_result(struct judge *judge, const struct value *value)
{
    const struct node *concat =
        value->producer || value_is_stored(value) ? NULL : only_reader(value, "Concat");
    const struct fact *x = inference_fact(judge->inference, value);
    int64_t end = concat ? node_attr_int(concat, "axis", 1) : 0;
    enum truth truth = truth_of(concat && concat->n_inputs > 1 && end < x->rank);

    for (uint32_t i = 0; truth && i < value->graph->n_inputs; i++)
        if (input_must_be_fed(&value->graph->inputs[i]) && value->graph->inputs[i].value != value)
            return TRUTH_NO;
    for (uint32_t slot = 0; truth && slot < concat->n_inputs; slot++)
        truth = MIN(truth, truth_of(concat->inputs[slot] && concat->inputs[slot]->n_uses == 1));
    for (int64_t axis = 0; truth && axis < end + (end < 0 ? x->rank : 0); axis++)
        if (!dim_is(x->dims[axis], 1))
            truth = dim_is_const(x->dims[axis]) ? TRUTH_NO : TRUTH_UNDECIDED;
    return truth;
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

/* It is the norm of x / norm or x / Expand(Clip(norm)), and an axis between 0 and its own is long.
 */
enum truth has_division_after(struct judge *judge, const struct value *value)
{
    const struct attr *axes = node_attr(value->producer, "axes");
    const struct fact *x = inference_fact(judge->inference, node_input(value->producer, 0));
    bool is_long = false;

    if (!attr_holds(axes, ATTR_INTS) || axes->count != 1 || axes->ints[0] >= x->rank)
        return TRUTH_NO;
    for (int64_t axis = 1; axis < axes->ints[0] + (axes->ints[0] < 0 ? x->rank : 0); axis++)
        is_long |= !dim_is(x->dims[axis], 1);
    if (only_reader(value, "Clip") && only_reader(node_output(value->uses->node, 0), "Expand"))
        value = node_output(value->uses->node->outputs[0]->uses->node, 0);
    return truth_of(is_long && only_reader(value, "Div") && value->uses->slot == 1);
}

/* PyTorch's GroupNorm: a Reshape, this norm, and a Reshape, a Mul and an Add. */
struct group_norm {
    const struct value *x, *y;
    bool has_group_for_each_channel;
    const struct tensor *scale, *bias; /* Of the Mul and the Add. */
};

static bool is_stored_as(struct judge *judge, const struct value *value, double number)
{
    size_t count = 0;
    const double *reals = fact_reals(judge->arena, inference_fact(judge->inference, value), &count);

    while (reals && count && reals[count - 1] == number)
        count--;
    return reals && !count && value_tensor(value);
}

/* What OpenCV 5 makes one layer of; just the node, if it is in no such pattern. */
static struct group_norm group_norm_round(struct judge *judge, const struct node *norm)
{
    struct group_norm alone = {node_input(norm, 0), node_output(norm, 0),
                               .has_group_for_each_channel = true};
    const struct tensor *groups = value_tensor(node_input(norm, 1));
    const struct node *reshape = only_reader(alone.y, "Reshape");
    const struct node *mul = reshape ? only_reader(node_output(reshape, 0), "Mul") : NULL;
    const struct node *add = mul ? only_reader(node_output(mul, 0), "Add") : NULL;

    if (!add)
        return alone;

    struct group_norm whole = {alone.x, node_output(add, 0),
                               .scale = value_tensor(other_operand(reshape->outputs[0])),
                               .bias = value_tensor(other_operand(mul->outputs[0]))};
    if (!whole.scale || !made_by(whole.x, "Reshape") || whole.x->n_uses != 1 ||
        !is_stored_as(judge, node_input(norm, 1), 1) ||
        !is_stored_as(judge, node_input(norm, 2), 0))
        return alone;
    /* It has joined Reshapes beforehand. */
    for (int joined = 0; joined < 2 && made_by(whole.x, "Reshape") && whole.x->n_uses == 1;
         joined++)
        whole.x = node_input(whole.x->producer, 0);
    whole.has_group_for_each_channel = groups->count == whole.scale->count;
    return whole;
}

/* Of an InstanceNormalization: it gets the blocks of channels that a Conv gives. */
enum truth has_blocked_input(struct judge *judge, const struct value *value)
{
    struct group_norm norm = group_norm_round(judge, value->producer);
    int rank = inference_fact(judge->inference, norm.x)->rank;
    const struct node *conv =
        made_by(made_by(norm.x, "Relu") ? node_input(norm.x->producer, 0) : norm.x, "Conv");

    return truth_of(norm.has_group_for_each_channel && conv && value_tensor(node_input(conv, 1)) &&
                    rank >= 3 && rank != 4);
}

/* Of an InstanceNormalization: the fused layer keeps a rank that the Transpose after it lacks. */
enum truth has_lost_reshape(struct judge *judge, const struct value *value)
{
    struct group_norm norm = group_norm_round(judge, value->producer);
    int from = inference_fact(judge->inference, norm.x)->rank;
    int to = inference_fact(judge->inference, norm.y)->rank;

    return truth_of(from >= 0 && to >= 0 && from != to && only_reader(norm.y, "Transpose"));
}

/* Of an InstanceNormalization: the fused layer lacks a scale and a bias for each channel. */
enum truth has_broadcast_affine(struct judge *judge, const struct value *value)
{
    struct group_norm norm = group_norm_round(judge, value->producer);
    const struct fact *x = inference_fact(judge->inference, norm.x);

    if (!norm.bias)
        return TRUTH_NO;
    return truth_of(
        norm.scale->count != norm.bias->count ||
        (x->rank > 1 && dim_is_const(x->dims[1]) && x->dims[1].constant != norm.bias->count));
}

/* Of an Add that becomes part of the Conv before it, though it broadcasts. */
enum truth has_uneven_residual(struct judge *judge, const struct value *value)
{
    const struct node *add = value->producer;
    const struct value *a = node_input(add, 0), *b = node_input(add, 1);

    if (!a || !b || !a->producer || !b->producer || a->graph != b->graph)
        return TRUTH_NO;

    const struct value *later = a->producer->index > b->producer->index ? a : b;
    const struct fact *x = inference_fact(judge->inference, a),
                      *y = inference_fact(judge->inference, b);
    bool differs = false;

    if (later->n_uses != 1 || !made_by(later, "Conv") || x->rank != y->rank)
        return TRUTH_NO;
    for (int axis = 0; axis < x->rank; axis++)
        differs |= dim_is_const(x->dims[axis]) && dim_is_const(y->dims[axis]) &&
                   !dim_same(x->dims[axis], y->dims[axis]);
    return differs ? MIN(is_fed(judge, a), is_fed(judge, b)) : TRUTH_NO;
}

static bool is_dequantised(struct judge *judge, const struct value *value, bool is_weight)
{
    const struct node *node = made_by(value, "DequantizeLinear");
    const struct tensor *zero = node ? value_tensor(node_input(node, 2)) : NULL;

    if (!zero || value->n_uses != 1 || !value_tensor(node_input(node, 1)))
        return false;
    if (!is_weight)
        return zero->dtype == DTYPE_INT8 || zero->dtype == DTYPE_UINT8;

    struct tensor_stats stats = weights_stats(judge->weights, zero);
    return zero->dtype == DTYPE_INT8 && value_tensor(node_input(node, 0)) && stats.has_range &&
           stats.lowest == 0 && stats.highest == 0;
}

/* It is the bias of a Gemm between quantised tensors, which OpenCV 5 fuses before it folds. */
enum truth has_quantised_gemm(struct judge *judge, const struct value *value)
{
    const struct node *gemm = only_reader(value, "Gemm");
    const struct node *after = gemm ? only_reader(node_output(gemm, 0), "QuantizeLinear") : NULL;

    return truth_of(after && value->uses->slot == 2 && value_tensor(node_input(after, 2)) &&
                    !node_attr_int(gemm, "transA", 0) &&
                    is_dequantised(judge, node_input(gemm, 0), false) &&
                    is_dequantised(judge, node_input(gemm, 1), true));
}
