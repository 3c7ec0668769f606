#include "rules/common/constants.h"

/* Searches stay local, so that they are linear over a model and end on a cycle. */
enum { MOST_STEPS_BACK = 16, MOST_SOURCES = 256 };

/* The tensor of an initializer, of any kind of numeric Constant, or of a ConstantOfShape's fill. */
static const struct tensor *constant_tensor(const struct value *value)
{
    const struct node *node = value->producer;
    const struct attr *fill =
        node && node_is(node, "ConstantOfShape") ? node_attr(node, "value") : NULL;

    return !value->is_ambiguous && attr_holds(fill, ATTR_TENSOR) ? fill->tensors[0]
                                                                 : value_tensor(value);
}

/* The earliest value nearby that has the same elements; NULL for none. */
static const struct value *source_of(const struct value *value, bool through_casts)
{
    for (int i = 0; value && !value->is_ambiguous && i < MOST_STEPS_BACK; i++) {
        const struct node *node = value->producer;

        if (!node || !(node_has(node, OP_KEEPS) || (through_casts && node_has(node, OP_CAST))))
            return value;
        value = node_input(node, 0);
    }
    return NULL;
}

static struct constant constant_at(struct lint *lint, const struct value *value)
{
    const struct tensor *tensor = value ? constant_tensor(value) : NULL;

    if (!tensor)
        return (struct constant){0};

    struct tensor_stats stats = weights_stats(lint->weights, tensor);
    return stats.is_known ? (struct constant){value, tensor, stats} : (struct constant){0};
}

struct constant constant_behind(struct lint *lint, const struct value *value)
{
    return constant_at(lint, source_of(value, false));
}

struct constant constant_behind_casts(struct lint *lint, const struct value *value)
{
    return constant_at(lint, source_of(value, true));
}

struct operand_search {
    struct lint *lint;
    const struct node *node;
    operand_check *check;
    int steps_left;
    bool has_found;
};

static void check_sources(struct operand_search *search, const struct value *operand)
{
    const struct value *value = source_of(operand, true);
    struct constant constant = constant_at(search->lint, value);

    if (constant.value) {
        search->has_found = true;
        search->check(search->lint, search->node, &constant);
        return;
    }

    const struct function *function = value && value->input ? value->graph->function : NULL;
    if (!function || function->body != value->graph)
        return;
    for (const struct node *call = model_nodes_of(search->lint->model, function->name->text);
         call && search->steps_left-- > 0; call = call->next_of_op)
        if (call->callee == function)
            check_sources(search,
                          node_input(call, (uint32_t)(value->input - value->graph->inputs)));
}

bool each_constant_operand(struct lint *lint, const struct node *node, const struct value *operand,
                           operand_check *check)
{
    struct operand_search search = {lint, node, check, MOST_SOURCES, false};

    check_sources(&search, operand);
    return search.has_found;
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

bool multiplies_by_non_zero(struct lint *lint, const struct use *use)
{
    struct constant factor = constant_behind_casts(lint, node_input(use->node, !use->slot));

    return factor.stats.lowest > 0 || factor.stats.highest < 0;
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

        if (value->sparse_initializer)
            list_if_float(arena, list, value, value->sparse_initializer->values);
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
                 node_is_among(tensor->node, WORDS("Constant", "ConstantOfShape")))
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
        list_if_float(lint->arena, list, value, value ? constant_tensor(value) : NULL);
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

static void *new_marks(struct lint *lint)
{
    return NEW_ARRAY(lint->arena, const struct rule *, lint->model->n_values);
}

bool is_first_report(struct lint *lint, const struct value *value)
{
    const struct rule **marks = lint_shared(lint, new_marks);
    bool is_first = marks[value->id] != lint->rule;

    marks[value->id] = lint->rule;
    return is_first;
}

const char *constant_label(struct arena *arena, const struct constant *constant)
{
    const struct value *value = constant->value;

    return arena_printf(arena, "%s '%s'",
                        value->producer             ? "constant"
                        : value->sparse_initializer ? "the value list of sparse initializer"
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
