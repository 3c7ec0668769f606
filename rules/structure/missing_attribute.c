#include "fix/repairs.h"
#include "model/moved.h"
#include "rules/common/odd_nodes.h"

/* Whether the node gives it in another form, which another rule tells of. */
static bool is_misplaced(const struct node *node, const char *name)
{
    struct moved_operand moved;

    if (attribute_moves_later(node, name, &moved) && node_input(node, moved.slot))
        return true;
    for (uint32_t i = 0; i < MIN(node->n_attrs, MOST_SPELLINGS); i++) {
        const struct attr *attr = &node->attrs[i];

        if (attr_flaw(node, attr, node->op->signature) == FLAW_UNKNOWN &&
            intended_attribute(node, i) == name)
            return true;
    }
    return false;
}

static void check_node(struct lint *lint, const struct node *node)
{
    const struct op_signature *signature = binding_signature(node);

    for (size_t i = 0; signature && node->is_misfit && i < signature->n_attributes; i++) {
        const struct op_attribute *wanted = &op_attributes(signature)[i];

        if (!wanted->is_required || node_attr(node, wanted->name) ||
            is_misplaced(node, wanted->name))
            continue;

        struct finding *finding = lint_report(
            lint, at_node(node), "%s lacks attribute '%s' (%s), which %s requires", signature->name,
            wanted->name, attr_type_name(wanted->type), authority_text(lint->arena, node));
        const char *fitting = fitting_opsets_text(lint->arena, node);
        if (fitting)
            finding_note(finding, "without it, the node fits %s", fitting);
    }
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

static void check_recurrent(struct lint *lint, const struct node *node)
{
    if (node_attr(node, "hidden_size"))
        return;

    struct finding *finding =
        lint_report(lint, at_node(node), "%s lacks attribute 'hidden_size'", node->op->type->text);
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "Set it to the last dimension of R. ONNX lets it be left out, but ONNX "
                          "Runtime then refuses the model.");
}

const struct rule rule_missing_attribute = {
    .name = "missing-attribute",
    .severity = SEVERITY_ERROR,
    .summary = "A node lacks an attribute that its operator requires.",
    .why = "The attribute has no default, so runtimes refuse the model.",
    .help = "It has no default. Set it on the node, or in the script that builds the node.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] a, float[2] b) => (float[4] y) {\n"
               "    y = Concat(a, b)\n"
               "}\n",
    .check_model = check_model,
    .check_node = check_recurrent,
    .ops = WORDS("RNN", "GRU", "LSTM"),
    .repair = &repair_attribute,
};
