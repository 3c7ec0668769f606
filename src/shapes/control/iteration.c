#include "shapes/control/iteration.h"

/*
 * Each level of nesting multiplies the passes over the innermost body. So trials are few, and
 * below some depth there are none: only the types of carried values are taken to hold.
 */
enum { MOST_TRIALS = 4, DEEPEST_SETTLED = 3 };

/* The integers that describe a value: its dims and then its only element, or else its length. */
struct measures {
    struct dim of[LIMIT_RANK + 1];
    int count;
};

struct carried {
    struct fact initial;
    struct fact steady; /* True at the start of every iteration. */
    struct fact bound;  /* As given to the latest pass. */
    struct dim *steps;  /* For each measure of `steady`, or NULL. Unknown where there is none. */
};

static bool is_counter(const struct fact *fact)
{
    return (fact->dtype == DTYPE_INT64 || fact->dtype == DTYPE_INT32) &&
           (fact->rank == 0 || (fact->rank == 1 && dim_is(fact->dims[0], 1)));
}

static void measure(const struct fact *fact, struct measures *measures)
{
    measures->count = 0;
    if (fact->container)
        measures->of[measures->count++] = fact->container->length;
    for (int i = 0; i < fact->rank; i++)
        measures->of[measures->count++] = fact->dims[i];
    if (is_counter(fact)) {
        size_t count = 0;
        const struct dim *elements = fact_elements(fact, &count);

        measures->of[measures->count++] = elements && count == 1 ? elements[0] : DIM_UNKNOWN;
    }
}

static struct fact with_measure(struct arena *arena, struct fact fact, int index, struct dim value)
{
    if (fact.container)
        return fact_of_container(arena, fact.kind, &fact.container->element, value, NULL);
    if (index == fact.rank) {
        fact.contents = contents_of_dims(arena, arena_copy(arena, &value, 1, sizeof value), 1);
        return fact;
    }

    struct dim *dims = arena_copy(arena, fact.dims, (size_t)fact.rank, sizeof *dims);
    dims[index] = value;
    fact.dims = dims;
    fact.contents = NULL;
    return fact;
}

static bool same_or_unknown(struct dim a, struct dim b)
{
    return dim_same(a, b) || (!dim_is_known(a) && !dim_is_known(b));
}

static bool same_fact(const struct fact *a, const struct fact *b)
{
    if (a->kind != b->kind || a->dtype != b->dtype || a->rank != b->rank ||
        a->contents != b->contents)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (!same_or_unknown(a->dims[i], b->dims[i]))
            return false;
    return a->container == b->container ||
           (a->container->items == b->container->items &&
            same_or_unknown(a->container->chunk, b->container->chunk) &&
            same_or_unknown(a->container->length, b->container->length) &&
            same_fact(&a->container->element, &b->container->element));
}

/* A join that gives up on elements and items at their first change, so that it soon settles. */
static struct fact widen(struct infer *in, const struct fact *steady, const struct fact *next)
{
    struct fact joined = fact_join(in->arena, steady, next);

    if (joined.contents != steady->contents)
        joined.contents = NULL;
    if (joined.container && joined.container != steady->container) {
        struct fact element = joined.container->element;

        element.contents = NULL;
        joined =
            fact_of_container(in->arena, joined.kind, &element, joined.container->length, NULL);
        joined.dtype = steady->dtype;
    }
    joined.is_tainted = steady->is_tainted;
    return joined;
}

static const struct fact *produced(const struct iteration *loop, uint32_t index)
{
    return walk_result(loop->in->walk, loop->body, loop->first_output + index);
}

/* An optional may be carried on as the plain value that the body put in it. */
static struct fact handed_on(const struct iteration *loop, uint32_t index)
{
    const struct fact *next = produced(loop, index);

    if (loop->carried[index].initial.kind == TYPE_OPTIONAL && next->kind &&
        next->kind != TYPE_OPTIONAL)
        return fact_of_container(loop->in->arena, TYPE_OPTIONAL, next, dim_const(1), NULL);
    return *next;
}

