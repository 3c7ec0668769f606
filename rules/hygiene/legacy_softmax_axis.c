#include "base/limits.h"
#include "fix/fixer.h"

enum { ONE_AXIS_SINCE = 13 };

/* Axis 1 is where channels are, and is the default. Another axis was chosen with more care. */
static void check_node(struct lint *lint, const struct node *node)
{
    const struct value *input = node_input(node, 0);
    const struct fact *x = lint_fact(lint, input);

    if (node->op->opset >= ONE_AXIS_SINCE || x->rank < 3 || x->is_tainted || !input->producer ||
        node_attr_int(node, "axis", 1) != 1 ||
        (node_attr(node, "axis") && node_attr(node, "axis")->reference))
        return;

    struct dim rest = dim_product(lint->pool, x->dims + 2, x->rank - 2);
    if (!dim_is_known(rest) || dim_is(rest, 1) || !dim_is_known(x->dims[1]) ||
        dim_is(x->dims[1], 1))
        return;
    lint_report(lint, at_node(node),
                "at opset %d, %s normalises axes 1 to %d of %s together, not axis 1 alone",
                node->op->opset, node->op->type->text, x->rank - 1,
                dims_text(lint->pool, x->dims, x->rank));
}

static enum safety judge(struct lint *lint, const struct finding *finding)
{
    return unsafe_if(node_output(finding->node, 0) &&
                     lint_fact(lint, finding->node->inputs[0])->rank <= LIMIT_RANK);
}

static void mend(struct fixer *fixer, const struct finding *finding)
{
    struct edit *edit = fixer->edit;
    const struct node *node = finding->node;
    int rank = lint_fact(fixer->lint, node->inputs[0])->rank;
    int64_t swap[LIMIT_RANK];

    if (!fixer_claim(fixer, node))
        return;
    for (int i = 0; i < rank; i++)
        swap[i] = i == 1 ? rank - 1 : i == rank - 1 ? 1 : i;

    const struct value *turned = edit_op(edit, node, "Transpose", VALUES(node->inputs[0]));
    const struct value *result = edit_detach(edit, node, 0);
    const struct node *back =
        edit_add(edit, node->graph, node, "Transpose", VALUES(result), VALUES(node->outputs[0]));
    edit_set_ints(edit, turned->producer, "perm", swap, (size_t)rank);
    edit_set_ints(edit, back, "perm", swap, (size_t)rank);
    edit_set_input(edit, node, 0, turned);
    edit_set_int(edit, node, "axis", rank - 1);
    fixer_log(fixer, "made %s normalise axis 1 alone", node_label(fixer->arena, node));
    fixer_assume(fixer, "it was meant to, as it would from opset %d", ONE_AXIS_SINCE);
}

const struct rule rule_legacy_softmax_axis = {
    .name = "legacy-softmax-axis",
    .severity = SEVERITY_WARNING,
    .summary = "Before opset 13, a Softmax on axis 1 also normalises over every later axis.",
    .why = "Class scores of an image then sum to 1 over the whole image, and not at each pixel.",
    .help = "If axis 1 alone is meant, export at opset 13 or later, or transpose it to the end and "
            "back. If all are meant, flatten them first.",
    .example = "<ir_version: 6, opset_import: [\"\" : 11]>\n"
               "g (float[1,3,8,8] x, float[2,3,1,1] w) => (float[1,2,8,8] y) {\n"
               "    scores = Conv(x, w)\n"
               "    y = Softmax<axis = 1>(scores)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("Softmax", "LogSoftmax", "Hardmax"),
    .repair = &(const struct repair){judge, mend, false},
};
