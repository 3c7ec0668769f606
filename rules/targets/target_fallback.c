#include "rules/common/breaches.h"

static void report_operator(struct lint *lint, const struct evaluation *evaluation,
                            const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    bool is_for_other_opsets = target_releases_listing(evaluation->facts, node->op->domain->text,
                                                       node->op->type->text, 0, true) &
                               evaluation->release->surveyed;

    lint_report(lint, at_node(node), "%s leaves %s %s node%s to the CPU: it lacks the operator%s",
                evaluation->release->label, text_of_count(lint->arena, breach->count),
                operator_text(lint->arena, node), plural(breach->count),
                is_for_other_opsets ? " at this opset" : "");
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->n_breaches; i++)
        if (!evaluation->breaches[i].limit && evaluation->breaches[i].outcome == OUTCOME_FALLBACK)
            report_operator(lint, evaluation, &evaluation->breaches[i]);
    report_broken_limits(lint, evaluation, OUTCOME_FALLBACK);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_fallback = {
    .name = "target-fallback",
    .severity = SEVERITY_NOTE,
    .summary =
        "With --target: nodes that the accelerator cannot take, and that run on the CPU instead.",
    .why = "The model still runs, but each hand-over between accelerator and CPU copies tensors.",
    .help = "Where speed matters, write the step in operators that the accelerator has.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Erf(x)\n"
               "}\n",
    .example_options = "--target nnapi",
    .check_model = check_model,
};
