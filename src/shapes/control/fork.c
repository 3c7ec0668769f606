#include "shapes/control/fork.h"

/* Looking ahead only sharpens the result, so its visits have a budget that grows with the model. */
enum { BASE_VISITS = 20000, VISITS_FOR_A_NODE = 16 };

/* What the forks of one walk have found ahead of it. */
struct forks {
    const struct fact **rejoined; /* By value id: the shape that the cases agree on. */
    struct dim *needs;            /* By node id; unknown unless every case tells. */
    const struct fact **split;    /* By value id: a fact for each case, while they differ. */
    uint32_t *awaited;            /* By node id: the latest fork of which it reads a split value. */
    uint32_t count;
    size_t n_visits;
};

/* A node that was tried in each case. */
struct step {
    const struct node *node;
    struct dim *needs;    /* By case. */
    struct fact *results; /* By output, and then by case. */
};

struct search {
    struct infer *in;
    struct forks *forks;
    struct fork_case *cases;
    size_t n_cases, n_open, n_awaited;
    struct step *steps;
    size_t n_steps;
    const struct value **split;
    size_t n_split;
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
    struct fact joined = fact_join(in->arena, a, b);

    if (joined.rank < 0)
        return joined;

    struct dim *dims = NEW_ARRAY(in->arena, struct dim, a->rank);
    for (int i = 0; i < a->rank; i++)
        dims[i] = lasting(in->pool, dim_select(in->pool, condition, a->dims[i], b->dims[i]));
    joined.dims = dims;
    return joined;
}

/* One fact for all the open cases. The first comes first in `a if condition else b`. */
static struct fact merge_cases(const struct search *search, const struct fact *facts)
{
    struct fact merged = FACT_UNKNOWN;
    bool is_first = true;

    for (size_t i = search->n_cases; i-- > 0;) {
        if (search->cases[i].dead_end)
            continue;
        merged = is_first ? facts[i]
                          : either_shape(search->in, search->cases[i].holds, &facts[i], &merged);
        is_first = false;
    }
    return merged;
}

/* Whether some case knows more than the walk will, which gets the merged shape and no elements. */
static bool knows_more(const struct search *search, const struct fact *facts,
                       const struct fact *merged)
{
    for (size_t i = 0; i < search->n_cases; i++) {
        if (search->cases[i].dead_end)
            continue;
        if (facts[i].rank != merged->rank || facts[i].contents || facts[i].container)
            return true;
        for (int axis = 0; axis < merged->rank; axis++)
            if (!dim_is_known(merged->dims[axis]) && dim_is_known(facts[i].dims[axis]))
                return true;
    }
    return false;
}

static void split_value(struct search *search, const struct value *value, const struct fact *facts)
{
    struct forks *forks = search->forks;

    forks->split[value->id] = facts;
    *PUSH(search->in->arena, search->split, search->n_split) = value;
    for (uint32_t i = 0; i < value->n_uses; i++) {
        const struct node *reader = enclosing_node(value->graph, value->uses[i].node);

        if (reader && forks->awaited[reader->id] != forks->count) {
            forks->awaited[reader->id] = forks->count;
            search->n_awaited++;
        }
    }
}

/* Puts one case's facts where the node reads them. A subgraph may read any value. */
static void enter_case(struct search *search, const struct node *node, size_t index)
{
    bool reads_any = node_has_subgraph(node);
    size_t count = reads_any ? search->n_split : node->n_inputs;

    search->forks->n_visits += count / 16;
    for (size_t i = 0; i < count; i++) {
        const struct value *value = reads_any ? search->split[i] : node->inputs[i];

        if (value && search->forks->split[value->id])
            search->in->facts[value->id] = search->forks->split[value->id][index];
    }
}

static struct attempt try_node(struct search *search, uint32_t position)
{
    const struct walk *walk = search->in->walk;
    size_t before = walk->n_visits;
    struct attempt attempt = walk_try(search->in, position);

    search->forks->n_visits += walk->n_visits - before + 1;
    return attempt;
}

static void try_cases(struct search *search, const struct node *node, uint32_t position)
{
    struct infer *in = search->in;
    size_t count = search->n_cases;
    struct step step = {node, NEW_ARRAY(in->arena, struct dim, count),
                        NEW_ARRAY(in->arena, struct fact, count * node->n_outputs)};

    for (size_t i = 0; i < count; i++) {
        if (search->cases[i].dead_end)
            continue;
        enter_case(search, node, i);

        struct attempt attempt = try_node(search, position);
        search->cases[i].dead_end = attempt.failure;
        search->n_open -= attempt.failure != NULL;
        step.needs[i] = lasting(in->pool, attempt.needs);
        for (uint32_t slot = 0; slot < node->n_outputs; slot++)
            step.results[slot * count + i] = *inference_fact(in->walk->result, node->outputs[slot]);
    }
    *PUSH(in->arena, search->steps, search->n_steps) = step;
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *output = node->outputs[slot];
        const struct fact *facts = &step.results[slot * count];

        if (!output)
            continue;
        in->facts[output->id] = merge_cases(search, facts);
        if (knows_more(search, facts, &in->facts[output->id]))
            split_value(search, output, facts);
    }
}

