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

/* " for W [8,3,3,3]", or nothing if the source has no shape to show. */
static const char *source_text(struct infer *in, uint32_t source)
{
    if (rank_of(in, source) < 0)
        return "";
    return arena_printf(in->arena, " for %s", operand_text(in, source));
}

bool expect_shape(struct infer *in, enum fault fault, uint32_t slot, uint32_t source,
                  const struct dim *dims, int rank)
{
    const struct fact *fact = infer_input(in, slot);
    if (fact->rank < 0)
        return true;

    bool fits = fact->rank == rank;
    if (fact->rank == 0 && rank == 1) /* A scalar serves as a list of one. */
        fits = infer_require_equal(in, dims[0], dim_const(1));
    for (int i = 0; fits && i < fact->rank; i++)
        fits = !dim_is_known(dims[i]) || infer_require_equal(in, fact->dims[i], dims[i]);
    if (!fits)
        fail_between(in, fault, slot, source, "%s has shape %s, expected %s%s",
                     infer_input_name(in, slot), infer_shape_text(in, slot),
                     dims_text(in->pool, dims, rank), source_text(in, source));
    return fits;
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
    fact_extremes(in->arena, in->pool, fact, &least, &greatest);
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
    if (!infer_check_scalar(in, slot))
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

bool expect_attr_range(struct infer *in, const char *name, int64_t lowest, int64_t highest)
{
    int64_t value = infer_attr_int(in, name, lowest);
    if (value >= lowest && value <= highest)
        return true;
    if (highest == INT64_MAX)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %" PRId64 ", expected at least %" PRId64, name,
                   value, lowest);
    else
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %" PRId64 ", expected %" PRId64 " %s %" PRId64,
                   name, value, lowest, highest - 1 == lowest ? "or" : "to", highest);
    return false;
}

bool read_positive(struct infer *in, const char *name, int64_t *value)
{
    int64_t given = infer_attr_int(in, name, *value);
    if (given < 1 && !expect_attr_range(in, name, 1, INT64_MAX))
        return false;
    *value = given;
    return true;
}

bool read_list(struct infer *in, const char *name, int count, int64_t lowest,
               const int64_t **values)
{
    int given;
    const int64_t *list = infer_attr_ints(in, name, &given);
    *values = NULL;
    if (given == 0)
        return true;
    if (given != count) {
        fail_between(in, FAULT_SHAPE_MISMATCH, 0, NO_SLOT, "%s is %s, expected %d value%s%s", name,
                     text_of_ints(in->arena, list, (size_t)given), count, plural((uint64_t)count),
                     source_text(in, 0));
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (list[i] >= lowest)
            continue;
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s is %s, expected values of at least %" PRId64,
                   name, text_of_ints(in->arena, list, (size_t)count), lowest);
        return false;
    }
    *values = list;
    return true;
}

int64_t attr_length(const struct infer *in, const char *name)
{
    const struct attr *attr = infer_attr(in, name);
    if (!attr)
        return 0;
    return attr->type == ATTR_TENSOR && attr->count ? MAX(attr->tensors[0]->count, 0) : attr->count;
}

bool expect_same_length(struct infer *in, enum fault fault, const char *name, const char *other)
{
    int64_t length = attr_length(in, name), expected = attr_length(in, other);
    if (length != expected)
        infer_fail(in, fault, "%s has %" PRId64 " value%s, but %s has %" PRId64, name, length,
                   plural((uint64_t)length), other, expected);
    return length == expected;
}

int choose_attr(struct infer *in, const char *const *names)
{
    int chosen = -1, empty = -1;

    for (int i = 0; names[i]; i++) {
        if (attr_length(in, names[i]) == 0) {
            empty = infer_attr(in, names[i]) ? i : empty;
        } else if (chosen < 0) {
            chosen = i;
        } else {
            infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "%s and %s are both given, expected only one",
                       names[chosen], names[i]);
            return -1;
        }
    }
    if (chosen >= 0 || empty >= 0)
        return chosen >= 0 ? chosen : empty;

    infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "%s needs the attribute %s", in->node->signature->name,
               text_of_choices(in->arena, names, ""));
    return -1;
}

struct dim is_either(struct infer *in, struct dim size, struct dim a, struct dim b)
{
    return dim_or(in->pool, dim_eq(in->pool, size, a), dim_eq(in->pool, size, b));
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
