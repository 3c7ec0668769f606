/*
 * Runs the walk, and runs it again where a finding needs a second opinion: with shared dimension
 * names taken apart, or without the sizes that were asked for. A healthy model takes one walk.
 */
#include "model/describe.h"
#include "model/order.h"
#include "shapes/walk.h"

const struct fact *inference_fact(const struct inference *inference, const struct value *value)
{
    return value ? &inference->facts[value->id] : &fact_unknown;
}

const char *inference_text(const struct inference *inference, const struct value *value)
{
    return fact_text(inference->arena, inference->pool, inference_fact(inference, value));
}

const struct finding *inference_dispute(const struct inference *inference,
                                        const struct value *value)
{
    return inference->disputed ? inference->disputed[value->id] : NULL;
}

static const struct inference_options no_request;

/* Ways to walk for a second opinion. */
enum { UNSHARED = 1, UNASSUMING = 2 };

enum { LEAST_STEPS = 50000, STEPS_FOR_A_NODE = 8 };

static struct walk *walk_model(struct model *model, const struct inference_options *options,
                               unsigned manner)
{
    struct arena *arena = model->arena;
    struct inference *result = NEW(arena, struct inference);
    struct walk *walk = NEW(arena, struct walk);

    *result = (struct inference){
        .arena = arena,
        .pool = dim_pool_new(arena),
        .model = model,
        .options = *options,
        .facts = arena_take(arena, model->n_values * sizeof(struct fact)),
        .faults = {.arena = arena},
    };
    for (uint32_t i = 0; i < model->n_values; i++)
        result->facts[i] = FACT_UNKNOWN;
    result->options.unshares |= manner & UNSHARED;
    *walk = (struct walk){
        .arena = arena,
        .pool = result->pool,
        .model = model,
        .result = result,
        .options = options,
        .facts = result->facts,
        .pass = PASS_FINAL,
        .unshares = result->options.unshares,
        .assumes = !(manner & UNASSUMING),
        .size_names = {.arena = arena},
        .graphs = NEW_ARRAY(arena, struct graph_state, model->n_graphs),
        .functions = NEW_ARRAY(arena, const struct shape_function *, op_signature_count),
        .is_omitted = model->n_functions ? NEW_ARRAY(arena, bool, model->n_values) : NULL,
        .seen = {.arena = arena},
        .unreported = {.arena = arena},
    };

    /* Where any axis may be empty, sizes become nests of cases that long searches seldom undo. */
    if (options->takes_any_feed)
        dim_limit_effort(walk->pool, LEAST_STEPS + (int64_t)model->n_nodes * STEPS_FOR_A_NODE);
    calls_check_size(walk);
    inputs_bind(walk);
    walk_graph(walk, model->graph);
    interface_check_outputs(walk);
    walk_finish(walk);
    return walk;
}

bool finding_is_size_failure(const struct finding *finding)
{
    return fault_has(finding->fault, FAULT_STOPS_NODE) && finding->severity == SEVERITY_DEFAULT;
}

struct finding *inference_first_failure(const struct inference *inference)
{
    for (size_t i = 0; i < inference->faults.count; i++)
        if (finding_is_size_failure(inference->faults.items[i]))
            return inference->faults.items[i];
    return NULL;
}

/* A declaration does not match the sizes. */
static bool is_size_claim(const struct finding *finding)
{
    return fault_has(finding->fault, FAULT_OF_CLAIM) ||
           (finding->fault == FAULT_DIM_NAME_CONFLICT && finding->node);
}

static size_t count_if(const struct inference *inference, bool (*matches)(const struct finding *))
{
    size_t count = 0;

    for (size_t i = 0; i < inference->faults.count; i++)
        count += matches(inference->faults.items[i]);
    return count;
}

/* By node id: whether it cannot run. */
static const bool *failing_nodes(const struct inference *inference)
{
    bool *fails = NEW_ARRAY(inference->arena, bool, inference->model->n_nodes);

    for (size_t i = 0; i < inference->faults.count; i++)
        if (finding_is_size_failure(inference->faults.items[i]))
            fails[inference->faults.items[i]->node->id] = true;
    return fails;
}

static bool is_size_error(const struct finding *finding)
{
    return finding_is_size_failure(finding) || finding->fault == FAULT_DECLARED_SHAPE_MISMATCH;
}

static void report_shared_names(struct walk *unshared, const struct inference *shared)
{
    const bool *fails = failing_nodes(unshared->result);

    for (size_t i = 0; i < shared->faults.count; i++) {
        const struct finding *cause = shared->faults.items[i];

        if (!finding_is_size_failure(cause) || fails[cause->node->id])
            continue;

        struct finding *finding =
            walk_draft(unshared, FAULT_DIM_NAME_CONFLICT, at_span(cause->span, NULL),
                       "%s fails if the input axes that share a name have the same size",
                       node_label(unshared->arena, cause->node));
        for (size_t j = 0; j < cause->n_tensors; j++)
            finding_tensor(finding, cause->tensors[j]);
        finding_note(finding, "%s", cause->message);
        walk_report(unshared, finding);
        return;
    }
}

/* Runtimes do not hold callers to shared names, so an error that rests on one is not proved. */
static struct walk *walk_confirmed(struct model *model, const struct inference_options *options)
{
    struct walk *shared = walk_model(model, options, 0);
    size_t n_errors = count_if(shared->result, is_size_error);

