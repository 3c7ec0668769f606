/* Scan. At opset 8 every input and output has a batch axis in front, which the body does not see.
 */
#include "shapes/control/iteration.h"
#include "shapes/expect.h"

struct scan {
    bool is_batched;
    uint32_t first; /* The slot of the first state. */
    uint32_t n_states, n_scanned, n_stacked;
    struct dim batch, length;
    struct fact *inputs; /* As the body sees them: states, then slices. */
};

/* A list with an entry for each of `count` things, or NULL if it is absent or was reported. */
static const int64_t *list_attr(struct infer *in, const char *name, uint32_t count,
                                const char *noun)
{
    int length;
    const int64_t *list = infer_attr_ints(in, name, &length);

    if (!list || (uint32_t)length == count)
        return list;
    infer_fail(in, FAULT_ATTRIBUTE_VALUE,
               "%s has %d entr%s, expected %" PRIu32 ": one for each scan %s", name, length,
               length == 1 ? "y" : "ies", count, noun);
    return NULL;
}

static void check_directions(struct infer *in, const char *name, uint32_t count, const char *noun)
{
    const int64_t *directions = list_attr(in, name, count, noun);

    for (uint32_t i = 0; directions && i < count; i++)
        if (directions[i] != 0 && directions[i] != 1)
            infer_fail(in, FAULT_ATTRIBUTE_VALUE, "%s holds %" PRId64 ", expected 0 or 1", name,
                       directions[i]);
}

/* Takes an axis out of an input. All inputs must agree on its size. */
static void remove_axis(struct infer *in, uint32_t slot, struct fact *fact, int axis,
                        struct dim *size, const char *what)
{
    struct dim *dims = NEW_ARRAY(in->arena, struct dim, fact->rank - 1);

    if (dim_is_known(*size))
        REQUIRE_EQUAL(in, fact->dims[axis], *size, FAULT_SHAPE_MISMATCH, slot, NO_SLOT,
                      "%s has a %s of %s, expected %s like those before it",
                      infer_input_name(in, slot), what, dim_text(in->pool, fact->dims[axis]),
                      dim_text(in->pool, *size));
    *size = in->has_failed ? DIM_UNKNOWN : infer_either(*size, fact->dims[axis]);
    for (int i = 0; i < fact->rank - 1; i++)
        dims[i] = fact->dims[i + (i >= axis)];
    fact->dims = dims;
    fact->rank--;
    fact->contents = NULL;
}

static struct fact body_input(struct infer *in, struct scan *scan, uint32_t index,
                              const int64_t *axes)
{
    uint32_t slot = scan->first + index;
    bool is_scanned = index >= scan->n_states;
    struct fact fact = *infer_input(in, slot);
    int axis = 0;

    if (fact.rank < 0 || !expect_rank(in, slot, scan->is_batched + is_scanned, LIMIT_RANK))
        return fact_type(in->arena, &fact);
    if (scan->is_batched)
        remove_axis(in, slot, &fact, 0, &scan->batch, "batch size");
    if (!is_scanned)
        return fact;
    if (axes && !expect_axis(in, "an entry of scan_input_axes", axes[index - scan->n_states],
                             fact.rank, &axis))
        return fact_type(in->arena, &fact);
    remove_axis(in, slot, &fact, axis, &scan->length, "sequence length");
    return fact;
}

static void bind_slices(struct iteration *loop, struct dim number)
{
    const struct scan *scan = loop->data;

    (void)number;
    for (uint32_t i = scan->n_states; i < scan->n_states + scan->n_scanned; i++)
        subgraph_bind(loop->in, loop->body, i, &scan->inputs[i]);
}

