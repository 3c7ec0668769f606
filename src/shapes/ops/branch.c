/* If. */
#include "model/describe.h"
#include "shapes/control/fork.h"
#include "shapes/control/subgraph.h"
#include "shapes/expect.h"

struct branch {
    const struct graph *graph;
    struct region region;
    struct fact *results;
    const struct finding *dead_end; /* What fails after the If, given these results. */
};

static const char *const branch_names[] = {"then_branch", "else_branch"};

static void run_branch(struct infer *in, struct branch *branch, const char *attribute,
                       struct dim runs)
{
    uint32_t count = in->node->n_outputs;

    branch->region.runs = runs;
    branch->graph = subgraph_expect(
        in, attribute, (struct subgraph_list){0, "a branch reads the values around it by name"},
        (struct subgraph_list){count, "one for each output of If"});
    if (!branch->graph)
        return;
    walk_region(in, branch->graph, &branch->region, PASS_FINAL);
    subgraph_record(in->walk, branch->graph, branch->region.failure || dim_is(runs, 0));
    branch->results = NEW_ARRAY(in->arena, struct fact, count);
    for (uint32_t i = 0; i < count; i++)
        branch->results[i] = *walk_result(in->walk, branch->graph, i);
}

static void blame_results(struct infer *in, struct finding *finding, const struct branch *branches,
                          uint32_t slot)
{
    finding_tensor(finding, node_output_name(in->node, slot));
    for (int i = 0; i < 2; i++) {
        const struct declaration *output = &branches[i].graph->outputs[slot];

        finding_tensor(finding, output->name);
        finding_note(finding, "%s gives '%s': %s, %s", branch_names[i], output->name->text,
                     fact_text(in->arena, in->pool, &branches[i].results[slot]),
                     value_origin(in->arena, output->value));
    }
}

static bool check_types(struct infer *in, const struct branch *branches, uint32_t slot)
{
    const struct fact *a = &branches[0].results[slot], *b = &branches[1].results[slot];

    if (!fact_types_differ(a, b))
        return true;
    blame_results(in,
                  infer_fail(in, FAULT_IF_BRANCH_TYPE,
                             "output '%s' is %s in then_branch but %s in else_branch",
                             node_output_name(in->node, slot)->text, fact_type_text(in->arena, a),
                             fact_type_text(in->arena, b)),
                  branches, slot);
    return false;
}

static bool ranks_differ(const struct branch *branches, uint32_t slot)
{
    int a = branches[0].results[slot].rank, b = branches[1].results[slot].rank;

    return a >= 0 && b >= 0 && a != b;
}

static void warn_of_ranks(struct infer *in, const struct branch *branches, uint32_t slot)
{
    struct walk *walk = in->walk;

    /* Once a rank is lost, later tests of it look undecided although they may be constant. */
    if (infer_input(in, 0)->lineage.doubts & DOUBT_RANK_LOST &&
        !dim_is_known(branches[0].region.runs))
        return;

    struct finding *finding =
        walk_draft(walk, FAULT_IF_BRANCH_RANK, at_node(in->node),
                   "output '%s' has rank %d in then_branch but rank %d in else_branch",
                   node_output_name(in->node, slot)->text, branches[0].results[slot].rank,
                   branches[1].results[slot].rank);
    blame_results(in, finding, branches, slot);
    for (int i = 0; i < 2; i++)
        if (branches[i].dead_end)
            finding_note(finding, "after %s, %s fails: %s", branch_names[i],
                         node_label(in->arena, branches[i].dead_end->node),
                         branches[i].dead_end->message);
    walk_report(walk, finding);
}

/* After an exported squeeze(dim), the nodes that follow often take only one branch's result. */
static void settle_ranks(struct infer *in, struct branch *branches)
{
    uint32_t count = in->node->n_outputs, slot = 0;

    while (slot < count && !ranks_differ(branches, slot))
        slot++;
    if (slot == count || !fork_is_possible(in))
        return;

    struct fork_case cases[] = {{.holds = branches[0].region.runs, .results = branches[0].results},
                                {.holds = branches[1].region.runs, .results = branches[1].results}};
    fork_explore(in, cases, ARRAY_LEN(cases));
    for (int i = 0; i < 2; i++)
        branches[i].dead_end = cases[i].dead_end;
    warn_of_ranks(in, branches, slot);
}

