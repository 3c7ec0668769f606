#include "fix/branches.h"

#include "base/limits.h"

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

static bool is_decided(struct fixer *fixer, const struct node *node)
{
    size_t count;

    return fact_reals(fixer->arena, inference_fact(fixer_any_feed(fixer), node_input(node, 0)),
                      &count);
}

static void drop_branch(struct fixer *fixer, const struct node *node, int dead)
{
    if (!is_decided(fixer, node) && !fixer->request->is_unsafe)
        return;

    struct values results = edit_inline(fixer->edit, node, branch_of(node, !dead), NO_VALUES);

    for (uint32_t i = 0; i < MIN(node->n_outputs, results.count); i++)
        if (node->outputs[i] && results.items[i])
            edit_replace(fixer->edit, node->outputs[i], results.items[i]);
    edit_remove(fixer->edit, node);
    fixer_log(fixer, "replaced %s by its %s, since these sizes rule out the other",
              node_label(fixer->arena, node), branch_names[!dead]);
    if (!is_decided(fixer, node))
        fixer_assume(fixer, "the condition never chooses %s, where the model would have failed",
                     branch_names[dead]);
}

static const struct value *add_to(struct fixer *fixer, const struct graph *graph, const char *op,
                                  struct values inputs)
{
    const struct value *result = edit_value(fixer->edit, graph, "ruled_out");

    edit_add(fixer->edit, graph, NULL, op, inputs, VALUES(result));
    return result;
}

/* A scalar read from past the end of a list. Its index rests on the condition, so nothing folds. */
static const struct value *add_failure(struct fixer *fixer, const struct node *node, int dead)
{
    struct edit *edit = fixer->edit;
    const struct graph *graph = branch_of(node, dead);
    const int64_t zero = 0;
    const struct value *no_axes = edit_ints(edit, graph, &zero, 0);
    const struct value *is_taken =
        add_to(fixer, graph, "Reshape", VALUES(node->inputs[0], no_axes));

    if (dead)
        is_taken = add_to(fixer, graph, "Not", VALUES(is_taken));

    const struct value *index = edit_cast(edit, is_taken->producer, is_taken, DTYPE_INT64);
    const struct value *list = edit_ints(edit, graph, &zero, 1);
    const struct value *failure = add_to(fixer, graph, "Gather", VALUES(list, index));
    edit_set_name(edit, failure->producer,
                  edit_fresh_name(edit, "this_branch_cannot_run_at_the_fixed_sizes"));
    return failure;
}

/* Gives the output the type and, as far as it is fixed, the shape of the other branch's. */
static void return_failure(struct fixer *fixer, const struct declaration *output,
                           const struct fact *like, const struct value *failure)
{
    int64_t dims[LIMIT_RANK];
    struct tensor tensor = {.dtype = like->dtype, .rank = MAX(like->rank, 0), .dims = dims};

    for (int i = 0; i < like->rank; i++)
        dims[i] = dim_is_const(like->dims[i]) ? like->dims[i].constant : 1;

    const struct value *shape = edit_ints(fixer->edit, failure->graph, dims, (size_t)tensor.rank);
    const struct value *typed = edit_cast(fixer->edit, failure->producer, failure, like->dtype);
    edit_retype(fixer->edit, output, type_of_tensor(fixer->arena, &tensor));
    edit_redirect(fixer->edit, output,
                  add_to(fixer, failure->graph, "Expand", VALUES(typed, shape)));
}

static const struct fact *result_of(struct fixer *fixer, const struct graph *branch, uint32_t slot)
{
    return inference_fact(fixer_any_feed(fixer), branch->outputs[slot].value);
}

/* The data may still choose the branch. That run failed, and must not get an answer now. */
static void make_branch_fail(struct fixer *fixer, const struct node *node, int dead)
{
    enum { OPSET_OF_EXPAND = 8 };
    const struct graph *graph = branch_of(node, dead), *live = branch_of(node, !dead);
    const char *label = node_label(fixer->arena, node);
    bool can_spell = node->op->opset >= OPSET_OF_EXPAND && graph->n_outputs == live->n_outputs;

    for (uint32_t i = 0; i < live->n_outputs; i++)
        can_spell &=
            result_of(fixer, live, i)->kind == TYPE_TENSOR && result_of(fixer, live, i)->dtype;
    if (!can_spell) {
        fixer_refuse(fixer, at_node(node),
                     "the %s of %s cannot run at these sizes, and the data may choose it; make "
                     "its condition a constant, or let --unsafe keep only the other branch",
                     branch_names[dead], label);
        return;
    }

    const struct value *failure = add_failure(fixer, node, dead);
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        return_failure(fixer, &graph->outputs[i], result_of(fixer, live, i), failure);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        edit_remove_if_unused(fixer->edit, graph->nodes[i]);
    fixer_log(fixer, "the %s of %s cannot run at these sizes, and now only fails when it is taken",
              branch_names[dead], label);
}

typedef void treatment(struct fixer *fixer, const struct node *node, int dead);

/* An If within one that is replaced is left for the next round. */
static void treat_graph(struct fixer *fixer, const struct graph *graph, treatment *treat)
{
    const struct inference *inference = fixer_any_feed(fixer);

    for (uint32_t i = 0; inference->branches && i < graph->n_nodes; i++) {
        const struct node *node = edit_now(fixer->edit, graph->order[i]);
        int dead = node ? dead_branch(inference, node) : -1;

        if (dead >= 0)
            treat(fixer, node, dead);
        if (!node || !edit_now(fixer->edit, node))
            continue;
        for (const struct attr *attr = node->attrs; attr && attr < node->attrs + node->n_attrs;
             attr++)
            for (uint32_t k = 0; attr_type_single(attr->type) == ATTR_GRAPH && k < attr->count; k++)
                if (dead < 0 || attr->graphs[k] != branch_of(node, dead))
                    treat_graph(fixer, attr->graphs[k], treat);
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
        treat_graph(fixer, fixer->model->graph, drop_branch);
        if (!fixer_commit(fixer)) {
            treat_graph(fixer, fixer->model->graph, make_branch_fail);
            return;
        }
    }
}
