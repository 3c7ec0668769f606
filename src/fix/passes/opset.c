/* --opset: another version of the default domain, for the graph, its subgraphs and functions. */
#include "fix/opset/conversion.h"
#include "targets/kernels.h"

extern const struct pass pass_inline;

enum { OLDEST_OPSET = 7, IR_WITHOUT_LISTED_WEIGHTS = 4 };

static bool is_to_convert(const struct node *node, int to)
{
    return node->op->opset != to && op_domain_from_name(node->op->domain->text) == DOMAIN_ONNX &&
           !node->op->callee;
}

static bool has_reference(const struct node *node)
{
    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (node->attrs[i].reference)
            return true;
    return false;
}

/* Whether the node takes something from its calls, which may differ in it. */
static bool depends_on_call(struct fixer *fixer, const struct node *node)
{
    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct value *input = node->inputs[slot];
        const struct fact *fact = lint_fact(fixer->lint, input);

        if (input && (!fact->dtype || fact->rank < 0 || (slot && input->extra->input)))
            return true;
    }
    return has_reference(node);
}

static bool needs_inlining(struct fixer *fixer, int to)
{
    for (uint32_t g = 0; g < fixer->model->n_graphs; g++) {
        const struct graph *graph = fixer->model->graphs[g];

        for (uint32_t i = 0; graph->function && i < graph->n_nodes; i++) {
            const struct node *node = graph->nodes[i];

            if (is_to_convert(node, to) && node->op->status == NODE_OPERATOR &&
                crosses_a_change(node, to) && depends_on_call(fixer, node))
                return true;
        }
    }
    return false;
}

/* False if it is refused. */
static bool convert(struct fixer *fixer, const struct node *node, int to)
{
    struct conversion c = {.fixer = fixer, .edit = fixer->edit, .node = node, .to = to};
    const char *op = node->op->type->text;

    /* Opset 18's GroupNormalization was withdrawn later, but still says what it computes. */
    bool is_defined = node->op->status == NODE_OPERATOR ||
                      (node->op->status == NODE_DEPRECATED && node_is(node, "GroupNormalization"));

    /* A node that is wrong as it is may have been written for the new opset: the check decides. */
    if (node->op->status == NODE_CUSTOM)
        refuse(&c, "its opset is newer than onnxlint knows");
    else if (is_defined && has_reference(node) && crosses_a_change(node, to))
        refuse(&c, "it takes an attribute from its function's calls, which cannot be inlined");
    else if (is_defined && !node->is_misfit)
        convert_node(&c);

    if (c.refusal)
        fixer_refuse(fixer, at_node(node), "%s cannot be written at opset %d: %s",
                     node_label(fixer->arena, node), to, c.refusal);
    else if (c.is_replaced && !same_text(op, "Constant"))
        fixer_log(fixer, "%s is spelt with other operators", node_label(fixer->arena, node));
    return !c.refusal;
}

static bool convert_graphs(struct fixer *fixer, int to)
{
    const struct model *model = fixer->model;
    bool is_whole = true;

    for (uint32_t g = 0; g < model->n_graphs; g++)
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++)
            if (is_to_convert(model->graphs[g]->order[i], to))
                is_whole &= convert(fixer, model->graphs[g]->order[i], to);
    for (uint32_t i = 0; i < model->n_functions; i++)
        if (edit_opset(fixer->edit, model->functions[i], ""))
            edit_set_opset(fixer->edit, model->functions[i], "", to);
    edit_set_opset(fixer->edit, NULL, "", to);
    return is_whole;
}

/* From IR version 4 on, a weight that is listed as an input is no longer a constant. */
static void unlist_weights(struct fixer *fixer)
{
    for (uint32_t g = 0; g < fixer->model->n_graphs; g++) {
        const struct graph *graph = fixer->model->graphs[g];

        for (uint32_t i = 0; i < graph->n_inputs; i++)
            if (graph->inputs[i].value && graph->inputs[i].value->extra->initializer)
                edit_undeclare(fixer->edit, &graph->inputs[i]);
    }
}

static void match_ir_version(struct fixer *fixer, bool may_lower)
{
    int64_t old = fixer->model->ir_version, version = lowest_ir_version(fixer->model);

    if (version == old || (version < old && !may_lower))
        return;
    if (old < IR_WITHOUT_LISTED_WEIGHTS)
        unlist_weights(fixer);
    edit_set_ir_version(fixer->edit, version);
    fixer_log(fixer, "set the IR version to %" PRId64, version);
}

/* Some operators got a new version that ONNX Runtime never took up. */
static void tell_of_lost_kernels(struct fixer *fixer, int64_t from)
{
    struct judge judge = {.arena = fixer->arena,
                          .inference = fixer->lint->inference,
                          .weights = fixer->lint->weights};
    const struct target_release *release = target_find(fixer->arena, "onnxruntime");
    const struct evaluation *evaluation = target_evaluate(&judge, release);

    for (size_t i = 0; i < evaluation->n_gaps; i++) {
        const struct kernel_gap *gap = evaluation->gaps[i];
        const struct op_signature *signature = gap->nodes[0]->op->signature;

        if (gap->variable || signature->domain != DOMAIN_ONNX || signature->since <= from)
            continue;
        fixer_log(fixer, "moved %s to its version %d", signature->name, signature->since);
        fixer_assume(fixer, "the runtime has that version; %s has no CPU kernel for it",
                     release->label);
    }
}

static void run(struct fixer *fixer)
{
    int64_t from = edit_opset(fixer->edit, NULL, ""), to = fixer->request->opset;

    if (from == to)
        return;
    if (to < OLDEST_OPSET || to > op_newest_opset(DOMAIN_ONNX)) {
        fixer_refuse(fixer, AT_MODEL,
                     "cannot convert to opset %" PRId64 ": the choices are %d to %d", to,
                     OLDEST_OPSET, op_newest_opset(DOMAIN_ONNX));
        return;
    }
    if (needs_inlining(fixer, (int)to) && !fixer_run(fixer, &pass_inline))
        return;
    if (!convert_graphs(fixer, (int)to))
        return;
    fixer_log(fixer, "converted from opset %" PRId64 " to %" PRId64, from, to);
    if (!fixer_commit(fixer))
        return;
    if (to > from)
        tell_of_lost_kernels(fixer, from);
    match_ir_version(fixer, to < from);
}

static bool is_wanted(const struct fixer *fixer)
{
    return fixer->request->opset;
}

const struct pass pass_opset = {"opset", STAGE_OPSET, is_wanted, run};
