#include "lint/rule.h"

static const struct opset_import *first_ahead(const struct opset_import *opsets, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        enum op_domain domain = op_domain_from_name(opsets[i].domain->text);
        int newest = op_newest_opset(domain);

        if (op_domain_is_standard(domain) && opsets[i].version > newest &&
            opsets[i].version <= newest + OP_OPSETS_AHEAD)
            return &opsets[i];
    }
    return NULL;
}

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    const struct opset_import *import = first_ahead(model->opsets, model->n_opsets);
    const char *newer_ir = NULL;

    for (uint32_t i = 0; !import && i < model->n_functions; i++)
        import = first_ahead(model->functions[i]->opsets, model->functions[i]->n_opsets);
    if (model->ir_version > op_newest_ir_version)
        newer_ir =
            arena_printf(lint->arena, "IR version %" PRId64 " is newer than the newest known, %d",
                         model->ir_version, op_newest_ir_version);
    if (!import) {
        if (newer_ir)
            lint_report(lint, AT_MODEL, "%s", newer_ir);
        return;
    }

    enum op_domain domain = op_domain_from_name(import->domain->text);
    struct finding *finding = lint_report(
        lint, at_import(import), "%s opset %" PRId64 " is newer than the newest known, %d",
        op_domain_name(domain), import->version, op_newest_opset(domain));
    if (newer_ir)
        finding_note(finding, "%s", newer_ir);
}

const struct rule rule_newer_opset = {
    .name = "newer-opset",
    .severity = SEVERITY_WARNING,
    .summary = "The model uses an opset or IR version a little newer than onnxlint knows.",
    .why = "Operators may have changed since. Shapes follow their last known versions, and what "
           "those would refuse is not reported.",
    .help = "Update onnxlint for a full check, and make sure that your runtime is new enough.",
    .example = "<ir_version: 10, opset_import: [\"\" : 30]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
};
