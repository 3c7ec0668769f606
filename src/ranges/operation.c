#include "ranges/operation.h"

#include <stdlib.h>

#define AS_NAME(name) #name,
static const char operation_names[][20] = {OPERATIONS(AS_NAME)};

static int compare_names(const void *a, const void *b)
{
    int first = *(const unsigned char *)a - *(const unsigned char *)b;

    return first ? first : strcmp(a, b);
}

static void read_attributes(struct operation *op, const struct frame *frame,
                            const struct node *node)
{
    static const struct {
        enum operation_code code;
        char first[8], second[8];
        float alpha, beta;
    } rows[] = {
        {DO_Celu, "alpha", "", 1, 0},
        {DO_Clip, "min", "max", -INFINITY, INFINITY},
        {DO_Elu, "alpha", "", 1, 0},
        {DO_HardSigmoid, "alpha", "beta", 0.2f, 0.5f},
        {DO_LeakyRelu, "alpha", "", 0.01f, 0},
        {DO_QuickGelu, "alpha", "", 1.702f, 0},
        {DO_Selu, "alpha", "gamma", 1.67326319f, 1.05070102f},
        {DO_Swish, "alpha", "", 1, 0},
        {DO_ThresholdedRelu, "alpha", "", 1, 0},
    };

    for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
        if (rows[i].code != op->code)
            continue;
        op->alpha = attr_as_float(frame_attr(frame, node, rows[i].first), rows[i].alpha);
        op->beta = attr_as_float(frame_attr(frame, node, rows[i].second), rows[i].beta);
    }
    if (op->code == DO_Gelu &&
        same_text(attr_as_text(frame_attr(frame, node, "approximate"), ""), "tanh"))
        op->code = DO_FastGelu;
    if (op->code == DO_Mod)
        op->alpha = (double)attr_as_int(frame_attr(frame, node, "fmod"), 0);
}

struct operation operation_of(const struct frame *frame, const struct node *node, enum dtype dtype)
{
    const char(*name)[20] = node->op->status == NODE_OPERATOR && !node->is_misfit
                                ? bsearch(node->op->type->text, operation_names, DO_NOTHING,
                                          sizeof *operation_names, compare_names)
                                : NULL;
    struct operation op = {name ? (enum operation_code)(name - operation_names) : DO_NOTHING,
                           node->n_inputs, dtype, 0, 0};

    if (op.code == DO_NOTHING)
        return op;
    read_attributes(&op, frame, node);
    if (op.code == DO_CastLike)
        op.code = DO_Cast;
    /* In training, Dropout scales what it keeps. */
    if (op.code == DO_Dropout && node_input(node, 2))
        op.code = DO_NOTHING;
    if (op.code == DO_Cast || op.code == DO_Dropout)
        op.n_operands = 1;
    if (op.code == DO_Clip || op.code == DO_QuantizeLinear || op.code == DO_DequantizeLinear)
        op.n_operands = 3;
    if (op.n_operands > MOST_OPERANDS || isnan(op.alpha) || isnan(op.beta))
        op.code = DO_NOTHING;
    return op;
}

double operation_default(const struct operation *operation, uint32_t slot)
{
    return operation->code != DO_Clip ? 0 : slot == 1 ? operation->alpha : operation->beta;
}

