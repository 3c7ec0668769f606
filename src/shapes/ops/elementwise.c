/* Operators that work on each element, or on the elements that broadcasting brings together. */
#include "shapes/values/operands.h"
#include "shapes/values/track.h"

enum { FIRST_OPSET_WITH_BROADCAST = 7, FIRST_OPSET_WITH_VARIADIC_BROADCAST = 8 };

static bool has_shape_of_first(struct infer *in, uint32_t slot)
{
    const struct fact *a = infer_input(in, 0), *b = infer_input(in, slot);
    bool fits = a->rank == b->rank;

    for (int i = 0; fits && i < a->rank; i++)
        fits = infer_require_equal(in, a->dims[i], b->dims[i]);
    return fits || a->rank < 0 || b->rank < 0;
}

static bool check_unbroadcast(struct infer *in, uint32_t slot, const char *help)
{
    if (has_shape_of_first(in, slot))
        return true;
    finding_help(fail_between(in, FAULT_BROADCAST, 0, slot,
                              "shapes %s and %s differ, and %s does not broadcast at opset %d",
                              infer_shape_text(in, 0), infer_shape_text(in, slot),
                              in->node->op->signature->name, in->opset),
                 "%s", help);
    return false;
}

/* Before opset 7, only B stretches, on request, over the axes of A that start at `axis`. */
static bool check_legacy_broadcast(struct infer *in)
{
    const struct fact *a = infer_input(in, 0), *b = infer_input(in, 1);

    if (!infer_attr_int(in, "broadcast", 0))
        return check_unbroadcast(in, 1, "Set broadcast to 1, or move the model to opset 7.");
    if (a->rank < 0 || b->rank < 0 || (b->rank <= a->rank && fact_small_count(b) == 1))
        return true;

    int64_t axis = infer_attr_int(in, "axis", -1);
    int64_t first = axis < 0 ? a->rank - b->rank : axis;
    bool fits = first >= 0 && first <= a->rank - b->rank;
    for (int i = 0; fits && i < b->rank; i++)
        fits = infer_require(in, is_either(in, b->dims[i], a->dims[first + i], dim_const(1)));
    if (!fits)
        fail_between(in, FAULT_BROADCAST, 0, 1, "B %s does not match A %s from axis %" PRId64,
                     infer_shape_text(in, 1), infer_shape_text(in, 0), MAX(first, 0));
    return fits;
}

static void binary(struct infer *in, enum operation operation)
{
    if (in->opset >= FIRST_OPSET_WITH_BROADCAST) {
        if (!infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 1}, 2))
            return;
    } else {
        infer_same_shape(in);
        if (!check_legacy_broadcast(in) || infer_attr(in, "axis"))
            return;
    }
    track_binary(in, infer_output(in, 0), operation, infer_input(in, 0), infer_input(in, 1));
}

static bool holds_zero(struct infer *in, const struct fact *fact)
{
    size_t count = 0;
    const struct dim *elements = fact_elements(fact, &count);

    for (size_t i = 0; elements && i < count; i++)
        if (dim_is(elements[i], 0))
            return true;
    if (elements)
        return false;

    struct spread spread = fact_spread(in->pool, fact);
    return dim_is(spread.least, 0) || dim_is(spread.greatest, 0);
}

/* Integers have no infinity, so a division by 0 has no result. */
static void divide(struct infer *in, enum operation operation)
{
    const struct fact *divisor = infer_input(in, 1);

    binary(in, operation);
    if (!dtype_is_integer(divisor->dtype) || !divisor->contents || !holds_zero(in, divisor))
        return;

    struct dim is_empty = dim_eq(in->pool, fact_count(in->pool, infer_output(in, 0)), dim_const(0));
    REQUIRE(in, is_empty, FAULT_INPUT_VALUE, 1, NO_SLOT,
            "B holds 0, and an integer cannot be divided by that");
}

