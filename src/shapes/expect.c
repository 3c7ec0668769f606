#include "shapes/expect.h"

struct finding *fail_between(struct infer *in, enum fault fault, uint32_t a, uint32_t b,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(in->arena, format, arguments);
    va_end(arguments);

    struct finding *finding = infer_fail(in, fault, "%s", message);
    if (infer_has_input(in, a))
        infer_blame(in, finding, a);
    if (b != a && infer_has_input(in, b))
        infer_blame(in, finding, b);
    return finding;
}

const char *operand_text(struct infer *in, uint32_t slot)
{
    return arena_printf(in->arena, "%s %s", infer_input_name(in, slot), infer_shape_text(in, slot));
}

const char *source_text(struct infer *in, uint32_t source)
{
    if (rank_of(in, source) < 0)
        return "";
    return arena_printf(in->arena, " for %s", operand_text(in, source));
}

void advise_int(struct finding *finding, const char *attribute, int64_t value)
{
    finding_help(finding, "Setting %s to %" PRId64 " would fit.", attribute, value);
    finding_remedy(
        finding, (struct remedy){.attribute = attribute,
                                 .number = value,
                                 .assumption = "the shapes are right, and the attribute was not"});
}

static void offer_shape(struct finding *finding, uint32_t slot, const struct dim *dims, int rank,
                        const char *assumption)
{
    int64_t *sizes = NEW_ARRAY(finding->arena, int64_t, rank);

    for (int i = 0; i < rank; i++)
        sizes[i] = dim_is_const(dims[i]) ? dims[i].constant : -1;
    finding_remedy(finding, (struct remedy){.kind = REMEDY_RESHAPE_INPUT,
                                            .slot = slot,
                                            .rank = rank,
                                            .dims = sizes,
                                            .assumption = assumption});
}

/* Whether it has at most one axis that is not 1, so that its elements have just one order. */
static bool is_list(const struct dim *dims, int rank)
{
    int n_long = 0;

    for (int i = 0; i < rank; i++)
        n_long += !dim_is(dims[i], 1);
    return n_long <= 1;
}

void advise_channel_shape(struct infer *in, struct finding *finding, uint32_t slot,
                          const struct dim *target, int rank)
{
    const struct fact *vector = infer_input(in, slot);

    if (vector->rank != 1 || rank < 3 || !dim_same(vector->dims[0], target[1]))
        return;

    struct dim dims[LIMIT_RANK] = {vector->dims[0]};
    for (int i = 1; i < rank - 1; i++)
        dims[i] = dim_const(1);
    finding_help(
        finding,
        "Shapes are aligned at their last axes. To apply '%s' to each channel, give it the "
        "shape %s.",
        node_input_name(in->node, slot)->text, dims_text(in->pool, dims, rank - 1));
    offer_shape(finding, slot, dims, rank - 1,
                "it has one entry for each channel, and those are on axis 1");
}

bool expect_rank(struct infer *in, uint32_t slot, int lowest, int highest)
{
    int rank = infer_input(in, slot)->rank;

    if (rank < 0 || (rank >= lowest && rank <= highest))
        return true;

    const char *expected;
    if (lowest == highest)
        expected = arena_printf(in->arena, "%d", lowest);
    else if (highest >= LIMIT_RANK)
        expected = arena_printf(in->arena, "at least %d", lowest);
    else
        expected = arena_printf(in->arena, "%d %s %d", lowest, highest == lowest + 1 ? "or" : "to",
                                highest);
    struct finding *finding =
        fail_between(in, FAULT_INPUT_RANK, slot, NO_SLOT, "%s has rank %d, expected %s",
                     infer_input_name(in, slot), rank, expected);
    if (highest <= 1 && dim_is(count_of(in, slot), 1))
        finding_help(finding, "Give the value the shape %s.", lowest ? "[1]" : "[], of a scalar");

    struct dim count = count_of(in, slot);
    if (highest == 1 ? is_list(infer_input(in, slot)->dims, rank) : !highest && dim_is(count, 1))
        offer_shape(finding, slot, &count, highest, NULL);
    return false;
}

static struct finding *fail_shape(struct infer *in, enum fault fault, uint32_t slot,
                                  const char *relation, const char *expected)
{
    return fail_between(in, fault, slot, NO_SLOT, "%s has shape %s, %s %s",
                        infer_input_name(in, slot), infer_shape_text(in, slot), relation, expected);
}

