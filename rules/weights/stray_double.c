#include "base/limits.h"
#include "rules/common/constants.h"

static bool has_double(const struct lint *lint, const struct declaration *declarations,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (lint_fact(lint, declarations[i].value)->dtype == DTYPE_DOUBLE)
            return true;
    return false;
}

/* Exporters work out sizes and scales in double, as Python does; those tensors are tiny. */
static bool is_data(const struct lint *lint, const struct fact *fact)
{
    struct dim count = fact_count(lint->pool, fact);

    return fact->rank > 0 && (!dim_is_const(count) || count.constant > LIMIT_TRACKED_ELEMENTS);
}

static bool computes_in_double(const struct lint *lint, const struct node *node)
{
    const struct fact *fact = lint_fact(lint, node->n_outputs ? node->outputs[0] : NULL);

    return fact->dtype == DTYPE_DOUBLE && !fact->is_tainted && is_data(lint, fact) &&
           !node_is(node, "Constant");
}

/* The facts lie side by side, so this costs a fraction of a pass over the nodes. */
static bool has_any_double(const struct inference *inference)
{
    for (uint32_t id = 0; id < inference->model->n_values; id++)
        if (inference->facts[id].dtype == DTYPE_DOUBLE)
            return true;
    return false;
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct node *first = NULL;
    size_t count = 0;

    if (!has_any_double(lint->inference) ||
        has_double(lint, model->graph->inputs, model->graph->n_inputs) ||
        has_double(lint, model->graph->outputs, model->graph->n_outputs))
        return;
    for (uint32_t i = 0; i < model->n_graphs; i++) {
        const struct graph *graph = model->graphs[i];

        for (uint32_t j = 0; j < graph->n_nodes; j++)
            if (computes_in_double(lint, graph->order[j]) && !count++)
                first = graph->order[j];
    }
    if (first)
        lint_report(lint, at_node(first),
                    "%zu node%s in double, starting at %s, although no input or output is double",
                    count, count == 1 ? " computes" : "s compute", node_label(lint->arena, first));
}

const struct rule rule_stray_double = {
    .name = "stray-double",
    .severity = SEVERITY_NOTE,
    .summary = "Part of a model computes in double, although none of its inputs and outputs is.",
    .why = "A NumPy array or a Python float usually brings it in. Double is slow on GPUs, and many "
           "runtimes lack kernels for it.",
    .help = "Make the constant or the Cast float32 before exporting.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "net (float[N] x) => (float[N] y)\n"
               "<double mean = {0.5}> {\n"
               "    wide = Cast<to = 11>(x)\n"
               "    centred = Sub(wide, mean)\n"
               "    y = Cast<to = 1>(centred)\n"
               "}\n",
    .check_model = check_model,
};
