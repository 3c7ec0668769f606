#include "targets/wording.h"

#include "base/buffer.h"
#include "format/payload.h"
#include "model/describe.h"

#include <math.h>

/* The operand by its part in the operator: "input 1 (W)". */
static const char *role_text(struct arena *arena, const struct predicate *predicate,
                             struct subject subject)
{
    static const char roles[][24] = {
        "it",        "its location",       "the node's name",     "the domain",
        "the opset", "the list of inputs", "the list of outputs", "input",
        "output"};
    const char *role = roles[MIN(predicate->operand, OPERAND_OUTPUT)];

    if (predicate->operand == OPERAND_ATTRIBUTE)
        return arena_printf(arena, "attribute '%s'", predicate->attribute);
    if (predicate->operand < OPERAND_INPUT)
        return role;

    uint32_t slot = operand_of(predicate, subject).slot;
    const struct op_formal *formal = (predicate->operand == OPERAND_INPUT ? op_input : op_output)(
        subject.node->op->signature, slot);
    return formal && formal->presence != FORMAL_VARIADIC
               ? arena_printf(arena, "%s %u (%s)", role, slot, formal->name)
               : arena_printf(arena, "%s %u", role, slot);
}

/* "1 or 2", "'a' or 'b'", "3 to 5" or "at least 3". */
static const char *choices_text(struct arena *arena, const struct predicate *predicate)
{
    struct buffer text = {.arena = arena};

    if (predicate->words)
        return text_of_choices(arena, predicate->words, "'");
    for (size_t i = 0; i < predicate->n_numbers; i++) {
        buffer_separate(&text, i, predicate->n_numbers, " or ");
        buffer_printf(&text, "%g", predicate->numbers[i]);
    }
    if (predicate->n_numbers)
        return buffer_text(&text);
    if (isinf(predicate->min))
        return arena_printf(arena, "at most %.12g", predicate->max);
    if (isinf(predicate->max))
        return arena_printf(arena, "at least %.12g", predicate->min);
    return arena_printf(arena, "%.12g to %.12g", predicate->min, predicate->max);
}

static const char *positions_text(struct arena *arena, uint32_t mask)
{
    struct buffer text = {.arena = arena};
    size_t count = (size_t)__builtin_popcount(mask);

    for (size_t i = 0; mask; mask &= mask - 1) {
        buffer_puts(&text, i ? "" : count > 1 ? " at positions " : " at position ");
        buffer_separate(&text, i++, count, " and ");
        buffer_printf(&text, "%d", __builtin_ctz(mask));
    }
    return buffer_text(&text);
}

/* What the test asks, to follow "is" or "must be". */
static const char *test_text(struct arena *arena, const struct predicate *predicate)
{
    switch (predicate->test) {
    case TEST_PRESENT:
        return "given";
    case TEST_CONSTANT:
        return "a stored constant";
    case TEST_DERIVED:
    case TEST_FOLDABLE:
        return "constant";
    case TEST_FED:
        return "computed from the input data";
    case TEST_TENSOR:
        return "a tensor";
    case TEST_DTYPE:
        return dtype_choices_text(arena, predicate->mask);
    case TEST_STORAGE:
        return "stored in that way";
    case TEST_RANK:
        return arena_printf(arena, "of rank %s", choices_text(arena, predicate));
    case TEST_COUNT:
        return arena_printf(arena, "of length %s", choices_text(arena, predicate));
    case TEST_STATIC:
        return predicate->min > 0
                   ? arena_printf(arena, "of fixed size from axis %g on", predicate->min)
                   : "of a fixed shape";
    case TEST_NAMED:
        return "declared with a size or a name for each axis";
    case TEST_NUMBERS:
        return arena_printf(arena, "%s%s", choices_text(arena, predicate),
                            positions_text(arena, predicate->mask));
    case TEST_WORD:
        return choices_text(arena, predicate);
    case TEST_PREFIX:
        return arena_printf(arena, "text that starts with '%s'", predicate->words[0]);
    case TEST_CONTAINS:
        return arena_printf(arena, "text with '%s'", predicate->words[0]);
    case TEST_CHARACTERS:
        return arena_printf(arena, "made of '%s'", predicate->words[0]);
    default:
        return "a path that leads out of its directory";
    }
}

