/* Operators that an opset has, but not for these types; and the experimental ones that it lost. */
#include "fix/lower/lower.h"
#include "fix/opset/conversion.h"

enum { OPSET_OF_WHERE = 9, OPSET_WITHOUT_EXPERIMENTS = 10 };

/* Max and Min took floats alone before opset 12. */
static const struct value *extreme(struct conversion *c, bool is_max, const struct value *a,
                                   const struct value *b)
{
    if (dtype_is_float(output_fact(c, 0)->dtype))
        return add_op(c, is_max ? "Max" : "Min", VALUES(a, b));
    return add_op(c, "Where", VALUES(add_op(c, is_max ? "Less" : "Greater", VALUES(a, b)), b, a));
}

static bool has_extremes(struct conversion *c)
{
    enum dtype dtype = output_fact(c, 0)->dtype;

    return dtype_is_float(dtype) ? c->to >= 8 && dtype != DTYPE_BFLOAT16
                                 : dtype && c->to >= OPSET_OF_WHERE;
}

static const struct value *spell_extremes(struct conversion *c)
{
    const struct value *result = c->node->inputs[0];

    if (!has_extremes(c))
        return NULL;
    for (uint32_t slot = 1; slot < c->node->n_inputs; slot++)
        if (c->node->inputs[slot])
            result = extreme(c, node_is(c->node, "Clip") ? slot == 1 : node_is(c->node, "Max"),
                             result, c->node->inputs[slot]);
    return result;
}

static const struct value *spell_relu(struct conversion *c)
{
    if (!has_extremes(c))
        return NULL;
    return extreme(c, true, c->node->inputs[0],
                   edit_scalar(c->edit, c->node->graph, output_fact(c, 0)->dtype, 0));
}

/* The exponent had the type of the base before opset 12. */
static const struct value *spell_pow(struct conversion *c)
{
    enum dtype base = input_fact(c, 0)->dtype;

    if (base != DTYPE_DOUBLE && (base != DTYPE_FLOAT || input_fact(c, 1)->dtype == DTYPE_DOUBLE))
        return NULL;
    return add_op(
        c, "Pow",
        VALUES(c->node->inputs[0], edit_cast(c->edit, c->node, c->node->inputs[1], base)));
}

/* Equal took no floats before opset 11. Of two that differ, or with a NaN, one is not at most the
 * other. */
static const struct value *spell_equal(struct conversion *c)
{
    const struct value *a = c->node->inputs[0], *b = c->node->inputs[1];
    enum dtype dtype = input_fact(c, 0)->dtype;

    if (c->to < OPSET_OF_WHERE ||
        (dtype != DTYPE_FLOAT && dtype != DTYPE_DOUBLE && dtype != DTYPE_FLOAT16))
        return NULL;

    const struct value *differs = add_op(c, "Less", VALUES(a, b));
    differs = add_op(c, "Or", VALUES(differs, add_op(c, "Greater", VALUES(a, b))));
    differs = add_op(c, "Or", VALUES(differs, add_op(c, "IsNaN", VALUES(a))));
    differs = add_op(c, "Or", VALUES(differs, add_op(c, "IsNaN", VALUES(b))));
    return add_op(c, "Not", VALUES(differs));
}

/* Before opset 9 a Constant holds only floats, but an initializer may hold anything. */
static const struct value *spell_constant(struct conversion *c)
{
    const struct value *output = c->node->outputs[0];

    if (c->to >= OPSET_OF_WHERE || !value_tensor(output) || c->node->graph->function)
        return NULL;
    return edit_constant(c->edit, c->node->graph, output->name->text, value_tensor(output));
}

/* Scale and ImageScaler: a factor, and perhaps an offset for each channel. */
static const struct value *spell_scaling(struct conversion *c)
{
    const struct attr *bias = node_attr(c->node, "bias");
    enum dtype dtype = output_fact(c, 0)->dtype;

    if (!dtype)
        return NULL;

    const struct value *factor =
        edit_scalar(c->edit, c->node->graph, dtype, node_attr_float(c->node, "scale", 1));
    const struct value *scaled = add_op(c, "Mul", VALUES(c->node->inputs[0], factor));
    if (!bias || !bias->count)
        return scaled;

    double *offsets = NEW_ARRAY(c->fixer->arena, double, bias->count);
    for (uint32_t i = 0; i < bias->count; i++)
        offsets[i] = bias->floats[i];

    struct layout layout = {dtype, 3, (const int64_t[]){bias->count, 1, 1}};
    const struct tensor *tensor = store_reals(c->fixer->store, c->fixer->arena, layout, offsets);
    return add_op(c, "Add", VALUES(scaled, edit_constant(c->edit, c->node->graph, "bias", tensor)));
}

static const struct value *spell_experiment(struct conversion *c)
{
    const char *op = c->node->op->type->text;

    if (word_index(WORDS("Scale", "ImageScaler"), op) >= 0)
        return spell_scaling(c);
    if (same_text(op, "DynamicSlice"))
        return add_op(c, "Slice", inputs_of(c->node));
    if (word_index(WORDS("Affine", "Crop", "GivenTensorFill", "GRUUnit", "ParametricSoftplus",
                         "ScaledTanh"),
                   op) >= 0)
        refuse(c, "it was withdrawn at opset 10, and no spelling in other operators is known");
    return NULL;
}

static const struct value *spell(struct conversion *c)
{
    const struct node *node = c->node;

    if (node->op->signature->is_runtime_only)
        return c->to >= OPSET_WITHOUT_EXPERIMENTS ? spell_experiment(c) : NULL;
    if (node_is(node, "Max") || node_is(node, "Min") || node_is(node, "Clip"))
        return spell_extremes(c);
    if (node_is(node, "Relu"))
        return spell_relu(c);
    if (node_is(node, "Pow"))
        return spell_pow(c);
    if (node_is(node, "Equal"))
        return spell_equal(c);
    return node_is(node, "Constant") ? spell_constant(c) : NULL;
}

bool substitute(struct conversion *c)
{
    if (c->node->op->signature->is_runtime_only && c->to >= OPSET_WITHOUT_EXPERIMENTS &&
        lower_node(c->fixer, c->node, c->to))
        return c->is_replaced = true;

    const struct value *result = node_output(c->node, 0) ? spell(c) : NULL;

    if (result)
        replace_with(c, result);
    return result;
}
