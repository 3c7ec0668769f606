/* The quirks that relate several parts of one node. A limit asks them of its first output. */
#include "targets/relations.h"
#include "base/limits.h"
#include "format/payload.h"

static const int64_t *ints(const struct value *value, const char *name, size_t *count)
{
    const struct attr *attr = node_attr(value->producer, name);

    *count = attr_holds(attr, ATTR_INTS) ? attr->count : 0;
    return *count ? attr->ints : NULL;
}

enum truth has_pads_below_kernel(struct judge *judge, const struct value *value)
{
    size_t n_pads, rank;
    const int64_t *pads = ints(value, "pads", &n_pads),
                  *kernel = ints(value, "kernel_shape", &rank);

    (void)judge;
    for (size_t i = 0; n_pads == 2 * rank && i < n_pads; i++)
        if (pads[i] >= kernel[i % rank])
            return TRUTH_NO;
    return TRUTH_YES;
}

enum truth has_odd_size(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(node_attr_int(value->producer, "size", 1) % 2);
}

enum truth has_pads_below_size(struct judge *judge, const struct value *value)
{
    const struct fact *x = input_fact(judge, value, 0);
    size_t count = 0;
    const int64_t *stored = ints(value, "pads", &count);
    const struct dim *given = stored ? NULL : fact_elements(input_fact(judge, value, 1), &count);
    enum truth truth = TRUTH_YES;

    if ((!stored && !given) || x->rank < 1 || count != 2 * (size_t)x->rank ||
        node_input(value->producer, 3))
        return TRUTH_UNDECIDED;
    for (size_t i = 0; i < count; i++) {
        struct dim pad = stored ? dim_const(stored[i]) : given[i];
        enum truth here =
            truth_of_dim(dim_lt(judge->inference->pool, pad, x->dims[i % (size_t)x->rank]));

        truth = dim_is(pad, 0) ? truth : MIN(truth, here);
    }
    return truth;
}

enum { QUERY, KEY, MASK = 3, PAST_KEY };

enum truth has_mask_for_each_query(struct judge *judge, const struct value *value)
{
    return truth_of_dim(dim_eq(judge->inference->pool, size_of(input_fact(judge, value, MASK), -2),
                               size_of(input_fact(judge, value, QUERY), -2)));
}

enum truth has_mask_for_each_key(struct judge *judge, const struct value *value)
{
    struct dim total = size_of(input_fact(judge, value, KEY), -2);

    if (node_input(value->producer, PAST_KEY))
        total =
            dim_add(judge->inference->pool, total, size_of(input_fact(judge, value, PAST_KEY), -2));
    return truth_of_dim(
        dim_eq(judge->inference->pool, size_of(input_fact(judge, value, MASK), -1), total));
}

enum truth has_ordered_bounds(struct judge *judge, const struct value *value)
{
    float min = node_attr_float(value->producer, "min", 0);

    (void)judge;
    return truth_of(min <= node_attr_float(value->producer, "max", min));
}

enum truth has_no_empty_part(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;
    const struct fact *last =
        inference_fact(judge->inference, node_output(node, node->n_outputs - 1));

    return truth_of_dim(dim_lt(judge->inference->pool, dim_const(0),
                               size_of(last, node_attr_int(node, "axis", 0))));
}

enum truth has_count_for_each_length(struct judge *judge, const struct value *value)
{
    size_t count;

    (void)judge;
    ints(value, "ngram_counts", &count);
    return truth_of(node_attr_int(value->producer, "max_gram_length", 0) <= (int64_t)count);
}

enum truth has_axis_past_end(struct judge *judge, const struct value *value)
{
    int rank = input_fact(judge, value, 0)->rank;

    return rank < 0 ? TRUTH_UNDECIDED : truth_of(node_attr_int(value->producer, "axis", 1) == rank);
}

/* Some size after the node's axis, which is 1 by default, is above 1. */
enum truth has_trailing_axes(struct judge *judge, const struct value *value)
{
    const struct fact *fact = input_fact(judge, value, 0);
    int64_t axis = node_attr_int(value->producer, "axis", 1);
    enum truth truth = fact->rank < 0 ? TRUTH_UNDECIDED : TRUTH_NO;

    if (axis < -fact->rank || axis >= fact->rank)
        return truth;
    for (axis += 1 + (axis < 0 ? fact->rank : 0); axis < fact->rank; axis++)
        if (!dim_is(fact->dims[axis], 1))
            truth = MAX(truth, dim_is_const(fact->dims[axis]) ? TRUTH_YES : TRUTH_UNDECIDED);
    return truth;
}

/* Of a Tile: it repeats an axis that comes after a longer one that it does not repeat. */
enum truth has_skipped_axis(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value, 0);
    size_t count;
    const double *repeats = fact_reals(
        judge->arena, inference_fact(judge->inference, node_input(value->producer, 1)), &count);
    enum truth has_skipped = TRUTH_NO, truth = TRUTH_NO;

    if (!repeats || in->rank < 0 || count != (size_t)in->rank)
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < in->rank; axis++) {
        if (repeats[axis] > 1)
            truth = MAX(truth, has_skipped);
        else if (!dim_is(in->dims[axis], 1))
            has_skipped =
                MAX(has_skipped, dim_is_const(in->dims[axis]) ? TRUTH_YES : TRUTH_UNDECIDED);
    }
    return truth;
}

