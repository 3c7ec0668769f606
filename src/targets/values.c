/* The limits whose subjects are values, and not nodes. */
#include "targets/evaluator.h"
#include "targets/sieve.h"

static bool is_in_scope(const struct model *model, const struct value *value,
                        enum limit_scope scope)
{
    bool is_main = value->graph == model->graph;
    bool is_input = is_main && value->extra->input && !value_is_stored(value);
    bool is_output = is_main && value->extra->output;

    switch (scope) {
    case SCOPE_INTERFACE:
        return is_input || is_output;
    case SCOPE_INITIALIZER:
        return value->extra->initializer;
    case SCOPE_GRAPH_INPUT:
        return is_input;
    case SCOPE_GRAPH_OUTPUT:
        return is_output;
    case SCOPE_INTERMEDIATE:
        return value->producer && !is_output;
    case SCOPE_CONSUMED:
        return value->n_uses;
    default:
        return true;
    }
}

/* They are a small part of the values. */
static void list_ends(struct evaluator *evaluator)
{
    const struct evaluation *result = evaluator->result;

    for (size_t g = 0; g < result->n_graphs; g++)
        for (uint32_t i = 0; i < result->graphs[g]->n_values; i++) {
            struct value *value = result->graphs[g]->values[i];

            if (!value->producer || value->is_returned)
                *PUSH(evaluator->judge->arena, evaluator->ends, evaluator->n_ends) = value;
        }
}

/* Types, shapes and storage run through a whole model, so their breaches have one cause. */
static bool has_one_cause(const struct target_limit *limit)
{
    if (limit->scope == SCOPE_INITIALIZER)
        return limit->demand->test != TEST_COUNT && limit->demand->test != TEST_NUMBERS;
    return limit->scope != SCOPE_GRAPH_INPUT && limit->scope != SCOPE_GRAPH_OUTPUT &&
           limit->scope != SCOPE_INTERFACE;
}

static void check_listed(struct evaluator *evaluator, const struct target_limit *limit,
                         struct value *const *values, size_t count, uint32_t *joined)
{
    bool is_of_self = limit->demand->operand == OPERAND_SELF;

    for (size_t i = 0; i < count; i++) {
        struct subject subject = {.value = values[i]};

        if ((is_of_self && plainly_meets(evaluator->judge, limit->demand, subject.value)) ||
            !is_in_scope(evaluator->model, subject.value, limit->scope))
            continue;

        enum truth is_broken = limit_is_broken(evaluator->judge, limit, &subject);
        if (is_broken == TRUTH_UNDECIDED && subject.value->producer)
            evaluator->result->is_unjudged[subject.value->producer->id] = true;
        if (is_broken == TRUTH_YES)
            evaluator_record(evaluator, (struct breach){limit, limit->outcome, subject, 0},
                             has_one_cause(limit) ? joined : &(uint32_t){0});
    }
}

void evaluator_check_values(struct evaluator *evaluator, const struct target_limit *limit)
{
    const struct evaluation *result = evaluator->result;
    uint32_t joined = 0;

    if (limit->scope != SCOPE_INTERMEDIATE && limit->scope != SCOPE_CONSUMED &&
        limit->scope != SCOPE_VALUE) {
        if (!evaluator->n_ends)
            list_ends(evaluator);
        check_listed(evaluator, limit, evaluator->ends, evaluator->n_ends, &joined);
        return;
    }
    for (size_t g = 0; g < result->n_graphs; g++)
        check_listed(evaluator, limit, result->graphs[g]->values, result->graphs[g]->n_values,
                     &joined);
}
