/* The activations that a runtime makes part of an earlier Conv, and so applies out of turn. */
#include "targets/chains.h"
#include "targets/quirks.h"

static bool is_passed_on(const struct value *value)
{
    return value && value->producer && value->n_uses == 1 && !value->is_returned;
}

/* The x of x * gate(x), where the gate is those operators, last first; else NULL. */
static const struct value *gated(const struct value *value, const char *const *gate)
{
    const struct node *mul = made_by(value, "Mul");

    for (uint32_t slot = 0; mul && mul->n_inputs == 2 && slot < 2; slot++)
        if (mul->inputs[slot] && mul->inputs[slot]->n_uses == 2 &&
            before(mul->inputs[!slot], gate) == mul->inputs[slot] &&
            mul->inputs[!slot]->n_uses == 1)
            return mul->inputs[slot];
    return NULL;
}

/* The x of the product in a SiLU or a Mish that is spelt out; else NULL. */
static const struct value *self_gated(const struct value *value)
{
    const struct value *x = gated(value, WORDS("Sigmoid"));

    return x ? x : gated(value, WORDS("Tanh", "Softplus"));
}

/* The input of a curved activation, which may be spelt out as PyTorch does; else NULL. */
static const struct value *before_curve(const struct value *value)
{
    const struct node *node = value->producer;
    const struct value *x = node_input(node, 0);

    if (x && word_index(WORDS("Elu", "Gelu", "HardSigmoid", "HardSwish", "Mish", "Sigmoid", "Tanh"),
                        node->op->type->text) >= 0)
        return x->n_uses == 1 ? x : NULL;
    if (made_by(value, "Mul") && value_tensor(node_input(node, 1)))
        return x && x->n_uses == 1 ? gated(x, WORDS("Add", "Erf", "Div")) : NULL;
    return self_gated(value);
}

/* Of a BatchNormalization: it joins a Conv as well, which applies it before the activation. */
enum truth has_curved_conv(struct judge *judge, const struct value *value)
{
    const struct value *activated = node_input(value->producer, 0);
    const struct value *x = is_passed_on(activated) ? before_curve(activated) : NULL;
    const struct node *conv = x && !x->is_returned ? made_by(x, "Conv") : NULL;

    (void)judge;
    return truth_of(conv && value_tensor(node_input(conv, 1)));
}

/* Whether all that reads it is one activation that falls somewhere, so a maximum cannot pass it. */
static bool feeds_dip(const struct value *value)
{
    if (value->n_uses == 1)
        return word_index(WORDS("Abs", "Gelu", "HardSwish", "Mish", "Swish"),
                          value->uses->node->op->type->text) >= 0;
    for (uint32_t i = 0; value->n_uses == 2 && i < 2; i++) {
        const struct value *result = node_output(value->uses[i].node, 0);

        if (self_gated(result) == value || (made_by(result, "Div") && only_reader(result, "Erf")))
            return true;
    }
    return false;
}

/* Whether OpenVINO makes the node part of the weights and bias of the Conv that it reads. */
static bool is_absorbed(const struct node *node, const struct node *conv)
{
    const struct tensor *weights = value_tensor(node_input(conv, 1));
    const struct tensor *operand = value_tensor(node_input(node, 1));

    if (node_is(node, "Identity"))
        return true;
    if (!weights || !weights->rank || !operand)
        return false;
    if (word_index(WORDS("Add", "Div", "Mul", "Sub"), node->op->type->text) < 0)
        return node_is(node, "BatchNormalization");
    if (operand->count == 1)
        return !node_is(node, "Add") || node_input(conv, 2);
    return operand->count == weights->dims[0] && operand->dims[operand->rank - 1] == 1;
}

/* Of a MaxPool: OpenVINO moves the activation after it into the Conv before it. */
enum truth has_leaping_activation(struct judge *judge, const struct value *value)
{
    const struct value *pooled = node_input(value->producer, 0);

    (void)judge;
    if (value->is_returned || !is_passed_on(pooled) || !feeds_dip(value))
        return TRUTH_NO;

    const struct value *x = node_input(pooled->producer, 0);
    return truth_of(made_by(pooled, "Conv") || (is_passed_on(x) && made_by(x, "Conv") &&
                                                is_absorbed(pooled->producer, x->producer)));
}