/* The axes that a reduction lists, in its order. NULL if they are not known. */
static const int64_t *listed_axes(struct judge *judge, const struct node *node, size_t *count)
{
    const struct attr *attr = node_attr(node, "axes");
    const struct tensor *tensor = value_tensor(node_input(node, 1));

    *count = 0;
    if (attr_holds(attr, ATTR_INTS) && !attr_is_in_file(attr)) {
        *count = attr->count;
        return attr->ints;
    }
    if (!tensor || !tensor->is_readable)
        return NULL;
    *count = (size_t)tensor->count;
    return payload_ints(judge->arena, tensor, LIMIT_RANK);
}

/* Of a reduction: it lists all the axes of its input. */
enum truth has_every_axis(struct judge *judge, const struct value *value)
{
    int rank = input_fact(judge, value, 0)->rank;
    size_t count;

    if (!listed_axes(judge, value->producer, &count))
        return TRUTH_NO;
    return rank < 0 ? TRUTH_UNDECIDED : truth_of(count == (size_t)rank);
}

/* Of a reduction: the axes that it lists before its last two span more than two elements. */
enum truth has_outer_axes(struct judge *judge, const struct value *value)
{
    const struct fact *in = input_fact(judge, value, 0);
    size_t count;
    const int64_t *axes = listed_axes(judge, value->producer, &count);
    int64_t span = 1;
    enum truth truth = TRUTH_NO;

    for (size_t i = 0; axes && i + 2 < count; i++) {
        if (axes[i] < -in->rank || axes[i] >= in->rank)
            return TRUTH_UNDECIDED;

        struct dim size = in->dims[(axes[i] + in->rank) % in->rank];
        if (!dim_is_const(size))
            truth = TRUTH_UNDECIDED;
        else if ((span *= MIN(size.constant, 3)) > 2)
            return TRUTH_YES;
    }
    return truth;
}

/* Of a Split: its last part is shorter than the first. */
enum truth has_short_part(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;
    int64_t axis = node_attr_int(node, "axis", 0);

    return truth_of_dim(dim_ne(
        judge->inference->pool, size_of(inference_fact(judge->inference, value), axis),
        size_of(inference_fact(judge->inference, node_output(node, node->n_outputs - 1)), axis)));
}

/* Of a TopK: it sorts all of its axis. */
enum truth has_whole_axis(struct judge *judge, const struct value *value)
{
    int64_t axis = node_attr_int(value->producer, "axis", -1);

    return truth_of_dim(dim_eq(judge->inference->pool, size_of(input_fact(judge, value, 0), axis),
                               size_of(inference_fact(judge->inference, value), axis)));
}

static enum truth is_above_one(struct judge *judge, const struct value *value, int axis)
{
    return truth_of_dim(dim_lt(judge->inference->pool, dim_const(1),
                               size_of(inference_fact(judge->inference, value), axis)));
}

enum truth has_long_first_axis(struct judge *judge, const struct value *value)
{
    return is_above_one(judge, value, 0);
}

enum truth has_long_second_axis(struct judge *judge, const struct value *value)
{
    return is_above_one(judge, value, 1);
}

static struct dim scalar_of(const struct fact *fact)
{
    size_t count = 0;
    const struct dim *elements = fact_elements(fact, &count);

    return elements && count == 1 ? *elements : DIM_UNKNOWN;
}

/* Of a DFT: the length that it is given is above that of its input. */
enum truth has_padded_signal(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;
    struct dim axis = node_input(node, 2)
                          ? scalar_of(input_fact(judge, value, 2))
                          : dim_const(node_attr_int(node, "axis", node->op->opset < 20 ? 1 : -2));

    if (!node_input(node, 1))
        return TRUTH_NO;
    if (!dim_is_const(axis))
        return TRUTH_UNDECIDED;
    return truth_of_dim(dim_lt(judge->inference->pool,
                               size_of(input_fact(judge, value, 0), axis.constant),
                               scalar_of(input_fact(judge, value, 1))));
}

/* Of a Shape: it leaves out the last axis. */
enum truth has_early_end(struct judge *judge, const struct value *value)
{
    int64_t end = node_attr_int(value->producer, "end", INT64_MAX);
    int rank = input_fact(judge, value, 0)->rank;

    return rank < 0 && end >= 0 && end < LIMIT_RANK ? TRUTH_UNDECIDED
                                                    : truth_of(end < MAX(rank, 0));
}

/* Of a Loop: it gives more than the values that are carried. */
enum truth has_scan_outputs(struct judge *judge, const struct value *value)
{
    (void)judge;
    return truth_of(value->producer->n_outputs + 2 > MAX(value->producer->n_inputs, 2));
}

/* Of a Scan: some of its inputs are carried, and not scanned. */
enum truth has_scan_state(struct judge *judge, const struct value *value)
{
    const struct node *node = value->producer;

    (void)judge;
    return truth_of(node->n_inputs - (node->op->opset < 9) >
                    node_attr_int(node, "num_scan_inputs", 0));
}
