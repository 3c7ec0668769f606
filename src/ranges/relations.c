/*
 * What extents alone cannot see: that a divisor grows with its numerator, as in every spelled-out
 * normalisation, and that x - max(x) is never positive.
 */
#include "ranges/step.h"

struct relation relation_of(const struct range *range)
{
    if (range->extents[FOR_ALL].lo < 0)
        return (struct relation){0};
    if (range->relation.kind && range->relation.kind != IS_MAXIMUM)
        return range->relation;
    return (struct relation){AT_LEAST, range_identity(range), 1};
}

static bool is_lower_bound(struct relation relation)
{
    return relation.kind == AT_LEAST || relation.kind == AT_LEAST_SQUARE;
}

static struct relation scaled(struct relation relation, struct extent by)
{
    relation.factor *= is_lower_bound(relation) ? by.lo : by.hi;
    return by.lo > 0 && isfinite(by.hi) ? relation : (struct relation){0};
}

static struct relation raised(const struct range *operand, double power)
{
    struct relation own = relation_of(operand);
    bool is_square = own.kind == AT_LEAST_SQUARE;

    if (power == 2)
        return (struct relation){AT_LEAST_SQUARE, range_identity(operand), 1};
    if (power == 0.5 && is_square)
        return (struct relation){AT_LEAST, own.base, sqrt(own.factor)};
    /* A square can vanish before its root is taken, and only a floor makes up for that. */
    if (operand->extents[FOR_ALL].lo <= 0)
        return (struct relation){0};
    if (power == -0.5 && is_square)
        return (struct relation){AT_MOST_INVERSE, own.base, 1 / sqrt(own.factor)};
    if (power == -1 && own.kind == AT_LEAST)
        return (struct relation){AT_MOST_INVERSE, own.base, 1 / own.factor};
    return (struct relation){0};
}

/* A sum of what is never negative, or a maximum, is at least its one operand that varies. */
static struct relation at_least_varying(const struct operation *operation,
                                        const struct range *const *operands)
{
    struct relation found = {0};

    for (uint32_t i = 0; i < (operation->code == DO_Clip ? 2 : operation->n_operands); i++) {
        if (operation->code != DO_Max && operation->code != DO_Clip &&
            operands[i]->extents[FOR_ALL].lo < 0)
            return (struct relation){0};
        if (operands[i]->is_fixed)
            continue;
        if (found.kind || !is_lower_bound(found = relation_of(operands[i])))
            return (struct relation){0};
    }
    return found;
}

static void narrow(struct range *out, struct extent bounds)
{
    out->extents[FOR_ALL] = extent_clamp(out->extents[FOR_ALL], bounds);
}

/* Bounds `numerator` times something that is at most `inverse`. */
static void narrow_ratio(struct range *out, const struct range *numerator, struct relation inverse)
{
    if (inverse.kind != AT_MOST_INVERSE || inverse.base != range_identity(numerator))
        return;
    narrow(out, (struct extent){-inverse.factor, inverse.factor});
    out->is_normalised = true;
}

static struct relation relate_quotient(struct range *out, const struct range *const *x)
{
    struct relation divisor = relation_of(x[1]);

    if (divisor.kind == AT_LEAST && divisor.base == range_identity(x[0])) {
        out->is_normalised = true;
        if (x[1]->extents[FOR_ALL].lo > 0 || x[0]->extents[FOR_ALL].lo >= 0)
            narrow(out, (struct extent){-1 / divisor.factor, 1 / divisor.factor});
    }
    if (x[0]->is_fixed)
        return scaled(raised(x[1], -1), x[0]->extents[FOR_ALL]);
    return scaled(relation_of(x[0]), extent_div(extent_at(1), x[1]->extents[FOR_ALL]));
}

static struct relation relate_product(struct range *out, const struct range *const *x)
{
    if (range_identity(x[0]) == range_identity(x[1]))
        return raised(x[0], 2);
    narrow_ratio(out, x[0], relation_of(x[1]));
    narrow_ratio(out, x[1], relation_of(x[0]));
    for (int i = 0; i < 2; i++)
        if (x[i]->is_fixed)
            return scaled(relation_of(x[!i]), x[i]->extents[FOR_ALL]);
    return (struct relation){0};
}

static struct relation relate(struct range *out, const struct operation *operation,
                              const struct range *const *x)
{
    switch (operation->code) {
    case DO_Abs:
        return (struct relation){AT_LEAST, range_identity(x[0]), 1};
    case DO_Sqrt:
        return raised(x[0], 0.5);
    case DO_Reciprocal:
        return raised(x[0], -1);
    case DO_Pow:
        /* |x|^2 is x^2. */
        if (extent_is(x[1]->extents[FOR_ALL], 2) && relation_of(x[0]).kind == AT_LEAST &&
            x[0]->relation.kind)
            return (struct relation){AT_LEAST_SQUARE, x[0]->relation.base,
                                     x[0]->relation.factor * x[0]->relation.factor};
        return raised(x[0], extent_is_point(x[1]->extents[FOR_ALL]) ? x[1]->extents->lo : 0);
    case DO_Mul:
        return relate_product(out, x);
    case DO_Div:
        return relate_quotient(out, x);
    case DO_Clip:
        return x[2]->extents[FOR_ALL].lo < 3e38 ? (struct relation){0}
                                                : at_least_varying(operation, x);
    case DO_Add:
    case DO_Sum:
    case DO_Max:
        return at_least_varying(operation, x);
    case DO_Sub:
        if (x[1]->relation.kind == IS_MAXIMUM && x[1]->relation.base == range_identity(x[0]))
            narrow(out, (struct extent){-INFINITY, 0});
        return (struct relation){0};
    case DO_Cast:
        return out->same ? x[0]->relation : (struct relation){0};
    default:
        return (struct relation){0};
    }
}

void relate_elementwise(struct step *step, const struct operation *operation,
                        const struct range *const *operands)
{
    for (uint32_t i = 0; i < operation->n_operands; i++)
        if (operands[i] == &range_unknown)
            return;
    if (dtype_is_float(step->fact->dtype) && !step->out.is_fixed)
        step->out.relation = relate(&step->out, operation, operands);
}