struct extent operation_domain(enum operation_code code)
{
    switch (code) {
    case DO_Sqrt:
    case DO_Log:
        return (struct extent){0, INFINITY};
    case DO_Acos:
    case DO_Asin:
    case DO_Atanh:
        return (struct extent){-1, 1};
    case DO_Acosh:
        return (struct extent){1, INFINITY};
    default:
        return EXTENT_ANY;
    }
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double softplus(double x)
{
    return MAX(x, 0) + log1p(exp(-fabs(x)));
}

/* clang-format off */
static double unary_at(const struct operation *op, double x)
{
    switch (op->code) {
    case DO_Abs: return fabs(x);
    case DO_Acos: return acos(x);
    case DO_Acosh: return acosh(x);
    case DO_Asin: return asin(x);
    case DO_Asinh: return asinh(x);
    case DO_Atan: return atan(x);
    case DO_Atanh: return atanh(x);
    case DO_Ceil: return ceil(x);
    case DO_Celu: return x > 0 ? x : op->alpha * expm1(x / op->alpha);
    case DO_Cosh: return cosh(x);
    case DO_Elu: return x > 0 ? x : op->alpha * expm1(x);
    case DO_Erf: return erf(x);
    case DO_Exp: return exp(x);
    case DO_FastGelu: return x * (1 + tanh(0.7978845608028654 * (x + 0.044715 * x * x * x))) / 2;
    case DO_Floor: return floor(x);
    case DO_BiasGelu:
    case DO_Gelu: return x * (1 + erf(x * M_SQRT1_2)) / 2;
    case DO_HardSigmoid: return MAX(0, MIN(1, op->alpha * x + op->beta));
    case DO_HardSwish: return x * MAX(0, MIN(1, x / 6 + 0.5));
    case DO_LeakyRelu: return x > 0 ? x : op->alpha * x;
    case DO_Log: return log(x);
    case DO_Mish: return x * tanh(softplus(x));
    case DO_Neg: return -x;
    case DO_Not: return 1 - x;
    case DO_QuickGelu:
    case DO_Swish: return x * sigmoid(op->alpha * x);
    case DO_Relu: return MAX(x, 0);
    case DO_Round: return nearbyint(x);
    case DO_Selu: return op->beta * (x > 0 ? x : op->alpha * expm1(x));
    case DO_Sigmoid: return sigmoid(x);
    case DO_Sign: return (x > 0) - (x < 0);
    case DO_Sinh: return sinh(x);
    case DO_Softplus: return softplus(x);
    case DO_Softsign: return x / (1 + fabs(x));
    case DO_Sqrt: return sqrt(x);
    case DO_Tanh: return tanh(x);
    case DO_ThresholdedRelu: return x > op->alpha ? x : 0;
    default: return x;
    }
}

/* Where the function turns round or jumps, apart from at 0. */
static double turning_point(const struct operation *op)
{
    switch (op->code) {
    case DO_BiasGelu:
    case DO_Gelu: return -0.751791524693564;
    case DO_FastGelu: return -0.752461422071016;
    case DO_HardSwish: return -1.5;
    case DO_Mish: return -1.192431214515495;
    case DO_QuickGelu:
    case DO_Swish: return -1.278464542761074 / op->alpha;
    case DO_ThresholdedRelu: return nextafter(op->alpha, INFINITY);
    default: return 0;
    }
}
/* clang-format on */

static struct extent unary(const struct operation *op, struct extent x)
{
    struct extent domain = operation_domain(op->code), hull = EXTENT_EMPTY;

    if (x.hi < domain.lo || x.lo > domain.hi)
        return EXTENT_ANY;
    x = extent_clamp(x, domain);

    double points[] = {x.lo, x.hi, 0, turning_point(op)};
    for (int i = 0; i < (extent_is_point(x) ? 1 : 4); i++) {
        if (!extent_holds(x, points[i]))
            continue;

        double y = unary_at(op, points[i]);
        if (isnan(y)) /* As x * sigmoid(x) at infinity: its limit. */
            y = unary_at(op, copysign(1e100, points[i]));
        if (isnan(y))
            return EXTENT_ANY;
        hull = extent_hull(hull, extent_at(y));
    }
    return hull;
}

/* Whether `at` plus some multiple of `period` lies within. */
static bool holds_phase(struct extent x, double at, double period)
{
    return !(x.hi - x.lo < period) || at + period * ceil((x.lo - at) / period) <= x.hi;
}

static struct extent wave(double (*function)(double), double crest, struct extent x)
{
    struct extent y = {-1, 1};

    if (!holds_phase(x, crest, 2 * M_PI))
        y.hi = MAX(function(x.lo), function(x.hi));
    if (!holds_phase(x, crest + M_PI, 2 * M_PI))
        y.lo = MIN(function(x.lo), function(x.hi));
    return y;
}

static struct extent truth(bool is_proved, bool is_refuted)
{
    return (struct extent){is_proved, is_proved || !is_refuted};
}

static struct extent greater_of(struct extent a, struct extent b)
{
    return (struct extent){MAX(a.lo, b.lo), MAX(a.hi, b.hi)};
}

static struct extent lesser_of(struct extent a, struct extent b)
{
    return (struct extent){MIN(a.lo, b.lo), MIN(a.hi, b.hi)};
}

static struct extent remainder_of(const struct operation *op, struct extent a, struct extent b)
{
    struct extent sign = op->alpha != 0 ? a : b;
    double most = extent_peak(b) - (dtype_is_integer(op->dtype) && extent_peak(b) >= 1);

