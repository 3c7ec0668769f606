#include "fix/branches.h"

#include "fix/simplify/simplifier.h"

extern const struct pass pass_inline;

static const char *const branch_names[] = {"then_branch", "else_branch"};

static const struct graph *branch_of(const struct node *node, int index)
{
    const struct attr *attr = node_attr(node, branch_names[index]);

    return attr_holds(attr, ATTR_GRAPH) ? attr->graphs[0] : NULL;
}

/* Which branch is ruled out wherever it is reached, while the other never is; else -1. */
static int dead_branch(const struct inference *inference, const struct node *node)
{
    const struct graph *first = branch_of(node, 0), *second = branch_of(node, 1);

    if (!node_is(node, "If") || !first || !second)
        return -1;

    int a = inference->branches[first->id], b = inference->branches[second->id];
    if (a == BRANCH_RULED_OUT && b == BRANCH_MAY_RUN)
        return 0;
    return b == BRANCH_RULED_OUT && a == BRANCH_MAY_RUN ? 1 : -1;
}

static void drop_branch(struct fixer *fixer, const struct inference *inference,
                        const struct node *node, int dead)
{
    struct values results = edit_inline(fixer->edit, node, branch_of(node, !dead), NO_VALUES);
    size_t count;

    for (uint32_t i = 0; i < MIN(node->n_outputs, results.count); i++)
        if (node->outputs[i] && results.items[i])
            edit_replace(fixer->edit, node->outputs[i], results.items[i]);
    edit_remove(fixer->edit, node);
    fixer_log(fixer, "replaced %s by its %s, since these sizes rule out the other",
              node_label(fixer->arena, node), branch_names[!dead]);
    if (!fact_reals(fixer->arena, inference_fact(inference, node_input(node, 0)), &count))
        fixer_assume(fixer, "the condition never chooses %s, where the model would have failed",
                     branch_names[dead]);
}

/* An If in the branch that is kept waits for the next round. */
static void drop_in_graph(struct fixer *fixer, const struct inference *inference,
                          const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = edit_now(fixer->edit, graph->order[i]);
        int dead = node ? dead_branch(inference, node) : -1;

        if (dead >= 0)
            drop_branch(fixer, inference, node, dead);
        if (dead >= 0 || !node)
            continue;
        for (const struct attr *attr = node->attrs; attr < node->attrs + node->n_attrs; attr++)
            for (uint32_t k = 0; attr_type_single(attr->type) == ATTR_GRAPH && k < attr->count; k++)
                drop_in_graph(fixer, inference, attr->graphs[k]);
    }
}

static bool has_dead_branch(const struct inference *inference, bool in_function)
{
    for (uint32_t i = 0; inference->branches && i < inference->model->n_graphs; i++)
        if (inference->branches[i] & BRANCH_RULED_OUT &&
            (!in_function || inference->model->graphs[i]->function))
            return true;
    return false;
}

void drop_dead_branches(struct fixer *fixer)
{
    /* Each call of a function has sizes of its own. */
    if (has_dead_branch(fixer->lint->inference, true) && !fixer_run(fixer, &pass_inline))
        return;
    while (has_dead_branch(fixer->lint->inference, false)) {
        const struct inference *inference = infer_for_any_feed(fixer->lint->inference);

        if (inference->branches)
            drop_in_graph(fixer, inference, fixer->model->graph);
        if (!fixer_commit(fixer))
            return;
    }
}
