#include "flow/flow.h"

#include "dims/expr.h"

enum { MOST_BATCHES = 4, MOST_SYMBOLS = 1000 };

/* A first axis that an input and an output share is the batch by any name, as far as folds go. */
static bool leads_both(const struct inference *inference, size_t symbol)
{
    const struct graph *graph = inference->model->graph;
    bool leads_input = symbol_leads_input(inference, symbol, 2);

    for (uint32_t i = 0; i < graph->n_outputs && leads_input; i++) {
        const struct type *type = graph->outputs[i].type;

        if (type && type->rank > 0 && symbol_named(inference, type->dims[0].param) == (int)symbol)
            return true;
    }
    return false;
}

static void follow_batches(struct flow *flow)
{
    const struct inference *inference = flow->inference;
    size_t count = input_symbol_count(inference->pool);

    for (size_t i = 0; i < count && flow->n_batches < MOST_BATCHES; i++)
        if (symbol_names_batch(inference->pool, i))
            *PUSH(inference->arena, flow->batches, flow->n_batches) = flow_samples(inference, i);
    for (size_t i = 0; i < MIN(count, MOST_BATCHES) && !flow->n_batches; i++)
        if (leads_both(inference, i))
            *PUSH(inference->arena, flow->batches, flow->n_batches) = flow_samples(inference, i);
}

static bool has_condition(const struct inference *inference, const struct node *node, size_t symbol)
{
    for (size_t i = 0; i < inference->n_conditions; i++)
        if (inference->conditions[i].node == node &&
            dim_mentions(inference->pool, inference->conditions[i].holds, symbol))
            return true;
    return false;
}

/* A fold is harmless until the samples meet, or a node fails on them. Then it gives the traced
 * batch. */
static bool learn_from_folds(const struct flow *flow, struct example *example)
{
    bool has_mixing = false;

    for (const struct samples *batch = flow->batches;
         batch && batch < flow->batches + flow->n_batches; batch++) {
        for (size_t i = 0; i < batch->n_mixings; i++) {
            const struct mixing *mixing = &batch->mixings[i];

            if (!mixing->output && !has_condition(flow->inference, mixing->node, batch->symbol))
                continue;
            has_mixing |= mixing->fold.node || node_is(mixing->node, "Resize");
            if (mixing->fold.node)
                example_learn(example, flow->inference->pool, mixing->fold.size,
                              mixing->fold.stored);
        }
    }
    return has_mixing;
}

/* An output's `batch` that comes to batch*seq//6 was split off a length that was traced as 6. */
static bool learn_from_axis(const struct inference *inference, struct dim size, int named,
                            struct example *example)
{
    struct dim_pool *pool = inference->pool;

    if (named < 0 || expr_kind(pool, size) != KIND_DIV || !size_is_dynamic(pool, size))
        return false;

    const struct expr *division = expr_at(pool, size.expr);
    struct dim symbol = dim_symbol_at(pool, (size_t)named)->dim;
    struct dim length = dim_floor_div(pool, division->operands[0], symbol);
    return expr_divisor(division) && size_symbol(pool, length) >= 0 &&
           size_symbol(pool, length) != named &&
           example_learn(example, pool, length, expr_divisor(division));
}

static bool learn_from_outputs(const struct inference *inference, struct example *example)
{
    const struct graph *graph = inference->model->graph;
    bool has_learned = false;

    for (const struct declaration *output = graph->outputs;
         output && output < graph->outputs + graph->n_outputs; output++) {
        const struct fact *fact = inference_fact(inference, output->value);

        for (int i = 0; output->type && output->type->rank == fact->rank && i < fact->rank; i++)
            has_learned |=
                learn_from_axis(inference, fact->dims[i],
                                symbol_named(inference, output->type->dims[i].param), example);
    }
    return has_learned;
}

struct flow *flow_run(const struct inference *inference)
{
    struct flow *flow = NEW(inference->arena, struct flow);
    size_t n_symbols = input_symbol_count(inference->pool), n_cuts;

    flow->inference = inference;
    if (!n_symbols || n_symbols > MOST_SYMBOLS || inference_first_failure(inference))
        return flow;

    const struct cut *cuts = flow_cuts(inference, &n_cuts);
    struct example example = example_new(inference);
    flow->reads = flow_partial_reads(inference, cuts, n_cuts, &flow->n_reads);
    follow_batches(flow);

    bool is_suspect = learn_from_folds(flow, &example);
    is_suspect |= learn_from_outputs(inference, &example);
    for (size_t i = 0; i < n_cuts; i++)
        is_suspect |= !cuts[i].is_index && cuts[i].end - cuts[i].start > 1;
    if (is_suspect || thaw_is_called_for(inference))
        flow->thaw = thaw_run(inference, example, THAW_DECLARED);
    return flow;
}
