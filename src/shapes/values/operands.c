#include "shapes/values/operands.h"

#include "format/payload.h"
#include "shapes/values/track.h"

/* A Split may have far more parts than a tensor has tracked elements. */
enum { LONGEST_LIST = 1 << 20, LONGEST_LIST_SHOWN = 16 };

static void set_constants(struct infer *in, struct list *list, const int64_t *values, int count)
{
    struct dim *items = NEW_ARRAY(in->arena, struct dim, count);

    for (int i = 0; i < count; i++)
        items[i] = dim_const(values[i]);
    list->items = items;
    list->count = count;
}

static struct list read_operand(struct infer *in, uint32_t slot, const char *name, int lowest_rank)
{
    struct list list = {.name = name, .slot = slot, .is_present = true};

    if (!infer_has_input(in, slot)) {
        int count;
        const int64_t *values = infer_attr_ints(in, name, &count);

        list.is_present = values != NULL;
        if (values)
            set_constants(in, &list, values, count);
        return list;
    }

    const struct fact *fact = infer_input(in, slot);
    if (fact->rank == lowest_rank || expect_rank(in, slot, 1, 1))
        list.items = infer_input_list(in, slot, &list.count);
    if (list.items)
        return list;

    const struct tensor *tensor = fact->rank == 1 ? fact_tensor(fact) : NULL;
    const int64_t *values = tensor ? payload_ints(in->arena, tensor, LONGEST_LIST) : NULL;
    list.count = -1;
    if (values)
        set_constants(in, &list, values, (int)tensor->count);
    return list;
}

struct list operand_list(struct infer *in, uint32_t slot, const char *name)
{
    return read_operand(in, slot, name, 1);
}

struct list operand_list_or_scalar(struct infer *in, uint32_t slot, const char *name)
{
    return read_operand(in, slot, name, 0);
}

const char *list_text(struct infer *in, const struct list *list)
{
    const char *text = dims_text(in->pool, list->items, MIN(list->count, LONGEST_LIST_SHOWN));

    if (list->count <= LONGEST_LIST_SHOWN)
        return text;
    return arena_printf(in->arena, "%.*s,...]", (int)strlen(text) - 1, text);
}

struct finding *list_fail(struct infer *in, const struct list *list, enum fault fault,
                          const char *format, ...)
{
    va_list arguments;

    if (fault == FAULT_INPUT_VALUE && !infer_has_input(in, list->slot))
        fault = FAULT_ATTRIBUTE_VALUE;
    va_start(arguments, format);
    const char *message = arena_vprintf(in->arena, format, arguments);
    va_end(arguments);
    return fail_between(in, fault, 0, list->slot ? list->slot : NO_SLOT, "%s", message);
}

bool list_check_count(struct infer *in, const struct list *list, int count, const char *per)
{
    if (list->count < 0 || count < 0 || list->count == count)
        return true;
    list_fail(in, list, FAULT_SHAPE_MISMATCH, "%s has %d value%s, expected %d: %s", list->name,
              list->count, plural((uint64_t)list->count), count, per);
    return false;
}

bool list_check_not_negative(struct infer *in, const struct list *list)
{
    for (int i = 0; i < list->count; i++) {
        if (!require_at_least(in, list->items[i], 0)) {
            list_fail(in, list, FAULT_INPUT_VALUE, "%s is %s, expected no value below 0",
                      list->name, list_text(in, list));
            return false;
        }
    }
    return true;
}

bool list_as_axes(struct infer *in, const struct list *list, int rank, enum repeats repeats,
                  struct axes *axes)
{
    bool is_known = list->count >= 0;

    axes->count = 0;
    axes->mask = 0;
    if (rank < 0 || rank > LIMIT_RANK)
        return false;
    for (int i = 0, axis; i < list->count; i++) {
        if (!dim_is_const(list->items[i])) {
            is_known = false;
        } else if (!expect_axis(in, "axis", list->items[i].constant, rank, &axis)) {
            return false;
        } else if (!axes_has(axes, axis)) {
            axes->items[axes->count++] = axis;
            axes->mask |= (uint64_t)1 << axis;
        } else if (repeats == REPEATS_REFUSED) {
            list_fail(in, list, FAULT_AXIS_OUT_OF_RANGE, "%s is %s, which names axis %d twice",
                      list->name, list_text(in, list), axis);
            return false;
        }
    }
    return is_known;
}

void axes_from_front(struct axes *axes, int count)
{
    axes->count = count;
    axes->mask = 0;
    for (int i = 0; i < count; i++) {
        axes->items[i] = i;
        axes->mask |= (uint64_t)1 << i;
    }
}

bool operand_axis(struct infer *in, uint32_t slot, int64_t fallback, int *axis)
{
    int rank = infer_input(in, slot)->rank;

    return rank >= 0 && expect_axis(in, "axis", infer_attr_int(in, "axis", fallback), rank, axis);
}

