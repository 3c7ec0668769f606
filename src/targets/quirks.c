#include "targets/quirks.h"

#include "targets/relations.h"

/* An axis whose size is just that of a free axis of an input. */
static enum truth has_free_size(struct judge *judge, const struct value *value)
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

/*
 * OpenCV 4 imports with 0 for each free size. It puts 1 for the first axis of an input instead,
 * until it meets a named size that is not the first of three axes or more. A declared -1 stays.
 */
static bool gets_a_stand_in(const struct inference *inference, struct dim size)
{
    const struct graph *graph = inference->model->graph;
    bool has_met_name = false;

    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct declaration *input = &graph->inputs[i];
        const struct fact *fact = inference_fact(inference, input->value);

        if (!input->type || input->type->rank != fact->rank)
            continue;
        for (int axis = fact->rank >= 3; axis < fact->rank; axis++)
            has_met_name |=
                input->type->dims[axis].param->length && !dim_is_const(fact->dims[axis]);
        for (int axis = 0; axis < fact->rank; axis++)
            if (dim_same(fact->dims[axis], size) &&
                (input->type->dims[axis].value || (!axis && !has_met_name)))
                return true;
    }
    return false;
}

/* OpenCV first replaces the arithmetic of old exports of Upsample, and of a spelt-out norm. */
static bool may_be_fused(const struct model *model, const struct value *value)
{
    bool resizes = model_nodes_of(model, "Resize") || model_nodes_of(model, "Upsample");

    return (resizes && model_nodes_of(model, "Floor")) ||
           (model_nodes_of(model, "ReduceL2") && value->n_uses <= 3 &&
            model_nodes_of(model, "Expand"));
}

static enum truth has_unset_size(struct judge *judge, const struct value *value)
{
    const struct fact *fact = inference_fact(judge->inference, value);
    enum truth truth = fact->rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    for (int axis = 0; axis < fact->rank; axis++) {
        struct dim size = fact->dims[axis];

        if (dim_is_const(size) || gets_a_stand_in(judge->inference, size))
            continue;
        if (dim_as_symbol(judge->inference->pool, size) >= 0 &&
            dim_depends_on(judge->inference->pool, size, SYMBOL_INPUT) &&
            !may_be_fused(judge->inference->model, value))
            return TRUTH_YES;
        truth = TRUTH_UNDECIDED;
    }
    return truth;
}

/* It may have a size that an input declares as -1, which some tools take for a number. */
static enum truth has_minus_one(struct judge *judge, const struct value *value)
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
static enum truth has_fraction(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;

    if (node && node_is(node, "Mul") && node_input(node, 0) && node_input(node, 1) &&
        node->inputs[0]->producer && node_is(node->inputs[0]->producer, "Sign"))
        node = node->inputs[1]->producer;
    if (node && word_index(WORDS("Floor", "Ceil", "Round", "Cast"), node->op_type->text) >= 0)
        return TRUTH_NO;
    return truth_of(dtype_is_float(inference_fact(judge->inference, value)->dtype));
}

/* The axis of a Flatten that leaves all the axes in the first part. */
static enum truth has_axis_past_end(struct judge *judge, const struct value *value)
{
    int rank = inference_fact(judge->inference, node_input(value->producer, 0))->rank;

    return rank < 0 ? TRUTH_UNDECIDED : truth_of(node_attr_int(value->producer, "axis", 1) == rank);
}

static enum truth has_readers(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->n_uses);
}

static int branch_rank(const struct inference *inference, const struct value *value,
                       const char *branch)
{
    const struct attr *attr = node_attr(value->producer, branch);

    if (!attr_holds(attr, ATTR_GRAPH) || value->slot >= attr->graphs[0]->n_outputs)
        return -1;
    return inference_fact(inference, attr->graphs[0]->outputs[value->slot].value)->rank;
}

/* An output of an If that shapes do not decide, and whose branches give it different ranks. */
static enum truth has_two_ranks(struct judge *judge, const struct value *value)
{
    const struct inference *inference = judge->inference;
    size_t count;

    if (!value->producer || !node_is(value->producer, "If") ||
        fact_reals(judge->arena, inference_fact(inference, node_input(value->producer, 0)), &count))
        return TRUTH_NO;

    int first = branch_rank(inference, value, "then_branch");
    int second = branch_rank(inference, value, "else_branch");
    return first < 0 || second < 0 ? TRUTH_UNDECIDED : truth_of(first != second);
}

enum { FIRST_RELATION = 1000 };

int quirk_named(struct word name)
{
    int own = word_find(name, WORDS("free-size", "unset-size", "readers", "minus-one", "fraction",
                                    "axis-past-end", "two-ranks"));
    int relation = relation_named(name);

    return relation < 0 ? own : FIRST_RELATION + relation;
}

enum truth quirk_holds(struct judge *judge, int quirk, const struct value *value)
{
    enum truth (*tests[])(struct judge *, const struct value *) = {
        has_free_size, has_unset_size,    has_readers,  has_minus_one,
        has_fraction,  has_axis_past_end, has_two_ranks};

    if (quirk >= FIRST_RELATION)
        return value && value->producer
                   ? relation_holds(quirk - FIRST_RELATION, judge->inference, value->producer)
                   : TRUTH_UNDECIDED;
    return value ? tests[quirk](judge, value) : TRUTH_UNDECIDED;
}
