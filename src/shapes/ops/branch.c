/* If. */
#include "shapes/control/subgraph.h"

struct branch {
    const struct graph *graph;
    struct region region;
    struct fact *results;
};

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
    branch->results = NEW_ARRAY(in->arena, struct fact, count);
    for (uint32_t i = 0; i < count; i++)
        branch->results[i] = *walk_result(in->walk, branch->graph, i);
}

static void blame_results(struct infer *in, struct finding *finding, const struct branch *branches,
                          uint32_t slot)
{
    finding_tensor(finding, in->node->output_names[slot]);
    for (int i = 0; i < 2; i++) {
        const struct declaration *output = &branches[i].graph->outputs[slot];

        finding_tensor(finding, output->name);
        finding_note(finding, "%s gives '%s': %s, %s", i ? "else_branch" : "then_branch",
                     output->name->text, fact_text(in->arena, in->pool, &branches[i].results[slot]),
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
                             in->node->output_names[slot]->text, fact_type_text(in->arena, a),
                             fact_type_text(in->arena, b)),
                  branches, slot);
    return false;
}

static void check_ranks(struct infer *in, const struct branch *branches, uint32_t slot)
{
    const struct fact *a = &branches[0].results[slot], *b = &branches[1].results[slot];
    struct walk *walk = in->walk;

    if (a->rank < 0 || b->rank < 0 || a->rank == b->rank || !walk_may_run(walk))
        return;
    /* Once a rank is lost, later tests of it look undecided although they may be constant. */
    if (walk->rank_lost_at == in->node ||
        (walk->rank_lost_at && !dim_is_known(branches[0].region.runs)))
        return;
    if (walk->pass != PASS_TRIAL)
        walk->rank_lost_at = in->node;

    struct finding *finding =
        walk_draft(walk, FAULT_IF_BRANCH_RANK, at_node(in->node),
                   "output '%s' has rank %d in then_branch but rank %d in else_branch",
                   in->node->output_names[slot]->text, a->rank, b->rank);
    blame_results(in, finding, branches, slot);
    walk_report(walk, finding);
}

static struct dim choose_size(struct infer *in, struct dim condition, struct dim a, struct dim b)
{
    if (dim_same(a, b))
        return a;
    if (!dim_is_known(a) || !dim_is_known(b))
        return DIM_UNKNOWN;
    if (dim_is_known(condition))
        return dim_select(in->pool, condition, a, b);
    return infer_data_dependent(in, dim_min(in->pool, a, b), dim_max(in->pool, a, b));
}

static const struct contents *choose_elements(struct infer *in, struct dim condition,
                                              const struct fact *a, const struct fact *b)
{
    size_t count = 0, other_count = 0;
    const struct dim *first = fact_elements(in->arena, a, &count);
    const struct dim *second = fact_elements(in->arena, b, &other_count);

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
    struct fact chosen = fact_join(in->arena, in->pool, a, b);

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
    return branch->region.failure || dim_is(branch->region.runs, 0);
}

static struct fact result_of(struct infer *in, const struct branch *branches, uint32_t slot)
{
    const struct fact *a = &branches[0].results[slot], *b = &branches[1].results[slot];
    struct fact result;

    if (is_ruled_out(&branches[0]) != is_ruled_out(&branches[1])) {
        result = is_ruled_out(&branches[0]) ? *b : *a;
    } else {
        check_ranks(in, branches, slot);
        result = choose(in, branches[0].region.runs, a, b);
    }

    /* Both branches have one type, so either may tell it. */
    if (!result.kind)
        result = fact_type(in->arena, a->kind ? a : b);
    if (result.kind == TYPE_TENSOR && !result.dtype)
        result.dtype = a->dtype ? a->dtype : b->dtype;
    return result;
}

static void infer_if(struct infer *in)
{
    struct dim condition = infer_check_scalar(in, 0) ? infer_input_scalar(in, 0) : DIM_UNKNOWN;
    struct branch branches[2] = {0};

    run_branch(in, &branches[0], "then_branch", condition);
    run_branch(in, &branches[1], "else_branch", dim_not(in->pool, condition));
    if (!branches[0].graph || !branches[1].graph)
        return;

    for (uint32_t i = 0; i < in->node->n_outputs; i++)
        if (check_types(in, branches, i))
            *infer_output(in, i) = result_of(in, branches, i);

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
