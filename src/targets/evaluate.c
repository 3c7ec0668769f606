#include "targets/evaluate.h"

#include "targets/evaluator.h"
#include "targets/kernels.h"
#include "targets/sieve.h"

enum { POLLED_NODES = 4096 };

/* What holds for all the nodes that share `op`. */
struct operator_verdict {
    const struct node_op *op;
    enum outcome outcome; /* OUTCOME_UNKNOWN also for an operator that the target has. */
    bool is_unjudged;
    uint32_t breach; /* See evaluator_record. */
};

/* A limit on nodes. */
struct node_check {
    const struct target_limit *limit;
    struct sieve sieve;
    uint32_t joined; /* See evaluator_record. */
    uint64_t named;  /* The place of the node that this breach names. */
};

struct operator_checks {
    struct listed_check {
        struct node_check *check;
        uint32_t place; /* Of the operator in the limit's list, from 1; or 0. */
    } * items;
    size_t count;
};

static bool expands_calls(const struct target_facts *facts)
{
    return facts->takes_functions & facts->release->surveyed;
}

static void see_graph(struct evaluator *evaluator, const struct graph *graph)
{
    struct evaluation *result = evaluator->result;

    if (!evaluator->is_seen[graph->id])
        *PUSH(evaluator->judge->arena, result->graphs, result->n_graphs) = graph;
    evaluator->is_seen[graph->id] = true;
}

static void see_graphs_of(struct evaluator *evaluator, const struct node *node)
{
    if (node->op->callee && expands_calls(evaluator->facts))
        see_graph(evaluator, node->op->callee->body);
    for (uint32_t i = 0; i < node->n_attrs; i++) {
        const struct attr *attr = &node->attrs[i];
        bool holds_graphs = attr->type == ATTR_GRAPH || attr->type == ATTR_GRAPHS;

        for (uint32_t k = 0; holds_graphs && k < attr->count; k++)
            see_graph(evaluator, attr->graphs[k]);
    }
}

void evaluator_record(struct evaluator *evaluator, struct breach breach, uint32_t *joined)
{
    struct evaluation *result = evaluator->result;

    if (!*joined || evaluator->judge->lists_each) {
        *PUSH(evaluator->judge->arena, result->breaches, result->n_breaches) = breach;
        *joined = (uint32_t)result->n_breaches;
    }
    result->breaches[*joined - 1].count++;
}

uint64_t target_releases_with(const struct target_facts *facts, const struct node *node)
{
    return target_releases_listing(facts, node->op->domain->text, node->op->type->text,
                                   node->op->opset, true);
}

static struct operator_verdict judge_operator(const struct target_facts *facts,
                                              const struct node *node)
{
    const struct node_op *op = node->op;
    uint64_t surveyed = facts->release->surveyed;
    struct operator_verdict verdict = {.op = op};

    /* Kernels are judged apart, but no release has any for a custom domain. */
    if (facts->has_kernels && op->status == NODE_CUSTOM) {
        verdict.is_unjudged = op_domain_from_name(op->domain->text) != DOMAIN_CUSTOM;
        verdict.outcome = verdict.is_unjudged ? OUTCOME_UNKNOWN : OUTCOME_NEEDS_PLUGIN;
    } else if ((!facts->has_kernels || facts->has_device) &&
               !(target_releases_with(facts, node) & surveyed)) {
        uint64_t lacking =
            target_releases_listing(facts, op->domain->text, op->type->text, op->opset, false);

        verdict.outcome = surveyed & ~lacking ? facts->unlisted : OUTCOME_REFUSED;
        verdict.is_unjudged = !verdict.outcome;
    }
    return verdict;
}

static struct operator_verdict *verdict_on(struct evaluator *evaluator, const struct node *node)
{
    struct operator_verdict *verdict = &evaluator->operators[node->op->chain];

    if (verdict->op != node->op) {
        uint32_t breach =
            verdict->op && verdict->op->domain == node->op->domain ? verdict->breach : 0;

        *verdict = judge_operator(evaluator->facts, node);
        verdict->breach = breach;
    }
    return verdict;
}

/* A limit that refuses every node of an operator gives a better reason than that it is not listed.
 */
static bool is_explained(const struct evaluator *evaluator, const struct node *node)
{
    for (size_t i = 0; node->op->status == NODE_OPERATOR && !node->is_misfit &&
                       !node->op->domain->length && i < evaluator->facts->n_limits;
         i++) {
        const struct target_limit *limit = &evaluator->facts->limits[i];

        if (limit->demand->operand == OPERAND_DOMAIN && limit->ops &&
            word_index(limit->ops, node->op->type->text) >= 0)
            return true;
    }
    return false;
}

static bool is_fused_normalization(const struct node *node)
{
    const struct value *input = node_input(node, 0);

    return node_is(node, "BatchNormalization") && input && input->n_uses == 1 && input->producer &&
           node_is(input->producer, "Conv");
}

