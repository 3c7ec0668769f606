#include "fix/fixer.h"
#include "rules/common/causes.h"

static bool is_one_place(const struct partial_read *read)
{
    for (size_t i = 0; i < read->n_cuts; i++)
        if (read->cuts[i].start != read->last->start || read->cuts[i].end != read->last->start + 1)
            return false;
    return true;
}

static void report(struct lint *lint, const struct inference *plain,
                   const struct partial_read *read)
{
    const struct cut *last = read->last;
    const char *name = dim_symbol_at(plain->pool, last->symbol)->name,
               *output = read->output->name->text;
    bool is_batch = symbol_names_batch(plain->pool, last->symbol);
    struct finding *finding =
        is_one_place(read)
            ? lint_report(lint, at_node(last->node),
                          "%s is declared dynamic, but output '%s' always takes %s %" PRId64
                          " of it",
                          name, output, is_batch ? "sample" : "position", last->start)
            : lint_report(lint, at_node(last->node),
                          "%s is declared dynamic, but output '%s' reads only the first %" PRId64
                          " %s",
                          name, output, last->end, is_batch ? "samples" : "positions");
    const struct value *bound = node_input(last->node, last->is_index ? 1 : 2);
    int index = 0;

    if (bound)
        finding_tensor(finding, entry_source(plain, bound, &index)->name);
    finding_tensor(finding, last->node->inputs[0]->name);
    finding_note(finding, "it indexes %s'%s', %s, with a stored number",
                 last->axis < 0 ? "" : arena_printf(lint->arena, "axis %d of ", last->axis),
                 last->node->inputs[0]->name->text, inference_text(plain, last->node->inputs[0]));
    if (read->n_cuts > 1)
        finding_note(finding, "%zu nodes do so, from %s on", read->n_cuts,
                     node_label(lint->arena, read->cuts->node));
    if (last->is_index && last->start)
        finding_note(finding, "a shorter input fails here");
    if (is_one_place(read) && !is_batch)
        finding_help(finding, "For the last position write x[:, -1]: an index worked out from "
                              "len() or int() is stored as a number.");
}

static void check_model(struct lint *lint)
{
    const struct causes *causes = lint_causes(lint);

    for (size_t i = 0; i < causes->count; i++)
        if (causes->items[i].kind == CAUSE_READ)
            report(lint, causes->flow->inference, causes->items[i].read);
}

/* In an image, a stored index is as likely to be the middle as the end. */
static bool is_along_sequence(const struct inference *plain, const struct cut *cut)
{
    const struct fact *data = inference_fact(plain, cut->node->inputs[0]);

    for (int i = 0; i < data->rank; i++) {
        int symbol = dim_as_symbol(plain->pool, data->dims[i]);

        if (i != cut->axis && !dim_is_const(data->dims[i]) &&
            (symbol < 0 || !symbol_names_batch(plain->pool, (size_t)symbol)))
            return false;
    }
    return data->rank <= 3 && !symbol_names_batch(plain->pool, cut->symbol);
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    const struct flow *flow = lint_flow(lint);

    for (const struct partial_read *read = flow->reads; read && read < flow->reads + flow->n_reads;
         read++)
        if (read->last->node == finding->node && read->n_cuts == 1 &&
            node_is(finding->node, "Gather") &&
            lint_fact(lint, finding->node->inputs[1])->rank == 0 &&
            !finding->node->graph->function && is_along_sequence(flow->inference, read->last))
            return REPAIR_UNSAFE;
    return REPAIR_NONE;
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    edit_set_input(fixer->edit, finding->node, 1, edit_int(fixer->edit, finding->node->graph, -1));
    fixer_log(fixer, "made %s take the last position", node_label(fixer->arena, finding->node));
    fixer_assume(fixer, "the stored index was the last one when the model was traced");
}

const struct rule rule_partial_read = {
    .name = "partial-read",
    .severity = SEVERITY_WARNING,
    .summary = "An output reads a dynamic axis only at stored positions.",
    .why = "Tracing unrolls a Python loop and stores its indices, so the rest of a longer input is "
           "ignored.",
    .help = "Replace the Python loop by operations on the whole tensor, or export it with "
            "torch.jit.script, which keeps it as a Loop. If one size is meant, declare it fixed.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[batch,seq,8] x) => (float[batch,8] y) <int64 last = {5}> {\n"
               "  y = Gather<axis = 1>(x, last)\n"
               "}\n",
    .check_model = check_model,
    .repair = &(const struct repair){.judge = judge, .mend = mend},
};