/* Goes on for as long as the cases differ in something that is still to be read. */
static void look_ahead(struct search *search)
{
    const struct infer *in = search->in;
    const struct graph *graph = in->node->graph;
    struct forks *forks = search->forks;
    size_t budget = BASE_VISITS + (size_t)VISITS_FOR_A_NODE * in->walk->model->n_nodes;

    for (uint32_t position = in->position + 1; position < graph->n_nodes; position++) {
        const struct node *node = graph->order[position];

        if (search->n_open < 2 || !search->n_awaited || forks->n_visits > budget)
            break;
        if (forks->awaited[node->id] == forks->count) {
            search->n_awaited--;
            try_cases(search, node, position);
        } else {
            try_node(search, position);
        }
    }
    for (size_t i = 0; i < search->n_split; i++)
        forks->split[search->split[i]->id] = NULL;
}

static void keep_step(const struct search *search, const struct step *step)
{
    struct infer *in = search->in;
    struct dim needs = dim_const(1);

    for (size_t i = 0; i < search->n_cases; i++) {
        struct dim otherwise = dim_not(in->pool, search->cases[i].holds);

        if (!search->cases[i].dead_end)
            needs = dim_and(in->pool, needs, dim_or(in->pool, otherwise, step->needs[i]));
    }
    if (dim_is_known(needs) && !dim_is(needs, 0))
        search->forks->needs[step->node->id] = needs;
    for (uint32_t slot = 0; slot < step->node->n_outputs; slot++) {
        struct fact merged = merge_cases(search, &step->results[slot * search->n_cases]);

        if (step->node->outputs[slot] && merged.rank >= 0)
            search->forks->rejoined[step->node->outputs[slot]->id] =
                arena_copy(in->arena, &merged, 1, sizeof merged);
    }
}

static struct forks *forks_of(struct walk *walk)
{
    const struct model *model = walk->model;

    if (!walk->forks) {
        walk->forks = NEW(walk->arena, struct forks);
        walk->forks->rejoined = NEW_ARRAY(walk->arena, const struct fact *, model->n_values);
        walk->forks->split = NEW_ARRAY(walk->arena, const struct fact *, model->n_values);
        walk->forks->needs = NEW_ARRAY(walk->arena, struct dim, model->n_nodes);
        walk->forks->awaited = NEW_ARRAY(walk->arena, uint32_t, model->n_nodes);
    }
    return walk->forks;
}

static void split_outputs(struct search *search)
{
    struct infer *in = search->in;

    for (uint32_t slot = 0; slot < in->node->n_outputs; slot++) {
        struct fact *facts = NEW_ARRAY(in->arena, struct fact, search->n_cases);

        for (size_t i = 0; i < search->n_cases; i++) {
            facts[i] = search->cases[i].results[slot];
            lineage_add(&facts[i].lineage, in->lineage);
        }
        if (in->node->outputs[slot])
            split_value(search, in->node->outputs[slot], facts);
    }
}

const struct fork_case *fork_explore(struct infer *in, struct fork_case *cases, size_t count)
{
    struct search search = {in, forks_of(in->walk), cases, .n_cases = count, .n_open = count};
    const struct fork_case *open = NULL;

    search.forks->count++;
    split_outputs(&search);
    look_ahead(&search);
    for (size_t i = 0; i < count; i++) {
        if (search.n_open == 0)
            cases[i].dead_end = NULL;
        else if (cases[i].dead_end)
            infer_require(in, dim_not(in->pool, cases[i].holds));
        else
            open = &cases[i];
    }
    if (search.n_open == 1)
        return open;
    for (size_t i = 0; i < search.n_steps && search.n_open; i++)
        keep_step(&search, &search.steps[i]);
    in->lineage.doubts |= DOUBT_RANK_LOST;
    return NULL;
}

void fork_recall_needs(struct infer *in)
{
    struct dim *needs = &in->walk->forks->needs[in->node->id];

    if (!dim_is_known(*needs))
        return;
    infer_require(in, *needs);
    in->is_foreseen = true;
    /* It holds for this pass over the graph alone. */
    if (in->walk->pass != PASS_TRIAL)
        *needs = DIM_UNKNOWN;
}

void fork_rejoin(struct walk *walk, const struct value *value)
{
    const struct fact *agreed = walk->forks->rejoined[value->id];
    struct fact *fact = &walk->facts[value->id];

    if (walk->pass != PASS_TRIAL)
        walk->forks->rejoined[value->id] = NULL;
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
