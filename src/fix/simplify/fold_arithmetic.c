/* Folding the operators that compute with elements, one at a time. */
#include "fix/simplify/fold.h"

#include "format/payload.h"

#include <float.h>
#include <math.h>

static const union number *numbers_of(const struct folding *f, const struct tensor *tensor)
{
    if (dtype_is_float(tensor->dtype))
        return (const void *)payload_reals(f->scratch, tensor, INT64_MAX);
    return (const void *)payload_ints(f->scratch, tensor, INT64_MAX);
}

/* An operand's elements, broadcast to the result's shape; NULL if they cannot be had. */
static union number *spread_operand(const struct folding *f, uint32_t slot)
{
    const struct tensor *tensor = slot < f->node->n_inputs ? f->operands[slot] : NULL;
    const union number *own =
        tensor && tensor->rank <= f->layout.rank ? numbers_of(f, tensor) : NULL;

    if (!own)
        return NULL;

    union number *all = (void *)broadcast_offsets(f, tensor);
    for (int64_t i = 0; i < f->count; i++)
        all[i] = own[all[i].whole];
    return all;
}

static double reciprocal(double x)
{
    return 1 / x;
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double relu(double x)
{
    return x < 0 ? 0 : x;
}

static double negative(double x)
{
    return -x;
}

static const struct {
    const char *op;
    double (*apply)(double);
} functions[] = {
    {"Abs", fabs},  {"Ceil", ceil},    {"Cos", cos},
    {"Erf", erf},   {"Exp", exp},      {"Floor", floor},
    {"Log", log},   {"Neg", negative}, {"Reciprocal", reciprocal},
    {"Relu", relu}, {"Round", rint},   {"Sigmoid", sigmoid},
    {"Sin", sin},   {"Sqrt", sqrt},    {"Tanh", tanh},
};

static bool apply_function(const struct folding *f, union number *x)
{
    bool is_real = dtype_is_float(f->layout.dtype), is_not = node_is(f->node, "Not");

    for (size_t k = 0; is_real && k < ARRAY_LEN(functions); k++) {
        if (!node_is(f->node, functions[k].op))
            continue;
        for (int64_t i = 0; i < f->count; i++)
            x[i].real = functions[k].apply(x[i].real);
        return true;
    }
    if (!is_not && !node_is(f->node, "Neg") && !node_is(f->node, "Abs"))
        return false;

    bool is_abs = node_is(f->node, "Abs");
    for (int64_t i = 0; i < f->count; i++)
        if (is_not || !is_abs || x[i].whole < 0)
            x[i].whole = is_not ? !x[i].whole : (int64_t)(0 - (uint64_t)x[i].whole);
    return true;
}

static bool apply_cast(const struct folding *f, union number *x)
{
    bool is_real = dtype_is_float(f->operands[0]->dtype);
    int64_t lowest, highest;
    bool to_real = !dtype_int_range(f->layout.dtype, &lowest, &highest);

    for (int64_t i = 0; i < f->count; i++) {
        if (f->layout.dtype == DTYPE_BOOL)
            x[i].whole = is_real ? x[i].real != 0 : x[i].whole != 0;
        else if (to_real && !is_real)
            x[i].real = f->layout.dtype == DTYPE_DOUBLE ? (double)x[i].whole : (float)x[i].whole;
        else if (is_real && !to_real && x[i].real > (double)lowest - 1 &&
                 x[i].real < (double)highest + 1)
            x[i].whole = (int64_t)x[i].real;
        else if (is_real && !to_real)
            return false; /* Out of range, the result is the processor's own. */
    }
    return true;
}

enum binary { ADD, SUB, MUL, DIV, MOD, POW, LEAST, GREATEST, AND, OR, XOR, EQ, LT, LE, GT, GE };

/* In that order. */
#define BINARY_OPS                                                                                 \
    WORDS("Add", "Sub", "Mul", "Div", "Mod", "Pow", "Min", "Max", "And", "Or", "Xor", "Equal",     \
          "Less", "LessOrEqual", "Greater", "GreaterOrEqual")

static bool compare(enum binary op, bool is_less, bool is_equal, bool is_greater)
{
    return (is_less && (op == LT || op == LE)) || (is_greater && (op == GT || op == GE)) ||
           (is_equal && op != LT && op != GT);
}

static bool combine_reals(enum binary op, union number *x, double b)
{
    double a = x->real;

    if (op >= EQ)
        x->whole = compare(op, a<b, a == b, a> b);
    else if (op == LEAST || op == GREATEST)
        x->real = (a < b) == (op == LEAST) ? a : b;
    else
        x->real = op == ADD   ? a + b
                  : op == SUB ? a - b
                  : op == MUL ? a * b
                  : op == DIV ? a / b
                  : op == MOD ? fmod(a, b)
                              : pow(a, b);
    return !isnan(a) && !isnan(b);
}

static bool combine_wholes(enum binary op, bool is_fmod, int64_t *x, int64_t b)
{
    int64_t a = *x;

    switch (op) {
    case ADD:
        return checked_add(a, b, x);
    case SUB:
        return checked_sub(a, b, x);
    case MUL:
        return checked_mul(a, b, x);
    case DIV:
    case MOD:
        if (!b || a == INT64_MIN)
            return false;
        *x = op == DIV ? a / b : a % b + (!is_fmod && a % b && (a < 0) != (b < 0) ? b : 0);
        return true;
    case POW:
        return false;
    default:
        *x = op >= EQ                   ? compare(op, a<b, a == b, a> b)
             : op == XOR                ? a != b
             : op == LEAST || op == AND ? MIN(a, b)
                                        : MAX(a, b);
        return true;
    }
}

static bool apply_binary(const struct folding *f, enum binary op, union number *x)
{
    bool is_real = dtype_is_float(f->operands[0]->dtype),
         is_fmod = node_attr_int(f->node, "fmod", 0);

    for (uint32_t slot = 1; slot < f->node->n_inputs; slot++) {
        const union number *y = spread_operand(f, slot);
        bool is_whole = y && !dtype_is_float(f->operands[slot]->dtype);

        if (!y || (!is_real && !is_whole))
            return false;
        for (int64_t i = 0; i < f->count; i++)
            if (is_real ? !combine_reals(op, &x[i], is_whole ? (double)y[i].whole : y[i].real)
                        : !combine_wholes(op, is_fmod, &x[i].whole, y[i].whole))
                return false;
    }
    return true;
}

static bool apply_where(const struct folding *f, union number *x)
{
    const union number *a = spread_operand(f, 1), *b = spread_operand(f, 2);

    for (int64_t i = 0; a && b && i < f->count; i++)
        x[i] = x[i].whole ? a[i] : b[i];
    return a && b;
}

/* With fractions, the result depends on whether a runtime multiplies or keeps adding. */
static union number *count_up(const struct folding *f)
{
    const union number *start = numbers_of(f, f->operands[0]);
    const union number *step =
        f->node->n_inputs > 2 && f->operands[2] ? numbers_of(f, f->operands[2]) : NULL;
    union number *x = NEW_ARRAY(f->scratch, union number, f->count);
    bool is_real = dtype_is_float(f->layout.dtype);

    if (!start || !step ||
        (is_real && (f->layout.dtype == DTYPE_FLOAT16 || start->real != rint(start->real) ||
                     step->real != rint(step->real) ||
                     fabs(start->real) + fabs(step->real) * (double)f->count > 1 << 24)))
        return NULL;
    x[0] = *start;
    for (int64_t i = 1; i < f->count; i++)
        x[i] = is_real ? (union number){.real = x[i - 1].real + step->real}
                       : (union number){.whole = x[i - 1].whole + step->whole};
    return x;
}

static union number *sum_up(const struct folding *f)
{
    struct int_list axis = ints_of(f->s, f->node, 1, "axis");
    union number *x = spread_operand(f, 0);
    int64_t strides[MOST_FOLDED_AXES];

    if (!x || axis.count != 1 || node_attr_int(f->node, "exclusive", 0) ||
        node_attr_int(f->node, "reverse", 0))
        return NULL;
    strides_of(f->layout.rank, f->layout.dims, strides);

    int64_t along = (axis.items[0] + f->layout.rank) % f->layout.rank, step = strides[along];
    for (int64_t i = 0; i < f->count; i++) {
        if (i / step % f->layout.dims[along] == 0)
            continue;
        if (dtype_is_float(f->layout.dtype))
            x[i].real += x[i - step].real;
        else if (!checked_add(x[i].whole, x[i - step].whole, &x[i].whole))
            return NULL;
    }
    return x;
}

static union number *compute(const struct folding *f)
{
    const struct node *node = f->node;

    if (node_is(node, "Range"))
        return count_up(f);
    if (node_is(node, "CumSum"))
        return sum_up(f);
    if (!node_has(node, OP_ELEMENTWISE))
        return (void *)fold_sums(f);

    union number *x = spread_operand(f, 0);
    int binary = word_index(BINARY_OPS, node->op->type->text);
    bool is_done = x && (node_is(node, "Cast")    ? apply_cast(f, x)
                         : node_is(node, "Where") ? apply_where(f, x)
                         : binary >= 0            ? apply_binary(f, (enum binary)binary, x)
                                                  : apply_function(f, x));
    return is_done ? x : NULL;
}

/* A NaN or an overflow stays with the node that makes it, where `check` can name it. */
static bool is_finite(const struct folding *f, const union number *x)
{
    double largest = f->layout.dtype == DTYPE_FLOAT16  ? 65504
                     : f->layout.dtype == DTYPE_DOUBLE ? DBL_MAX
                                                       : FLT_MAX;
    bool may_be_infinite = node_is(f->node, "Where");

    for (int64_t i = 0; dtype_is_float(f->layout.dtype) && i < f->count; i++)
        if (!(fabs(x[i].real) <= largest) && !(may_be_infinite && isinf(x[i].real)))
            return false;
    return true;
}

const struct tensor *fold_arithmetic(const struct folding *f)
{
    const union number *x = compute(f);

    return x && is_finite(f, x) ? store_numbers(f->s, f->layout, x) : NULL;
}
