#include "rules/common/casts.h"

#include <math.h>

struct cast cast_of(const struct lint *lint, const struct node *node)
{
    return (struct cast){node, lint_fact(lint, node_input(node, 0))->dtype,
                         lint_fact(lint, node_output(node, 0))->dtype};
}

static struct tensor_stats computed_stats(struct arena *arena, const struct fact *fact)
{
    struct tensor_stats stats = {0};
    size_t count = 0;
    const struct dim *elements = fact_elements(fact, &count);
    const double *reals = elements ? NULL : fact_reals(arena, fact, &count);

    for (size_t i = 0; i < count; i++) {
        if (elements && dim_is_const(elements[i]))
            stats_widen(&stats, (double)elements[i].constant, elements[i].constant);
        else if (reals && isfinite(reals[i]))
            stats_widen(&stats, reals[i], 0);
    }
    return stats;
}

struct cast_input cast_input(struct lint *lint, const struct frame *frame, const struct node *node)
{
    const struct value *value = node_input(node, 0);
    const struct range *range = lint_range(lint, VIEW_LOCAL, frame, value);
    struct constant constant = range->is_cast ? (struct constant){0} : constant_of(lint, range);
    struct cast_input input = {constant.value, constant.stats};

    if (!constant.value)
        input = (struct cast_input){value, computed_stats(lint->arena, lint_fact(lint, value))};
    return input.stats.has_range || input.stats.infinities.count ? input : (struct cast_input){0};
}

double farthest_from_zero(const struct tensor_stats *stats)
{
    return -stats->lowest > stats->highest ? stats->lowest : stats->highest;
}

struct finding *report_cast(struct lint *lint, const struct node *node,
                            const struct cast_input *input, const char *value, const char *outcome)
{
    struct place place = at_node(node);

    place.tensor = input->value->name;
    if (!is_first_report(lint, input->value))
        return NULL;
    return lint_report(lint, place, "%s turns %s in '%s' into %s", node_label(lint->arena, node),
                       value, input->value->name->text, outcome);
}