const char *breach_reason(struct judge *judge, const struct breach *breach)
{
    const struct target_limit *limit = breach->limit;
    struct arena *arena = judge->arena;
    struct buffer text = {.arena = arena};

    if (limit->why)
        return limit->why;
    for (size_t i = 0, n_said = 0; i <= limit->n_conditions; i++) {
        const struct predicate *predicate = &limit->demand[i];
        static const char verbs[2][2][12] = {{"must be", "must not be"}, {"is", "is not"}};

        /* These only choose among the versions of an operator, or leave out folded nodes. */
        if (i && (predicate->operand == OPERAND_OPSET || predicate->operand == OPERAND_DOMAIN ||
                  (predicate->operand == OPERAND_OUTPUT && predicate->test == TEST_FED)))
            continue;
        buffer_puts(&text, !i ? "" : n_said++ ? " and " : " when ");
        buffer_printf(&text, "%s %s %s",
                      i && predicate->takes_slot ? "it"
                                                 : role_text(arena, predicate, breach->subject),
                      verbs[i > 0][predicate->is_negated], test_text(arena, predicate));
    }
    return buffer_text(&text);
}

static const char *operand_label(struct judge *judge, const struct predicate *demand,
                                 struct subject subject)
{
    const struct value *value = operand_of(demand, subject).value;

    if (value || subject.value)
        return arena_printf(judge->arena, "'%s'", (value ? value : subject.value)->name->text);
    return role_text(judge->arena, demand, subject);
}

/* What the operand is, to follow its label; NULL if the message says it all. */
static const char *actual_text(struct judge *judge, const struct predicate *demand,
                               struct subject subject)
{
    struct arena *arena = judge->arena;
    struct operand operand = operand_of(demand, subject);
    double outlier = 0;

    if (demand->test == TEST_PRESENT ||
        (demand->operand >= OPERAND_NAME && demand->operand <= OPERAND_OUTPUTS))
        return NULL;
    if (operand.text)
        return arena_printf(
            arena, "%s '%s'%s", demand->operand == OPERAND_LOCATION ? "is stored in" : "is",
            operand.text, operand.attr || !demand->absent_value ? "" : " by default");
    if (demand->test == TEST_NUMBERS) {
        operand_numbers_fit(judge, demand, operand, &outlier);
        return arena_printf(arena, "holds %.12g", outlier);
    }
    if (demand->test == TEST_CONSTANT || demand->test == TEST_FOLDABLE)
        return arena_printf(arena, "is %sconstant (%s)", demand->is_negated ? "" : "not ",
                            value_origin(arena, operand.value));
    if (demand->test == TEST_FED)
        return operand.value->producer
                   ? arena_printf(arena, "is the %s", value_origin(arena, operand.value))
                   : "is an input";
    if (demand->test == TEST_NAMED && operand.value)
        return arena_printf(arena, "is declared %s",
                            type_text(arena, operand.value->extra->input->type));
    if (operand.tensor)
        return arena_printf(arena, "is %s%s%s", tensor_type_text(arena, operand.tensor),
                            demand->test == TEST_STORAGE ? ", in " : "",
                            demand->test == TEST_STORAGE ? storage_name(operand.tensor->storage)
                                                         : "");
    if (operand.value)
        return arena_printf(arena, "is %s", inference_text(judge->inference, operand.value));
    return operand.attr ? arena_printf(arena, "has %u entries", operand.attr->count) : NULL;
}

const char *breach_evidence(struct judge *judge, const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    const char *actual = actual_text(judge, demand, breach->subject);

    return actual ? arena_printf(judge->arena, "%s %s",
                                 operand_label(judge, demand, breach->subject), actual)
                  : NULL;
}

const char *breach_remedy(struct judge *judge, const struct breach *breach)
{
    const struct predicate *demand = breach->limit->demand;
    struct subject subject = breach->subject;
    struct arena *arena = judge->arena;
    const char *label = operand_label(judge, demand, subject);

    if (breach->limit->help)
        return breach->limit->help;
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
                         "sizes and fold constants (`fix --input-shape --simplify`).",
                         label);
    case TEST_FED:
        return arena_printf(arena, "Store %s in the model, or write the step in other operators.",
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
        if (demand->operand != OPERAND_ATTRIBUTE || demand->mask || demand->is_negated ||
            (!demand->n_numbers && !demand->words))
            return NULL;
        return arena_printf(
            arena, "Use %s for %s if the model allows, or write the step in other operators.",
            choices_text(arena, demand), label);
    default:
        return NULL;
    }
}
