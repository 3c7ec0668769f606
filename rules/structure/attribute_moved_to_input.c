#include "fix/repairs.h"
#include "model/moved.h"
#include "rules/common/odd_nodes.h"

enum { MOST_MOVES = 4 };

static void report(struct lint *lint, const struct node *node, const struct moved_operand *moves,
                   size_t count)
{
    struct arena *arena = lint->arena;
    struct buffer names = {.arena = arena}, slots = {.arena = arena};
    const char *fitting = fitting_opsets_text(arena, node);
    const char *or_import = fitting ? arena_printf(arena, ", or import %s", fitting) : "";
    const char *them = count == 1 ? "it" : "them";

    for (size_t i = 0; i < count; i++) {
        buffer_separate(&names, i, count, " and ");
        buffer_printf(&names, "'%s'", moves[i].attribute);
        buffer_separate(&slots, i, count, " and ");
        buffer_printf(&slots, "%u", moves[i].slot);
    }

    const char *inputs = arena_printf(arena, "input%s %s", plural(count), buffer_text(&slots));
    const char *attributes = count == 1 ? "an attribute" : "attributes";
    bool wants_inputs = node->op->opset >= moves->opset;
    struct finding *finding =
        lint_report(lint, at_node(node), "%s has %s as %s; opset %d takes %s as %s",
                    node->op->type->text, buffer_text(&names), wants_inputs ? attributes : inputs,
                    node->op->opset, them, wants_inputs ? inputs : attributes);

    finding_note(finding, "%s changed from attribute to input in opset %d",
                 count == 1 ? "it" : "they", moves->opset);
    if (wants_inputs)
        finding_help(finding, "Pass %s as %s, from an initializer or a Constant%s.", them, inputs,
                     or_import);
    else
        finding_help(finding, "Give %s as %s%s.", them, attributes, or_import);
}

static void check_node(struct lint *lint, const struct node *node)
{
    struct moved_operand moves[MOST_MOVES];
    size_t count = 0;

    if (node_has_early_inputs(node)) {
        for (uint32_t slot = 0; slot < node->n_inputs && count < MOST_MOVES; slot++)
            count += node->inputs[slot] && moved_to_attribute(node, slot, &moves[count]);
    } else {
        for (uint32_t i = 0; i < node->n_attrs && count < MOST_MOVES; i++)
            count += moved_to_input(node, &node->attrs[i], &moves[count]);
    }
    if (count)
        report(lint, node, moves, count);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_attribute_moved_to_input = {
    .name = "attribute-moved-to-input",
    .severity = SEVERITY_ERROR,
    .summary = "A node gives as an attribute what its opset takes as an input, or the reverse.",
    .why =
        "Split, Squeeze, Pad, Clip, Slice, the reductions and others changed form between opsets. "
        "The node was written for one side of the change, and the import is on the other.",
    .help = "Convert the node, or import the opset that it was written for.",
    .example = "<ir_version: 10, opset_import: [\"\" : 13]>\n"
               "g (float[2] x) => (float[1,2] y) {\n"
               "    y = Unsqueeze<axes = [0]>(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_attribute_moved_to_input,
};
