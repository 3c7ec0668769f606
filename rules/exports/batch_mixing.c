#include "fix/dynamic/thaw.h"
#include "rules/common/causes.h"
#include "rules/common/frozen.h"

static const char *effect_text(const struct node *node)
{
    if (node_has(node, OP_RECURRENT))
        return "sample 1 continues from the state that sample 0 left";
    if (node_has(node, OP_PRODUCT | OP_ATTENTION))
        return "sample 0 attends to sample 1";
    if (node_has(node, OP_REDUCTION | OP_NORMALIZATION | OP_SOFTMAX))
        return "sample 0 is normalised together with sample 1";
    return "the result for sample 0 depends on sample 1";
}

static void report_fold(struct lint *lint, const struct mixing *mixing, size_t symbol)
{
    const struct flow *flow = lint_flow(lint);
    const struct fold *fold = &mixing->fold;
    const char *name = dim_symbol_at(flow->inference->pool, symbol)->name;
    struct finding *finding =
        fold->stored == 1 ? lint_report(lint, at_node(fold->node),
                                        "this Reshape has the traced batch of 1: at %s 2, %s", name,
                                        effect_text(mixing->node))
                          : lint_report(lint, at_node(fold->node),
                                        "this Reshape has the traced batch of %" PRId64
                                        ": at any other %s, it cuts samples apart or joins them",
                                        fold->stored, name);
    const struct frozen *own = NULL;

    if (flow->thaw)
        FOR_FROZEN_AT (frozen, flow->thaw, fold->node)
            own = frozen->index == fold->entry ? frozen : own;
    if (own)
        describe_frozen(lint, finding, own);
    finding_note(finding,
                 "its -1 takes up the difference, so nothing fails; the samples meet at %s, and "
                 "that reaches output '%s'",
                 node_label(lint->arena, mixing->node), mixing->output->name->text);
    describe_others(lint, finding, symbol);
    finding_help(finding, HELP_SIZE_FROM_TENSOR);
}

static void advise(struct finding *finding, const struct mixing *mixing, const char *name)
{
    const struct node *node = mixing->node;

    if (!mixing->is_alone)
        finding_help(finding, "Reshape so that %s has an axis of its own again before this node.",
                     name);
    else if (node_has(node, OP_RECURRENT | OP_PRODUCT))
        finding_help(finding,
                     "Build the layer with batch_first=True, or transpose its input. If this axis "
                     "is really time, give it another name than '%s'.",
                     name);
    else
        finding_help(finding,
                     "Choose another axis: usually dim=-1, or dim=1 for channels. Where the "
                     "samples are meant to be one set, give the axis another name than '%s'.",
                     name);
}

static void report_axis(struct lint *lint, const struct mixing *mixing, size_t symbol)
{
    const struct inference *plain = lint_flow(lint)->inference;
    const char *name = dim_symbol_at(plain->pool, symbol)->name;
    const struct value *operand = mixing->node->inputs[mixing->slot];
    struct finding *finding =
        lint_report(lint, at_node(mixing->node), "this node works along the batch: at %s 2, %s",
                    name, effect_text(mixing->node));

    finding_tensor(finding, operand->name);
    finding_note(finding, "it combines the elements along axis %d of '%s', %s", mixing->axis,
                 operand->name->text, inference_text(plain, operand));
    finding_note(finding, "that reaches output '%s'", mixing->output->name->text);
    advise(finding, mixing, name);
}

static void check_model(struct lint *lint)
{
    const struct causes *causes = lint_causes(lint);
    const struct flow *flow = causes->flow;

    for (const struct samples *batch = flow->batches;
         batch && batch < flow->batches + flow->n_batches; batch++) {
        const struct cause *cause = &causes->items[batch->symbol];

        if (cause->kind == CAUSE_FOLD)
            report_fold(lint, cause->mixing, batch->symbol);
        if (cause->kind || !symbol_names_batch(flow->inference->pool, batch->symbol))
            continue;
        for (size_t i = 0; i < batch->n_mixings; i++)
            if (batch->mixings[i].output)
                report_axis(lint, &batch->mixings[i], batch->symbol);
    }
}

/* Scores for a batch have one other axis, which must be the classes. */
static bool has_one_choice(struct lint *lint, const struct node *node)
{
    const struct fact *data = lint_fact(lint, node_input(node, 0));
    int axis = axis_at_rank(dim_const(node_attr_int(node, "axis", -1)), data->rank);

    return node_has(node, OP_SOFTMAX) && data->rank == 2 && axis == 0 && !node->graph->function &&
           dim_as_symbol(lint->pool, data->dims[0]) >= 0 && dim_is_const(data->dims[1]) &&
           data->dims[1].constant > 1;
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    return has_one_choice(lint, finding->node) ? REPAIR_UNSAFE
                                               : repair_traced_sizes.judge(lint, finding);
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    if (!has_one_choice(fixer->lint, finding->node)) {
        repair_traced_sizes.mend(fixer, finding);
        return;
    }
    edit_set_int(fixer->edit, finding->node, "axis", 1);
    fixer_log(fixer, "moved %s from axis 0 to axis 1", node_label(fixer->arena, finding->node));
    fixer_assume(fixer, "each sample's scores were meant to be normalised");
}

const struct rule rule_batch_mixing = {
    .name = "batch-mixing",
    .severity = SEVERITY_WARNING,
    .summary = "The result for one sample depends on the other samples of its batch.",
    .why = "Nothing fails and the shapes look right, but the answers change with the batch.",
    .help = "Keep the batch on an axis of its own, and work along another.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,10] scores) => (float[batch,10] y) {\n"
               "  y = Softmax<axis = 0>(scores)\n"
               "}\n",
    .check_model = check_model,
    .repair = &(const struct repair){.judge = judge, .mend = mend},
};
