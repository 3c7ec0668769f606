#include "model/unused.h"
#include "rules/common/links.h"

/* The graph's only input that nothing reads, if it has just one name that nothing defines. */
static const struct value *renamed_input(const struct graph *graph)
{
    const struct value *unread = NULL;
    size_t n_unread = 0;

    /* Undefined names come last among the values. */
    if (graph->n_values > 1 && graph->values[graph->n_values - 2]->is_undefined)
        return NULL;
    for (uint32_t i = 0; i < graph->n_inputs; i++) {
        const struct value *input = graph->inputs[i].value;

        if (input && !value_is_stored(input) && value_is_unread(input)) {
            unread = input;
            n_unread++;
        }
    }
    return n_unread == 1 && !graph->owner ? unread : NULL;
}

static void report(struct lint *lint, const struct value *value)
{
    const struct use *use = &value->uses[0];
    const struct node *reader = use->node;
    const struct op_formal *formal =
        reader->op->signature ? op_input(reader->op->signature, use->slot) : NULL;
    struct finding *finding = lint_report(
        lint,
        (struct place){
            .node = reader, .tensor = value->name, .span = reader->span, .subject.value = value},
        "%s reads '%s'%s, but no graph input, initializer or node defines it",
        reader->op->type->text, value->name->text,
        formal ? arena_printf(lint->arena, " (input %s)", formal->name) : "");
    const struct value *intended = intended_value(lint, reader->graph, value->name, reader);
    const struct value *unread = intended ? NULL : renamed_input(value->graph);

    if (value->n_uses > 1)
        finding_note(finding, "it is read in %u places", value->n_uses);
    if (value->extra->output)
        finding_note(finding, "it is also listed as an output");
    if (intended) {
        finding_help(finding, "Did you mean '%s' (%s)? Otherwise restore what was removed.",
                     intended->name->text, value_origin(lint->arena, intended));
        suggest_value(finding, intended);
    } else if (unread) {
        finding_help(finding,
                     "Did you mean '%s', an input that nothing reads? To rename an input, change "
                     "the name in its readers too.",
                     unread->name->text);
        suggest_value(finding, unread);
    } else if (reader->graph->function) {
        finding_help(finding, "A function sees only its own inputs. Pass the value in.");
    }
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    if (!lint->model->has_broken_links)
        return;
    for (uint32_t i = 0; i < graph->n_values; i++)
        if (graph->values[i]->is_undefined && graph->values[i]->n_uses)
            report(lint, graph->values[i]);
}

const struct rule rule_undefined_input = {
    .name = "undefined-input",
    .severity = SEVERITY_ERROR,
    .summary = "A node reads a name that nothing defines.",
    .why = "A weight or a node was removed or renamed, and its readers were not updated. "
           "onnx.checker calls this a sorting fault, which it is not.",
    .help = "Restore the initializer or node that made it, or export again. Make it a graph input "
            "only if callers have that value. Sorting will not help.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) <float[2] bias = {1, 2}> {\n"
               "    y = Add(x, bais)\n"
               "}\n",
    .check_graph = check_graph,
};
