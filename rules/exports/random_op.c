#include "lint/rule.h"

static void check_node(struct lint *lint, const struct node *node)
{
    if (node->is_live)
        lint_report(lint, at_node(node),
                    "%s draws random numbers, so the same input gives different results",
                    node->op->type->text);
}

const struct rule rule_random_op = {
    .name = "random-op",
    .severity = SEVERITY_NOTE,
    .summary = "The model draws random numbers.",
    .why = "That is right for a sampler. Elsewhere it is noise or stochastic depth left over from "
           "training, and no two runtimes will agree.",
    .help = "Call model.eval() before exporting. If the noise is meant, make it an input, so that "
            "runs can be repeated.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[4] x) => (float[4] y) {\n"
               "  noise = RandomNormalLike(x)\n"
               "  y = Add(x, noise)\n"
               "}\n",
    .check_node = check_node,
    .traits = OP_RANDOM,
};
