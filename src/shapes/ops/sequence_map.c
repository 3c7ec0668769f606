/* SequenceMap. */
#include "shapes/control/sequence.h"
#include "shapes/control/subgraph.h"

/* Short sequences are mapped item by item, outside loops. */
enum { MOST_MAPPED_ITEMS = 16 };

static struct dim common_length(struct infer *in)
{
    struct dim length = sequence_input(in, 0)->length;

    for (uint32_t i = 1; i < in->node->n_inputs; i++) {
        struct dim other = sequence_input(in, i)->length;

        if (dim_is_known(other) && dim_is_known(length) &&
            !infer_require_equal(in, length, other)) {
            struct finding *finding =
                infer_fail(in, FAULT_SHAPE_MISMATCH,
                           "input %" PRIu32 " has length %s, expected %s like the first", i,
                           dim_text(in->pool, other), dim_text(in->pool, length));

            infer_blame(in, finding, i);
            infer_blame(in, finding, 0);
            return DIM_UNKNOWN;
        }
        length = infer_either(length, other);
    }
    return length;
}

static void map_item(struct infer *in, const struct graph *body, struct dim runs,
                     struct dim position, enum pass pass)
{
    struct region region = {.runs = runs};

    for (uint32_t i = 0; i < in->node->n_inputs; i++) {
        struct fact item = *infer_input(in, i);

        if (item.kind == TYPE_SEQUENCE)
            item = sequence_item(in, item.container, position);
        subgraph_bind(in, body, i, &item);
    }
    in->walk->loop_depth++;
    walk_region(in, body, &region, pass);
    in->walk->loop_depth--;
    subgraph_leave(in, &region);
}

static void map_each(struct infer *in, const struct graph *body, size_t count)
{
    uint32_t n_outputs = in->node->n_outputs;
    struct fact *items = NEW_ARRAY(in->arena, struct fact, count * n_outputs);

    for (size_t i = 0; i < count; i++) {
        map_item(in, body, dim_const(1), dim_const((int64_t)i), PASS_FIRST);
        for (uint32_t slot = 0; slot < n_outputs; slot++)
            items[slot * count + i] = *walk_result(in->walk, body, slot);
    }
    for (uint32_t slot = 0; slot < n_outputs; slot++)
        *infer_output(in, slot) = sequence_of_items(in, items + slot * count, count);
}

/* A size that depends on an item's data need not be the same for the next item. */
static struct fact for_every_item(struct infer *in, const struct fact *result)
{
    struct fact element = fact_of_tensor_type(result->dtype);
    struct dim *dims = NEW_ARRAY(in->arena, struct dim, MAX(result->rank, 0));

    for (int i = 0; i < result->rank; i++)
        if (!dim_depends_on(in->pool, result->dims[i], SYMBOL_DATA))
            dims[i] = result->dims[i];
    element.dims = dims;
    element.rank = result->rank;
    return element;
}

static void infer_sequence_map(struct infer *in)
{
    const struct node *node = in->node;
    const struct graph *body = subgraph_expect(
        in, "body", (struct subgraph_list){node->n_inputs, "one for each input of SequenceMap"},
        (struct subgraph_list){node->n_outputs, "one for each output of SequenceMap"});
    struct dim length = common_length(in);

    /* The signature binds the outputs to the first input's type, which they need not have. */
    for (uint32_t i = 0; i < node->n_outputs; i++)
        *infer_output(in, i) = FACT_UNKNOWN;
    if (!body)
        return;

    in->trips = length;
    map_item(in, body, dim_lt(in->pool, dim_const(0), length), DIM_UNKNOWN, PASS_FINAL);
    for (uint32_t i = 0; i < node->n_outputs; i++) {
        if (!subgraph_check_stackable(in, body, i))
            return;

        struct fact element = for_every_item(in, walk_result(in->walk, body, i));
        *infer_output(in, i) = fact_of_container(in->arena, TYPE_SEQUENCE, &element, length, NULL);
    }
    if (sequence_input(in, 0)->items && dim_is_const(length) && length.constant > 0 &&
        length.constant <= MOST_MAPPED_ITEMS && !in->walk->loop_depth)
        map_each(in, body, (size_t)length.constant);
}

const struct shape_function shapes_sequence_map[] = {
    {DOMAIN_ONNX, "SequenceMap", infer_sequence_map},
    {0},
};
