#include "fix/repairs.h"
#include "model/moved.h"
#include "rules/common/odd_nodes.h"

static const char *range_text(struct arena *arena, uint32_t least, uint32_t most, bool has_gap)
{
    if (most == OP_UNBOUNDED)
        return arena_printf(arena, "at least %u", least);
    if (least == most)
        return most ? arena_printf(arena, "%u", least) : "none";
    return arena_printf(arena, "%u %s %u", least, has_gap || most == least + 1 ? "or" : "to", most);
}

static struct finding *report(struct lint *lint, const struct node *node, bool of_inputs)
{
    struct arena *arena = lint->arena;
    const struct op_signature *op = node->op->signature;
    uint32_t count = of_inputs ? node->n_inputs : node->n_outputs;
    uint32_t most = of_inputs ? op->max_inputs : op->max_outputs;
    const char *range = of_inputs
                            ? range_text(arena, op->min_inputs, most, false)
                            : range_text(arena, op->min_outputs, most, op->refused_output_counts);
    const char *formals = of_inputs ? formals_text(arena, op_inputs(op), op->n_inputs)
                                    : formals_text(arena, op_outputs(op), op->n_outputs);
    struct finding *finding = lint_report(
        lint, at_node(node), "%s has %u %s%s; %s %s %s%s", op->name, count,
        of_inputs ? "input" : "output", plural(count), authority_text(arena, node),
        of_inputs ? "takes" : "gives", range, most ? arena_printf(arena, " (%s)", formals) : "");
    const char *fitting = fitting_opsets_text(arena, node);

    if (count > most)
        allow_for_newer_runtime(lint, finding, NULL);
    if (fitting)
        finding_help(finding,
                     "The node fits %s. Import that if all nodes were written for it; else change "
                     "this one to fit %s.",
                     fitting, authority_text(arena, node));
    for (uint32_t i = 0; of_inputs && i < count; i++)
        finding_tensor(finding, node_input_name(node, i));
    return finding;
}

static void check_call(struct lint *lint, const struct node *node)
{
    const struct graph *body = node->op->callee->body;

    if (node->n_inputs > body->n_inputs)
        lint_report(lint, at_node(node), "%s has %u input%s; the function takes at most %u",
                    node->op->type->text, node->n_inputs, plural(node->n_inputs), body->n_inputs);
    if (node->n_outputs > body->n_outputs)
        lint_report(lint, at_node(node), "%s has %u output%s; the function gives at most %u",
                    node->op->type->text, node->n_outputs, plural(node->n_outputs),
                    body->n_outputs);
    if (node->n_outputs < body->n_outputs)
        lint_report(lint, at_node(node), "%s has %u output%s; the function gives %u",
                    node->op->type->text, node->n_outputs, plural(node->n_outputs), body->n_outputs)
            ->help =
            "List every output, with \"\" for one that is not wanted. onnx's full check and ONNX "
            "Runtime fail on a shorter list.";
}

/* Whether attribute-moved-to-input accounts for the count. */
static bool is_due_to_a_move(const struct node *node)
{
    return node->n_inputs < node->op->signature->min_inputs ? node_has_late_attributes(node)
                                                            : node_has_early_inputs(node);
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (node->op->callee)
        check_call(lint, node);
    if (!binding_signature(node))
        return;
    if (!input_count_fits(node, node->op->signature) && !is_due_to_a_move(node)) {
        struct finding *finding = report(lint, node, true);

        if (node_is(node, "Resize") && node->op->signature->since == 11 && node->n_inputs == 2)
            finding_help(finding, "These inputs match opset 10. Import opset 10, or insert an "
                                  "empty roi before scales.");
    }
    if (!output_count_fits(node, node->op->signature))
        report(lint, node, false);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_input_count = {
    .name = "input-count",
    .severity = SEVERITY_ERROR,
    .summary = "A node has too few or too many inputs or outputs.",
    .why = "Runtimes refuse the model. Often the node was written for another opset than the one "
           "imported.",
    .help = "Match the signature. An optional input is skipped with an empty name, and may be left "
            "off the end.",
    .example = "<ir_version: 10, opset_import: [\"\" : 11]>\n"
               "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] scales = {1, 1, 2, 2}> {\n"
               "    y = Resize(x, scales)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_input_count,
};
