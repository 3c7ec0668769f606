/* From a tensor to a sequence of its parts, and back. */
#include "shapes/control/sequence.h"
#include "shapes/expect.h"

static struct fact part_of(struct infer *in, int axis, struct dim size)
{
    struct fact part = *infer_input(in, 0);
    struct dim *dims = arena_copy(in->arena, part.dims, (size_t)part.rank, sizeof *dims);

    dims[axis] = size;
    part.dims = dims;
    part.contents = NULL;
    return part;
}

static bool check_part_size(struct infer *in, struct dim size, int64_t lowest)
{
    if (!dim_is_known(size) || infer_require(in, dim_le(in->pool, dim_const(lowest), size)))
        return true;
    fail_between(in, FAULT_SPLIT_SIZES, 1, NO_SLOT, "split holds %s, expected at least %" PRId64,
                 dim_text(in->pool, size), lowest);
    return false;
}

static void split_into_sizes(struct infer *in, int axis)
{
    int count;
    const struct dim *sizes = infer_input_list(in, 1, &count);
    struct dim whole = infer_input_dim(in, 0, axis), sum = dim_const(0);
    struct fact any = part_of(in, axis, DIM_UNKNOWN);

    *infer_output(in, 0) =
        fact_of_container(in->arena, TYPE_SEQUENCE, &any, infer_input_dim(in, 1, 0), NULL);
    if (!count)
        return;

    struct fact *items = NEW_ARRAY(in->arena, struct fact, count);
    for (int i = 0; i < count; i++) {
        if (!check_part_size(in, sizes[i], 0))
            return;
        sum = dim_add(in->pool, sum, sizes[i]);
        items[i] = part_of(in, axis, sizes[i]);
    }
    if (infer_require_equal(in, sum, whole)) {
        *infer_output(in, 0) = sequence_of_items(in, items, (size_t)count);
        return;
    }

    struct finding *finding =
        infer_fail(in, FAULT_SPLIT_SIZES, "the parts add up to %s, but axis %d has length %s",
                   dim_text(in->pool, sum), axis, dim_text(in->pool, whole));
    infer_blame(in, finding, 0);
    infer_blame(in, finding, 1);
}

static void split_into_chunks(struct infer *in, int axis, struct dim chunk)
{
    struct dim_pool *pool = in->pool;
    struct dim whole = infer_input_dim(in, 0, axis);
    bool is_even = dim_is(chunk, 1) || dim_is(dim_divides(pool, chunk, whole), 1);
    struct container *sequence = NEW(in->arena, struct container);

    *sequence = (struct container){
        .element = part_of(in, axis, is_even ? chunk : DIM_UNKNOWN),
        .length = dim_ceil_div(pool, whole, chunk),
        .whole = whole,
        .chunk = chunk,
        .cut_axis = axis,
    };
    if (dim_is_const(sequence->length) && sequence->length.constant >= 0 &&
        sequence->length.constant <= LIMIT_TRACKED_ELEMENTS) {
        struct fact *items = NEW_ARRAY(in->arena, struct fact, sequence->length.constant);

        for (int64_t i = 0; i < sequence->length.constant; i++)
            items[i] = sequence_item(in, sequence, dim_const(i));
        sequence->items = items;
    }
    *infer_output(in, 0) = (struct fact){.kind = TYPE_SEQUENCE, .rank = -1, .container = sequence};
}

static void split_off_axis(struct infer *in, int axis)
{
    const struct fact *input = infer_input(in, 0);
    struct fact part = fact_of_tensor_type(input->dtype);
    struct dim *dims = NEW_ARRAY(in->arena, struct dim, input->rank - 1);

    for (int i = 0; i < input->rank - 1; i++)
        dims[i] = input->dims[i + (i >= axis)];
    part.dims = dims;
    part.rank = input->rank - 1;
    *infer_output(in, 0) =
        fact_of_container(in->arena, TYPE_SEQUENCE, &part, input->dims[axis], NULL);
}

/*
 * By the specification, keepdims counts only without `split`. PyTorch writes unbind with a split of
 * 1 all the same, and ONNX Runtime does as it means.
 */
static bool drops_axis(struct infer *in)
{
    return !infer_attr_int(in, "keepdims", 1) &&
           (!infer_has_input(in, 1) ||
            (infer_input(in, 1)->rank == 0 && dim_is(infer_input_scalar(in, 1), 1)));
}

