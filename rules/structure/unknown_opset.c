#include "fix/repairs.h"
#include "lint/rule.h"

/* `told` has the import last reported for each domain, since functions repeat the model's. */
static void check_imports(struct lint *lint, const struct opset_import *opsets, uint32_t count,
                          const struct opset_import **told)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct opset_import *import = &opsets[i];
        enum op_domain domain = op_domain_from_name(import->domain->text);
        int newest = op_newest_opset(domain);

        if (!op_domain_is_standard(domain) ||
            (import->version >= 1 && import->version <= newest + OP_OPSETS_AHEAD) ||
            (told[domain] && told[domain]->version == import->version))
            continue;
        told[domain] = import;
        lint_report(lint, at_import(import),
                    "%s has no opset %" PRId64 "; opsets start at 1, and the newest known is %d",
                    op_domain_name(domain), import->version, newest);
    }
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct opset_import *told[DOMAIN_CUSTOM] = {0};

    check_imports(lint, model->opsets, model->n_opsets, told);
    for (uint32_t i = 0; i < model->n_functions; i++)
        check_imports(lint, model->functions[i]->opsets, model->functions[i]->n_opsets, told);
}

const struct rule rule_unknown_opset = {
    .name = "unknown-opset",
    .severity = SEVERITY_ERROR,
    .summary = "A standard domain is imported at a version far beyond any release, or below 1.",
    .why = "No runtime knows what the operators mean at that version, and their nodes cannot be "
           "checked.",
    .help = "Import the opset that the nodes were written for. It is not the version of onnx, or "
            "of the exporter.",
    .example = "<ir_version: 10, opset_import: [\"\" : 99]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_opset_import,
};