    if (!n_errors || !shared->has_shared)
        return shared;

    struct walk *unshared = walk_model(model, options, UNSHARED);
    if (count_if(unshared->result, is_size_error) >= n_errors)
        return shared;
    report_shared_names(unshared, shared->result);
    return unshared;
}

/* The node of the main graph in which a fault lies. */
static const struct node *outermost_node(const struct model *model, const struct finding *finding)
{
    const struct node *node = finding->node;

    for (const struct call_site *site = finding->called_from; site; site = site->outer)
        node = site->node;

    const struct node *outer = enclosing_node(model->graph, node);
    return outer ? outer : node;
}

/* Of the failures that `always_fails` does not excuse, the one nearest to the inputs; or NULL. */
static struct finding *earliest_failure(const struct inference *inference, const bool *always_fails)
{
    const uint32_t *depths = model_node_depths(inference->model);
    const struct node *holder = NULL;
    struct finding *first = NULL;

    for (size_t i = 0; i < inference->faults.count; i++) {
        struct finding *finding = inference->faults.items[i];

        if (!finding_is_size_failure(finding) || always_fails[finding->node->id])
            continue;

        const struct node *node = outermost_node(inference->model, finding);
        if (!first || depths[node->id] < depths[holder->id] ||
            (node != holder && depths[node->id] == depths[holder->id] &&
             strcmp(finding->message, first->message) < 0)) {
            first = finding;
            holder = node;
        }
    }
    return first;
}

/*
 * Sizes that were asked for make a static declaration look wrong, and fail many nodes for one
 * reason. So claims are judged without them, and only the first failure due to them is kept.
 */
static void separate_request(struct inference *inference, const struct inference *plain)
{
    const bool *always_fails = failing_nodes(plain);
    struct findings *faults = &inference->faults;
    struct finding *first = earliest_failure(inference, always_fails);
    size_t n_kept = 0, n_later = 0;

    for (size_t i = 0; i < faults->count; i++) {
        struct finding *finding = faults->items[i];
        bool is_due = finding_is_size_failure(finding) && !always_fails[finding->node->id];

        if (is_due && finding != first)
            n_later++;
        else if (!is_size_claim(finding))
            faults->items[n_kept++] = finding;
    }
    faults->count = n_kept;
    inference->disputed = plain->disputed;
    if (n_later)
        finding_note(first, "%zu more node%s at these sizes too", n_later,
                     n_later == 1 ? " fails" : "s fail");
    for (size_t i = 0; i < plain->faults.count; i++)
        if (is_size_claim(plain->faults.items[i]))
            *PUSH(faults->arena, faults->items, faults->count) = plain->faults.items[i];
}

static bool operands_mention(const struct inference *inference, const struct node *node,
                             size_t symbol)
{
    for (uint32_t i = 0; i < node->n_inputs; i++)
        if (fact_mentions(inference->pool, inference_fact(inference, node->inputs[i]), symbol))
            return true;
    return false;
}

static bool bears_on(const struct inference *inference, struct dim holds, const struct node *node)
{
    struct dim_pool *pool = inference->pool;

    for (size_t i = 0; i < dim_symbol_count(pool) && dim_symbol_at(pool, i)->kind == SYMBOL_INPUT;
         i++)
        if (dim_mentions(pool, holds, i) && operands_mention(inference, node, i))
            return true;
    return false;
}

/* "N and 5 differ" is puzzling until one learns that an earlier node needs N to be 4. */
static void cite_conditions(const struct walk *walk)
{
    enum { MOST_CITED = 3, MOST_SEARCHED = 1000 };
    const struct inference *inference = walk->result;
    struct finding *finding = inference_first_failure(inference);
    unsigned manner = UNASSUMING | (walk->unshares ? UNSHARED : 0);
    size_t count = MIN(walk->n_conditions_at_failure, MOST_SEARCHED), n_cited = 0;

    if (!finding || !count ||
        failing_nodes(walk_model(walk->model, walk->options, manner)->result)[finding->node->id])
        return;
    for (size_t i = 1; i <= count && n_cited < MOST_CITED; i++) {
        const struct condition *condition =
            &inference->conditions[walk->n_conditions_at_failure - i];

        if (condition->node != finding->node &&
            bears_on(inference, condition->holds, finding->node)) {
            finding_note(finding, "before it, %s needs %s",
                         node_label(walk->arena, condition->node),
                         dim_text(inference->pool, condition->holds));
            n_cited++;
        }
    }
}

static struct walk *walk_and_judge(struct model *model, const struct inference_options *options)
{
    struct walk *walk = walk_confirmed(model, options);
    struct inference *result = walk->result;

    cite_conditions(walk);
    if (walk->has_fixed_axes &&
        (count_if(result, is_size_claim) || count_if(result, finding_is_size_failure) > 1))
        separate_request(result, walk_confirmed(model, &no_request)->result);
    return walk;
}

struct inference *inference_run(struct model *model, const struct inference_options *options)
{
    if (!options)
        options = &no_request;
    if (options->stops_at_failure || options->observe)
        return walk_model(model, options, 0)->result;
    return walk_and_judge(model, options)->result;
}