    if (a.lo >= 0 && a.hi < b.lo)
        return a;
    return (struct extent){sign.lo < 0 ? -most : 0, sign.hi > 0 ? most : 0};
}

static struct extent quantise(const struct operation *op, const struct extent *x)
{
    struct extent steps = extent_div(x[0], x[1]);

    /* The division is in float, whose rounding can tip a tie. */
    steps = extent_round(steps, DTYPE_FLOAT);
    steps = extent_add((struct extent){nearbyint(steps.lo), nearbyint(steps.hi)}, x[2]);
    return extent_clamp(steps, extent_of_type(op->dtype));
}

static struct extent fold(const struct operation *op, const struct extent *x,
                          struct extent (*combine)(struct extent, struct extent))
{
    struct extent result = x[0];

    for (uint32_t i = 1; i < op->n_operands; i++)
        result = combine(result, x[i]);
    return result;
}

/* A double holds large integers inexactly, so only small ones are known to be equal. */
static struct extent equal(struct extent a, struct extent b)
{
    return truth(extent_is_point(a) && extent_is(b, a.lo) && fabs(a.lo) < 0x1p53,
                 a.hi < b.lo || b.hi < a.lo);
}

struct extent operation_apply(const struct operation *op, const struct extent *x)
{
    switch (op->code) {
    case DO_Add:
    case DO_Sum:
        return fold(op, x, extent_add);
    case DO_Mean:
        return extent_div(fold(op, x, extent_add), extent_at(op->n_operands));
    case DO_Sub:
        return extent_add(x[0], extent_negate(x[1]));
    case DO_Mul:
        return extent_mul(x[0], x[1]);
    case DO_Div:
        return extent_div(x[0], x[1]);
    case DO_Reciprocal:
        return extent_div(extent_at(1), x[0]);
    case DO_Pow:
        return extent_pow(x[0], x[1]);
    case DO_Mod:
        return remainder_of(op, x[0], x[1]);
    case DO_Max:
    case DO_Or:
        return fold(op, x, greater_of);
    case DO_Min:
    case DO_And:
        return fold(op, x, lesser_of);
    case DO_Clip:
        return lesser_of(greater_of(x[0], x[1]), x[2]);
    case DO_PRelu:
        return extent_add(greater_of(x[0], extent_at(0)),
                          extent_mul(lesser_of(x[0], extent_at(0)), x[1]));
    case DO_Where:
        return x[0].lo > 0 ? x[1] : x[0].hi <= 0 ? x[2] : extent_hull(x[1], x[2]);
    case DO_Equal:
        return equal(x[0], x[1]);
    case DO_Xor:
        return extent_add(extent_at(1), extent_negate(equal(x[0], x[1])));
    case DO_Less:
        return truth(x[0].hi < x[1].lo, x[0].lo >= x[1].hi);
    case DO_LessOrEqual:
        return truth(x[0].hi <= x[1].lo, x[0].lo > x[1].hi);
    case DO_Greater:
        return truth(x[0].lo > x[1].hi, x[0].hi <= x[1].lo);
    case DO_GreaterOrEqual:
        return truth(x[0].lo >= x[1].hi, x[0].hi < x[1].lo);
    case DO_Cast:
        return op->dtype == DTYPE_BOOL ? truth(!extent_holds(x[0], 0), extent_is(x[0], 0)) : x[0];
    case DO_QuantizeLinear:
        return quantise(op, x);
    case DO_DequantizeLinear:
        return extent_mul(extent_add(x[0], extent_negate(x[2])), x[1]);
    case DO_Sin:
        return wave(sin, M_PI_2, x[0]);
    case DO_Cos:
        return wave(cos, 0, x[0]);
    case DO_Tan:
        return holds_phase(x[0], M_PI_2, M_PI) ? EXTENT_ANY
                                               : (struct extent){tan(x[0].lo), tan(x[0].hi)};
    case DO_NOTHING:
        return EXTENT_ANY;
    default: /* The second operand of a fused Gelu is a bias. */
        return unary(op, fold(op, x, extent_add));
    }
}
