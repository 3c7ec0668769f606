#include "rules/common/constants.h"

struct constant constant_of(struct lint *lint, const struct range *range)
{
    struct constant constant = {range->source, range->stored, {0}};

    if (range->stored)
        constant.stats = weights_stats(lint->weights, range->stored);
    return constant.stats.is_known ? constant : (struct constant){0};
}

bool each_constant_operand(struct lint *lint, const struct node *node, const struct value *operand,
                           operand_check *check)
{
    bool has_found = false;

    FOR_RUNS (frame, lint, node) {
        struct constant constant = constant_of(lint, lint_range(lint, VIEW_LOCAL, frame, operand));

        has_found |= constant.value != NULL;
        if (constant.value)
            check(lint, node, &constant);
    }
    return has_found;
}

struct tally computed_find(struct lint *lint, const struct value *value, double from, double to,
                           double *first_value)
{
    const struct fact *fact = lint_fact(lint, value);
    struct tally tally = {0};
    size_t count = 0;

    /* A branch may compute nonsense at just the sizes for which it is not taken. */
    if (!dtype_is_float(fact->dtype) || fact->is_tainted || value->graph->owner)
        return tally;

    const double *reals = fact_reals(lint->arena, fact, &count);
    for (size_t i = 0; reals && i < count; i++) {
        if (reals[i] >= from && reals[i] <= to && !tally.count++) {
            tally.first = i;
            *first_value = reals[i];
        }
    }
    return tally;
}

bool result_matters(struct lint *lint, const struct node *node)
{
    FOR_RUNS (frame, lint, node)
        if (nan_matters(lint_ranges(lint), (struct site){frame, node_output(node, 0)}))
            return true;
    return false;
}

bool multiplies_by_non_zero(struct lint *lint, const struct reading *reading)
{
    const struct value *factor = node_input(reading->node, !reading->slot);

    return !extent_holds(lint_range(lint, VIEW_LOCAL, reading->frame, factor)->extents[FOR_ALL], 0);
}

struct constant_list {
    struct float_constant {
        const struct value *value;
        const struct tensor *tensor;
    } * items;
    size_t count;
};

static void list_if_float(struct arena *arena, struct constant_list *list,
                          const struct value *value, const struct tensor *tensor)
{
    if (value && tensor &&
        (dtype_is_float(tensor->dtype) || dtype_table[tensor->dtype].class == CLASS_COMPLEX))
        *PUSH(arena, list->items, list->count) = (struct float_constant){value, tensor};
}

static void list_sparse_initializers(struct arena *arena, struct constant_list *list,
                                     const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        if (value->extra->sparse_initializer)
            list_if_float(arena, list, value, value->extra->sparse_initializer->values);
    }
}

static void *list_float_constants(struct lint *lint)
{
    const struct model *model = lint->model;
    struct constant_list *list = NEW(lint->arena, struct constant_list);

    for (uint32_t i = 0; i < model->n_tensors; i++) {
        const struct tensor *tensor = model->tensors[i];

        if (!tensor->node)
            list_if_float(lint->arena, list, tensor->value, tensor);
        else if (tensor->dtype != DTYPE_INT64 && /* Most are, and this test is the cheaper. */
                 (node_is(tensor->node, "Constant") || node_is(tensor->node, "ConstantOfShape")))
            list_if_float(lint->arena, list, node_output(tensor->node, 0), tensor);
    }
    for (uint32_t i = 0; model->n_sparse_tensors && i < model->n_graphs; i++)
        list_sparse_initializers(lint->arena, list, model->graphs[i]);
    if (!names_find(&model->names, "value_float") && !names_find(&model->names, "value_floats"))
        return list;
    for (struct node *node = model_nodes_of(model, "Constant"); node; node = node->next_of_op) {
        if (node->n_attrs != 1 ||
            (node->attrs->type != ATTR_FLOAT && node->attrs->type != ATTR_FLOATS))
            continue;

        const struct value *value = node_output(node, 0);
        list_if_float(lint->arena, list, value, value_tensor(value));
    }
    return list;
}

void each_float_constant(struct lint *lint,
                         void (*visit)(struct lint *lint, const struct constant *constant))
{
    const struct constant_list *list = lint_shared(lint, list_float_constants);

    for (size_t i = 0; i < list->count; i++) {
        const struct float_constant *item = &list->items[i];
        struct constant constant = {item->value, item->tensor,
                                    weights_stats(lint->weights, item->tensor)};

        if (constant.stats.is_known)
            visit(lint, &constant);
    }
}

const char *constant_label(struct arena *arena, const struct constant *constant)
{
    const struct value *value = constant->value;

    return arena_printf(arena, "%s '%s'",
                        value->producer                    ? "constant"
                        : value->extra->sparse_initializer ? "the value list of sparse initializer"
                                                           : "initializer",
                        value->name->text);
}

const char *holds_text(struct arena *arena, const struct tensor *tensor, const char *what,
                       struct tally tally)
{
    const char *position = position_text(arena, tensor, tally.first);

    if (tensor->count == 1)
        return arena_printf(arena, "is %s", what);
    if (tally.count == 1)
        return arena_printf(arena, "holds %s at %s", what, position);
    return arena_printf(arena, "holds %s in %s of %s elements, the first at %s", what,
                        text_of_count(arena, tally.count),
                        text_of_count(arena, (uint64_t)tensor->count), position);
}

struct place at_constant(const struct constant *constant, const struct node *node)
{
    struct place place = node ? at_node(node) : at_value(constant->value);

    place.tensor = constant->value->name;
    return place;
}
