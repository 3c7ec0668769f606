#include "rules/common/breaches.h"

/* ", or use ONNX Runtime 1.17 or later", if a later release admits the model. */
static const char *upgrade_text(struct lint *lint, const struct target_release *release)
{
    const struct target_release *oldest = target_oldest_release(release->target, lint->model);

    return oldest && oldest->surveyed > release->surveyed
               ? arena_printf(lint->arena, ", or use %s or later", oldest->label)
               : "";
}

static void report_ir_version(struct lint *lint, const struct target_release *release, int last)
{
    int lowest = lowest_ir_version(lint->model);
    struct finding *finding =
        lint_report(lint, AT_MODEL, "the model has IR version %" PRId64 "; %s reads up to %d",
                    lint->model->ir_version, release->label, last);

    if (lowest <= last)
        finding_help(finding, "Set ir_version to %d, which is all that the contents need%s.",
                     lowest, upgrade_text(lint, release));
    else
        finding_help(finding, "The contents need IR version %d. Export at an older opset%s.",
                     lowest, upgrade_text(lint, release));
}

static void report_opset(struct lint *lint, const struct target_release *release,
                         const struct opset_import *import, const struct opset_limit *limit)
{
    bool is_too_new = import->version > limit->last;
    struct finding *finding = lint_report(
        lint, at_span(import->span, NULL), "the model imports %s opset %" PRId64 "; %s %s %s",
        limit->domain, import->version, release->label,
        limit->outcome == OUTCOME_REFUSED ? "takes" : "is documented for",
        limit->first == limit->last
            ? arena_printf(lint->arena, "only %d", limit->last)
            : arena_printf(lint->arena, "%d to %d", limit->first, limit->last));

    if (limit->outcome != OUTCOME_REFUSED)
        finding->severity = SEVERITY_WARNING;
    finding_help(finding, "Export or convert to opset %d%s.",
                 is_too_new ? limit->last : limit->first, upgrade_text(lint, release));
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    const struct model *model = lint->model;
    const struct target_facts *facts = evaluation->facts;

    if (facts->last_ir && model->ir_version > facts->last_ir)
        report_ir_version(lint, evaluation->release, facts->last_ir);
    for (uint32_t i = 0; i < model->n_opsets; i++) {
        const struct opset_limit *limit = target_opset_limit_broken(facts, &model->opsets[i]);

        if (limit)
            report_opset(lint, evaluation->release, &model->opsets[i], limit);
    }
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_version = {
    .name = "target-version",
    .severity = SEVERITY_ERROR,
    .summary =
        "With --target: the model's IR version or an opset is outside what the target takes.",
    .why = "The target refuses the model before it looks at a node. Where the range is only what "
           "its makers document, this is a warning.",
    .help = "Export at an older opset, or use a newer release of the target.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .example_options = "--target onnxruntime@1.14",
    .check_model = check_model,
};
