#include "fix/repairs.h"
#include "model/unused.h"
#include "rules/common/declarations.h"
#include "rules/common/links.h"

/* The only node output that nothing reads or returns, or NULL. */
static const struct value *sole_loose_end(const struct graph *graph)
{
    const struct value *found = NULL;

    for (uint32_t i = 0; i < graph->n_values; i++) {
        if (!graph->values[i]->producer || !value_is_unread(graph->values[i]))
            continue;
        if (found)
            return NULL;
        found = graph->values[i];
    }
    return found;
}

static void report_undefined(struct lint *lint, const struct graph *graph,
                             const struct declaration *output, bool is_first)
{
    struct finding *finding =
        lint_report(lint, at_declaration(graph, output), "nothing in %s makes its output '%s'",
                    scope_label(lint->arena, graph), output->name->text);
    const struct value *intended = intended_value(lint, graph, output->name, NULL);

    if (!intended && is_first)
        intended = sole_loose_end(graph);
    if (!intended)
        return;
    finding_help(finding,
                 "Did you mean '%s' (%s)? To rename an output, change the name both in its node "
                 "and in the list of outputs.",
                 intended->name->text, value_origin(lint->arena, intended));
    suggest_value(finding, intended);
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    size_t n_undefined = 0;

    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const struct declaration *output = &graph->outputs[i];
        const struct value *value = output->value;

        if (!output->name->length)
            continue;
        if (value->is_undefined) {
            if (!value->n_uses) /* Else undefined-input tells of it. */
                report_undefined(lint, graph, output, !n_undefined++);
        } else if (value->graph != graph) {
            finding_help(lint_report(lint, at_declaration(graph, output),
                                     "%s returns '%s', which belongs to an enclosing graph",
                                     scope_label(lint->arena, graph), output->name->text),
                         "Pass the value through an Identity node inside the subgraph, and return "
                         "that node's output.");
        }
    }
}

const struct rule rule_undefined_output = {
    .name = "undefined-output",
    .severity = SEVERITY_ERROR,
    .summary = "A graph lists an output that nothing in it makes.",
    .why = "Runtimes refuse the model. Usually an output was renamed in the list of outputs but "
           "not in its node.",
    .help =
        "Give the output the name of a value that the graph computes, or remove it from the list.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] scores) {\n"
               "    y = Softmax(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_undefined_output,
};