static void infer_split_to_sequence(struct infer *in)
{
    const struct fact *input = infer_input(in, 0);
    struct fact part = fact_of_tensor_type(in->has_failed ? DTYPE_UNKNOWN : input->dtype);
    int axis;

    *infer_output(in, 0) = fact_of_container(in->arena, TYPE_SEQUENCE, &part, DIM_UNKNOWN, NULL);
    if (!expect_rank(in, 1, 0, 1) || input->rank < 0 ||
        !expect_axis(in, "axis", infer_attr_int(in, "axis", 0), input->rank, &axis))
        return;

    if (drops_axis(in) && infer_has_input(in, 1))
        in->lineage.doubts |= DOUBT_READING;
    if (drops_axis(in))
        split_off_axis(in, axis);
    else if (!infer_has_input(in, 1))
        split_into_chunks(in, axis, dim_const(1));
    else if (infer_input(in, 1)->rank != 0)
        split_into_sizes(in, axis);
    else if (check_part_size(in, infer_input_scalar(in, 1), 1))
        split_into_chunks(in, axis, infer_input_scalar(in, 1));
}

/* Merges an item into the shape so far, adding up along `axis` unless that is -1. */
static bool merge_item(struct infer *in, const struct fact *item, int axis, int rank,
                       struct dim *dims)
{
    bool fits = item->rank == rank;

    for (int i = 0; fits && i < item->rank; i++) {
        fits = i == axis || infer_require_equal(in, dims[i], item->dims[i]);
        dims[i] = i == axis ? dim_add(in->pool, dims[i], item->dims[i])
                            : infer_either(dims[i], item->dims[i]);
    }
    return fits;
}

/* The shape of the items, with their sum on `axis` unless that is -1. False after a fault. */
static bool merge_items(struct infer *in, const struct container *sequence, int axis,
                        const struct fact *first, struct dim *dims)
{
    for (int64_t i = 1; i < sequence->length.constant; i++) {
        const struct fact *item = &sequence->items[i];

        if (item->rank < 0 && axis >= 0)
            dims[axis] = DIM_UNKNOWN;
        if (item->rank < 0 || merge_item(in, item, axis, first->rank, dims))
            continue;
        fail_between(in, FAULT_CONCAT_SHAPE, 0, NO_SLOT,
                     "item %" PRId64 " has shape %s, which does not fit item 0 with %s", i,
                     dims_text(in->pool, item->dims, item->rank),
                     dims_text(in->pool, first->dims, first->rank));
        return false;
    }
    return true;
}

static void infer_concat_from_sequence(struct infer *in)
{
    const struct container *sequence = sequence_input(in, 0);
    bool has_items = sequence->items && sequence->length.constant > 0;
    const struct fact *first = has_items ? &sequence->items[0] : &sequence->element;
    int64_t new_axis = infer_attr_int(in, "new_axis", 0);
    struct dim dims[LIMIT_RANK + 1];
    int axis;

    infer_set_dtype(in, 0, sequence->element.dtype);
    if (new_axis != 0 && new_axis != 1)
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "new_axis is %" PRId64 ", expected 0 or 1", new_axis);
    if (dim_is_known(sequence->length))
        REQUIRE(in, dim_lt(in->pool, dim_const(0), sequence->length), FAULT_INPUT_VALUE, 0, NO_SLOT,
                "the sequence is empty");
    if (in->has_failed || first->rank < 0 ||
        !expect_axis(in, "axis", infer_attr_int(in, "axis", 0), first->rank + (int)new_axis, &axis))
        return;

    for (int i = 0; i < first->rank; i++)
        dims[i] = first->dims[i];
    if (has_items && !merge_items(in, sequence, new_axis ? -1 : axis, first, dims))
        return;
    if (new_axis) {
        memmove(dims + axis + 1, dims + axis, (size_t)(first->rank - axis) * sizeof *dims);
        dims[axis] = sequence->length;
    } else if (dim_is_known(sequence->chunk) && axis == sequence->cut_axis) {
        dims[axis] = sequence->whole;
    } else if (!has_items) {
        dims[axis] = dim_mul(in->pool, dims[axis], sequence->length);
    }
    infer_set_shape(in, 0, dims, first->rank + (int)new_axis);
    /* Scripted models gather sizes in a list, and make a shape of that. */
    if (has_items && axis == 0 && infer_output(in, 0)->rank >= 0)
        infer_output(in, 0)->contents =
            contents_in_a_row(in->arena, sequence->items, (size_t)sequence->length.constant);
}

const struct shape_function shapes_sequence_split[] = {
    {DOMAIN_ONNX, "ConcatFromSequence", infer_concat_from_sequence},
    {DOMAIN_ONNX, "SplitToSequence", infer_split_to_sequence},
    {0},
};
