#include "fix/repairs.h"
#include "model/unused.h"
#include "rules/common/links.h"

static const char *definition_text(struct arena *arena, const struct value *value)
{
    if (value->producer && !node_name(value->producer)->length)
        return arena_printf(arena, "by %s (node %u)", value->producer->op->type->text,
                            value->producer->index);
    if (value->producer)
        return arena_printf(arena, "by %s", node_label(arena, value->producer));
    return value_is_stored(value) ? "as an initializer" : "as an input";
}

static void report(struct lint *lint, const struct value *value)
{
    const struct value *first = value->extra->redefines;
    struct place place = in_graph(value->graph, at_value(value));
    const char *name = value->name->text;

    if (!value->producer && value->extra->input && first->extra->input &&
        first->graph == value->graph) {
        place.span = value->extra->input->span;
        finding_help(lint_report(lint, place, "input '%s' is listed twice in %s", name,
                                 scope_label(lint->arena, value->graph)),
                     "Remove or rename the second entry.");
    } else if (value->producer && value->producer == first->producer) {
        lint_report(lint, place, "%s names two of its outputs '%s'",
                    value->producer->op->type->text, name);
    } else {
        lint_report(lint, place, "'%s' is defined twice: %s%s, then %s", name,
                    definition_text(lint->arena, first),
                    first->graph == value->graph ? "" : " in an enclosing graph",
                    definition_text(lint->arena, value));
    }
}

static void check_graph(struct lint *lint, const struct graph *graph)
{
    for (uint32_t i = 0; lint->model->has_redefinitions && i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->extra->redefines && value->name->length &&
            (value->producer || !value_is_stored(value) ||
             !value_is_stored(value->extra->redefines)))
            report(lint, value);
    }
}

const struct rule rule_duplicate_definition = {
    .name = "duplicate-definition",
    .severity = SEVERITY_ERROR,
    .summary = "Two node outputs or inputs define the same name.",
    .why = "Each name is assigned once, counting enclosing graphs. With two definitions, a reader "
           "cannot say which it means.",
    .help =
        "Give the second definition a name of its own, and update the nodes that should read it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Neg(x)\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_duplicate_definition,
};
