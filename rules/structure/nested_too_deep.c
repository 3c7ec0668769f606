#include "format/visit.h"
#include "lint/rule.h"

/* Protobuf's parsers stop there. */
enum { DEEPEST_MESSAGE = 100 };

static bool note_depth(const struct visit *visit, void *data)
{
    int *deepest = data;

    if (visit->schema && visit->schema->type == PROTOBUF_C_TYPE_MESSAGE)
        *deepest = MAX(*deepest, visit->depth + 1);
    return true;
}

static void check_model(struct lint *lint)
{
    /* A graph lies three messages below the one around it, a type two, and all else within ten. */
    int bound = 3 * lint->model->deepest_graph + 2 * lint->model->deepest_type + 10, deepest = 0;

    if (bound > DEEPEST_MESSAGE)
        visit_model(lint->model->window, (struct visitor){.enter = note_depth, .data = &deepest});
    if (deepest > DEEPEST_MESSAGE)
        lint_report(lint, AT_MODEL,
                    "graphs and types nest %d messages deep, and protobuf reads at most %d",
                    deepest, DEEPEST_MESSAGE);
}

const struct rule rule_nested_too_deep = {
    .name = "nested-too-deep",
    .severity = SEVERITY_ERROR,
    .summary = "Subgraphs or types are nested deeper than protobuf reads: about 31 graphs.",
    .why = "Neither onnx nor ONNX Runtime can parse the file.",
    .help = "Flatten a chain of If nodes with Where or Gather, or move the inner graphs into a "
            "function.",
    .example_in_words = "An if/elif chain of 34 cases, each in the else branch of the one before.",
    .check_model = check_model,
};
