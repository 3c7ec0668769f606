#include "rules/common/sizes.h"
#include "sizes/explain.h"
#include "sizes/search.h"
#include "sizes/trial.h"
#include "sizes/words.h"

/* Runs the model's inference at the failing size, for the node's own account of it. */
static void report(struct lint *lint, const struct sizes *sizes, const int64_t *values)
{
    struct inference_options options = sizes_options_at(sizes, &lint->settings->sizes, values);
    struct inference *inference = inference_run(lint->model, &options);
    const struct finding *cause = inference_first_failure(inference);

    if (!cause)
        return;
    sizes_explain_faults(lint->model, &options, inference);

    struct finding *finding = lint_report(lint, at_node(cause->node), "the range fails at %s: %s",
                                          sizes_values_text(sizes, values), cause->message);
    finding->called_from = cause->called_from;
    for (size_t i = 0; i < cause->n_tensors; i++)
        finding_tensor(finding, cause->tensors[i]);
    for (size_t i = 0; i < cause->n_notes; i++)
        finding_note(finding, "%s", cause->notes[i]);
}

static void check_model(struct lint *lint)
{
    struct sizes *sizes = lint->settings->sizes.n_dims ? lint_sizes(lint) : NULL;

    if (!sizes || sizes->conflict.count)
        return;

    bool *is_ranged = NEW_ARRAY(lint->arena, bool, sizes->n_symbols);
    int64_t *values = sizes_no_values(sizes);
    for (size_t i = 0; i < sizes->n_symbols; i++)
        is_ranged[i] = sizes_is_requested(&sizes->symbols[i], &lint->settings->sizes);
    if (sizes_find_failure(sizes, is_ranged, values))
        report(lint, sizes, values);
}

const struct rule rule_size_range = {
    .name = "size-range",
    .severity = SEVERITY_ERROR,
    .summary = "A range given with --dim holds a size at which the model fails.",
    .why =
        "A service or an optimisation profile that promises the whole range fails on some inputs.",
    .help = "Narrow the range, or round each input to a size that works before feeding it.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[1,3,height,8] x) => (float[1,12,?,4] y) {\n"
               "  y = SpaceToDepth<blocksize = 2>(x)\n"
               "}\n",
    .example_options = "--dim height=320..1280",
    .check_model = check_model,
};
