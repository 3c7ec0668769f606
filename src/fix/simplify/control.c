/* Branches that are always taken, and sequences whose items are known. */
#include "fix/simplify/simplifier.h"

bool take_decided_branch(struct simplifier *s, const struct node *node)
{
    bool is_true = node_is(node, "If") && holds_only(s, node->inputs[0], 1);

    if (!is_true && !(node_is(node, "If") && holds_only(s, node->inputs[0], 0)))
        return false;

    const char *name = is_true ? "then_branch" : "else_branch";
    const struct attr *branch = node_attr(node, name);
    if (!attr_holds(branch, ATTR_GRAPH) || branch->graphs[0]->n_outputs != node->n_outputs)
        return false;
    fixer_log(s->fixer, "replaced %s by its %s, which is always taken", label_of(s, node), name);
    replace_node(s, node, edit_inline(s->edit, node, branch->graphs[0], NO_VALUES));
    s->has_revealed = true;
    return true;
}

static bool take_item(struct simplifier *s, const struct node *node, const struct node *list)
{
    struct int_list position = ints_of(s, node, 1, "position");
    int64_t count = list->n_inputs;

    if (position.count != 1 || position.items[0] < -count || position.items[0] >= count ||
        !bypass_node(s, node, list->inputs[(position.items[0] + count) % count]))
        return false;
    fixer_log(s->fixer, "removed %s, whose item is known", label_of(s, node));
    return true;
}

static bool join_items(struct simplifier *s, const struct node *node, const struct node *list)
{
    if (node_attr_int(node, "new_axis", 0))
        return false;
    fixer_log(s->fixer, "made %s a Concat of the known items", label_of(s, node));
    edit_set_op(s->edit, node, "", "Concat");
    edit_remove_attr(s->edit, node, "new_axis");
    for (uint32_t i = 0; i < list->n_inputs; i++)
        set_operand(s, node, i, list->inputs[i]);
    return true;
}

/* The sequence becomes one of a Split's outputs, which its readers then take directly. */
static bool split_outright(struct simplifier *s, const struct node *node)
{
    const struct value *sequence = node->outputs[0];
    const struct container *known = fact_of(s, sequence)->container;
    int64_t axis = node_attr_int(node, "axis", 0);

    if (!known || !known->items || known->length.constant < 1 || sequence->is_returned ||
        !(node_input(node, 1) || node_attr_int(node, "keepdims", 1)))
        return false;
    for (uint32_t i = 0; i < sequence->n_uses; i++)
        if (!node_is(sequence->uses[i].node, "SequenceAt") ||
            sequence->uses[i].node->graph != node->graph ||
            !value_tensor(sequence->uses[i].node->inputs[1]))
            return false;

    uint32_t count = (uint32_t)known->length.constant;
    int64_t *sizes = NEW_ARRAY(s->arena, int64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct fact *item = &known->items[i];
        int64_t at = axis < 0 ? axis + item->rank : axis;

        if (at < 0 || at >= item->rank || !dim_is_const(item->dims[at]))
            return false;
        sizes[i] = item->dims[at].constant;
    }

    const struct value **parts = NEW_ARRAY(s->arena, const struct value *, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = edit_value(s->edit, node->graph, sequence->name->text);

    const struct node *split = edit_add(s->edit, node->graph, node, "Split",
                                        VALUES(node->inputs[0]), (struct values){parts, count});
    edit_set_int(s->edit, split, "axis", axis);
    if (node->op->opset >= 13)
        set_ints(s, split, 1, sizes, (int)count);
    else
        edit_set_ints(s->edit, split, "split", sizes, count);
    fixer_log(s->fixer, "made %s a Split", label_of(s, node));
    replace_value(s, sequence,
                  edit_op(s->edit, node, "SequenceConstruct", (struct values){parts, count}));
    return true;
}

bool unpack_sequence(struct simplifier *s, const struct node *node)
{
    const struct node *list = producer_in(s, node->graph, node_input(node, 0));

    if (node_is(node, "SplitToSequence"))
        return split_outright(s, node);
    if (!list || !node_is(list, "SequenceConstruct"))
        return false;
    return node_is(node, "SequenceAt")
               ? take_item(s, node, list)
               : node_is(node, "ConcatFromSequence") && join_items(s, node, list);
}