bool expect_scalar(struct infer *in, uint32_t slot)
{
    const struct fact *input = infer_input(in, slot);

    for (int i = 0; i < input->rank; i++)
        if (!infer_require_equal(in, input->dims[i], dim_const(1)))
            return !fail_shape(in, FAULT_SHAPE_MISMATCH, slot, "expected", "a single element");
    return true;
}

bool expect_bare_scalar(struct infer *in, uint32_t slot)
{
    return expect_scalar(in, slot) &&
           expect_rank(in, slot, 0, !value_tensor(node_input(in->node, slot)));
}

bool expect_axis(struct infer *in, const char *what, int64_t axis, int rank, int *resolved)
{
    if (rank < 0) {
        *resolved = axis >= 0 && axis < LIMIT_RANK ? (int)axis : 0;
        return true;
    }
    if (axis >= -rank && axis < rank) {
        *resolved = (int)(axis < 0 ? axis + rank : axis);
        return true;
    }

    struct finding *finding;
    if (rank == 0)
        finding = infer_fail(in, FAULT_AXIS_OUT_OF_RANGE,
                             "%s is %" PRId64 ", but a scalar has no axes", what, axis);
    else
        finding = infer_fail(in, FAULT_AXIS_OUT_OF_RANGE, "%s is %" PRId64 ", expected %d to %d",
                             what, axis, -rank, rank - 1);
    infer_blame(in, finding, 0);
    *resolved = 0;
    return false;
}

static bool stretches_to(struct infer *in, struct dim size, struct dim target)
{
    if (dim_is(size, 1) || dim_same(size, target))
        return true;
    struct dim is_equal = dim_eq(in->pool, size, target);
    return infer_require(in, dim_or(in->pool, dim_eq(in->pool, size, dim_const(1)), is_equal));
}

bool expect_broadcast_to(struct infer *in, enum fault fault, uint32_t slot, const struct dim *dims,
                         int rank)
{
    const struct fact *input = infer_input(in, slot);

    if (rank < 0)
        return true;

    bool fits = input->rank <= rank;
    for (int i = 1; fits && i <= input->rank; i++)
        fits = stretches_to(in, input->dims[input->rank - i], dims[rank - i]);
    if (!fits)
        advise_channel_shape(in,
                             fail_shape(in, fault, slot, "which does not broadcast to",
                                        dims_text(in->pool, dims, rank)),
                             slot, dims, rank);
    return fits;
}

bool expect_shape(struct infer *in, enum fault fault, uint32_t slot, uint32_t source,
                  const struct dim *dims, int rank)
{
    const struct fact *fact = infer_input(in, slot);
    if (fact->rank < 0)
        return true;

    bool fits = fact->rank == rank;
    /* A scalar serves as a list with one entry for each of something, if there is one. */
    if (fact->rank == 0 && rank == 1 && source != NO_SLOT)
        fits = infer_require_equal(in, dims[0], dim_const(1));
    for (int i = 0; fits && i < fact->rank; i++)
        fits = !dim_is_known(dims[i]) || infer_require_equal(in, fact->dims[i], dims[i]);
    if (fits)
        return true;

    struct finding *finding = fail_between(
        in, fault, slot, source, "%s has shape %s, expected %s%s", infer_input_name(in, slot),
        infer_shape_text(in, slot), dims_text(in->pool, dims, rank), source_text(in, source));
    bool is_repeated = fault != FAULT_QUANT_PARAM_SHAPE &&
                       !dim_same(count_of(in, slot), dim_product(in->pool, dims, rank));
    if (is_list(fact->dims, fact->rank) && is_list(dims, rank))
        offer_shape(finding, slot, dims, rank,
                    is_repeated ? "its one value is meant for all" : NULL);
    return false;
}

bool expect_same_shape(struct infer *in, uint32_t slot, uint32_t source)
{
    const struct fact *model = infer_input(in, source);
    return model->rank < 0 ||
           expect_shape(in, FAULT_SHAPE_MISMATCH, slot, source, model->dims, model->rank);
}

bool expect_count(struct infer *in, enum fault fault, uint32_t slot, uint32_t source,
                  struct dim count)
{
    if (rank_of(in, slot) < 0)
        return true;
    return REQUIRE(in, dim_eq(in->pool, count_of(in, slot), count), fault, slot, source,
                   "%s has shape %s, expected %s element%s%s", infer_input_name(in, slot),
                   infer_shape_text(in, slot), dim_text(in->pool, count),
                   dim_is(count, 1) ? "" : "s", source_text(in, source));
}

