#include "targets/predicate.h"

#include "targets/quirks.h"

#include <math.h>
#include <stdlib.h>

static struct operand value_operand(const struct value *value)
{
    return (struct operand){
        .is_present = value, .value = value, .tensor = value ? value_tensor(value) : NULL};
}

static struct operand attribute_operand(const struct attr *attr, const char *absent_value)
{
    struct operand operand = {.is_present = attr, .attr = attr};

    if (!attr)
        operand.text = absent_value;
    else if (attr->type == ATTR_STRING && attr->count)
        operand.text = attr->strings[0]->text;
    else if (attr->type == ATTR_TENSOR && attr->count)
        operand.tensor = attr->tensors[0];
    return operand;
}

static struct operand slot_operand(const struct predicate *predicate, struct subject subject)
{
    uint32_t slot =
        predicate->takes_slot ? subject.slot : (uint32_t)__builtin_ctz(predicate->slots);
    struct operand operand = value_operand(
        (predicate->operand == OPERAND_INPUT ? node_input : node_output)(subject.node, slot));

    operand.slot = slot;
    return operand;
}

struct operand operand_of(const struct predicate *predicate, struct subject subject)
{
    const struct tensor *stored = subject.value ? subject.value->extra->initializer : NULL;

    switch (predicate->operand) {
    case OPERAND_SELF:
        return value_operand(subject.value);
    case OPERAND_LOCATION:
        return (struct operand){
            .is_present = stored && stored->data_file,
            .text = stored && stored->data_file ? stored->data_file->location->text : NULL};
    case OPERAND_INPUT:
    case OPERAND_OUTPUT:
        return slot_operand(predicate, subject);
    case OPERAND_DOMAIN:
        return (struct operand){.is_present = true,
                                .text = subject.node->op->domain->length
                                            ? subject.node->op->domain->text
                                            : op_domain_name(DOMAIN_ONNX)};
    case OPERAND_ATTRIBUTE:
        return attribute_operand(node_attr(subject.node, predicate->attribute),
                                 predicate->absent_value);
    case OPERAND_NAME:
        return (struct operand){.is_present = true, .text = node_name(subject.node)->text};
    default:
        return (struct operand){.is_present = true};
    }
}

/* What TEST_COUNT compares; -1 if that is not known. */
static int64_t operand_count(struct judge *judge, const struct predicate *predicate,
                             struct subject subject)
{
    struct operand operand = operand_of(predicate, subject);

    if (predicate->operand == OPERAND_INPUTS)
        return subject.node->n_inputs;
    if (predicate->operand == OPERAND_OUTPUTS)
        return subject.node->n_outputs;
    if (operand.tensor)
        return operand.tensor->count;
    if (operand.attr)
        return operand.attr->count;

    struct dim count =
        fact_count(judge->inference->pool, inference_fact(judge->inference, operand.value));
    return dim_is_const(count) ? count.constant : -1;
}

static bool number_fits(const struct predicate *predicate, double number)
{
    bool is_listed = !predicate->n_numbers;

    for (size_t i = 0; i < predicate->n_numbers; i++)
        is_listed |= number == predicate->numbers[i];
    return is_listed && number >= predicate->min && number <= predicate->max;
}

/* Negative quantities are unknown. */
static enum truth is_within(const struct predicate *predicate, int64_t quantity)
{
    return quantity < 0 ? TRUTH_UNDECIDED : truth_of(number_fits(predicate, (double)quantity));
}

static const double *attribute_numbers(struct arena *arena, const struct attr *attr)
{
    bool is_integer = attr->type == ATTR_INT || attr->type == ATTR_INTS;

    if (attr_is_in_file(attr) ||
        (!is_integer && attr->type != ATTR_FLOAT && attr->type != ATTR_FLOATS))
        return NULL;

    double *numbers = NEW_ARRAY(arena, double, attr->count);
    for (uint32_t i = 0; i < attr->count; i++)
        numbers[i] = is_integer ? (double)attr->ints[i] : attr->floats[i];
    return numbers;
}

enum { STAND_INS = 4 };

