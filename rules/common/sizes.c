#include "rules/common/sizes.h"

static void *solve(struct lint *lint)
{
    return sizes_solve(lint->inference);
}

struct sizes *lint_sizes(struct lint *lint)
{
    if (!(lint->inference->n_conditions || lint->settings->sizes.n_dims) ||
        inference_first_failure(lint->inference))
        return NULL;
    return lint_shared(lint, solve);
}

bool lint_has_sizes(const struct lint *lint)
{
    return lint->settings->sizes.n_inputs || lint->settings->sizes.n_dims;
}

struct finding *lint_report_demand(struct lint *lint, const struct demand *demand,
                                   const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vprintf(lint->arena, format, arguments);
    va_end(arguments);

    struct finding *finding = lint_report(lint, at_node(demand->origin->node), "%s", message);
    finding->called_from = demand->origin->called_from;
    return finding;
}
