#include "rules/common/breaches.h"

enum { NAMED_OPERATORS = 4 };

static void report_nodes(struct lint *lint, const struct evaluation *evaluation)
{
    struct names ops = {.arena = lint->arena};
    const struct node *first = NULL;
    size_t count = 0, total = 0;

    for (size_t g = 0; g < evaluation->n_graphs; g++) {
        for (uint32_t i = 0; i < evaluation->graphs[g]->n_nodes; i++, total++) {
            const struct node *node = evaluation->graphs[g]->nodes[i];

            if (!evaluation->is_unjudged[node->id] ||
                evaluation->placements[node->id] != PLACED_ON_TARGET)
                continue;
            first = count++ ? first : node;
            names_add(&ops, node->op->type->text, node->op->type->length);
        }
    }
    if (!count)
        return;

    struct finding *finding = lint_report(
        lint, at_node(first), "%s of %s node%s could not be judged for %s: %s",
        text_of_count(lint->arena, count), text_of_count(lint->arena, total), plural(total),
        evaluation->release->label, names_text(lint->arena, ops.by_id, ops.count, NAMED_OPERATORS));
    if (evaluation->facts->folds_badly)
        finding_help(finding,
                     "It often fails on nodes that compute constants or shapes. `onnxlint-client "
                     "fix --target %s` folds those.",
                     evaluation->release->target->name);
}

static void check_target(struct lint *lint, const struct evaluation *evaluation)
{
    const struct target_release *release = evaluation->release;

    if (release->stand_in)
        finding_help(lint_report(lint, AT_MODEL,
                                 "%s has not been surveyed, so the facts of %s were used",
                                 release->label, release->stand_in),
                     "Confirm each finding, and a pass, in the release itself.");
    report_nodes(lint, evaluation);
}

static void check_model(struct lint *lint)
{
    each_evaluation(lint, check_target);
}

const struct rule rule_target_unjudged = {
    .name = "target-unjudged",
    .severity = SEVERITY_NOTE,
    .summary = "With --target: nodes, or a whole release, of which too little is known to judge.",
    .why = "A limit is applied only where the types, shapes and values that it needs are known. "
           "For the other nodes, a pass says nothing.",
    .help = "Give the input sizes with --input-shape, declare the outputs of custom operators, or "
            "try the model in the target.",
    .example = "<ir_version: 7, opset_import: [\"\" : 13]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    y = Relu(x)\n"
               "}\n",
    .example_options = "--target tensorrt@99.0",
    .check_model = check_model,
};