static struct dim choose_size(struct infer *in, struct dim condition, struct dim a, struct dim b)
{
    if (dim_same(a, b))
        return a;
    if (!dim_is_known(a) || !dim_is_known(b))
        return DIM_UNKNOWN;
    if (dim_is_known(condition))
        return dim_select(in->pool, condition, a, b);
    struct dim highest = dim_max(in->pool, a, b);
    return infer_data_dependent(in, dim_min(in->pool, a, b), highest);
}

static const struct contents *choose_elements(struct infer *in, struct dim condition,
                                              const struct fact *a, const struct fact *b)
{
    size_t count = 0, other_count = 0;
    const struct dim *first = fact_elements(a, &count);
    const struct dim *second = fact_elements(b, &other_count);

    if (!first || !second || count != other_count)
        return NULL;

    struct dim *elements = NEW_ARRAY(in->arena, struct dim, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = dim_select(in->pool, condition, first[i], second[i]);
    return contents_of_dims(in->arena, elements, count);
}

/* `a` if the condition holds, else `b`. */
static struct fact choose(struct infer *in, struct dim condition, const struct fact *a,
                          const struct fact *b)
{
    struct fact chosen = fact_join(in->arena, a, b);

    if (chosen.container && !dim_is_known(chosen.container->length)) {
        struct container *container = arena_copy(in->arena, chosen.container, 1, sizeof *container);

        container->length = choose_size(in, condition, a->container->length, b->container->length);
        chosen.container = container;
    }
    if (chosen.rank < 0)
        return chosen;

    struct dim *dims = NEW_ARRAY(in->arena, struct dim, chosen.rank);
    for (int i = 0; i < chosen.rank; i++)
        dims[i] = choose_size(in, condition, a->dims[i], b->dims[i]);
    chosen.dims = dims;
    if (dim_is_known(condition) && dim_is_const(fact_count(in->pool, &chosen))) {
        const struct contents *contents = choose_elements(in, condition, a, b);

        chosen.contents = contents ? contents : chosen.contents;
    }
    return chosen;
}

static bool is_ruled_out(const struct branch *branch)
{
    return branch->region.failure || branch->dead_end || dim_is(branch->region.runs, 0);
}

static struct fact result_of(struct infer *in, const struct branch *branches, uint32_t slot)
{
    const struct fact *a = &branches[0].results[slot], *b = &branches[1].results[slot];
    struct fact result;

    if (is_ruled_out(&branches[0]) != is_ruled_out(&branches[1]))
        result = is_ruled_out(&branches[0]) ? *b : *a;
    else
        result = choose(in, branches[0].region.runs, a, b);

    /* Both branches have one type, so either may tell it. */
    if (!result.kind)
        result = fact_type(in->arena, a->kind ? a : b);
    if (result.kind == TYPE_TENSOR && !result.dtype)
        result.dtype = a->dtype ? a->dtype : b->dtype;
    return result;
}

static void infer_if(struct infer *in)
{
    struct dim condition = subgraph_truth(in, infer_input(in, 0));
    struct branch branches[2] = {0};

    expect_scalar(in, 0);
    infer_rank_varies(in);
    run_branch(in, &branches[0], branch_names[0], condition);
    run_branch(in, &branches[1], branch_names[1], dim_not(in->pool, condition));
    if (!branches[0].graph || !branches[1].graph)
        return;

    if (!is_ruled_out(&branches[0]) && !is_ruled_out(&branches[1]))
        settle_ranks(in, branches);
    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        *infer_output(in, i) =
            check_types(in, branches, i) ? result_of(in, branches, i) : FACT_UNKNOWN;

    struct finding *first = branches[0].region.failure, *second = branches[1].region.failure;
    if (first && second) {
        finding_note(first, "the other branch of %s fails too, at %s: %s",
                     node_label(in->arena, in->node), node_label(in->arena, second->node),
                     second->message);
        walk_raise(in, first);
        return;
    }
    subgraph_leave(in, &branches[0].region);
    subgraph_leave(in, &branches[1].region);
}

const struct shape_function shapes_branch[] = {
    {DOMAIN_ONNX, "If", infer_if},
    {0},
};
