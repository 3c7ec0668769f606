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
    const struct dim *elements = fact_elements(arena, fact, &count);
    const double *reals = elements ? NULL : fact_reals(arena, fact, &count);

    for (size_t i = 0; i < count; i++) {
        if (elements && dim_is_const(elements[i]))
            stats_widen(&stats, (double)elements[i].constant, elements[i].constant);
        else if (reals && isfinite(reals[i]))
            stats_widen(&stats, reals[i], 0);
    }
    return stats;
}

struct cast_input cast_input(struct lint *lint, const struct node *node)
{
    const struct value *value = node_input(node, 0);
    struct constant constant = constant_behind(lint, value);
    struct cast_input input = {constant.value, constant.stats};

    if (!constant.value)
        input = (struct cast_input){value, computed_stats(lint->arena, lint_fact(lint, value))};
    return input.stats.has_range ? input : (struct cast_input){0};
}

double farthest_from_zero(const struct tensor_stats *stats)
{
    return -stats->lowest > stats->highest ? stats->lowest : stats->highest;
}

bool vanishes_in_fp16(const struct tensor_stats *stats)
{
    double largest = fabs(farthest_from_zero(stats));

    return largest > 0 && largest <= FP16_VANISH;
}

void report_cast(struct lint *lint, const struct node *node, const struct cast_input *input,
                 const char *value, const char *outcome)
{
    struct place place = at_node(node);

    place.tensor = input->value->name;
    if (is_first_report(lint, input->value))
        lint_report(lint, place, "%s turns %s in '%s' into %s", node_label(lint->arena, node),
                    value, input->value->name->text, outcome);
}
