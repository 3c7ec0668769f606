#include "fix/repairs.h"
#include "lint/rule.h"

static void check_imports(struct lint *lint, const struct opset_import *opsets, uint32_t count)
{
    const struct opset_import *named = NULL;

    for (uint32_t i = 0; i < count; i++) {
        if (!opsets[i].domain->length)
            return;
        if (name_is(opsets[i].domain, "ai.onnx"))
            named = &opsets[i];
    }
    if (named)
        lint_report(lint, at_import(named),
                    "the default domain is imported as \"ai.onnx\", not as \"\"");
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;

    check_imports(lint, model->opsets, model->n_opsets);
    for (uint32_t i = 0; i < model->n_functions; i++)
        check_imports(lint, model->functions[i]->opsets, model->functions[i]->n_opsets);
}

const struct rule rule_default_domain_name = {
    .name = "default-domain-name",
    .severity = SEVERITY_WARNING,
    .summary = "The default domain is imported only under its long name, ai.onnx.",
    .why = "ONNX Runtime takes the two names for one domain. onnx.checker does not, and refuses "
           "the model.",
    .help = "Import the domain as \"\".",
    .example = "<ir_version: 8, opset_import: [\"ai.onnx\" : 13]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_default_domain_name,
};
