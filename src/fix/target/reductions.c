/* Reductions whose axes a target wants listed in another way. */
#include "fix/lower/speller.h"
#include "fix/target/mends.h"

/* The node keeps its list, since the axes that were reduced before it have one element left. */
bool reduce_in_stages(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;
    struct speller s = {.fixer = fixer,
                        .edit = fixer->edit,
                        .arena = fixer->arena,
                        .node = node,
                        .opset = node->op->opset,
                        .dtype = lint_fact(fixer->lint, node->inputs[0])->dtype};
    size_t count;
    const int64_t *axes = speller_list(&s, 1, "axes", &count);
    const struct value *value = node->inputs[0];

    /* These two do not give the same when applied twice, and a mean of integers is rounded. */
    if (node_is(node, "ReduceSumSquare") || node_is(node, "ReduceLogSum"))
        return lower_node(fixer, node, node->op->opset);
    if (!axes || (!speller_has_reals(&s) && !node_is(node, "ReduceSum") &&
                  !node_is(node, "ReduceMax") && !node_is(node, "ReduceMin")))
        return false;
    for (size_t i = 0; i + 2 < count; i++)
        value = spell_on_axes(&s, node->op->type->text, value, &axes[i], 1);
    edit_set_input(fixer->edit, node, 0, value);
    fixer_log(fixer, "made %s reduce in stages", node_label(fixer->arena, node));
    return true;
}

bool unlist_axes(struct fixer *fixer, const struct breach *breach)
{
    const struct node *node = breach->subject.node;

    edit_remove_attr(fixer->edit, node, "axes");
    edit_remove_attr(fixer->edit, node, "noop_with_empty_axes");
    if (node_input(node, 1))
        edit_set_input(fixer->edit, node, 1, NULL);
    fixer_log(fixer, "left out the axes of %s, which reduces them all",
              node_label(fixer->arena, node));
    return true;
}