/* The extremes stand in for a tensor's elements, since limits on tensors are intervals. */
static const double *stand_ins(struct judge *judge, const struct tensor *tensor,
                               double room[STAND_INS], size_t *count)
{
    struct tensor_stats stats = weights_stats(judge->weights, tensor);

    if (stats.nans.count)
        room[(*count)++] = NAN;
    if (stats.infinities.count)
        room[(*count)++] = stats.has_positive_infinity ? INFINITY : -INFINITY;
    if (stats.has_range) {
        room[(*count)++] = stats.lowest;
        room[(*count)++] = stats.highest;
    }
    return stats.is_known ? room : NULL;
}

enum truth operand_numbers_fit(struct judge *judge, const struct predicate *predicate,
                               struct operand operand, double *outlier)
{
    double room[STAND_INS];
    const double *numbers = NULL;
    size_t count = 0;

    if (operand.tensor && !predicate->mask) {
        numbers = stand_ins(judge, operand.tensor, room, &count);
    } else if (operand.attr) {
        numbers = attribute_numbers(judge->arena, operand.attr);
        count = operand.attr->count;
    } else if (operand.value) {
        numbers = fact_reals(judge->arena, inference_fact(judge->inference, operand.value), &count);
    } else if (operand.text) {
        room[count++] = strtod(operand.text, NULL);
        numbers = room;
    }
    for (size_t i = 0; numbers && i < count; i++) {
        bool is_tested = !predicate->mask || (i < 32 && predicate->mask >> i & 1);

        *outlier = numbers[i];
        if (is_tested && !number_fits(predicate, numbers[i]))
            return TRUTH_NO;
    }
    return numbers ? TRUTH_YES : TRUTH_UNDECIDED;
}

static bool path_escapes(const char *path)
{
    if (!strstr(path, ".."))
        return false;
    for (size_t depth = 0; *(path += strspn(path, "/"));) {
        size_t length = strcspn(path, "/"), dots = strspn(path, ".");

        if (length != dots || dots > 2)
            depth++;
        else if (dots == 2 && !depth--)
            return true;
        path += length;
    }
    return false;
}

static bool text_fits(const struct predicate *predicate, const char *text)
{
    switch (predicate->test) {
    case TEST_WORD:
        return word_index(predicate->words, text) >= 0;
    case TEST_PREFIX:
        return starts_with(text, predicate->words[0]);
    case TEST_CONTAINS:
        return strstr(text, predicate->words[0]);
    case TEST_CHARACTERS:
        while (*text && (*text == ' ' || strchr(predicate->words[0], *text)))
            text++;
        return !*text;
    default:
        return path_escapes(text);
    }
}

static enum truth dtype_fits(const struct predicate *predicate, struct operand operand,
                             const struct fact *fact)
{
    enum dtype dtype = operand.tensor ? operand.tensor->dtype : fact->dtype;

    if (fact->kind != TYPE_UNKNOWN && fact->kind != TYPE_TENSOR)
        return TRUTH_NO;
    return dtype ? truth_of(predicate->mask >> dtype & 1) : TRUTH_UNDECIDED;
}

static enum truth axes_are_named(const struct value *value)
{
    const struct type *type = value && value->extra->input ? value->extra->input->type : NULL;

    if (!type || type->rank < 0)
        return TRUTH_UNDECIDED;
    for (int axis = 0; axis < type->rank; axis++)
        if (!type->dims[axis].param->length && !type->dims[axis].value)
            return TRUTH_NO;
    return TRUTH_YES;
}

static enum truth rests_on(struct judge *judge, const struct value *value, enum basis basis)
{
    if (!judge->bases)
        judge->bases = find_bases(judge->inference);
    return follows_from(judge->bases[value->id], basis);
}

enum truth is_derived(struct judge *judge, const struct value *value)
{
    return rests_on(judge, value, BASIS_NOTHING);
}

enum truth is_foldable(struct judge *judge, const struct value *value)
{
    return rests_on(judge, value, BASIS_FIXED_SHAPES);
}

enum truth is_fed(struct judge *judge, const struct value *value)
{
    return TRUTH_YES - rests_on(judge, value, BASIS_SHAPES);
}

/* That of the default domain, for a node of another. */
static int64_t default_opset(const struct model *model, const struct node *node)
{
    return node && node->op->signature && node->op->signature->domain == DOMAIN_ONNX
               ? node->op->opset
               : opset_version(model->opsets, model->n_opsets, "");
}

static enum truth run_test(struct judge *judge, const struct predicate *predicate,
                           struct subject subject, struct operand operand)
{
    const struct fact *fact = inference_fact(judge->inference, operand.value);
    double outlier;

