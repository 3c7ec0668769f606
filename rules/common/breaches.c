#include "rules/common/breaches.h"

#include "format/payload.h"

static const char *value_label(struct lint *lint, const struct value *value)
{
    const char *role = value->initializer ? "initializer"
                       : value->input     ? "input"
                       : value->output    ? "output"
                                          : "tensor";

    return arena_printf(lint->arena, "%s '%s'", role, value->name->text);
}

static const char *operand_label(struct lint *lint, const struct predicate *demand,
                                 struct subject subject)
{
    const struct value *value = operand_of(demand, subject).value;

    if (value || subject.value)
        return arena_printf(lint->arena, "'%s'", (value ? value : subject.value)->name->text);
    if (demand->operand == OPERAND_ATTRIBUTE)
        return arena_printf(lint->arena, "attribute '%s'", demand->attribute);
    return arena_printf(lint->arena, "%s %u", demand->operand == OPERAND_INPUT ? "input" : "output",
                        demand->slot);
}

/* What the operand is, to follow its label; NULL if the message says it all. */
static const char *actual_text(struct lint *lint, const struct predicate *demand,
                               struct subject subject)
{
    struct arena *arena = lint->arena;
    struct operand operand = operand_of(demand, subject);
    double outlier = 0;

    if (demand->test == TEST_PRESENT || demand->operand == OPERAND_NAME)
        return NULL;
    if (operand.text)
        return arena_printf(
            arena, "%s '%s'%s", demand->operand == OPERAND_LOCATION ? "is stored in" : "is",
            operand.text, operand.attr || !demand->absent_value ? "" : " by default");
    if (demand->test == TEST_NUMBERS) {
        operand_numbers_fit(lint, demand, operand, &outlier);
        return arena_printf(arena, "holds %.12g", outlier);
    }
    if (demand->test == TEST_CONSTANT || demand->test == TEST_FOLDABLE)
        return arena_printf(arena, "is %sconstant (%s)", demand->is_negated ? "" : "not ",
                            value_origin(arena, operand.value));
    if (demand->test == TEST_NAMED && operand.value)
        return arena_printf(arena, "is declared %s", type_text(arena, operand.value->input->type));
    if (operand.tensor)
        return arena_printf(arena, "is %s%s%s", tensor_type_text(arena, operand.tensor),
                            demand->test == TEST_STORAGE ? ", in " : "",
                            demand->test == TEST_STORAGE ? storage_name(operand.tensor->storage)
                                                         : "");
    if (operand.value)
        return arena_printf(arena, "is %s", inference_text(lint->inference, operand.value));
    return operand.attr ? arena_printf(arena, "has %u entries", operand.attr->count) : NULL;
}

static const char *choices_text(struct arena *arena, const struct predicate *demand)
{
    struct buffer text = {.arena = arena};

    if (demand->words)
        return text_of_choices(arena, demand->words, "'");
    for (size_t i = 0; i < demand->n_numbers; i++) {
        buffer_separate(&text, i, demand->n_numbers, " or ");
        buffer_printf(&text, "%g", demand->numbers[i]);
    }
    return buffer_text(&text);
}

/* NULL leaves it to the rule's own help. */
static const char *remedy_text(struct lint *lint, const struct predicate *demand,
                               struct subject subject)
{
    struct arena *arena = lint->arena;
    const char *label = operand_label(lint, demand, subject);

    switch (demand->test) {
    case TEST_PRESENT:
        return arena_printf(arena,
                            demand->is_negated ? "Rewrite the node without %s."
                                               : "Give the node %s, at an opset that has it.",
                            label);
    case TEST_CONSTANT:
    case TEST_FOLDABLE:
        return demand->is_negated
                   ? "Fold the node into an initializer."
                   : arena_printf(
                         arena,
                         "Make %s an initializer. If it is computed from shapes, fix the input "
                         "sizes and fold constants (onnxsim, polygraphy surgeon).",
                         label);
    case TEST_DTYPE:
        return arena_printf(arena, "Convert %s to %s.", label,
                            demand->is_negated ? "a supported type"
                                               : dtype_choices_text(arena, demand->mask));
    case TEST_STORAGE:
        return "Store the tensor in raw_data.";
    case TEST_RANK:
        return arena_printf(arena, "Reshape %s to a supported rank, and back afterwards.", label);
    case TEST_STATIC:
        return "Fix the input sizes: `onnxlint-client fix --input-shape` writes them in.";
    case TEST_NAMED:
        return "Give each free axis a name (dim_param), or a size.";
    case TEST_NUMBERS:
    case TEST_WORD:
        if (demand->operand != OPERAND_ATTRIBUTE || demand->mask ||
            (!demand->n_numbers && !demand->words))
            return NULL;
        return arena_printf(
            arena, "Use %s for %s if the model allows, or write the step in other operators.",
            choices_text(arena, demand), label);
    default:
        return NULL;
    }
}

/* Exporters write "to the end" as the largest integer, and any large one does as well. */
static bool is_only_a_slice_bound(const struct value *value)
{
    for (uint32_t i = 0; i < value->n_uses; i++)
        if (!node_is(value->uses[i].node, "Slice") || value->uses[i].slot < 1 ||
            value->uses[i].slot > 2)
            return false;
    return value->n_uses && !value->is_returned;
}

static struct finding *report(struct lint *lint, const char *target, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    const struct value *value = breach->subject.value;
    struct place place = node ? at_node(node) : at_value(value);
    const char *subject = node ? node_label(lint->arena, node) : value_label(lint, value);
    const char *why = breach->limit->why;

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

static void report_breach(struct lint *lint, const char *target, const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    const struct value *value = breach->subject.value;
    const struct value *operand = operand_of(demand, breach->subject).value;
    const char *actual = actual_text(lint, demand, breach->subject);
    struct finding *finding = report(lint, target, breach);

    if (actual)
        finding_note(finding, "%s %s", operand_label(lint, demand, breach->subject), actual);
    if (value && value->initializer && value->n_uses)
        finding_note(finding, "it is input %u of %s", value->uses[0].slot,
                     node_label(lint->arena, value->uses[0].node));
    if (operand)
        finding_tensor(finding, operand->name);
    finding->help =
        breach->limit->help ? breach->limit->help : remedy_text(lint, demand, breach->subject);
    if (breach->outcome == OUTCOME_CHANGED)
        finding->severity =
            value && is_only_a_slice_bound(value) ? SEVERITY_NOTE : SEVERITY_WARNING;
}

void report_broken_limits(struct lint *lint, const struct evaluation *evaluation,
                          enum outcome outcome)
{
    for (size_t i = 0; i < evaluation->n_breaches; i++)
        if (evaluation->breaches[i].limit && evaluation->breaches[i].outcome == outcome)
            report_breach(lint, evaluation->release->label, &evaluation->breaches[i]);
}