static void variadic(struct infer *in, enum operation operation)
{
    uint32_t count = in->node->n_inputs;
    struct fact *out = infer_output(in, 0);

    if (in->opset >= FIRST_OPSET_WITH_VARIADIC_BROADCAST) {
        uint32_t *slots = NEW_ARRAY(in->arena, uint32_t, count);

        for (uint32_t i = 0; i < count; i++)
            slots[i] = i;
        if (!infer_broadcast_inputs(in, 0, slots, count))
            return;
    } else {
        for (uint32_t i = 1; i < count; i++)
            if (!check_unbroadcast(in, i,
                                   "Expand the smaller input, or move the model to opset 8."))
                return;
        infer_same_shape(in);
    }
    if (count == 1)
        track_same(out, infer_input(in, 0));
    for (uint32_t i = 1; i < count; i++)
        track_binary(in, out, operation, i == 1 ? infer_input(in, 0) : out, infer_input(in, i));
}

static void unary(struct infer *in, enum operation operation)
{
    infer_same_shape(in);
    track_unary(in, infer_output(in, 0), operation, infer_input(in, 0));
}

#define SHAPE_FUNCTION(name, kind, operation)                                                      \
    static void name(struct infer *in)                                                             \
    {                                                                                              \
        kind(in, operation);                                                                       \
    }

// clang-format off
SHAPE_FUNCTION(infer_add, binary, DO_ADD)
SHAPE_FUNCTION(infer_sub, binary, DO_SUB)
SHAPE_FUNCTION(infer_mul, binary, DO_MUL)
SHAPE_FUNCTION(infer_div, divide, DO_DIV)
SHAPE_FUNCTION(infer_pow, binary, DO_POW)
SHAPE_FUNCTION(infer_and, binary, DO_AND)
SHAPE_FUNCTION(infer_or, binary, DO_OR)
SHAPE_FUNCTION(infer_xor, binary, DO_XOR)
SHAPE_FUNCTION(infer_bitwise_and, binary, DO_BIT_AND)
SHAPE_FUNCTION(infer_bitwise_or, binary, DO_BIT_OR)
SHAPE_FUNCTION(infer_bitwise_xor, binary, DO_BIT_XOR)
SHAPE_FUNCTION(infer_equal, binary, DO_EQUAL)
SHAPE_FUNCTION(infer_less, binary, DO_LESS)
SHAPE_FUNCTION(infer_less_or_equal, binary, DO_LESS_OR_EQUAL)
SHAPE_FUNCTION(infer_greater, binary, DO_GREATER)
SHAPE_FUNCTION(infer_greater_or_equal, binary, DO_GREATER_OR_EQUAL)
SHAPE_FUNCTION(infer_sum, variadic, DO_ADD)
SHAPE_FUNCTION(infer_min, variadic, DO_MIN)
SHAPE_FUNCTION(infer_max, variadic, DO_MAX)
SHAPE_FUNCTION(infer_mean, variadic, DO_NOTHING)
SHAPE_FUNCTION(infer_neg, unary, DO_NEG)
SHAPE_FUNCTION(infer_abs, unary, DO_ABS)
SHAPE_FUNCTION(infer_sign, unary, DO_SIGN)
SHAPE_FUNCTION(infer_relu, unary, DO_RELU)
SHAPE_FUNCTION(infer_not, unary, DO_NOT)
SHAPE_FUNCTION(infer_floor, unary, DO_FLOOR)
SHAPE_FUNCTION(infer_ceil, unary, DO_CEIL)
SHAPE_FUNCTION(infer_round, unary, DO_ROUND)
SHAPE_FUNCTION(infer_sqrt, unary, DO_SQRT)
SHAPE_FUNCTION(infer_reciprocal, unary, DO_RECIPROCAL)
// clang-format on

static void infer_mod(struct infer *in)
{
    int64_t is_fmod = infer_attr_int(in, "fmod", 0);
    enum dtype dtype = infer_input(in, 0)->dtype;

    divide(in, is_fmod ? DO_FMOD : DO_MOD);
    if (is_fmod != 0 && is_fmod != 1)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "fmod is %" PRId64 ", expected 0 or 1", is_fmod);
    else if (!is_fmod && dtype_is_float(dtype))
        finding_help(infer_fail(in, FAULT_ATTRIBUTE_VALUE, "fmod is 0, expected 1 for %s inputs",
                                dtype_name(dtype)),
                     "Set fmod to 1; the result then has the sign of the dividend.");
}

