#include "fix/lower/speller.h"

#include <math.h>

const struct value *lower_celu(struct speller *s)
{
    double alpha = node_attr_float(s->node, "alpha", 1);

    if (!speller_has_reals(s) || alpha <= 0)
        return NULL;
    return spell_times(s, SPELL(s, "Elu", spell_times(s, s->x, 1 / alpha)), alpha);
}

const struct value *lower_gelu(struct speller *s)
{
    const struct value *curve;

    if (!speller_has_reals(s))
        return NULL;
    if (same_text(node_attr_text(s->node, "approximate", "none"), "tanh")) {
        const struct value *cube = SPELL(s, "Mul", SPELL(s, "Mul", s->x, s->x), s->x);

        curve = SPELL(
            s, "Tanh",
            spell_times(s, SPELL(s, "Add", s->x, spell_times(s, cube, 0.044715)), sqrt(2 / M_PI)));
    } else {
        curve = SPELL(s, "Erf", spell_times(s, s->x, M_SQRT1_2));
    }
    return SPELL(s, "Mul", s->x, spell_times(s, SPELL(s, "Add", curve, spell_number(s, 1)), 0.5));
}

const struct value *lower_prelu(struct speller *s)
{
    if (!speller_has_reals(s) || s->node->op->opset < 7)
        return NULL;

    /* OpenVINO makes a PRelu of this again, and may then apply a vector along the channels. */
    const struct value *slopes = s->node->inputs[1];
    if (operand_fact(s, 1)->rank == 1 && s->in->rank > 2)
        slopes = spell_on_axes(s, "Unsqueeze", slopes, &(const int64_t){0}, 1);

    const struct value *below = SPELL(s, "Mul", SPELL(s, "Relu", SPELL(s, "Neg", s->x)), slopes);
    return SPELL(s, "Sub", SPELL(s, "Relu", s->x), below);
}

const struct value *lower_hard_swish(struct speller *s)
{
    const struct value *gate = SPELL(s, "HardSigmoid", s->x);

    edit_set_float(s->edit, gate->producer, "alpha", 1.0F / 6);
    return SPELL(s, "Mul", s->x, gate);
}

const struct value *lower_mish(struct speller *s)
{
    return SPELL(s, "Mul", s->x, SPELL(s, "Tanh", SPELL(s, "Softplus", s->x)));
}

const struct value *lower_swish(struct speller *s)
{
    if (!speller_has_reals(s))
        return NULL;
    return SPELL(s, "Mul", s->x,
                 SPELL(s, "Sigmoid", spell_times(s, s->x, node_attr_float(s->node, "alpha", 1))));
}

const struct value *lower_cast_like(struct speller *s)
{
    if (!s->out->dtype)
        return NULL;

    const struct value *cast = edit_cast(s->edit, s->node, s->x, s->out->dtype);
    for (uint32_t i = 0; dtype_table[s->out->dtype].bits <= 8 && dtype_is_float(s->out->dtype) &&
                         i < s->node->n_attrs;
         i++)
        edit_set_attr(s->edit, cast->producer, s->node->attrs[i].name->text, &s->node->attrs[i]);
    return cast;
}

/* Not the negation of the opposite, which would be true of NaN. */
const struct value *lower_comparison(struct speller *s)
{
    const struct value *other = s->node->inputs[1];
    const struct value *beyond =
        SPELL(s, node_is(s->node, "LessOrEqual") ? "Less" : "Greater", s->x, other);

    return SPELL(s, "Or", beyond, SPELL(s, "Equal", s->x, other));
}

const struct value *lower_is_nan(struct speller *s)
{
    return speller_has_reals(s) ? SPELL(s, "Not", SPELL(s, "Equal", s->x, s->x)) : NULL;
}

const struct value *lower_logic(struct speller *s)
{
    const struct value *a = edit_cast(s->edit, s->node, s->x, DTYPE_FLOAT), *result;

    s->dtype = DTYPE_FLOAT;
    if (node_is(s->node, "Not")) {
        result = SPELL(s, "Sub", spell_number(s, 1), a);
    } else {
        const struct value *b = edit_cast(s->edit, s->node, s->node->inputs[1], DTYPE_FLOAT);

        result = node_is(s->node, "Xor") ? SPELL(s, "Abs", SPELL(s, "Sub", a, b))
                                         : SPELL(s, node_is(s->node, "And") ? "Mul" : "Max", a, b);
    }
    return edit_cast(s->edit, s->node, result, DTYPE_BOOL);
}

/* Two operands at a time. */
const struct value *lower_variadic(struct speller *s)
{
    bool is_mean = node_is(s->node, "Mean"), adds = is_mean || node_is(s->node, "Sum");
    const struct value *result = s->x;

    if (adds ? !speller_has_reals(s) : s->node->n_inputs == 2)
        return NULL;
    for (uint32_t slot = 1; slot < s->node->n_inputs; slot++)
        result = SPELL(s, adds ? "Add" : s->node->op->type->text, result, s->node->inputs[slot]);
    return is_mean ? SPELL(s, "Div", result, spell_number(s, s->node->n_inputs)) : result;
}

/* For a target that holds every tensor as floats, and so drops no fraction itself. */
static const struct value *truncated(struct speller *s, const struct value *value)
{
    const struct value *sign = SPELL(s, "Sign", value);

    return SPELL(s, "Mul", sign, SPELL(s, "Floor", SPELL(s, "Abs", value)));
}

const struct value *lower_cast(struct speller *s)
{
    if (!speller_has_reals(s) || !dtype_is_integer(s->out->dtype))
        return NULL;
    return edit_cast(s->edit, s->node, truncated(s, s->x), s->out->dtype);
}

/* By a constant, as a product. */
const struct value *lower_div(struct speller *s)
{
    size_t count;
    const double *divisor = fact_reals(s->arena, operand_fact(s, 1), &count);

    if (!speller_has_reals(s) || !divisor || count != 1 || operand_fact(s, 1)->rank > s->in->rank ||
        !(fabs(*divisor) > 1e-4 && fabs(*divisor) < 1e4))
        return NULL;
    return spell_times(s, s->x, 1 / *divisor);
}