bool expect_equal(struct infer *in, uint32_t a, struct dim first, uint32_t b, struct dim second,
                  const char *what)
{
    if (!infer_has_input(in, a) || !infer_has_input(in, b))
        return true;
    return REQUIRE(in, dim_eq(in->pool, first, second), FAULT_SHAPE_MISMATCH, a, b,
                   "%s and %s differ in %s: %s and %s", operand_text(in, a), operand_text(in, b),
                   what, dim_text(in->pool, first), dim_text(in->pool, second));
}

bool expect_same_dim(struct infer *in, uint32_t a, int axis_a, uint32_t b, int axis_b,
                     const char *what)
{
    return expect_equal(in, a, infer_input_dim(in, a, axis_a), b, infer_input_dim(in, b, axis_b),
                        what);
}

bool expect_parts(struct infer *in, uint32_t slot, int axis, const char *name, int64_t parts,
                  struct dim *part)
{
    struct dim size = infer_input_dim(in, slot, axis);
    bool divides =
        REQUIRE(in, dim_divides(in->pool, dim_const(parts), size), FAULT_SHAPE_MISMATCH, slot,
                NO_SLOT, "axis %d of %s is %s, expected a multiple of %s (%" PRId64 ")", axis,
                operand_text(in, slot), dim_text(in->pool, size), name, parts);
    *part = divides ? over(in, size, parts) : DIM_UNKNOWN;
    return divides;
}

bool expect_together(struct infer *in, uint32_t a, uint32_t b)
{
    bool has_a = infer_has_input(in, a);
    if (has_a == infer_has_input(in, b))
        return true;
    fail_between(in, FAULT_OPERATOR_ARGUMENTS, a, b, "%s is given without %s",
                 infer_input_name(in, has_a ? a : b), infer_input_name(in, has_a ? b : a));
    return false;
}

bool expect_elements(struct infer *in, uint32_t slot, uint32_t source, struct dim lowest,
                     struct dim highest)
{
    const struct fact *fact = infer_input(in, slot);
    if (!fact->contents)
        return true;

    struct dim least, greatest, outside;
    fact_extremes(in->pool, fact, &least, &greatest);
    struct dim empty = dim_eq(in->pool, count_of(in, slot), dim_const(0));
    if (dim_is_known(least) &&
        !infer_require(in, dim_or(in->pool, empty, dim_le(in->pool, lowest, least))))
        outside = least;
    else if (dim_is_known(greatest) &&
             !infer_require(in, dim_or(in->pool, empty, dim_le(in->pool, greatest, highest))))
        outside = greatest;
    else
        return true;
    fail_between(in, FAULT_INDEX_OUT_OF_RANGE, slot, source, "%s holds %s, expected %s to %s%s",
                 infer_input_name(in, slot), dim_text(in->pool, outside),
                 dim_text(in->pool, lowest), dim_text(in->pool, highest), source_text(in, source));
    return false;
}

bool expect_scalar_from(struct infer *in, uint32_t slot, int64_t lowest, struct dim *value)
{
    *value = DIM_UNKNOWN;
    if (!expect_scalar(in, slot))
        return false;
    struct dim given = infer_input_scalar(in, slot);
    if (dim_is_known(given) &&
        !REQUIRE(in, at_least(in, given, lowest), FAULT_INPUT_VALUE, slot, NO_SLOT,
                 "%s is %s, expected at least %" PRId64, infer_input_name(in, slot),
                 dim_text(in->pool, given), lowest))
        return false;
    *value = given;
    return true;
}

struct dim is_either(struct infer *in, struct dim size, struct dim a, struct dim b)
{
    struct dim is_b = dim_eq(in->pool, size, b);
    return dim_or(in->pool, dim_eq(in->pool, size, a), is_b);
}

void set_last_dim(struct infer *in, uint32_t output, uint32_t input, struct dim last)
{
    const struct fact *fact = infer_input(in, input);
    if (fact->rank < 1)
        return;
    struct dim *dims = infer_set_rank(in, output, fact->rank);
    memcpy(dims, fact->dims, (size_t)fact->rank * sizeof *dims);
    dims[fact->rank - 1] = last;
}

struct dim *append_dim(struct infer *in, uint32_t output, uint32_t input, struct dim last)
{
    const struct fact *fact = infer_input(in, input);
    if (fact->rank < 0)
        return NULL;
    struct dim *dims = infer_set_rank(in, output, fact->rank + 1);
    for (int i = 0; i < fact->rank; i++)
        dims[i] = fact->dims[i];
    dims[fact->rank] = last;
    return dims;
}
