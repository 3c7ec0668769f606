#include "fix/branches.h"

#include "fix/failure.h"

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

static const struct fact *result_of(struct fixer *fixer, const struct graph *branch, uint32_t slot)
{
    return inference_fact(fixer_any_feed(fixer), branch->outputs[slot].value);
}

/* The data may still choose the branch. That run failed, and must not get an answer now. */
static void make_branch_fail(struct fixer *fixer, const struct node *node, int dead)
{
    const struct graph *graph = branch_of(node, dead), *live = branch_of(node, !dead);
    const char *label = node_label(fixer->arena, node);
    bool can_spell = node->op->opset >= OPSET_OF_FAILURE && graph->n_outputs == live->n_outputs;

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

    const struct value *failure = add_failure(fixer, graph, node->inputs[0], dead);
    for (uint32_t i = 0; i < graph->n_outputs; i++)
        return_failure(fixer, &graph->outputs[i], result_of(fixer, live, i), failure);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        edit_remove_if_unused(fixer->edit, graph->nodes[i]);
    fixer_log(fixer, "the %s of %s cannot run at these sizes, and now only fails when it is taken",
              branch_names[dead], label);
}

/* What the body's output is declared as, or else is computed to be. */
static struct fact item_of(struct fixer *fixer, const struct graph *body, uint32_t slot)
{
    const struct type *type = body->outputs[slot].type;
    struct fact item = *result_of(fixer, body, slot);

    if (!type || type->kind != TYPE_TENSOR || !type->dtype)
        return item;
    item = fact_of_tensor_type(type->dtype);
    item.rank = type->rank;

    struct dim *dims = NEW_ARRAY(fixer->arena, struct dim, MAX(type->rank, 0));
    for (int i = 0; i < type->rank; i++)
        dims[i] = declared_is_fixed(&type->dims[i]) ? dim_const(type->dims[i].value) : DIM_UNKNOWN;
    item.dims = dims;
    return item;
}

/* Without an iteration the Loop works, so it stays. Carried values pass through the body. */
static void make_body_fail(struct fixer *fixer, const struct node *node, const struct graph *body)
{
    uint32_t n_carried = body->n_inputs - 2;
    const char *label = node_label(fixer->arena, node);
    bool can_spell = node->op->opset >= OPSET_OF_FAILURE && body->inputs[1].value;

    for (uint32_t i = 1 + n_carried; i < body->n_outputs; i++)
        can_spell &= item_of(fixer, body, i).kind == TYPE_TENSOR && item_of(fixer, body, i).dtype;
    if (!can_spell) {
        fixer_refuse(fixer, at_node(node),
                     "the body of %s cannot run at these sizes, and a runtime may not load it; "
                     "choose sizes at which it runs",
                     label);
        return;
    }

    const struct value *failure = add_failure(fixer, body, body->inputs[1].value, false);
    for (uint32_t i = 0; i < body->n_outputs; i++) {
        struct fact item = item_of(fixer, body, i);

        if (i && i <= n_carried) {
            edit_retype(fixer->edit, &body->outputs[i], body->inputs[i + 1].type);
            edit_redirect(fixer->edit, &body->outputs[i], body->inputs[i + 1].value);
            continue;
        }
        item.dtype = i ? item.dtype : DTYPE_BOOL;
        return_failure(fixer, &body->outputs[i], &item, failure);
    }
    for (uint32_t i = 0; i < body->n_nodes; i++)
        edit_remove_if_unused(fixer->edit, body->nodes[i]);
    fixer_log(fixer, "the body of %s cannot run at these sizes, and now only fails when it is run",
              label);
}

static bool is_ruled_out(const struct inference *inference, const struct graph *graph)
{
    return inference->branches && inference->branches[graph->id] == BRANCH_RULED_OUT;
}

/* A Loop within a subgraph that cannot run goes with that. */
static void make_bodies_fail(struct fixer *fixer)
{
    const struct inference *inference = fixer_any_feed(fixer);

    for (uint32_t i = 0; i < fixer->model->n_graphs; i++) {
        const struct graph *body = fixer->model->graphs[i];
        bool is_wanted =
            body->owner && node_is(body->owner, "Loop") && is_ruled_out(inference, body);

        for (const struct node *outer = body->owner; is_wanted && outer;
             outer = outer->graph->owner)
            is_wanted = !is_ruled_out(inference, outer->graph);
        if (is_wanted)
            make_body_fail(fixer, body->owner, body);
    }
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
            make_bodies_fail(fixer);
            return;
        }
    }
}
