#include "fix/repairs.h"
#include "model/moved.h"
#include "rules/common/odd_nodes.h"

static void check_slots(struct lint *lint, const struct node *node, bool of_inputs)
{
    struct value *const *values = of_inputs ? node->inputs : node->outputs;
    uint32_t count = of_inputs ? node->n_inputs : node->n_outputs;
    struct buffer empty = {.arena = lint->arena};
    size_t n_empty = 0;

    for (uint32_t slot = 0; slot < count; slot++) {
        const struct op_formal *formal =
            (of_inputs ? op_input : op_output)(node->op->signature, slot);

        if (!values[slot] &&
            (of_inputs ? input_is_required(node->op->signature, slot) : formal_is_required(formal)))
            buffer_printf(&empty, "%s%u (%s)", n_empty++ ? ", " : "", slot, formal->name);
    }
    if (!n_empty)
        return;

    struct finding *finding = lint_report(
        lint, at_node(node), "%s leaves %s%s %s empty; %s requires %s", node->op->type->text,
        of_inputs ? "input" : "output", plural(n_empty), buffer_text(&empty),
        authority_text(lint->arena, node), n_empty == 1 ? "it" : "them");
    const char *fitting = fitting_opsets_text(lint->arena, node);
    if (fitting && node_is(node, "Resize"))
        finding_help(finding,
                     "Pass a float tensor of shape [0] in place of the empty name, or import %s.",
                     fitting);
    else if (fitting)
        finding_help(finding, "Connect it, or import %s, where it is optional.", fitting);
}

static void check_node(struct lint *lint, const struct node *node)
{
    if (!binding_signature(node))
        return;
    if (!node_has_late_attributes(node))
        check_slots(lint, node, true);
    check_slots(lint, node, false);
}

static void check_model(struct lint *lint)
{
    each_odd_node(lint, check_node);
}

const struct rule rule_required_input_empty = {
    .name = "required-input-empty",
    .severity = SEVERITY_ERROR,
    .summary = "A required input or output of a node is the empty name.",
    .why = "The empty name omits an operand, which only optional ones allow. Runtimes refuse the "
           "model.",
    .help = "Connect a value there.",
    .example = "<ir_version: 10, opset_import: [\"\" : 11]>\n"
               "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] scales = {1, 1, 2, 2}> {\n"
               "    y = Resize(x, \"\", scales)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_required_input_empty,
};
