#include "rules/common/breaches.h"

/* The first later release of the target that has the operator, or NULL. */
static const struct target_release *
release_with(struct arena *arena, const struct target_facts *facts, const struct node *node)
{
    const struct target_release *release = facts->release;
    uint64_t having = node->op->callee ? facts->takes_functions : target_releases_with(facts, node);

    for (size_t i = 0; i < release->target->n_versions; i++)
        if (!(release->surveyed >> i) && having >> i & 1)
            return target_release_at(arena, release->target, i);
    return NULL;
}

static const char *first_remedy(struct judge *judge, const struct node *node)
{
    const struct value *output = node_output(node, 0);

    if (node->op->callee)
        return "Inline the model's functions (`fix --simplify`)";
    if (output && is_foldable(judge, output) == TRUTH_YES)
        return "Fold constants (`fix --simplify`), which removes it";
    if (node_is(node, "Shape") || node_is(node, "Size"))
        return "Fix the input sizes and fold constants (`fix --input-shape --simplify`)";
    return "Write the step in other operators";
}

static void report(struct lint *lint, const struct evaluation *evaluation,
                   const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    const struct target_release *later = release_with(lint->arena, evaluation->facts, node);
    bool takes_plugin = breach->outcome == OUTCOME_NEEDS_PLUGIN;
    struct buffer help = {.arena = lint->arena};
    struct finding *finding =
        lint_report(lint, at_node(node), "%s has no operator %s", evaluation->release->label,
                    operator_text(lint->arena, node));

    if (breach->count > 1)
        finding_note(finding, "the model has %zu such nodes", breach->count);
    /* A custom operator in a model meant for this target most likely has its plugin. */
    if (takes_plugin && !node->op->callee &&
        (node->op->signature ? strstr(node->op->signature->name, "_TRT") != NULL
                             : node->op->status == NODE_CUSTOM))
        finding->severity = SEVERITY_WARNING;
    buffer_puts(&help, first_remedy(evaluation->judge, node));
    if (takes_plugin && !node->op->callee)
        buffer_puts(&help, ", or load a plugin of this name");
    if (later)
        buffer_printf(&help, ", or use %s", later->label);
    finding_help(finding, "%s.", buffer_text(&help));
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->n_breaches; i++)
        if (!evaluation->breaches[i].limit && evaluation->breaches[i].outcome != OUTCOME_FALLBACK)
            report(lint, evaluation, &evaluation->breaches[i]);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_operator = {
    .name = "target-operator",
    .severity = SEVERITY_ERROR,
    .summary = "With --target: the target lacks one of the model's operators.",
    .why =
        "The conversion or the load fails at the first such node, and tells nothing of the others.",
    .help = "Write the step in other operators.",
    .example = "<ir_version: 7, opset_import: [\"\" : 13]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Softplus(x)\n"
               "}\n",
    .example_options = "--target ort-mobile",
    .check_model = check_model,
};
