/* Loop. */
#include "shapes/control/iteration.h"
#include "shapes/expect.h"

enum { SLOT_TRIPS, SLOT_CONDITION, SLOT_CARRIED };

enum { MOST_UNROLLED_TRIPS = 256 };

/* Runtimes pass the iteration number and the condition as [1] if the body declares them so. */
static void bind_scalar(struct iteration *loop, uint32_t slot, enum dtype dtype, struct dim value)
{
    static const struct dim one = {EXPR_CONSTANT, 1};
    struct arena *arena = loop->in->arena;
    const struct type *type = loop->body->inputs[slot].type;
    struct fact fact = fact_of_tensor_type(dtype);

    fact.rank = type && type->rank == 1;
    fact.dims = &one;
    fact.contents = contents_of_dims(arena, arena_copy(arena, &value, 1, sizeof value), 1);
    subgraph_bind(loop->in, loop->body, slot, &fact);
}

static void bind_number_and_condition(struct iteration *loop, struct dim number)
{
    bind_scalar(loop, 0, DTYPE_INT64, number);
    bind_scalar(loop, 1, DTYPE_BOOL, dim_const(1));
}

/* Whether the latest pass asks for another iteration. */
static struct dim goes_on(struct iteration *loop)
{
    return subgraph_truth(loop->in, walk_result(loop->in->walk, loop->body, 0));
}

static void check_condition_type(struct iteration *loop)
{
    const struct fact *condition = walk_result(loop->in->walk, loop->body, 0);
    const struct fact expected = fact_of_tensor_type(DTYPE_BOOL);

    if (fact_types_differ(condition, &expected))
        infer_fail(loop->in, FAULT_SUBGRAPH_SIGNATURE,
                   "the body's first output '%s' is %s, expected the condition, a bool",
                   loop->body->outputs[0].name->text, fact_type_text(loop->in->arena, condition));
}

/*
 * With no iteration there is no item to take a shape from. Runtimes then go by what the body
 * declares or they can infer, and write 0 for the other sizes.
 */
static void stack_output(struct iteration *loop, uint32_t slot, struct dim trips)
{
    struct infer *in = loop->in;
    const struct type *declared = loop->body->outputs[slot + 1].type;
    struct fact item = *walk_result(in->walk, loop->body, slot + 1);

    if (!dim_is(loop->runs, 1) && item.rank > 0) {
        struct dim *dims = arena_copy(in->arena, item.dims, (size_t)item.rank, sizeof *dims);

        item.rank = declared && declared->rank == item.rank ? item.rank : -1;
        item.dims = dims;
        for (int i = 0; i < item.rank; i++)
            if (!declared_is_fixed(&declared->dims[i]))
                dims[i] = infer_data_dependent(in, dim_const(0), dims[i]);
    }
    subgraph_stack(in, slot, &item, 0, trips);
}

static void set_outputs(struct iteration *loop, struct dim trips)
{
    struct infer *in = loop->in;

    in->trips = trips;
    for (uint32_t i = 0; i < in->node->n_outputs; i++) {
        if (i < loop->n_carried)
            *infer_output(in, i) = iteration_result(loop, i, trips);
        else if (subgraph_check_stackable(in, loop->body, i + 1))
            stack_output(loop, i, trips);
    }
}

/* Converters often repeat the trip count in the condition, as `counter + 1 < limit`. */
static bool reaches_limit(struct iteration *loop, struct dim most)
{
    if (!dim_is_known(most))
        return false;

    struct dim last_but_one = dim_sub(loop->in->pool, most, dim_const(2));
    if (dim_is_const(last_but_one) && last_but_one.constant < 0)
        return dim_is(loop->runs, 0) || dim_is(most, 1);
    iteration_run(loop, iteration_trial_number(loop, last_but_one), PASS_TRIAL);
    return dim_is(goes_on(loop), 1);
}

/* Goes on from the first iteration while each is known to follow. The trip count, if it ends. */
static struct dim unroll(struct iteration *loop, struct dim most)
{
    struct walk *walk = loop->in->walk;
    bool has_limit = infer_has_input(loop->in, SLOT_TRIPS) &&
                     !dim_is(infer_input_scalar(loop->in, SLOT_TRIPS), INT64_MAX);
    size_t n_faults = walk->result->faults.count;

