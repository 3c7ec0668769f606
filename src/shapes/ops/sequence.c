/* Operators that build, edit and read sequences. */
#include "shapes/control/sequence.h"
#include "shapes/expect.h"

static void set_sequence(struct infer *in, const struct fact *element, struct dim length)
{
    *infer_output(in, 0) = fact_of_container(in->arena, TYPE_SEQUENCE, element, length, NULL);
}

static void infer_sequence_empty(struct infer *in)
{
    struct fact element = fact_of_tensor_type(infer_attr_dtype(in, "dtype", DTYPE_FLOAT));

    *infer_output(in, 0) = fact_of_container(in->arena, TYPE_SEQUENCE, &element, dim_const(0),
                                             NEW(in->arena, struct fact));
}

static void infer_sequence_construct(struct infer *in)
{
    uint32_t count = in->node->n_inputs;

    if (in->has_failed)
        return;

    struct fact *items = NEW_ARRAY(in->arena, struct fact, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = *infer_input(in, i);
    *infer_output(in, 0) = sequence_of_items(in, items, count);
}

/*
 * Checks a position from -length to `last`, which is also the default, and gives it counted from
 * the front.
 */
static bool find_position(struct infer *in, uint32_t slot, struct dim length, struct dim last,
                          struct dim *position)
{
    struct dim_pool *pool = in->pool;
    struct dim given = infer_has_input(in, slot) ? infer_input_scalar(in, slot) : last;
    struct dim lowest = dim_sub(pool, dim_const(0), length);

    struct dim from_back = dim_add(pool, given, length);
    *position = dim_select(pool, dim_lt(pool, given, dim_const(0)), from_back, given);
    if (!expect_scalar(in, slot))
        return false;
    struct dim is_within = dim_le(pool, given, last);
    if (!dim_is_known(given) || !dim_is_known(length) ||
        infer_require(in, dim_and(pool, dim_le(pool, lowest, given), is_within)))
        return true;

    struct finding *finding;
    if (dim_is(last, -1))
        finding = infer_fail(in, FAULT_INDEX_OUT_OF_RANGE, "the sequence is empty");
    else
        finding = infer_fail(in, FAULT_INDEX_OUT_OF_RANGE,
                             "position is %s, expected %s to %s for a sequence of length %s",
                             dim_text(pool, given), dim_text(pool, lowest), dim_text(pool, last),
                             dim_text(pool, length));
    infer_blame(in, finding, 0);
    infer_blame(in, finding, slot);
    return false;
}

static bool check_item_type(struct infer *in, const struct container *sequence)
{
    const struct fact *item = infer_input(in, 1);

    if (!fact_types_differ(&sequence->element, item))
        return true;

    struct finding *finding =
        infer_fail(in, FAULT_TYPE_MISMATCH,
                   "tensor of SequenceInsert is %s, expected %s like the sequence's items",
                   fact_type_text(in->arena, item), fact_type_text(in->arena, &sequence->element));
    infer_blame(in, finding, 1);
    infer_blame(in, finding, 0);
    return false;
}

static void infer_sequence_insert(struct infer *in)
{
    const struct container *sequence = sequence_input(in, 0);
    const struct fact *item = infer_input(in, 1);
    struct dim position;

    if (in->has_failed || !check_item_type(in, sequence))
        return;

    struct fact element = *item;
    element.contents = NULL;
    if (!dim_is(sequence->length, 0))
        element = fact_join(in->arena, &element, &sequence->element);
    element.kind = TYPE_TENSOR;
    element.dtype = item->dtype ? item->dtype : sequence->element.dtype;

    struct fact *items = NULL;
    size_t count = (size_t)sequence->length.constant;
    if (find_position(in, 2, sequence->length, sequence->length, &position) && sequence->items &&
        dim_is_const(position) && count < LIMIT_TRACKED_ELEMENTS) {
        size_t at = (size_t)position.constant;

        items = NEW_ARRAY(in->arena, struct fact, count + 1);
        for (size_t i = 0; i <= count; i++)
            items[i] = i == at ? *item : sequence->items[i - (i > at)];
    }
    *infer_output(in, 0) =
        fact_of_container(in->arena, TYPE_SEQUENCE, &element,
                          dim_add(in->pool, sequence->length, dim_const(1)), items);
}

static void infer_sequence_erase(struct infer *in)
{
    const struct container *sequence = sequence_input(in, 0);
    struct dim last = dim_sub(in->pool, sequence->length, dim_const(1)), position;

    if (!find_position(in, 1, sequence->length, last, &position))
        return;
    if (!sequence->items || !dim_is_const(position) || dim_is(last, 0)) {
        set_sequence(in, &sequence->element, last);
        return;
    }

    struct fact *items = NEW_ARRAY(in->arena, struct fact, last.constant);
    for (int64_t i = 0; i < last.constant; i++)
        items[i] = sequence->items[i + (i >= position.constant)];
    *infer_output(in, 0) = sequence_of_items(in, items, (size_t)last.constant);
}

static void infer_sequence_at(struct infer *in)
{
    const struct container *sequence = sequence_input(in, 0);
    struct dim last = dim_sub(in->pool, sequence->length, dim_const(1)), position;

    if (in->has_failed)
        return;
    if (find_position(in, 1, sequence->length, last, &position))
        *infer_output(in, 0) = sequence_item(in, sequence, position);
    else
        infer_set_dtype(in, 0, sequence->element.dtype);
}

static void infer_sequence_length(struct infer *in)
{
    struct dim *length = NEW(in->arena, struct dim);

    *length = sequence_input(in, 0)->length;
    infer_set_rank(in, 0, 0);
    infer_output(in, 0)->contents = contents_of_dims(in->arena, length, 1);
}

const struct shape_function shapes_sequence[] = {
    {DOMAIN_ONNX, "SequenceAt", infer_sequence_at},
    {DOMAIN_ONNX, "SequenceConstruct", infer_sequence_construct},
    {DOMAIN_ONNX, "SequenceEmpty", infer_sequence_empty},
    {DOMAIN_ONNX, "SequenceErase", infer_sequence_erase},
    {DOMAIN_ONNX, "SequenceInsert", infer_sequence_insert},
    {DOMAIN_ONNX, "SequenceLength", infer_sequence_length},
    {0},
};