    /* In a function, only the call says whether such an attribute is there, and what it holds. */
    if (operand.attr && operand.attr->reference)
        return TRUTH_UNDECIDED;
    if (predicate->operand == OPERAND_OPSET)
        return is_within(predicate, default_opset(judge->inference->model, subject.node));
    switch (predicate->test) {
    case TEST_TENSOR:
        return fact->kind ? truth_of(fact->kind == TYPE_TENSOR) : TRUTH_UNDECIDED;
    case TEST_PRESENT:
        return truth_of(operand.is_present);
    case TEST_CONSTANT:
        return operand.value ? is_constant(operand.value) : TRUTH_UNDECIDED;
    case TEST_DERIVED:
        return operand.value ? is_derived(judge, operand.value) : TRUTH_UNDECIDED;
    case TEST_FOLDABLE:
        return operand.value ? is_foldable(judge, operand.value) : TRUTH_UNDECIDED;
    case TEST_FED:
        return operand.value ? is_fed(judge, operand.value) : TRUTH_UNDECIDED;
    case TEST_QUIRK:
        return quirk_holds(judge, predicate->mask, operand.value);
    case TEST_DTYPE:
        return dtype_fits(predicate, operand, fact);
    case TEST_STORAGE:
        return operand.tensor ? truth_of(predicate->mask >> operand.tensor->storage & 1)
                              : TRUTH_UNDECIDED;
    case TEST_RANK:
        return is_within(predicate, operand.tensor ? operand.tensor->rank : fact->rank);
    case TEST_COUNT:
        return is_never_empty(predicate, fact)
                   ? TRUTH_YES
                   : is_within(predicate, operand_count(judge, predicate, subject));
    case TEST_STATIC:
        return is_static(judge->inference, operand.value, (int)predicate->min);
    case TEST_NAMED:
        return axes_are_named(operand.value);
    case TEST_NUMBERS:
        return operand_numbers_fit(judge, predicate, operand, &outlier);
    default:
        return operand.text ? truth_of(text_fits(predicate, operand.text)) : TRUTH_UNDECIDED;
    }
}

/* Nothing but its presence is true or false of an operand that is absent. */
static enum truth comes_out(struct judge *judge, const struct predicate *predicate,
                            struct subject subject, bool wanted)
{
    struct operand operand = operand_of(predicate, subject);

    if (!operand.is_present && !operand.text && predicate->test != TEST_PRESENT)
        return TRUTH_NO;

    enum truth truth = run_test(judge, predicate, subject, operand);
    return truth == TRUTH_UNDECIDED
               ? truth
               : truth_of((truth == TRUTH_YES) == (wanted != predicate->is_negated));
}

static enum truth is_broken_at(struct judge *judge, const struct target_limit *limit,
                               struct subject subject)
{
    enum truth truth = TRUTH_YES;

    /* The demand comes first, unless it may read weights. */
    for (size_t n = limit->n_conditions + 1, k = 0; k < n && truth != TRUTH_NO; k++) {
        size_t i = (k + (limit->demand->test == TEST_NUMBERS)) % n;
        enum truth part = comes_out(judge, &limit->demand[i], subject, i > 0);

        truth = MIN(truth, part);
    }
    return truth;
}

enum truth limit_is_broken(struct judge *judge, const struct target_limit *limit,
                           struct subject *subject)
{
    const struct predicate *demand = limit->demand;
    enum truth truth = TRUTH_NO;

    if (!demand->slots)
        return is_broken_at(judge, limit, *subject);

    uint32_t end =
        demand->operand == OPERAND_INPUT ? subject->node->n_inputs : subject->node->n_outputs;
    if (!(demand->slots >> LAST_SLOT))
        end = 32 - (uint32_t)__builtin_clz(demand->slots);
    for (; subject->slot < end; subject->slot++) {
        if (!(demand->slots >> MIN(subject->slot, LAST_SLOT) & 1))
            continue;

        const struct value *value = (demand->operand == OPERAND_INPUT ? node_input : node_output)(
            subject->node, subject->slot);
        if (value ? plainly_meets(judge, demand, value) : demand->test != TEST_PRESENT)
            continue;

        enum truth here = is_broken_at(judge, limit, *subject);
        if (here == TRUTH_YES)
            return here;
        truth = MAX(truth, here);
    }
    return truth;
}
