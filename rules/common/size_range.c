#include "rules/common/size_range.h"

#include "sizes/explain.h"
#include "sizes/search.h"
#include "sizes/trial.h"
#include "sizes/words.h"

struct finding *lint_report_cause(struct lint *lint, const struct finding *cause, const char *lead)
{
    struct finding *finding =
        lint_report(lint, at_node(cause->node), "%s: %s", lead, cause->message);

    finding->called_from = cause->called_from;
    for (size_t i = 0; i < cause->n_tensors; i++)
        finding_tensor(finding, cause->tensors[i]);
    for (size_t i = 0; i < cause->n_notes; i++)
        finding_note(finding, "%s", cause->notes[i]);
    return finding;
}

bool lint_check_ranges(struct lint *lint, struct sizes *sizes,
                       const struct inference_options *options, const char *subject)
{
    bool *is_ranged = NEW_ARRAY(lint->arena, bool, sizes->n_symbols);
    int64_t *values = sizes_no_values(sizes);

    for (size_t i = 0; i < sizes->n_symbols; i++)
        is_ranged[i] = sizes_is_requested(&sizes->symbols[i], options);
    if (!sizes_find_failure(sizes, is_ranged, values))
        return false;

    /* Inference at that size gives the node's own account of it. */
    struct inference_options failing = sizes_options_at(sizes, options, values);
    struct inference *inference = inference_run(lint->model, &failing);
    const struct finding *cause = inference_first_failure(inference);
    if (!cause)
        return false;
    sizes_explain_faults(lint->model, &failing, inference);
    lint_report_cause(
        lint, cause,
        arena_printf(lint->arena, "%s fails at %s", subject, sizes_values_text(sizes, values)));
    return true;
}