struct dim operand_number(struct infer *in, uint32_t slot)
{
    const struct fact *fact = infer_input(in, slot);
    const union element *elements = fact_small_elements(fact);
    struct calculator to_integer = {in->arena, in->pool, DTYPE_INT64};

    if (!elements || fact_small_count(fact) != 1)
        return DIM_UNKNOWN;
    return element_cast(&to_integer, fact->dtype, elements[0]).integer;
}

static bool require_index(struct infer *in, uint32_t indices, uint32_t data, int axis,
                          struct dim index, struct dim is_inside)
{
    struct dim_pool *pool = in->pool;
    struct dim length = infer_input_dim(in, data, axis);

    if (!dim_is_known(index) || dim_is(is_inside, 1))
        return true;

    struct dim is_empty = dim_eq(pool, count_of(in, indices), dim_const(0));
    if (infer_require(in, dim_or(pool, is_empty, is_inside)))
        return true;

    struct dim last = dim_sub(pool, length, dim_const(1));
    struct finding *finding = fail_between(
        in, FAULT_INDEX_OUT_OF_RANGE, data, indices, "index %s is outside axis %d of %s, %s",
        dim_text(pool, index), axis, infer_shape_text(in, data),
        dim_is(length, 0) ? "which is empty"
                          : arena_printf(in->arena, "expected %s to %s",
                                         dim_text(pool, dim_sub(pool, dim_const(0), length)),
                                         dim_text(pool, last)));
    if (!value_tensor(node_input(in->node, indices)))
        finding_help(finding, "The indices are computed in the graph. If they are positions, the "
                              "input is longer than the table that the model was exported with.");
    return false;
}

bool check_index_range(struct infer *in, uint32_t indices, uint32_t data, int axis,
                       struct dim least, struct dim greatest)
{
    struct dim_pool *pool = in->pool;
    struct dim length = infer_input_dim(in, data, axis);

    return require_index(in, indices, data, axis, greatest, dim_lt(pool, greatest, length)) &&
           require_index(in, indices, data, axis, least,
                         dim_le(pool, dim_sub(pool, dim_const(0), length), least));
}

static bool check_listed_indices(struct infer *in, uint32_t indices, uint32_t data, int axis,
                                 const struct dim *listed, size_t count)
{
    int64_t least = INT64_MAX, greatest = INT64_MIN;

    for (size_t i = 0; i < count; i++) {
        if (dim_is_const(listed[i])) {
            least = MIN(least, listed[i].constant);
            greatest = MAX(greatest, listed[i].constant);
        } else if (!check_index_range(in, indices, data, axis, listed[i], listed[i])) {
            return false;
        }
    }
    return least > greatest ||
           check_index_range(in, indices, data, axis, dim_const(least), dim_const(greatest));
}

bool check_indices(struct infer *in, uint32_t indices, uint32_t data, int axis)
{
    const struct fact *fact = infer_input(in, indices);
    size_t count;

    if (!fact->contents)
        return true;

    const struct dim *listed = fact_elements(fact, &count);
    if (listed)
        return check_listed_indices(in, indices, data, axis, listed, count);

    struct spread spread = fact_spread(in->pool, fact);
    return check_index_range(in, indices, data, axis, spread.least, spread.greatest);
}

bool operands_share_rank(struct infer *in, uint32_t a, uint32_t b)
{
    int a_rank = infer_input(in, a)->rank, b_rank = infer_input(in, b)->rank;

    if (a_rank < 0 || b_rank < 0)
        return false;
    if (a_rank != b_rank)
        fail_between(in, FAULT_INPUT_RANK, a, b, "%s %s has rank %d, expected %d as in %s %s",
                     infer_input_name(in, b), infer_shape_text(in, b), b_rank, a_rank,
                     infer_input_name(in, a), infer_shape_text(in, a));
    return a_rank == b_rank;
}

struct dim *output_like_input(struct infer *in, uint32_t slot)
{
    const struct fact *input = infer_input(in, 0);

    if (input->rank < 0)
        return NULL;

    struct dim *dims = infer_set_rank(in, slot, input->rank);
    for (int i = 0; i < input->rank; i++)
        dims[i] = input->dims[i];
    return dims;
}

static bool follows_a_fault(const struct infer *in)
{
    for (uint32_t slot = 0; slot < in->node->n_inputs; slot++)
        if (infer_input(in, slot)->is_tainted)
            return true;
    return in->has_failed;
}

void name_unknown_sizes(struct infer *in, uint32_t slot)
{
    const struct fact shape = *infer_output(in, slot);
    int first = 0;

    while (first < shape.rank && dim_is_known(shape.dims[first]))
        first++;
    if (first >= shape.rank || follows_a_fault(in))
        return;

    /* They may follow from the input sizes after all, in a way that is lost here. */
    infer_require(in, DIM_UNKNOWN);

    struct dim *dims = infer_set_rank(in, slot, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        dims[i] = dim_is_known(shape.dims[i]) ? shape.dims[i]
                                              : infer_data_dependent(in, dim_const(0), DIM_UNKNOWN);
}