static void check_carried_types(struct iteration *loop)
{
    struct infer *in = loop->in;

    for (uint32_t i = 0; i < loop->n_carried; i++) {
        struct fact next = handed_on(loop, i);

        if (!fact_types_differ(&loop->carried[i].initial, &next))
            continue;

        const struct name *name = loop->body->outputs[loop->first_output + i].name;
        struct finding *finding = infer_fail(
            in, FAULT_TYPE_MISMATCH,
            "the body hands on '%s' as %s, expected %s like its initial value", name->text,
            fact_type_text(in->arena, &next), fact_type_text(in->arena, &loop->carried[i].initial));
        infer_blame(in, finding, loop->first_initial + i);
        finding_tensor(finding, name);
    }
}

/* One pass, with each carried value's `bound`. */
static void pass_over_body(struct iteration *loop, struct dim number, enum pass pass)
{
    struct infer *in = loop->in;
    struct region region = {.runs = loop->runs};

    loop->bind(loop, number);
    for (uint32_t i = 0; i < loop->n_carried; i++)
        subgraph_bind(in, loop->body, loop->first_input + i, &loop->carried[i].bound);
    in->walk->loop_depth++;
    walk_region(in, loop->body, &region, pass);
    in->walk->loop_depth--;
    check_carried_types(loop);
    if (pass == PASS_FINAL)
        subgraph_record(in->walk, loop->body, region.failure);
    if (pass != PASS_TRIAL)
        subgraph_leave(in, &region);
}

void iteration_start(struct iteration *loop, const struct fact *initial)
{
    loop->carried = NEW_ARRAY(loop->in->arena, struct carried, loop->n_carried);
    for (uint32_t i = 0; i < loop->n_carried; i++) {
        loop->carried[i].initial =
            initial ? initial[i] : *infer_input(loop->in, loop->first_initial + i);
        loop->carried[i].steady = loop->carried[i].initial;
    }
}

struct dim iteration_trial_number(struct iteration *loop, struct dim last)
{
    return walk_trial_symbol(loop->in, dim_const(0), last);
}

/* `steady`, with a fresh symbol for each measure that varies. */
static struct fact stand_in(struct infer *in, const struct fact *steady)
{
    struct fact fact = *steady;
    struct measures measures;

    measure(steady, &measures);
    for (int i = 0; i < measures.count; i++)
        if (!dim_is_known(measures.of[i]))
            fact = with_measure(
                in->arena, fact, i,
                walk_trial_symbol(in, i == fact.rank ? DIM_UNKNOWN : dim_const(0), DIM_UNKNOWN));
    return fact;
}

static void find_steps(struct infer *in, struct carried *carried, const struct fact *next)
{
    struct measures before, after;

    measure(&carried->bound, &before);
    measure(next, &after);
    carried->steps = NEW_ARRAY(in->arena, struct dim, before.count);
    for (int i = 0; i < MIN(before.count, after.count); i++) {
        struct dim step = dim_sub(in->pool, after.of[i], before.of[i]);

        if (!dim_depends_on(in->pool, step, SYMBOL_DATA))
            carried->steps[i] = step;
    }
}

static struct dim last_number(struct dim_pool *pool, struct dim most)
{
    return dim_max(pool, dim_sub(pool, most, dim_const(1)), dim_const(0));
}

/* Whether `steady` held. */
static bool try_steady(struct iteration *loop)
{
    struct infer *in = loop->in;
    bool held = true;

    for (uint32_t i = 0; i < loop->n_carried; i++)
        loop->carried[i].bound = stand_in(in, &loop->carried[i].steady);
    pass_over_body(loop, iteration_trial_number(loop, last_number(in->pool, loop->most)),
                   PASS_TRIAL);

    for (uint32_t i = 0; i < loop->n_carried; i++) {
        struct carried *carried = &loop->carried[i];
        struct fact next = handed_on(loop, i), wider = widen(in, &carried->steady, &next);

        held &= same_fact(&wider, &carried->steady);
        carried->steady = wider;
        find_steps(in, carried, &next);
    }
    return held;
}

