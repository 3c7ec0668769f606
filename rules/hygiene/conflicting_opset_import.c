#include "fix/repairs.h"
#include "rules/common/repeats.h"

static void check_model(struct lint *lint)
{
    const struct model *model = lint->model;
    struct repeats *repeats = repeats_start(lint);
    uint32_t first_default = UINT32_MAX; /* The default domain has two spellings. */

    for (uint32_t i = 0; i < model->n_opsets; i++) {
        const struct opset_import *import = &model->opsets[i];
        enum op_domain domain = op_domain_from_name(import->domain->text);
        uint32_t first = repeats_first(repeats, import->domain, i);

        if (domain == DOMAIN_ONNX)
            first = first_default = MIN(first_default, i);
        if (domain != DOMAIN_CUSTOM && model->opsets[first].version != import->version)
            lint_report(lint, at_import(import),
                        "%s is imported at opset %" PRId64 " and again at %" PRId64,
                        op_domain_name(domain), model->opsets[first].version, import->version);
    }
}

const struct rule rule_conflicting_opset_import = {
    .name = "conflicting-opset-import",
    .severity = SEVERITY_WARNING,
    .summary = "One domain is imported at two different versions.",
    .why = "Tools disagree on which import counts, so the same node can mean different things.",
    .help = "Keep the import that the nodes were written for. onnxlint, like ONNX Runtime, goes by "
            "the last.",
    .example = "<ir_version: 10, opset_import: [\"\" : 13, \"\" : 17]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .check_model = check_model,
    .repair = &repair_conflicting_opset_import,
};