static void infer_bit_shift(struct infer *in)
{
    int direction = infer_attr_choice(in, "direction", WORDS("LEFT", "RIGHT"), 0);

    binary(in, direction < 0 ? DO_NOTHING : direction ? DO_SHIFT_RIGHT : DO_SHIFT_LEFT);
}

static void infer_gelu(struct infer *in)
{
    infer_same_shape(in);
    infer_attr_choice(in, "approximate", WORDS("none", "tanh"), 0);
}

static void infer_prelu(struct infer *in)
{
    const struct fact *x = infer_input(in, 0);

    infer_same_shape(in);
    /* Earlier versions do not say how the slope is laid out; exporters wrote one per channel. */
    if (in->opset >= FIRST_OPSET_WITH_BROADCAST && x->rank >= 0)
        expect_broadcast_to(in, FAULT_BROADCAST, 1, x->dims, x->rank);
}

static void clip_to(struct infer *in, uint32_t slot, const char *name, enum operation operation)
{
    struct fact *out = infer_output(in, 0), bound = *infer_input(in, slot);

    if (infer_attr(in, name)) {
        union element value = {.real = real_const(infer_attr_float(in, name, 0))};
        struct calculator calc = calculator_for(in, out);

        bound.dtype = out->dtype;
        bound.rank = 0;
        track_fill(in, &bound, element_cast(&calc, DTYPE_FLOAT, value));
    } else if (!infer_has_input(in, slot)) {
        return;
    }
    track_binary(in, out, operation, out, &bound);
}

static void infer_clip(struct infer *in)
{
    infer_same_shape(in);
    if (!expect_scalar(in, 1) || !expect_scalar(in, 2) || !infer_input(in, 0)->contents)
        return;
    track_same(infer_output(in, 0), infer_input(in, 0));
    clip_to(in, 1, "min", DO_MAX);
    clip_to(in, 2, "max", DO_MIN);
}

static union element element_at(const struct fact *out, const struct fact *source, int position)
{
    const union element *elements =
        out->dtype == source->dtype ? fact_small_elements(source) : NULL;

    return elements ? elements[broadcast_position(out, source, position)] : ELEMENT_UNKNOWN;
}

static void infer_where(struct infer *in)
{
    const struct fact *condition = infer_input(in, 0);
    struct fact *out = infer_output(in, 0);
    int count;

    if (!infer_broadcast_inputs(in, 0, (const uint32_t[]){0, 1, 2}, 3) || !condition->contents ||
        condition->dtype != DTYPE_BOOL)
        return;

    struct calculator calc = calculator_for(in, out);
    const union element *choices = fact_small_elements(condition);
    union element *result = choices ? track_elements(in, out, &count) : NULL;
    for (int i = 0; result && i < count; i++)
        result[i] = element_select(&calc, choices[broadcast_position(out, condition, i)].integer,
                                   element_at(out, infer_input(in, 1), i),
                                   element_at(out, infer_input(in, 2), i));
    if (result)
        return;

    struct spread choice = fact_spread(in->pool, condition);
    if (spread_is_uniform(&choice) && dim_is_const(choice.first))
        track_repeat(in, out, infer_input(in, choice.first.constant ? 1 : 2));
}