/* ONNX Runtime optimises a graph before it offers the nodes to an accelerator. */
static enum placement placement_after_optimising(struct judge *judge, const struct node *node)
{
    const struct value *output = node_output(node, 0);

    if (!node->is_live ||
        (output && is_foldable(judge, output) == TRUTH_YES && !node_is(node, "DequantizeLinear")))
        return PLACED_FOLDED;
    if (node_is(node, "Identity") || node_is(node, "Dropout") || is_fused_normalization(node))
        return PLACED_MERGED;
    return PLACED_ON_TARGET;
}

static enum placement place_node(struct evaluator *evaluator, const struct node *node)
{
    const struct target_facts *facts = evaluator->facts;
    enum placement placement = facts->unlisted == OUTCOME_FALLBACK
                                   ? placement_after_optimising(evaluator->judge, node)
                                   : PLACED_ON_TARGET;

    if (facts->folds_badly)
        evaluator->result->is_unjudged[node->id] =
            import_faults_of(evaluator->judge)->by_node[node->id] == IMPORT_UNKNOWN;
    if (facts->drops_dead_nodes && !node->is_live)
        return PLACED_FOLDED;
    if (node->op->callee && expands_calls(facts))
        return PLACED_MERGED;

    struct operator_verdict *verdict = verdict_on(evaluator, node);
    evaluator->result->is_unjudged[node->id] |= verdict->is_unjudged;
    if (placement != PLACED_ON_TARGET || !verdict->outcome || is_explained(evaluator, node) ||
        !node->op->type->length)
        return placement;
    evaluator_record(evaluator, (struct breach){.outcome = verdict->outcome, .subject.node = node},
                     &verdict->breach);
    return PLACED_ELSEWHERE;
}

bool runs_on_cpu(const struct evaluation *evaluation, const struct node *node)
{
    return !evaluation->facts->has_device || evaluation->placements[node->id] == PLACED_ELSEWHERE;
}

/* Whether the branches that lead to the node are taken. */
static enum truth is_reached(struct judge *judge, const struct node *node)
{
    enum truth truth = TRUTH_YES;

    for (const struct graph *graph = node->graph; graph->owner; graph = graph->owner->graph) {
        if (!node_is(graph->owner, "If"))
            continue;

        size_t count = 0;
        const struct fact *fact = inference_fact(judge->inference, node_input(graph->owner, 0));
        const double *condition = fact_reals(judge->arena, fact, &count);
        if (!condition || count != 1)
            truth = TRUTH_UNDECIDED;
        else if ((*condition != 0) != same_text(graph->owner_attr->name->text, "then_branch"))
            return TRUTH_NO;
    }
    return truth;
}

static bool binds(const struct evaluation *evaluation, const struct target_limit *limit,
                  const struct node *node)
{
    if (limit->is_of_cpu)
        return runs_on_cpu(evaluation, node);
    /* A schema is checked before any node is placed. */
    return evaluation->placements[node->id] == PLACED_ON_TARGET ||
           (evaluation->facts->has_kernels && limit->outcome == OUTCOME_REFUSED);
}

/* Without one, each such node needs an edit of its own, and gets a finding of its own. */
static bool has_common_remedy(struct judge *judge, const struct target_limit *limit,
                              struct subject subject)
{
    const struct predicate *demand = limit->demand;
    bool wants_stored = demand->test == TEST_CONSTANT || demand->test == TEST_FOLDABLE;

    return limit->help || limit->outcome == OUTCOME_FALLBACK ||
           (wants_stored && !demand->is_negated &&
            is_fed(judge, operand_of(demand, subject).value) == TRUTH_NO);
}

/* Of several operators, the breach names the one that the limit lists first. */
static void join(struct evaluator *evaluator, struct listed_check listed, struct breach breach)
{
    struct node_check *check = listed.check;
    uint64_t place = (uint64_t)listed.place << 32 | breach.subject.node->id;
    bool is_first = !check->joined || (listed.place && place < check->named);

    evaluator_record(evaluator, breach, &check->joined);
    if (is_first) {
        check->named = place;
        evaluator->result->breaches[check->joined - 1].subject = breach.subject;
    }
}

