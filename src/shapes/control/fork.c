#include "shapes/control/fork.h"

enum { MOST_TRACED = 256 };

/* What the cases tried so far say of a value ahead. */
struct prospect {
    const struct value *value;
    uint32_t position; /* Of its producer. */
    struct fact fact;
};

struct outlook {
    struct prospect *items; /* In the order of the graph. */
    size_t count;
};

/* A trial's symbols for run-time sizes mean nothing outside it. */
static struct dim lasting(struct dim_pool *pool, struct dim size)
{
    return dim_depends_on(pool, size, SYMBOL_DATA) ? DIM_UNKNOWN : size;
}

/* The shape of `a` if the condition holds, else of `b`. */
static struct fact either_shape(struct infer *in, struct dim condition, const struct fact *a,
                                const struct fact *b)
{
    if (a->rank < 0 || a->rank != b->rank)
        return FACT_UNKNOWN;

    struct dim *dims = NEW_ARRAY(in->arena, struct dim, a->rank);
    for (int i = 0; i < a->rank; i++)
        dims[i] = lasting(in->pool, dim_select(in->pool, condition, a->dims[i], b->dims[i]));
    return (struct fact){.rank = a->rank, .dims = dims};
}

static void start_outlook(struct infer *in, struct outlook *outlook, uint32_t end)
{
    for (uint32_t i = in->position + 1; i < end; i++) {
        const struct node *node = in->node->graph->order[i];

        for (uint32_t slot = 0; slot < node->n_outputs; slot++)
            if (node->outputs[slot])
                *PUSH(in->arena, outlook->items, outlook->count) =
                    (struct prospect){node->outputs[slot], i, in->facts[node->outputs[slot]->id]};
    }
}

/* The trial of this case stopped at `end`. */
static void add_case(struct infer *in, struct outlook *outlook, struct dim holds, uint32_t end)
{
    for (size_t i = 0; i < outlook->count; i++) {
        struct prospect *item = &outlook->items[i];

        item->fact = item->position < end
                         ? either_shape(in, holds, &in->facts[item->value->id], &item->fact)
                         : FACT_UNKNOWN;
    }
}

static void keep_outlook(struct walk *walk, const struct outlook *outlook)
{
    if (!walk->rejoined)
        walk->rejoined = NEW_ARRAY(walk->arena, const struct fact *, walk->model->n_values);
    for (size_t i = 0; i < outlook->count; i++)
        if (outlook->items[i].fact.rank >= 0)
            walk->rejoined[outlook->items[i].value->id] = &outlook->items[i].fact;
}

const struct fork_case *fork_explore(struct infer *in, struct fork_case *cases, size_t count)
{
    struct outlook outlook = {0};
    const struct fork_case *open = NULL;
    size_t n_open = 0;

    /* From the last, so that the first case comes first in `a if condition else b`. */
    for (size_t i = count; i-- > 0;) {
        uint32_t end;

        for (uint32_t slot = 0; slot < in->node->n_outputs; slot++)
            *infer_output(in, slot) = cases[i].results[slot];
        cases[i].dead_end = walk_ahead(in, &end);
        if (cases[i].dead_end)
            continue;
        if (n_open++)
            add_case(in, &outlook, cases[i].holds, end);
        else
            start_outlook(in, &outlook, end);
        open = &cases[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (n_open == 0)
            cases[i].dead_end = NULL;
        else if (cases[i].dead_end)
            infer_require(in, dim_not(in->pool, cases[i].holds));
    }
    if (n_open > 1)
        keep_outlook(in->walk, &outlook);
    return n_open == 1 ? open : NULL;
}

bool fork_precedes(const struct infer *in, uint32_t slot)
{
    const struct value *value = in->walk->most_free_axes ? node_input(in->node, slot) : NULL;

    for (int i = 0; i < MOST_TRACED && value && value->producer; i++) {
        const struct node *node = value->producer;

        if (node_is(node, "If") ||
            (node_is(node, "Squeeze") && !node->n_attrs && !node_input(node, 1)))
            return true;
        value = node_input(node, 0);
    }
    return false;
}

void fork_rejoin(struct walk *walk, const struct value *value)
{
    const struct fact *agreed = walk->rejoined[value->id];
    struct fact *fact = &walk->facts[value->id];

    /* It holds for this pass over the graph alone. */
    if (walk->pass != PASS_TRIAL)
        walk->rejoined[value->id] = NULL;
    if (!agreed || fact->is_tainted || fact->container ||
        (fact->rank >= 0 && fact->rank != agreed->rank))
        return;

    struct dim *dims = arena_copy(walk->arena, agreed->dims, (size_t)agreed->rank, sizeof *dims);
    for (int i = 0; i < fact->rank; i++)
        if (!dim_is_known(dims[i]) || dim_is_known(lasting(walk->pool, fact->dims[i])))
            dims[i] = fact->dims[i];
    fact->kind = TYPE_TENSOR;
    fact->rank = agreed->rank;
    fact->dims = dims;
}
