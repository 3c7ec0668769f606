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

/* Broadcasting turns a size of 0 into the 1 of the other operand. */
static bool keeps_zeros(const struct value *value)
{
    enum { MOST_STEPS = 256 };

    for (int step = 0; value && step < MOST_STEPS; step++) {
        const struct node *node = value->producer;

        if (!node)
            return true;
        if (node_has(node, OP_ELEMENTWISE) ? node->n_inputs > 1 && !node_is(node, "Clip")
                                           : node_is(node, "Expand"))
            return false;
        value = node_input(node, node_is(node, "Gather") && value_tensor(node_input(node, 0)));
    }
    return false;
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
            !may_be_fused(judge->inference->model, value) && keeps_zeros(value))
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
    if (node && word_index(WORDS("Floor", "Ceil", "Round", "Cast"), node->op->type->text) >= 0)
        return TRUTH_NO;
    return truth_of(dtype_is_float(inference_fact(judge->inference, value)->dtype));
}

static enum truth has_readers(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->n_uses);
}

/* A Loop hands it from one iteration to the next. */
static enum truth has_loop_state(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->extra->input && value->graph->owner);
}

static enum truth has_pytorch_origin(struct judge *judge, const struct value *value)
{
    (void)value;
    return truth_of(name_is(judge->inference->model->producer_name, "pytorch"));
}

static const struct {
    char name[16];
    quirk_test *test;
    bool needs_producer;
} quirks[] = {
    {"axis-past-end", has_axis_past_end, true},
    {"conv-origin", has_conv_origin, true},
    {"division-after", has_division_after, true},
    {"every-axis", has_every_axis, true},
    {"fraction", has_fraction, false},
    {"free-size", has_free_size, false},
    {"gelu-after", has_gelu_after, true},
    {"loop-state", has_loop_state, false},
    {"minus-one", has_minus_one, false},
    {"other-factor", has_other_factor, true},
    {"outer-axes", has_outer_axes, true},
    {"outer-weight", has_outer_weight, true},
    {"product-after", has_product_after, true},
    {"pytorch-origin", has_pytorch_origin, false},
    {"readers", has_readers, false},
    {"skipped-axis", has_skipped_axis, true},
    {"trailing-axes", has_trailing_axes, true},
    {"two-ranks", has_two_ranks, true},
    {"uneven-pads", has_uneven_pads, true},
    {"unset-size", has_unset_size, false},
    {"whole-factors", has_whole_factors, true},
};

enum { FIRST_RELATION = 1000 };

int quirk_named(struct word name)
{
    for (size_t i = 0; i < ARRAY_LEN(quirks); i++)
        if (word_is(name, quirks[i].name))
            return (int)i;

    int relation = relation_named(name);
    return relation < 0 ? -1 : FIRST_RELATION + relation;
}

enum truth quirk_holds(struct judge *judge, int quirk, const struct value *value)
{
    if (!value || (quirk >= FIRST_RELATION && !value->producer))
        return TRUTH_UNDECIDED;
    if (quirk >= FIRST_RELATION)
        return relation_holds(quirk - FIRST_RELATION, judge->inference, value->producer);
    return value->producer || !quirks[quirk].needs_producer ? quirks[quirk].test(judge, value)
                                                            : TRUTH_NO;
}
