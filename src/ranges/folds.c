/* Reductions, pooling and running sums. Within a node, sums are taken to be kept in float. */
#include "ranges/step.h"

enum fold_kind { FOLD_SUM, FOLD_MEAN, FOLD_MAX, FOLD_MIN, FOLD_PRODUCT };

/* The fold of `before` of each element, and then `after` of that. Pow squares. */
struct fold {
    char name[24];
    enum fold_kind kind;
    enum operation_code before, after;
};

static const struct fold folds[] = {
    {"ReduceSum", FOLD_SUM, DO_NOTHING, DO_NOTHING},
    {"ReduceMean", FOLD_MEAN, DO_NOTHING, DO_NOTHING},
    {"ReduceMax", FOLD_MAX, DO_NOTHING, DO_NOTHING},
    {"ReduceMin", FOLD_MIN, DO_NOTHING, DO_NOTHING},
    {"ReduceProd", FOLD_PRODUCT, DO_NOTHING, DO_NOTHING},
    {"ReduceL1", FOLD_SUM, DO_Abs, DO_NOTHING},
    {"ReduceL2", FOLD_SUM, DO_Pow, DO_Sqrt},
    {"ReduceSumSquare", FOLD_SUM, DO_Pow, DO_NOTHING},
    {"ReduceLogSum", FOLD_SUM, DO_NOTHING, DO_Log},
    {"GlobalAveragePool", FOLD_MEAN, DO_NOTHING, DO_NOTHING},
    {"GlobalMaxPool", FOLD_MAX, DO_NOTHING, DO_NOTHING},
};

/* The elements that go into one result. */
struct folded {
    struct dim count;
    bool is_trailing; /* They lie side by side. */
};

static struct extent mapped(enum operation_code code, struct extent x)
{
    struct operation operation = {.code = code, .n_operands = 1};

    return code == DO_NOTHING ? x : operation_apply(&operation, (struct extent[]){x, extent_at(2)});
}

/* Of `count` elements: one in `first` and the others in `rest`. */
static struct extent fold_of(const struct fold *fold, struct extent first, struct extent rest,
                             struct extent count)
{
    struct extent one = mapped(fold->before, first), other = mapped(fold->before, rest);
    struct extent others = extent_add(count, extent_at(-1));
    struct extent sum = extent_is(others, 0) ? one : extent_add(one, extent_mul(other, others));

    switch (fold->kind) {
    case FOLD_SUM:
        return mapped(fold->after, sum);
    case FOLD_MEAN:
        return extent_clamp(extent_div(sum, count), extent_hull(one, other));
    case FOLD_MAX:
        return (struct extent){one.lo, MAX(one.hi, other.hi)};
    case FOLD_MIN:
        return (struct extent){MIN(one.lo, other.lo), one.hi};
    default:
        one = extent_hull(one, other);
        sum = extent_pow(extent_abs(one), count);
        return one.lo >= 0 ? sum : (struct extent){-sum.hi, sum.hi};
    }
}

