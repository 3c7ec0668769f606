#include "rules/common/size_range.h"

#include "sizes/cover.h"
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

/* Inference at those sizes gives the node's own account of a failure. */
static bool report_failure_at(struct lint *lint, const struct sizes *sizes,
                              const struct inference_options *options, const int64_t *values,
                              const char *subject)
{
    struct inference_options failing = sizes_options_at(sizes, options, values);
    struct inference *inference = inference_run(lint->model, &failing);

    if (!inference_first_failure(inference))
        return false;
    sizes_explain_faults(lint->model, &failing, inference);

    /* It may turn out to work with another size at 0. */
    const struct finding *cause = inference_first_failure(inference);
    if (cause)
        lint_report_cause(
            lint, cause,
            arena_printf(lint->arena, "%s fails at %s", subject, sizes_values_text(sizes, values)));
    return cause != NULL;
}

/* Constants get through what symbols do not, such as float arithmetic on sizes. */
static bool report_failing_corner(struct lint *lint, const struct sizes *sizes,
                                  const struct inference_options *options, const bool *is_ranged,
                                  const char *subject)
{
    enum { MOST_AXES = 3 };
    int64_t *values = sizes_no_values(sizes);
    unsigned n_ranged = 1;

    for (unsigned corner = 0; corner < 1U << MIN(n_ranged, MOST_AXES); corner++) {
        n_ranged = 0;
        for (size_t i = 0; i < sizes->n_symbols; i++)
            if (is_ranged[i])
                values[i] =
                    range_near_end(sizes->symbols[i].domain, corner >> n_ranged++ % MOST_AXES & 1);
        if (report_failure_at(lint, sizes, options, values, subject))
            return true;
    }
    return false;
}

static bool *ranged_symbols(const struct sizes *sizes, const struct inference_options *options)
{
    bool *is_ranged = NEW_ARRAY(sizes->arena, bool, sizes->n_symbols);

    for (size_t i = 0; i < sizes->n_symbols; i++)
        is_ranged[i] = sizes_is_requested(&sizes->symbols[i], options);
    return is_ranged;
}

/* A dimension without a range may be 0, as a cache is for the longest prompt. */
static bool is_proved_with_a_zero(const struct sizes *sizes,
                                  const struct inference_options *options,
                                  const struct demand *open)
{
    enum { MOST_TRIED = 4 };

    for (size_t i = 0; i < MIN(open->n_symbols, MOST_TRIED); i++) {
        uint32_t symbol = open->symbols[i];
        struct sizes *own = sizes_is_requested(&sizes->symbols[symbol], options)
                                ? NULL
                                : sizes_at_zero(sizes, options, symbol);
        const struct demand *blamed;

        if (own && !own->incomplete_at &&
            sizes_cover(own, ranged_symbols(own, options), sizes_no_values(own), &blamed) ==
                COVER_PROVED)
            return true;
    }
    return false;
}

static void report_open(struct lint *lint, const struct node *node, const char *subject)
{
    struct finding *finding = lint_report(lint, at_node(node),
                                          "%s is not proved: no size in it was found to fail, but "
                                          "what %s needs could not be decided for all of them",
                                          subject, node_label(lint->arena, node));

    finding->severity = SEVERITY_WARNING;
    finding_help(
        finding,
        "Check the sizes that you will feed, each with --dim NAME=SIZE, or run the model at them.");
}

bool lint_check_ranges(struct lint *lint, struct sizes *sizes,
                       const struct inference_options *options, const char *subject)
{
    const bool *is_ranged = ranged_symbols(sizes, options);
    int64_t *values = sizes_no_values(sizes);
    const struct demand *blamed;

    if (!sizes->n_symbols || !memchr(is_ranged, true, sizes->n_symbols))
        return false;

    enum cover cover = sizes_cover(sizes, is_ranged, values, &blamed);
    if ((cover == COVER_PROVED && !sizes->incomplete_at) ||
        (cover == COVER_OPEN && is_proved_with_a_zero(sizes, options, blamed)))
        return false;
    if ((cover == COVER_FAILS && report_failure_at(lint, sizes, options, values, subject)) ||
        report_failing_corner(lint, sizes, options, is_ranged, subject))
        return true;
    report_open(lint, blamed ? blamed->origin->node : sizes->incomplete_at, subject);
    return false;
}
