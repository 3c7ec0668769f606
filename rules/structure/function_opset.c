#include "model/fit.h"
#include "rules/common/links.h"

/* The first node that would be another version of its operator under the model's import. */
static const struct node *first_conflict(const struct graph *body, const int64_t *imported)
{
    for (uint32_t i = 0; i < body->n_nodes; i++) {
        const struct node *node = body->nodes[i];
        const struct op_signature *signature = node->op->signature;

        if (!signature || signature->is_runtime_only || node_is_ahead(node))
            continue;

        int64_t opset = imported[signature->domain];
        if (opset > 0 && opset != node->op->opset && opset <= op_newest_opset(signature->domain) &&
            op_find(signature->domain, signature->name, opset) != signature)
            return node;
    }
    return NULL;
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    int64_t imported[DOMAIN_CUSTOM];

    for (enum op_domain domain = DOMAIN_ONNX; domain < DOMAIN_CUSTOM; domain++)
        imported[domain] = opset_version(model->opsets, model->n_opsets, op_domain_name(domain));
    for (uint32_t i = 0; i < model->n_functions; i++) {
        const struct graph *body = model->functions[i]->body;
        const struct node *node = first_conflict(body, imported);

        if (node)
            lint_report(lint, at_node(node),
                        "%s imports opset %d and the model opset %" PRId64 ", and %s differs "
                        "between the two",
                        scope_label(lint->arena, body), node->op->opset,
                        imported[node->op->signature->domain], node->op->type->text);
    }
}

const struct rule rule_function_opset = {
    .name = "function-opset",
    .severity = SEVERITY_ERROR,
    .summary = "A function's opset gives one of its operators another version than the model's "
               "opset does.",
    .why = "Runtimes expand the function into the model, where the node would change its meaning. "
           "onnx.checker refuses the model.",
    .help = "Convert the function to the model's opset, or inline it with onnx.inliner, which can "
            "convert it.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21, \"local\" : 1]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = local.f(x)\n"
               "}\n"
               "<domain: \"local\", opset_import: [\"\" : 11]>\n"
               "f (a) => (b) { b = Softmax(a) }\n",
    .check_model = check_model,
};
