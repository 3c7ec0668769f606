/* The quirks that look past one node: at where a value comes from, and at what reads it. */
#include "targets/quirks.h"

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

static bool is_declared_fixed(const struct value *value)
{
    const struct type *type = value->extra->input ? value->extra->input->type : NULL;

    for (int axis = 0; type && axis < type->rank; axis++)
        if (!declared_is_fixed(&type->dims[axis]))
            return false;
    return type && type->rank >= 0;
}

/* Whether ONNX's own inference, which computes no operand, finds each value's shape fixed. */
static const bool *find_plainly_sized(struct judge *judge)
{
    const struct model *model = judge->inference->model;
    bool *is_plain = NEW_ARRAY(judge->arena, bool, model->n_values);

    for (uint32_t i = 0; i < model->graph->n_nodes; i++) {
        const struct node *node = model->graph->order[i];
        bool follows = node->op->status == NODE_OPERATOR && !node_has_subgraph(node) &&
                       node->op->signature->domain == DOMAIN_ONNX;

        for (uint32_t slot = 0; slot < node->n_inputs && follows; slot++) {
            const struct value *value = node->inputs[slot];
            const struct fact *fact = inference_fact(judge->inference, value);
            bool may_give_sizes = fact->dtype == DTYPE_INT64 && fact->rank < 2;

            if (value && !unfed_tensor(value))
                follows = (is_plain[value->id] || is_declared_fixed(value)) && !may_give_sizes &&
                          is_fed(judge, value) == TRUTH_YES;
        }
        for (uint32_t slot = 0; slot < node->n_outputs; slot++)
            if (node->outputs[slot])
                is_plain[node->outputs[slot]->id] =
                    follows && is_static(judge->inference, node->outputs[slot], 0) == TRUTH_YES;
    }
    return is_plain;
}

/* A stored index gathers it from a Shape, all of which ONNX Runtime knows as it loads the model. */
enum truth has_measured_length(struct judge *judge, const struct value *value)
{
    const struct node *gather = value->producer;
    const struct value *shape = node_is(gather, "Gather") ? node_input(gather, 0) : NULL;

    if (!shape || !shape->producer || !node_is(shape->producer, "Shape") ||
        !unfed_tensor(node_input(gather, 1)) || !node_input(shape->producer, 0))
        return TRUTH_NO;

    const struct value *measured = shape->producer->inputs[0];
    enum truth is_fixed = is_static(judge->inference, measured, 0);
    if (is_fixed != TRUTH_YES)
        return is_fixed;
    if (measured->extra->input)
        return truth_of(is_declared_fixed(measured));
    if (!judge->is_plainly_sized)
        judge->is_plainly_sized = find_plainly_sized(judge);
    return judge->is_plainly_sized[measured->id] ? TRUTH_YES : TRUTH_UNDECIDED;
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

    if (fact_reals(judge->arena, inference_fact(judge->inference, node_input(value->producer, 0)),
                   &count))
        return TRUTH_NO;

    int first = branch_rank(judge->inference, value, "then_branch");
    int second = branch_rank(judge->inference, value, "else_branch");
    return first < 0 || second < 0 ? TRUTH_UNDECIDED : truth_of(first != second);
}

/* An axis whose size is just that of a free axis of an input. */
enum truth has_free_size(struct judge *judge, const struct value *value)
{
    const struct fact *fact = inference_fact(judge->inference, value);
    struct dim_pool *pool = judge->inference->pool;

    for (int axis = 0; axis < fact->rank; axis++) {
        int symbol = dim_as_symbol(pool, fact->dims[axis]);

        if (symbol >= 0 && dim_symbol_at(pool, (size_t)symbol)->kind == SYMBOL_INPUT)
            return TRUTH_YES;
    }
    return is_static(judge->inference, value, 0) == TRUTH_YES ? TRUTH_NO : TRUTH_UNDECIDED;
}

/* It may have a size that an input declares as -1, which some tools take for a number. */
enum truth has_minus_one(struct judge *judge, const struct value *value)
{
    const struct graph *graph = judge->inference->model->graph;
    bool has_one = false;

    for (uint32_t i = 0; i < graph->n_inputs && !value_is_stored(value); i++) {
        const struct type *type = graph->inputs[i].type;

        for (int axis = 0; type && axis < type->rank; axis++) {
            if (!type->dims[axis].has_value)
                return TRUTH_NO;
            has_one |= type->dims[axis].value < 0;
        }
    }
    return has_one ? TRUTH_UNDECIDED : TRUTH_NO;
}

/* A float that is not the result of rounding, nor a sign times such a result. */
enum truth has_fraction(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;

    if (node && node_is(node, "Mul") && node_input(node, 0) && node_input(node, 1) &&
        node->inputs[0]->producer && node_is(node->inputs[0]->producer, "Sign"))
        node = node->inputs[1]->producer;
    if (node && word_index(WORDS("Floor", "Ceil", "Round", "Cast"), node->op->type->text) >= 0)
        return TRUTH_NO;
    return truth_of(dtype_is_float(inference_fact(judge->inference, value)->dtype));
}

enum truth has_readers(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->n_uses);
}

enum truth has_place_in_outputs(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->is_returned);
}

/* A Loop hands it from one iteration to the next. */
enum truth has_loop_state(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->extra->input && value->graph->owner);
}

enum truth has_pytorch_origin(struct judge *judge, const struct value *value)
{
    (void)value;
    return truth_of(name_is(judge->inference->model->producer_name, "pytorch"));
}

/* NNEF-Tools writes such a Constant to a file that is named after the node. */
enum truth has_own_file(struct judge *judge, const struct value *value)
{
    const struct tensor *tensor = value_tensor(value);

    (void)judge;
    return truth_of(tensor && (tensor->rank >= 2 || tensor->count > 10));
}

/* Of a Loop: its body returns one of the values that are carried, as it got it. */
enum truth has_untouched_state(struct judge *judge, const struct value *value)
{
    const struct attr *attr = node_attr(value->producer, "body");
    const struct graph *body = attr_holds(attr, ATTR_GRAPH) ? attr->graphs[0] : NULL;

    (void)judge;
    for (uint32_t i = 2; body && i < body->n_inputs && i <= body->n_outputs; i++)
        if (body->inputs[i].value == body->outputs[i - 1].value)
            return TRUTH_YES;
    return TRUTH_NO;
}
