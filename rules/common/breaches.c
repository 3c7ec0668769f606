#include "rules/common/breaches.h"

#include "targets/wording.h"

static const char *value_label(struct lint *lint, const struct value *value)
{
    const char *role = value->extra->initializer ? "initializer"
                       : value->extra->input     ? "input"
                       : value->extra->output    ? "output"
                                                 : "tensor";

    return arena_printf(lint->arena, "%s '%s'", role, value->name->text);
}

static struct finding *report(struct lint *lint, const struct evaluation *evaluation,
                              const struct breach *breach)
{
    const char *target = evaluation->release->label;
    const struct node *node = breach->subject.node;
    const struct value *value = breach->subject.value;
    struct place place = node ? at_node(node) : at_value(value);
    const char *subject = node ? node_label(lint->arena, node) : value_label(lint, value);
    const char *why = breach_reason(evaluation->judge, breach);

    if (breach->count > 1)
        subject = arena_printf(lint->arena, "%s and %s more", subject,
                               text_of_count(lint->arena, breach->count - 1));
    switch (breach->outcome) {
    case OUTCOME_WRONG:
        return lint_report(lint, place, "%s gives wrong results for %s: %s", target, subject, why);
    case OUTCOME_CHANGED:
        return lint_report(lint, place, "%s does not fully support %s: %s", target, subject, why);
    case OUTCOME_FALLBACK:
        return lint_report(lint, place, "%s leaves %s to the CPU: %s", target, subject, why);
    default:
        return lint_report(lint, place, "%s refuses %s: %s", target, subject, why);
    }
}

static void report_breach(struct lint *lint, const struct evaluation *evaluation,
                          const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    const struct value *value = breach->subject.value;
    const struct value *operand = operand_of(demand, breach->subject).value;
    const char *actual = breach_evidence(evaluation->judge, breach);
    struct finding *finding = report(lint, evaluation, breach);

    if (actual)
        finding_note(finding, "%s", actual);
    if (value && value->extra->initializer && value->n_uses)
        finding_note(finding, "it is input %u of %s", value->uses[0].slot,
                     node_label(lint->arena, value->uses[0].node));
    if (operand)
        finding_tensor(finding, operand->name);
    finding->help = breach_remedy(evaluation->judge, breach);
    if (breach->outcome == OUTCOME_CHANGED)
        finding->severity =
            value && is_only_a_slice_bound(value) ? SEVERITY_NOTE : SEVERITY_WARNING;
}

void report_broken_limits(struct lint *lint, const struct evaluation *evaluation,
                          enum outcome outcome)
{
    for (size_t i = 0; i < evaluation->n_breaches; i++)
        if (evaluation->breaches[i].limit && evaluation->breaches[i].outcome == outcome)
            report_breach(lint, evaluation, &evaluation->breaches[i]);
}

/* NULL ends the list. */
static void *evaluate_all(struct lint *lint)
{
    const struct word_list *targets = &lint->settings->targets;
    const struct evaluation **all =
        NEW_ARRAY(lint->arena, const struct evaluation *, targets->count + 1);
    struct judge *judge = NEW(lint->arena, struct judge);

    *judge = (struct judge){
        .arena = lint->arena, .inference = lint->inference, .weights = lint->weights};
    for (size_t i = 0; i < targets->count; i++) {
        const struct target_release *release = target_find(lint->arena, targets->items[i]);
        const struct evaluation **slot = all;

        while (*slot && !same_text((*slot)->release->label, release->label))
            slot++;
        if (!*slot && release->target->n_versions)
            *slot = target_evaluate(judge, release);
    }
    return all;
}

bool targets_surveyed_runtime(struct lint *lint, const char *newest)
{
    for (const struct evaluation **next = lint_shared(lint, evaluate_all); *next; next++) {
        const struct target_release *release = (*next)->release;
        int last = newest ? word_index(release->target->versions, newest) : MOST_RELEASES - 1;

        if ((*next)->facts->has_kernels && !release->stand_in && last >= 0 &&
            release->surveyed >> last <= 1)
            return true;
    }
    return false;
}

void each_evaluation(struct lint *lint,
                     void (*visit)(struct lint *lint, const struct evaluation *evaluation))
{
    for (const struct evaluation **next = lint_shared(lint, evaluate_all); *next; next++)
        visit(lint, *next);
}