/* Bit 1 << axis for each; false if they are not known. */
static bool folded_axes(const struct step *step, int rank, uint64_t *axes)
{
    const struct attr *listed = frame_attr(step->frame, step->node, "axes");
    size_t count = attr_holds(listed, ATTR_INTS) ? listed->count : 0;
    const double *given = NULL;

    *axes = node_has(step->node, OP_POOLING) ? ~(uint64_t)3 : 0;
    if (node_input(step->node, 1) &&
        !(given = fact_reals(step->ranges->arena, step_fact(step, 1), &count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        double axis = given ? given[i] : (double)listed->ints[i];

        if (axis < -rank || axis >= rank)
            return false;
        *axes |= (uint64_t)1 << (int)(axis < 0 ? axis + rank : axis);
    }
    if (!*axes && !step_int(step, "noop_with_empty_axes", 0))
        *axes = UINT64_MAX;
    return true;
}

static struct folded folded_of(const struct step *step)
{
    const struct fact *in = step_fact(step, 0);
    struct folded folded = {dim_const(1), true};
    uint64_t axes;

    if (in->rank < 0 || in->rank > 64 || !folded_axes(step, in->rank, &axes))
        return (struct folded){0};
    for (int axis = 0; axis < in->rank; axis++) {
        if (axes >> axis & 1)
            folded.count = dim_mul(step->ranges->inference->pool, folded.count, in->dims[axis]);
        else if (!dim_is(folded.count, 1) && !dim_is(in->dims[axis], 1))
            folded.is_trailing = false;
    }
    return folded;
}

static void fold_sample(struct step *step, const struct fold *fold, struct sample in, int64_t size)
{
    size_t count =
        in.is_column || size < 1 || fold->kind == FOLD_PRODUCT ? 0 : in.count / (uint64_t)size;
    float *elements = dtype_is_float(step->fact->dtype) ? sample_new(step, count) : NULL;

    for (size_t i = 0; elements && i < count; i++) {
        const float *row = in.elements + i * (size_t)size;
        double total = mapped(fold->before, extent_at(row[0])).lo;

        for (int64_t j = 1; j < size; j++) {
            double next = mapped(fold->before, extent_at(row[j])).lo;

            total = fold->kind == FOLD_MAX   ? MAX(total, next)
                    : fold->kind == FOLD_MIN ? MIN(total, next)
                                             : total + next;
        }

        struct extent result =
            mapped(fold->after, extent_at(fold->kind == FOLD_MEAN ? total / (double)size : total));
        range_offer(&step->out, result);
        elements[i] = (float)extent_round(extent_round(result, step_dtype(step)), DTYPE_FLOAT).lo;
        if (!isfinite(elements[i]))
            return;
        step->out.sample = (struct sample){elements, (uint32_t)i + 1, false};
    }
}

static struct relation fold_relation(const struct fold *fold, const struct range *in, double most)
{
    struct relation relation = relation_of(in);

    if (in == &range_unknown || fold->kind == FOLD_MIN || fold->kind == FOLD_PRODUCT ||
        fold->after == DO_Log)
        return (struct relation){0};
    if (fold->before != DO_NOTHING)
        return (struct relation){fold->before == DO_Pow && fold->after != DO_Sqrt ? AT_LEAST_SQUARE
                                                                                  : AT_LEAST,
                                 range_identity(in), 1};
    if (fold->kind == FOLD_MAX && !in->relation.kind)
        return (struct relation){IS_MAXIMUM, range_identity(in), 1};
    if (fold->kind == FOLD_MEAN)
        relation.factor /= most;
    return relation.kind == AT_MOST_INVERSE ? (struct relation){0} : relation;
}

static void reduce(struct step *step, const struct fold *fold)
{
    const struct range *in = step_input(step, 0);
    struct range *out = &step->out;

    if (step->is_waiting)
        return;

    struct folded folded = folded_of(step);
    struct extent all = in->extents[FOR_ALL], any_count = step_terms(step, folded.count, FOR_ALL);
    struct extent count = step_terms(step, folded.count, SOME_HIGH);
    bool is_count_sure = extent_same(count, any_count);
    if (dim_is(folded.count, 0))
        return;
    range_set(out, fold_of(fold, all, all, any_count));
    for (int kind = FOR_LOWEST; kind < ENCLOSURES; kind++)
        if (!extent_same(in->extents[kind], all) || !is_count_sure)
            out->extents[kind] = fold_of(fold, in->extents[kind], in->extents[kind],
                                         kind == FOR_OBSERVED ? any_count : count);
    for (int kind = EACH_LOW; kind < EXTENT_KINDS; kind++) {
        struct extent own = in->extents[kind];

        if (is_count_sure && extent_same(own, all))
            continue;
        if (kind < SOME_LOW)
            range_offer_each(out, fold_of(fold, own, in->is_free ? own : all, count));
        else
            range_offer(out, fold_of(fold, own, all, count));
    }
    out->is_free = in->is_free;
    out->is_fixed = in->is_fixed && dim_is_const(folded.count);
    out->is_whole = in->is_whole && fold->kind != FOLD_MEAN && fold->after == DO_NOTHING;
    if (step_int(step, "keepdims", 1) && dtype_is_float(step->fact->dtype))
        out->relation = fold_relation(fold, in, any_count.hi);
    if (folded.is_trailing && dim_is_const(folded.count))
        fold_sample(step, fold, in->sample, folded.count.constant);
}

/* The size of the axis that an attribute, or else input 1, names. */
static struct dim axis_size(const struct step *step)
{
    const struct fact *in = step_fact(step, 0);
    double axis = (double)step_int(step, "axis", 0);
    size_t count = 1;

    if (node_input(step->node, 1)) {
        const double *given = fact_reals(step->ranges->arena, step_fact(step, 1), &count);

        axis = count == 1 ? *given : INFINITY;
    }
    return axis >= -in->rank && axis < in->rank ? in->dims[(int)(axis < 0 ? axis + in->rank : axis)]
                                                : DIM_UNKNOWN;
}

static void accumulate(struct step *step)
{
    const struct range *in = step_input(step, 0);
    double fewest = step_int(step, "exclusive", 0) ? 0 : 1;
    struct dim size = axis_size(step);

    for (int kind = 0; kind < ENCLOSURES; kind++) {
        struct extent count =
            extent_add(step_terms(step, size, (enum extent_kind)kind), extent_at(fewest - 1));
        struct extent sums = extent_mul(in->extents[kind], (struct extent){fewest, count.hi});

        if (kind == FOR_ALL)
            range_set(&step->out, sums);
        step->out.extents[kind] = sums;
        if (kind != FOR_BLANK)
            range_offer(&step->out, extent_mul(in->extents[kind], count));
    }
    step->out.is_whole = in->is_whole;
}

/* The result lies between its operand's ends, with `added` added, and perhaps 0. */
static void stay_within(struct step *step, struct extent added, bool takes_zero)
{
    const struct range *in = step_input(step, 0);

    for (int kind = 0; kind < EXTENT_KINDS; kind++) {
        struct extent own = extent_add(in->extents[kind < ENCLOSURES ? kind : FOR_ALL], added);

        step->out.extents[kind] = takes_zero ? extent_hull(own, extent_at(0)) : own;
    }
}

bool step_fold(struct step *step)
{
    const struct node *node = step->node;

    if (step->value->slot)
        return false;
    for (size_t i = 0; node_has(node, OP_REDUCTION | OP_POOLING) && i < ARRAY_LEN(folds); i++) {
        if (node_is(node, folds[i].name)) {
            reduce(step, &folds[i]);
            return true;
        }
    }
    if (node_is(node, "CumSum"))
        accumulate(step);
    else if (node_is(node, "MaxPool") || node_is(node, "AveragePool"))
        stay_within(step, extent_at(0), step_int(step, "count_include_pad", 0));
    else if (node_is(node, "ReduceLogSumExp"))
        stay_within(step,
                    (struct extent){0, log(step_terms(step, folded_of(step).count, FOR_ALL).hi)},
                    false);
    else if (node_is(node, "ArgMax") || node_is(node, "ArgMin"))
        range_set(
            &step->out,
            (struct extent){0, MIN(step_terms(step, axis_size(step), FOR_ALL).hi, 0x1p62) - 1});
    else
        return false;
    return true;
}
