/* Watches inference, and makes a row for each node that it passes. */
#include "profile/memory.h"
#include "profile/work.h"
#include "shapes/infer.h"

enum { PROBE_SIZE = 64, PROBE_BOOST = 32 };

struct observer {
    struct profile *profile;
    struct known_model {
        const struct cost_model *model;
        bool is_looked_up;
    } * models; /* By signature id. */
};

double profile_gauge(struct profile *profile, struct dim amount, int boosted)
{
    int64_t value = amount.constant;
    if (dim_is_const(amount))
        return (double)value;
    while (profile->n_probed < dim_symbol_count(profile->pool))
        *PUSH(profile->arena, profile->probe, profile->n_probed) = PROBE_SIZE;

    if (boosted >= 0)
        profile->probe[boosted] *= PROBE_BOOST;
    if (boosted != profile->last_boosted)
        profile->round = 0;
    profile->last_boosted = boosted;

    bool has_value =
        dim_evaluate_more(profile->pool, amount, profile->probe, &profile->round, &value);
    if (boosted >= 0)
        profile->probe[boosted] = PROBE_SIZE;
    return has_value ? (double)value : -1;
}

int profile_boosted_count(const struct profile *profile)
{
    return profile->values ? 0 : (int)MIN(dim_symbol_count(profile->pool), PROFILE_BOOSTED_SYMBOLS);
}

static enum omission count_work(struct observer *observer, struct infer *in, struct work *work)
{
    const struct node *node = in->node;
    if (node->op->status == NODE_CUSTOM)
        return OMISSION_UNKNOWN_OPERATOR;
    if (in->has_failed || node->is_misfit || node->in_cycle || node->op->status != NODE_OPERATOR)
        return OMISSION_FAULT;

    struct known_model *known = &observer->models[node->op->signature - op_signatures];
    if (!known->is_looked_up)
        *known = (struct known_model){cost_model_of(node->op->signature), true};
    if (!known->model)
        return OMISSION_NO_MODEL;
    *work = known->model->count(in, known->model->argument);
    return dim_is_known(work->macs) && dim_is_known(work->element_ops) ? OMISSION_NONE
                                                                       : OMISSION_UNKNOWN_SHAPE;
}

static void scale_work(struct profile *profile, size_t first, size_t end, struct dim runs)
{
    struct amounts *amounts = &profile->amounts;

    for (struct profile_row *row = profile->rows + first; row < profile->rows + end; row++)
        for (int metric = METRIC_MACS; metric <= METRIC_ELEMENT_OPS; metric++)
            row->costs[metric] = amount_of(
                amounts, dim_mul(profile->pool, amount_dim(amounts, row->costs[metric]), runs));
}

static double gauge_rows(struct profile *profile, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        for (int metric = METRIC_MACS; metric <= METRIC_ELEMENT_OPS; metric++)
            sum +=
                MAX(profile_gauge(
                        profile, amount_dim(&profile->amounts, profile->rows[i].costs[metric]), -1),
                    0);
    return sum;
}

/* If inference passed through both branches, only the one with more work counts. */
static void choose_branch(struct profile *profile, size_t first, size_t end)
{
    struct profile_row *rows = profile->rows, *owner = &rows[end];
    size_t second = end;
    while (second > first && (rows[second - 1].depth > owner->depth + 1 ||
                              rows[second - 1].node->graph == rows[end - 1].node->graph))
        second--;

    double former = gauge_rows(profile, first, second), latter = gauge_rows(profile, second, end);
    if (MIN(former, latter) == 0)
        return;
    owner->omission = OMISSION_LIGHTER_BRANCH;
    if (former < latter)
        scale_work(profile, first, second, dim_const(0));
    else
        scale_work(profile, second, end, dim_const(0));
}

