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
    for (struct profile_row *row = profile->rows + first; row < profile->rows + end; row++)
        for (int metric = METRIC_MACS; metric <= METRIC_ELEMENT_OPS; metric++)
            row->costs[metric] = dim_mul(profile->pool, row->costs[metric], runs);
}

static double gauge_rows(struct profile *profile, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        for (int metric = METRIC_MACS; metric <= METRIC_ELEMENT_OPS; metric++)
            sum += MAX(profile_gauge(profile, profile->rows[i].costs[metric], -1), 0);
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
        profile->rows = arena_take(profile->own, profile->room * sizeof *old);
        memcpy(profile->rows, old, profile->n_rows * sizeof *old);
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
    row->costs[METRIC_MACS] = work.macs;
    row->costs[METRIC_ELEMENT_OPS] = work.element_ops;
}

struct profile *profile_run(struct model *model, const struct inference_options *options)
{
    struct arena *arena = model->arena;
    struct profile *profile = NEW(arena, struct profile);
    struct observer *observer = NEW(arena, struct observer);
    struct inference_options *watched = arena_copy(arena, options, 1, sizeof *options);
    profile->arena = arena;
    profile->own = arena_scratch(arena);
    profile->room = model->n_nodes;
    profile->rows = arena_take(profile->own, profile->room * sizeof *profile->rows);
    profile->memory = memory_new(profile, model);
    *observer =
        (struct observer){profile, NEW_ARRAY(arena, struct known_model, op_signature_count)};
    watched->observe = observe;
    watched->observer_data = observer;
    profile->inference = inference_run(model, watched);

    /* Inference started again, unobserved, with the axes of one name free to differ. */
    if (profile->n_rows && profile->pool != profile->inference->pool && !options->unshares) {
        struct inference *reported = profile->inference;
        watched->unshares = true;
        profile_release(profile);
        profile = profile_run(model, watched);
        profile->inference->faults = reported->faults;
        return profile;
    }
    profile->pool = profile->inference->pool;
    return profile;
}

void profile_find_peak(struct profile *profile)
{
    memory_finish(profile->memory);
}

void profile_release(struct profile *profile)
{
    arena_free(profile->own);
    profile->n_rows = 0;
}
