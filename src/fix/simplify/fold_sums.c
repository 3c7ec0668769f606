/* Folding the operators that make each real number from many: products and reductions. */
#include "fix/simplify/fold.h"

#include "format/payload.h"
#include "targets/folding.h"

#include <math.h>

static const double *reals_of(const struct folding *f, uint32_t slot)
{
    return payload_reals(f->scratch, f->operands[slot], INT64_MAX);
}

static const struct tensor *optional_operand(const struct folding *f, uint32_t slot)
{
    return slot < f->node->n_inputs ? f->operands[slot] : NULL;
}

/* Inference may have known the result's shape without knowing that the operands fit. */
static bool ends_at(const struct folding *f, uint32_t slot, int64_t last_offset)
{
    return last_offset >= 0 && last_offset == f->operands[slot]->count - 1;
}

/* How an operand's offset moves with each axis of the result, and with the one that is summed. */
struct factor {
    int64_t strides[MOST_FOLDED_AXES], step;
};

static double *contract(const struct folding *f, const struct factor factors[2], int64_t length)
{
    int64_t work, *left = &f->s->allowance->products;

    if (!checked_mul(f->count, length, &work) || work > *left)
        return NULL;
    *left -= work;

    const double *a = reals_of(f, 0), *b = reals_of(f, 1);
    const int64_t *in_a =
        offsets_of(f->scratch, f->layout.rank, f->layout.dims, 0, factors[0].strides);
    const int64_t *in_b =
        offsets_of(f->scratch, f->layout.rank, f->layout.dims, 0, factors[1].strides);
    if (!a || !b || !ends_at(f, 0, in_a[f->count - 1] + (length - 1) * factors[0].step) ||
        !ends_at(f, 1, in_b[f->count - 1] + (length - 1) * factors[1].step))
        return NULL;

    double *y = NEW_ARRAY(f->scratch, double, f->count);
    for (int64_t i = 0; i < f->count; i++) {
        double sum = 0;

        for (int64_t k = 0; k < length; k++)
            sum += a[in_a[i] + k * factors[0].step] * b[in_b[i] + k * factors[1].step];
        y[i] = sum;
    }
    return y;
}

/* `offsets` are those of input 2, which may be missing. */
static double *add_bias(const struct folding *f, double *y, const int64_t *offsets)
{
    const double *bias = offsets && ends_at(f, 2, offsets[f->count - 1]) ? reals_of(f, 2) : NULL;
    double alpha = node_attr_float(f->node, "alpha", 1), beta = node_attr_float(f->node, "beta", 1);

    for (int64_t i = 0; y && i < f->count; i++)
        y[i] = alpha * y[i] + (bias ? beta * bias[offsets[i]] : 0);
    return bias || !offsets ? y : NULL;
}

/* MatMul and Gemm. */
static double *multiply(const struct folding *f)
{
    struct factor factors[2] = {0};
    int rank = f->layout.rank;
    int64_t length = 0;

    for (int slot = 0; slot < 2; slot++) {
        const struct tensor *tensor = f->operands[slot];
        int own = tensor->rank;

        if (own < 2 || own > rank)
            return NULL;

        bool sums_columns = !slot == !node_attr_int(f->node, slot ? "transB" : "transA", 0);
        int64_t *strides = factors[slot].strides, columns = tensor->dims[own - 1];
        broadcast_strides(tensor, rank, strides);
        strides[rank - 2 + slot] = sums_columns ? columns : 1;
        strides[rank - 1 - slot] = 0;
        factors[slot].step = sums_columns ? 1 : columns;
        length = tensor->dims[own - 2 + sums_columns];
    }

    const struct tensor *bias = optional_operand(f, 2);
    if (bias && bias->rank > rank)
        return NULL;
    return add_bias(f, contract(f, factors, length), bias ? broadcast_offsets(f, bias) : NULL);
}

/* With a kernel of 1, as projects a table of positions. */
static double *convolve(const struct folding *f)
{
    const struct tensor *x = f->operands[0], *weights = f->operands[1];
    struct factor factors[2] = {[1].step = 1};
    int64_t filters[MOST_FOLDED_AXES] = {[1] = 1};

    if (x->rank < 3 || x->rank != f->layout.rank || weights->rank != x->rank ||
        node_attr_int(f->node, "group", 1) != 1)
        return NULL;
    for (int axis = 2; axis < x->rank; axis++)
        if (weights->dims[axis] != 1 || x->dims[axis] != f->layout.dims[axis] ||
            attr_item(node_attr(f->node, "strides"), axis - 2, 1) != 1)
            return NULL;
    strides_of(x->rank, x->dims, factors[0].strides);
    factors[0].step = factors[0].strides[1];
    factors[0].strides[1] = 0;
    factors[1].strides[1] = x->dims[1];
    return add_bias(f, contract(f, factors, x->dims[1]),
                    optional_operand(f, 2)
                        ? offsets_of(f->scratch, x->rank, f->layout.dims, 0, filters)
                        : NULL);
}

/* For each element of input 0, its place once those axes have a size of 1. */
static const int64_t *groups_of(const struct folding *f, struct int_list axes)
{
    const struct tensor *x = f->operands[0];
    int64_t dims[MOST_FOLDED_AXES], strides[MOST_FOLDED_AXES];
    struct tensor reduced = {.rank = x->rank, .dims = dims};

    if (axes.count < 0 || !x->count || !x->rank)
        return NULL;
    for (int axis = 0; axis < x->rank; axis++)
        dims[axis] = axes.count ? x->dims[axis] : 1;
    for (int i = 0; i < axes.count; i++)
        dims[(axes.items[i] % x->rank + x->rank) % x->rank] = 1;
    broadcast_strides(&reduced, x->rank, strides);
    return offsets_of(f->scratch, x->rank, x->dims, 0, strides);
}

static double *reduce(const struct folding *f)
{
    enum { SUM, MEAN, SQUARES, NORM, GREATEST, LEAST };
    int kind = word_index(
        WORDS("ReduceSum", "ReduceMean", "ReduceSumSquare", "ReduceL2", "ReduceMax", "ReduceMin"),
        f->node->op->type->text);
    const int64_t *groups = kind < 0 || node_attr_int(f->node, "noop_with_empty_axes", 0)
                                ? NULL
                                : groups_of(f, ints_of(f->s, f->node, 1, "axes"));
    const double *x = groups ? reals_of(f, 0) : NULL;
    int64_t count = f->operands[0]->count;

    if (!x || groups[count - 1] != f->count - 1)
        return NULL;

    double *y = NEW_ARRAY(f->scratch, double, f->count);
    for (int64_t i = 0; kind >= GREATEST && i < count; i++)
        y[groups[i]] = x[i];
    for (int64_t i = 0; i < count; i++) {
        double *to = &y[groups[i]];

        if (kind < GREATEST)
            *to += kind >= SQUARES ? x[i] * x[i] : x[i];
        else if (isnan(x[i]) || (kind == GREATEST ? x[i] > *to : x[i] < *to))
            *to = x[i];
    }
    for (int64_t i = 0; i < f->count; i++)
        y[i] = kind == MEAN   ? y[i] * (double)f->count / (double)count
               : kind == NORM ? sqrt(y[i])
                              : y[i];
    return y;
}

double *fold_sums(const struct folding *f)
{
    if (!dtype_is_float(f->layout.dtype))
        return NULL;
    if (node_is(f->node, "MatMul") || node_is(f->node, "Gemm"))
        return multiply(f);
    return node_is(f->node, "Conv") ? convolve(f) : reduce(f);
}