bool iteration_settle(struct iteration *loop)
{
    for (int i = 0; i < MOST_TRIALS && loop->in->walk->loop_depth < DEEPEST_SETTLED; i++)
        if (try_steady(loop))
            return true;
    for (uint32_t i = 0; i < loop->n_carried; i++) {
        loop->carried[i].steady = fact_type(loop->in->arena, &loop->carried[i].initial);
        loop->carried[i].steps = NULL;
    }
    return false;
}

/* `fact`, with each measure that has a step as it is after `count` iterations. */
static struct fact advance(struct infer *in, const struct carried *carried, struct fact fact,
                           struct dim count)
{
    struct measures steady, initial;

    if (!carried->steps || fact.kind != carried->steady.kind || fact.rank != carried->steady.rank)
        return fact;
    measure(&carried->steady, &steady);
    measure(&carried->initial, &initial);
    for (int i = 0; i < MIN(steady.count, initial.count); i++) {
        struct dim value =
            dim_add(in->pool, initial.of[i], dim_mul(in->pool, carried->steps[i], count));

        if (!dim_is_known(steady.of[i]) && dim_is_known(value))
            fact = with_measure(in->arena, fact, i, value);
    }
    return fact;
}

bool iteration_is_linear(const struct iteration *loop)
{
    for (uint32_t i = 0; i < loop->n_carried; i++) {
        const struct carried *carried = &loop->carried[i];
        struct measures steady, initial;

        measure(&carried->steady, &steady);
        measure(&carried->initial, &initial);
        if (!carried->steps || carried->steady.rank != carried->initial.rank)
            return false;
        for (int j = 0; j < MIN(steady.count, initial.count); j++)
            if (!dim_is_known(steady.of[j]) && dim_is_known(initial.of[j]) &&
                !dim_is_known(carried->steps[j]))
                return false;
    }
    return true;
}

void iteration_run(struct iteration *loop, struct dim number, enum pass pass)
{
    for (uint32_t i = 0; i < loop->n_carried; i++) {
        struct carried *carried = &loop->carried[i];

        carried->bound = advance(loop->in, carried, carried->steady, number);
    }
    pass_over_body(loop, number, pass);
}

void iteration_step(struct iteration *loop, int64_t number)
{
    for (uint32_t i = 0; i < loop->n_carried; i++)
        loop->carried[i].bound = number ? handed_on(loop, i) : loop->carried[i].initial;
    pass_over_body(loop, dim_const(number), PASS_FIRST);
}

struct fact iteration_result(struct iteration *loop, uint32_t index, struct dim count)
{
    const struct carried *carried = &loop->carried[index];
    const struct fact *last = produced(loop, index);
    struct fact result = dim_is(loop->runs, 0) ? carried->initial : carried->steady;

    if (dim_is(loop->runs, 1))
        result = *last;
    else if (result.kind == TYPE_OPTIONAL && last->kind != TYPE_OPTIONAL)
        result = fact_type(loop->in->arena, last);
    else if (!result.kind || (result.kind == TYPE_TENSOR && !result.dtype))
        result = fact_type(loop->in->arena, last->kind ? last : &carried->initial);
    if (fact_types_differ(&carried->initial, last) && carried->initial.kind != TYPE_OPTIONAL)
        return FACT_UNKNOWN;
    return advance(loop->in, carried, result, count);
}

struct dim iteration_any_number(struct iteration *loop, struct dim most)
{
    struct dim_pool *pool = loop->in->pool;
    struct dim last = last_number(pool, most);

    if (dim_is(last, 0))
        return last;
    if (loop->in->walk->pass == PASS_TRIAL)
        return iteration_trial_number(loop, last);
    return dim_new_symbol(pool, "iteration", SYMBOL_DATA, dim_const(0), last);
}