const struct shape_function shapes_elementwise[] = {
    {DOMAIN_ONNX, "Abs", infer_abs},
    {DOMAIN_ONNX, "Acos", infer_same_shape},
    {DOMAIN_ONNX, "Acosh", infer_same_shape},
    {DOMAIN_ONNX, "Add", infer_add},
    {DOMAIN_ONNX, "Affine", infer_same_shape},
    {DOMAIN_ONNX, "And", infer_and},
    {DOMAIN_ONNX, "Asin", infer_same_shape},
    {DOMAIN_ONNX, "Asinh", infer_same_shape},
    {DOMAIN_ONNX, "Atan", infer_same_shape},
    {DOMAIN_ONNX, "Atanh", infer_same_shape},
    {DOMAIN_ONNX, "BitShift", infer_bit_shift},
    {DOMAIN_ONNX, "BitwiseAnd", infer_bitwise_and},
    {DOMAIN_ONNX, "BitwiseNot", infer_same_shape},
    {DOMAIN_ONNX, "BitwiseOr", infer_bitwise_or},
    {DOMAIN_ONNX, "BitwiseXor", infer_bitwise_xor},
    {DOMAIN_ONNX, "Ceil", infer_ceil},
    {DOMAIN_ONNX, "Celu", infer_same_shape},
    {DOMAIN_ONNX, "Clip", infer_clip},
    {DOMAIN_ONNX, "Cos", infer_same_shape},
    {DOMAIN_ONNX, "Cosh", infer_same_shape},
    {DOMAIN_ONNX, "Div", infer_div},
    {DOMAIN_ONNX, "Elu", infer_same_shape},
    {DOMAIN_ONNX, "Equal", infer_equal},
    {DOMAIN_ONNX, "Erf", infer_same_shape},
    {DOMAIN_ONNX, "Exp", infer_same_shape},
    {DOMAIN_ONNX, "Floor", infer_floor},
    {DOMAIN_ONNX, "Gelu", infer_gelu},
    {DOMAIN_ONNX, "Greater", infer_greater},
    {DOMAIN_ONNX, "GreaterOrEqual", infer_greater_or_equal},
    {DOMAIN_ONNX, "HardSigmoid", infer_same_shape},
    {DOMAIN_ONNX, "HardSwish", infer_same_shape},
    {DOMAIN_ONNX, "IsInf", infer_same_shape},
    {DOMAIN_ONNX, "IsNaN", infer_same_shape},
    {DOMAIN_ONNX, "LeakyRelu", infer_same_shape},
    {DOMAIN_ONNX, "Less", infer_less},
    {DOMAIN_ONNX, "LessOrEqual", infer_less_or_equal},
    {DOMAIN_ONNX, "Log", infer_same_shape},
    {DOMAIN_ONNX, "Max", infer_max},
    {DOMAIN_ONNX, "Mean", infer_mean},
    {DOMAIN_ONNX, "Min", infer_min},
    {DOMAIN_ONNX, "Mish", infer_same_shape},
    {DOMAIN_ONNX, "Mod", infer_mod},
    {DOMAIN_ONNX, "Mul", infer_mul},
    {DOMAIN_ONNX, "Neg", infer_neg},
    {DOMAIN_ONNX, "Not", infer_not},
    {DOMAIN_ONNX, "Or", infer_or},
    {DOMAIN_ONNX, "PRelu", infer_prelu},
    {DOMAIN_ONNX, "ParametricSoftplus", infer_same_shape},
    {DOMAIN_ONNX, "Pow", infer_pow},
    {DOMAIN_ONNX, "Reciprocal", infer_reciprocal},
    {DOMAIN_ONNX, "Relu", infer_relu},
    {DOMAIN_ONNX, "Round", infer_round},
    {DOMAIN_ONNX, "Scale", infer_same_shape},
    {DOMAIN_ONNX, "ScaledTanh", infer_same_shape},
    {DOMAIN_ONNX, "Selu", infer_same_shape},
    {DOMAIN_ONNX, "Shrink", infer_same_shape},
    {DOMAIN_ONNX, "Sigmoid", infer_same_shape},
    {DOMAIN_ONNX, "Sign", infer_sign},
    {DOMAIN_ONNX, "Sin", infer_same_shape},
    {DOMAIN_ONNX, "Sinh", infer_same_shape},
    {DOMAIN_ONNX, "Softplus", infer_same_shape},
    {DOMAIN_ONNX, "Softsign", infer_same_shape},
    {DOMAIN_ONNX, "Sqrt", infer_sqrt},
    {DOMAIN_ONNX, "Sub", infer_sub},
    {DOMAIN_ONNX, "Sum", infer_sum},
    {DOMAIN_ONNX, "Swish", infer_same_shape},
    {DOMAIN_ONNX, "Tan", infer_same_shape},
    {DOMAIN_ONNX, "Tanh", infer_same_shape},
    {DOMAIN_ONNX, "ThresholdedRelu", infer_same_shape},
    {DOMAIN_ONNX, "Where", infer_where},
    {DOMAIN_ONNX, "Xor", infer_xor},
    {0},
};