/* The rows of a node's subgraphs come just before its own. */
static void settle_subgraphs(struct profile *profile, const struct infer *in)
{
    size_t end = profile->n_rows - 1, first = end;
    while (first > 0 && profile->rows[first - 1].depth > profile->rows[end].depth)
        first--;
    if (first == end)
        return;
    if (node_is(in->node, "If")) {
        choose_branch(profile, first, end);
    } else if (infer_attr(in, "body")) {
        memory_repeat(profile->memory, first);
        if (dim_is_known(in->trips) && !dim_depends_on(in->pool, in->trips, SYMBOL_DATA))
            scale_work(profile, first, end, in->trips);
        else
            profile->rows[end].omission = OMISSION_UNKNOWN_TRIPS;
    }
}

/* There is room for each node once, which only calls go beyond. */
static struct profile_row *add_row(struct profile *profile)
{
    if (profile->n_rows == profile->room) {
        struct profile_row *old = profile->rows;

        profile->room = MAX(2 * profile->room, 1);
        profile->rows = arena_take(profile->arena, profile->room * sizeof *old);
        memcpy(profile->rows, old, profile->n_rows * sizeof *old);
        arena_give_back(profile->arena, old, profile->n_rows * sizeof *old);
    }
    return memset(&profile->rows[profile->n_rows++], 0, sizeof *profile->rows);
}

static void observe(struct infer *in, void *data)
{
    struct observer *observer = data;
    struct profile *profile = observer->profile;
    struct profile_row *row = add_row(profile);
    profile->pool = in->pool;
    row->node = in->node;
    row->called_from = infer_called_from(in);
    row->dims = infer_output(in, 0)->dims;
    row->rank = infer_output(in, 0)->rank;
    row->depth = (int16_t)infer_depth(in);
    memory_visit(profile->memory, in);

    bool is_call = in->node->op->status == NODE_CALL && !in->node->is_misfit &&
                   !in->node->op->callee->is_recursive;
    struct work work = {dim_const(0), dim_const(0)};
    if (!is_call && !row->is_folded) {
        work = (struct work){0};
        row->omission = count_work(observer, in, &work);
        settle_subgraphs(profile, in);
    }
    row->costs[METRIC_MACS] = amount_of(&profile->amounts, work.macs);
    row->costs[METRIC_ELEMENT_OPS] = amount_of(&profile->amounts, work.element_ops);
}

static struct profile *observe_walk(struct model *model, const struct inference_options *options)
{
    struct arena *arena = model->arena;
    struct profile *profile = NEW(arena, struct profile);
    struct observer *observer = NEW(arena, struct observer);
    struct inference_options *watched = arena_copy(arena, options, 1, sizeof *options);
    profile->arena = profile->amounts.arena = arena;
    profile->room = model->n_nodes;
    profile->rows = arena_take(arena, profile->room * sizeof *profile->rows);
    profile->memory = memory_new(profile, model);
    *observer =
        (struct observer){profile, NEW_ARRAY(arena, struct known_model, op_signature_count)};
    watched->observe = observe;
    watched->observer_data = observer;
    profile->inference = inference_run(model, watched);
    profile->pool = profile->inference->pool;
    return profile;
}

struct profile *profile_run(struct model *model, const struct inference_options *options)
{
    struct profile *profile = observe_walk(model, options);

    if (!profile->inference->faults.count)
        return profile;

    /* A second opinion may find that the axes of one name must be free to differ. */
    const struct inference *judged = inference_run(model, options);
    if (judged->options.unshares && !options->unshares) {
        profile_release(profile);
        profile = observe_walk(model, &judged->options);
    }
    profile->inference->faults = judged->faults;
    profile->inference->disputed = judged->disputed;
    return profile;
}

struct dim profile_dim(const struct profile *profile, struct dim dim)
{
    int64_t value;

    if (!profile->values)
        return dim;
    return dim_evaluate(profile->pool, dim, profile->values, &value) ? dim_const(value)
                                                                     : DIM_UNKNOWN;
}

void profile_find_peak(struct profile *profile)
{
    memory_finish(profile->memory);
}

void profile_release(struct profile *profile)
{
    arena_give_back(profile->arena, profile->rows, profile->room * sizeof *profile->rows);
    memory_release(profile->memory);
    profile->n_rows = 0;
}
