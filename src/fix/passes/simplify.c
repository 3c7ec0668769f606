/* --simplify: the same results from fewer nodes. */
#include "fix/simplify/simplifier.h"
#include "model/fit.h"

extern const struct pass pass_inline;

enum { MOST_ROUNDS = 24, LEAST_GROWTH = 1 << 20, MOST_MEMORY = 16 << 20, MOST_PRODUCTS = 1 << 27 };

/* These put something else in the node's place. */
static bool take_out(struct simplifier *s, const struct node *node)
{
    if (node_is(node, "Constant"))
        return store_constant(s, node);
    return drop_no_op(s, node) || fold_known_elements(s, node) || fold_stored_operands(s, node) ||
           reuse_equal_elements(s, node);
}

/* These change the node, after which it may be a no-op, or may be changed again. */
static bool alter(struct simplifier *s, const struct node *node)
{
    return fix_shape_operand(s, node) || shorten_chain(s, node) || absorb_pad(s, node);
}

static void simplify_graph(struct simplifier *s, const struct graph *graph);

static void simplify_node(struct simplifier *s, const struct node *node)
{
    bool is_sound = node->op->status == NODE_OPERATOR && !node->is_misfit && !node->in_cycle &&
                    !node_is_ahead(node) && node_output(node, 0) &&
                    !node->outputs[0]->is_ambiguous && node->op->signature->domain == DOMAIN_ONNX;

    if (node_has_subgraph(node)) {
        if (is_sound && take_decided_branch(s, node))
            return;
        for (uint32_t i = 0; i < node->n_attrs; i++)
            for (uint32_t k = 0;
                 attr_type_single(node->attrs[i].type) == ATTR_GRAPH && k < node->attrs[i].count;
                 k++)
                simplify_graph(s, node->attrs[i].graphs[k]);
        return;
    }
    /* Before opset 7, attributes say how operands broadcast. */
    if (!is_sound || node->op->opset < 7)
        return;
    while (!take_out(s, node)) {
        if (!alter(s, node)) {
            (void)(reuse_repeat(s, node) || unpack_sequence(s, node) || merge_into_layer(s, node));
            return;
        }
        node = edit_now(s->edit, node);
    }
}

/* Once its operands are stored, ONNX Runtime meets the fault at load, even if it would never run.
 */
static bool cannot_run(struct simplifier *s, const struct graph *graph)
{
    const struct inference *inference = fixer_any_feed(s->fixer);

    return inference->branches && inference->branches[graph->id] == BRANCH_RULED_OUT;
}

static void simplify_graph(struct simplifier *s, const struct graph *graph)
{
    if (cannot_run(s, graph))
        return;
    share_initializers(s, graph);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = edit_now(s->edit, graph->order[i]);

        arena_poll(s->arena);
        if (node)
            simplify_node(s, node);
    }
}

static bool run_round(struct fixer *fixer, struct allowance *allowance)
{
    const struct inference *inference = fixer_any_feed(fixer);
    struct simplifier s = {
        .fixer = fixer,
        .edit = fixer->edit,
        .arena = fixer->arena,
        .scratch = arena_scratch(fixer->arena),
        .pool = inference->pool,
        .keys.arena = fixer->arena,
        .key.arena = fixer->arena,
        .allowance = allowance,
    };

    standings_start(&s, inference);
    simplify_graph(&s, fixer->model->graph);
    return fixer_commit(fixer) && s.has_revealed;
}

static int64_t stored_bytes(const struct model *model)
{
    uint64_t total = 0;

    for (uint32_t i = 0; i < model->n_tensors; i++)
        total += model->tensors[i]->is_readable ? model->tensors[i]->length : 0;
    return (int64_t)total;
}

static void simplify(struct fixer *fixer)
{
    struct allowance allowance = {MAX(stored_bytes(fixer->model) / 10, LEAST_GROWTH), MOST_MEMORY,
                                  MOST_PRODUCTS};

    if (!fixer_run(fixer, &pass_inline))
        return;
    for (int round = 0; round < MOST_ROUNDS && run_round(fixer, &allowance); round++)
        continue;
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->simplifies;
}

const struct pass pass_simplify = {"simplify", STAGE_SIMPLIFY, is_wanted, simplify};