static void set_outputs(struct iteration *loop, const struct scan *scan, struct dim trips,
                        const int64_t *axes)
{
    struct infer *in = loop->in;

    in->trips = scan->is_batched ? dim_mul(in->pool, scan->batch, trips) : trips;
    for (uint32_t i = 0; i < in->node->n_outputs; i++) {
        const struct fact *item = walk_result(in->walk, loop->body, i);
        int axis = 0;

        if (i < scan->n_states)
            *infer_output(in, i) = iteration_result(loop, i, trips);
        else if (!subgraph_check_stackable(in, loop->body, i))
            continue;
        else if (!axes || item->rank < 0 ||
                 expect_axis(in, "an entry of scan_output_axes", axes[i - scan->n_states],
                             item->rank + 1, &axis))
            subgraph_stack(in, i, item, axis, scan->length);

        if (scan->is_batched) {
            struct fact one = *infer_output(in, i);

            infer_output(in, i)->contents = NULL;
            subgraph_stack(in, i, &one, 0, scan->batch);
        }
    }
}

static bool count_lists(struct infer *in, struct scan *scan)
{
    uint32_t n_inputs = in->node->n_inputs - scan->first, n_outputs = in->node->n_outputs;
    int64_t n_scanned = infer_attr_int(in, "num_scan_inputs", 0);

    if (n_scanned < 1 || n_scanned > n_inputs) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE,
                   "num_scan_inputs is %" PRId64 ", expected 1 to %" PRIu32, n_scanned, n_inputs);
        return false;
    }
    scan->n_scanned = (uint32_t)n_scanned;
    scan->n_states = n_inputs - scan->n_scanned;
    if (n_outputs < scan->n_states) {
        infer_fail(in, FAULT_SUBGRAPH_SIGNATURE,
                   "Scan has %" PRIu32 " output%s, expected at least one for each of its %" PRIu32
                   " states",
                   n_outputs, plural(n_outputs), scan->n_states);
        return false;
    }
    scan->n_stacked = n_outputs - scan->n_states;
    return true;
}

static void infer_scan(struct infer *in)
{
    struct scan scan = {.is_batched = in->opset < 9, .first = in->opset < 9};

    if (!count_lists(in, &scan) || !subgraph_check_given(in, scan.first))
        return;

    uint32_t n_inputs = scan.n_states + scan.n_scanned;
    const struct graph *body = subgraph_expect(
        in, "body", (struct subgraph_list){n_inputs, "one for each state and each scan input"},
        (struct subgraph_list){in->node->n_outputs, "one for each output of Scan"});
    const int64_t *input_axes = list_attr(in, "scan_input_axes", scan.n_scanned, "input");
    const int64_t *output_axes = list_attr(in, "scan_output_axes", scan.n_stacked, "output");
    if (!body || in->has_failed)
        return;
    check_directions(in, scan.is_batched ? "directions" : "scan_input_directions", scan.n_scanned,
                     "input");
    check_directions(in, "scan_output_directions", scan.n_stacked, "output");

    scan.inputs = NEW_ARRAY(in->arena, struct fact, n_inputs);
    for (uint32_t i = 0; i < n_inputs; i++) {
        scan.inputs[i] = body_input(in, &scan, i, input_axes);
        if (i < body->n_inputs)
            subgraph_check_shape(
                in, &body->inputs[i], &scan.inputs[i],
                "The body gets each state whole, and each scan input without its scanned axis.");
    }

    /* With sequence_lens, each entry of the batch stops after its own number of iterations. */
    struct dim trips = scan.is_batched && infer_has_input(in, 0) ? DIM_UNKNOWN : scan.length;
    struct iteration loop = {
        .in = in,
        .body = body,
        .runs = dim_lt(in->pool, dim_const(0), trips),
        .n_carried = scan.n_states,
        .first_initial = scan.first,
        .bind = bind_slices,
        .data = &scan,
    };
    iteration_start(&loop, scan.inputs);
    iteration_settle(&loop);
    if (!iteration_is_linear(&loop) && in->walk->pass != PASS_TRIAL && !in->walk->loop_depth)
        iteration_step(&loop, 0);
    iteration_run(&loop, iteration_any_number(&loop, trips), PASS_FINAL);
    set_outputs(&loop, &scan, trips, output_axes);
}

const struct shape_function shapes_scan[] = {
    {DOMAIN_ONNX, "Scan", infer_scan},
    {0},
};