static void check_node(struct evaluator *evaluator, struct listed_check listed,
                       const struct node *node)
{
    const struct target_limit *limit = listed.check->limit;
    uint8_t *placement = &evaluator->result->placements[node->id];
    struct subject subject = {.node = node};

    if (!binds(evaluator->result, limit, node) || node->op->status != NODE_OPERATOR ||
        node->is_misfit)
        return;

    enum truth is_broken = limit_is_broken(evaluator->judge, limit, &subject);
    evaluator->result->is_unjudged[node->id] |= is_broken == TRUTH_UNDECIDED;
    if (is_broken != TRUTH_YES)
        return;

    /* Many of a kernel's limits show only when it runs. */
    enum truth runs = limit->is_of_cpu ? is_reached(evaluator->judge, node) : TRUTH_YES;
    if (runs == TRUTH_UNDECIDED)
        evaluator_record(evaluator, (struct breach){limit, OUTCOME_CHANGED, subject, 0},
                         &(uint32_t){0});
    if (runs != TRUTH_YES)
        return;
    if (limit->outcome == OUTCOME_FALLBACK)
        *placement = limit->demand->test == TEST_STATIC ? PLACED_IF_STATIC : PLACED_ELSEWHERE;

    struct breach breach = {limit, limit->outcome, subject, 0};
    if (has_common_remedy(evaluator->judge, limit, subject))
        join(evaluator, listed, breach);
    else
        evaluator_record(evaluator, breach, &(uint32_t){0});
}

static void add_check(struct evaluator *evaluator, uint32_t chain, struct listed_check listed)
{
    struct operator_checks *list = &evaluator->checks[chain];

    *PUSH(evaluator->judge->arena, list->items, list->count) = listed;
}

static void list_checks(struct evaluator *evaluator, const struct target_limit *limit)
{
    struct node_check wanted = {limit, .sieve = sieve_for(evaluator->judge, limit->demand)};

    if (wanted.sieve.passes_all)
        return;

    struct node_check *check = arena_copy(evaluator->judge->arena, &wanted, 1, sizeof wanted);
    for (const char *const *op = limit->ops; op && *op; op++) {
        const struct node *node = model_nodes_of(evaluator->model, *op);

        if (node)
            add_check(evaluator, node->op->chain,
                      (struct listed_check){check, (uint32_t)(op - limit->ops) + 1});
    }
    for (uint32_t chain = 1; !limit->ops && chain <= evaluator->model->n_op_types; chain++)
        add_check(evaluator, chain, (struct listed_check){check, 0});
}

/* One pass for all the limits, as the nodes of a large model do not fit in the cache. */
static void check_nodes(struct evaluator *evaluator)
{
    struct evaluation *result = evaluator->result;

    see_graph(evaluator, evaluator->model->graph);
    for (size_t g = 0; g < result->n_graphs; g++) {
        const struct graph *graph = result->graphs[g];

        for (uint32_t i = 0; i < graph->n_nodes; i++) {
            const struct node *node = graph->nodes[i];
            struct operator_checks list = evaluator->checks[node->op->chain];

            if (i % POLLED_NODES == 0)
                arena_poll(evaluator->judge->arena);
            if (node->is_live || !evaluator->facts->drops_dead_nodes)
                see_graphs_of(evaluator, node);
            result->placements[node->id] = (uint8_t)place_node(evaluator, node);
            for (size_t k = 0; k < list.count; k++)
                if (!sieve_passes(&list.items[k].check->sieve, node))
                    check_node(evaluator, list.items[k], node);
        }
    }
}

static bool is_of_nodes(const struct target_limit *limit)
{
    return limit->scope == SCOPE_NODE || limit->ops;
}

static void check_limits(struct evaluator *evaluator)
{
    const struct target_limit *limits = evaluator->facts->limits;
    size_t count = evaluator->facts->n_limits;

    /* Shapes come last, so that a node is put down to them only if nothing else is in its way. */
    for (int on_shapes = 0; on_shapes < 2; on_shapes++)
        for (size_t i = 0; i < count; i++)
            if (is_of_nodes(&limits[i]) && (limits[i].demand->test == TEST_STATIC) == on_shapes)
                list_checks(evaluator, &limits[i]);
    check_nodes(evaluator);
    for (size_t i = 0; i < count; i++) {
        arena_poll(evaluator->judge->arena);
        if (!is_of_nodes(&limits[i]))
            evaluator_check_values(evaluator, &limits[i]);
    }
}

const struct evaluation *target_evaluate(struct judge *judge, const struct target_release *release)
{
    struct arena *arena = judge->arena;
    const struct model *model = judge->inference->model;
    struct evaluation *result = NEW(arena, struct evaluation);
    struct evaluator evaluator = {
        .judge = judge,
        .model = model,
        .facts = target_facts(arena, release, model),
        .result = result,
        .operators = NEW_ARRAY(arena, struct operator_verdict, model->n_op_types + 1),
        .checks = NEW_ARRAY(arena, struct operator_checks, model->n_op_types + 1),
        .is_seen = NEW_ARRAY(arena, bool, model->n_graphs),
    };

    result->judge = judge;
    result->release = release;
    result->facts = evaluator.facts;
    result->placements = NEW_ARRAY(arena, uint8_t, model->n_nodes);
    result->is_unjudged = NEW_ARRAY(arena, bool, model->n_nodes);
    check_limits(&evaluator);
    find_kernel_gaps(result);
    return result;
}