    if (!dim_is(loop->runs, 1) || walk->loop_depth || (has_limit && !dim_is_const(most)))
        return DIM_UNKNOWN;
    for (int64_t done = 1; done <= MOST_UNROLLED_TRIPS; done++) {
        struct dim again = goes_on(loop);
        size_t before = walk->n_visits;

        /* Without a condition input the specification ignores the body's, and runtimes do not. */
        if (dim_is(most, done) || (dim_is(again, 0) && infer_has_input(loop->in, SLOT_CONDITION)))
            return dim_const(done);
        if (!dim_is(again, 1) || !walk_can_explore(walk) || walk->result->faults.count > n_faults)
            break;
        iteration_step(loop, done);
        walk->n_explored += walk->n_visits - before + 1;
    }
    return DIM_UNKNOWN;
}

/*
 * The first and last iterations are checked with their exact values, since that is where an index
 * or a growing size goes out of range. A pass that stands for all of them then gives the facts.
 */
static void run_loop(struct iteration *loop)
{
    struct infer *in = loop->in;
    struct dim_pool *pool = in->pool;
    bool is_detailed = in->walk->pass != PASS_TRIAL && in->walk->loop_depth < 2;
    struct dim most = loop->most, trips = DIM_UNKNOWN;

    iteration_start(loop, NULL);
    if (iteration_settle(loop) &&
        (dim_is(goes_on(loop), 1) || (is_detailed && reaches_limit(loop, most))))
        trips = dim_select(pool, loop->runs, most, dim_const(0));

    if (is_detailed) {
        iteration_step(loop, 0);

        bool is_solved = dim_is_known(trips) && iteration_is_linear(loop);
        struct dim counted = is_solved ? DIM_UNKNOWN : unroll(loop, most);
        if (dim_is_known(counted)) {
            check_condition_type(loop);
            set_outputs(loop, counted);
            in->walk->n_summaries++;
            iteration_run(loop, iteration_any_number(loop, counted), PASS_FINAL);
            in->walk->n_summaries--;
            return;
        }
        if (dim_is_known(trips) && !dim_is(trips, 1))
            iteration_run(loop, dim_sub(pool, most, dim_const(1)), PASS_FIRST);
    }

    iteration_run(loop, iteration_any_number(loop, most), PASS_FINAL);
    check_condition_type(loop);
    if (dim_is(loop->runs, 0))
        trips = dim_const(0);
    else if (!dim_is_known(trips))
        trips = infer_data_dependent(in, dim_const(dim_is(loop->runs, 1)), most);
    set_outputs(loop, trips);
}

static const struct graph *find_body(struct infer *in, uint32_t n_carried)
{
    uint32_t n_outputs = in->node->n_outputs;

    if (n_outputs < n_carried) {
        infer_fail(in, FAULT_SUBGRAPH_SIGNATURE,
                   "Loop has %" PRIu32 " output%s, expected at least one for each of its %" PRIu32
                   " carried values",
                   n_outputs, plural(n_outputs), n_carried);
        return NULL;
    }
    return subgraph_expect(
        in, "body",
        (struct subgraph_list){(size_t)n_carried + 2,
                               "the iteration number, the condition, then each carried value"},
        (struct subgraph_list){(size_t)n_outputs + 1,
                               "the condition, then one for each output of Loop"});
}

static void infer_loop(struct infer *in)
{
    struct iteration loop = {
        .in = in,
        .runs = dim_const(1),
        .n_carried = MAX(in->node->n_inputs, SLOT_CARRIED) - SLOT_CARRIED,
        .first_initial = SLOT_CARRIED,
        .first_input = 2,
        .first_output = 1,
        .bind = bind_number_and_condition,
    };
    struct dim most = DIM_UNKNOWN;

    loop.body = find_body(in, loop.n_carried);
    if (!loop.body || !subgraph_check_given(in, SLOT_CARRIED))
        return;
    if (infer_has_input(in, SLOT_TRIPS) && expect_scalar(in, SLOT_TRIPS))
        most = dim_max(in->pool, infer_input_scalar(in, SLOT_TRIPS), dim_const(0));
    if (infer_has_input(in, SLOT_TRIPS))
        loop.runs = dim_lt(in->pool, dim_const(0), most);
    if (infer_has_input(in, SLOT_CONDITION)) {
        if (expect_scalar(in, SLOT_CONDITION))
            subgraph_check_shape(in, &loop.body->inputs[1], infer_input(in, SLOT_CONDITION),
                                 "Declare the condition in the shape that it has.");
        loop.runs =
            dim_and(in->pool, loop.runs, subgraph_truth(in, infer_input(in, SLOT_CONDITION)));
    }
    /* Exporters write the largest integer for a loop that only its condition ends. */
    loop.most = dim_is(most, INT64_MAX) ? DIM_UNKNOWN : most;
    run_loop(&loop);
}

const struct shape_function shapes_loop[] = {
    {DOMAIN_ONNX, "Loop", infer_loop},
    {0},
};
