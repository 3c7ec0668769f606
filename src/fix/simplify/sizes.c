/* Shape arithmetic: what inference knows of a tensor of sizes makes computing it needless. */
#include "base/limits.h"
#include "fix/simplify/fold.h"
#include "shapes/values/element.h"

static const struct tensor *tensor_of_known(struct simplifier *s, const struct fact *fact)
{
    const union element *elements = fact_small_elements(fact);
    union number numbers[LIMIT_TRACKED_ELEMENTS];
    struct layout layout;

    if (!elements || !dtype_can_be_folded(fact->dtype) || !layout_of_fact(s->arena, fact, &layout))
        return NULL;
    for (int i = 0; i < fact_small_count(fact); i++) {
        if (dtype_is_float(fact->dtype) ? elements[i].real.kind != REAL_CONSTANT
                                        : !dim_is_const(elements[i].integer))
            return NULL;
        numbers[i] = dtype_is_float(fact->dtype)
                         ? (union number){.real = elements[i].real.constant}
                         : (union number){.whole = elements[i].integer.constant};
    }
    return store_numbers(s, layout, numbers);
}

bool fold_known_elements(struct simplifier *s, const struct node *node)
{
    const struct value *value = node->outputs[0];
    const struct tensor *tensor =
        node->n_outputs == 1 ? tensor_of_known(s, fact_of(s, value)) : NULL;

    if (!tensor ||
        !bypass_node(s, node, edit_constant(s->edit, node->graph, value->name->text, tensor)))
        return false;
    fixer_log(s->fixer, "replaced %s by its constant result", label_of(s, node));
    return true;
}

static bool is_never_zero(struct dim_pool *pool, struct dim size)
{
    return dim_is(dim_le(pool, dim_const(1), size), 1);
}

bool spell_reshape(struct dim_pool *pool, const struct fact *from, const struct fact *to,
                   int64_t *shape)
{
    int rest = -1;

    for (int i = 0; i < to->rank; i++) {
        if (dim_is_const(to->dims[i]) && to->dims[i].constant > 0) {
            shape[i] = to->dims[i].constant;
        } else if (i < from->rank && dim_same(to->dims[i], from->dims[i])) {
            shape[i] = 0;
        } else if (rest < 0) {
            shape[rest = i] = -1;
        } else {
            return false;
        }
    }
    /* In an empty tensor, nothing decides the -1. */
    for (int i = 0; rest >= 0 && i < to->rank; i++)
        if (i != rest && !is_never_zero(pool, to->dims[i]))
            return false;
    return to->rank >= 0;
}

static bool spell_expand(const struct fact *from, const struct fact *to, int64_t *shape)
{
    for (int i = 0, axis = from->rank - to->rank; from->rank >= 0 && i < to->rank; i++, axis++) {
        if (dim_is_const(to->dims[i]))
            shape[i] = to->dims[i].constant;
        else if (axis >= 0 && dim_same(to->dims[i], from->dims[axis]))
            shape[i] = 1;
        else
            return false;
    }
    return from->rank >= 0 && to->rank >= 0;
}

bool fix_shape_operand(struct simplifier *s, const struct node *node)
{
    const struct value *operand = node_input(node, 1);
    int64_t shape[LIMIT_RANK];
    bool is_reshape = node_is(node, "Reshape");

    if (!operand || !(is_reshape || node_is(node, "Expand")) || stored_tensor(s, operand))
        return false;

    const struct fact *from = fact_of(s, node->inputs[0]), *to = fact_of(s, node->outputs[0]);
    if (is_reshape ? !spell_reshape(s->pool, from, to, shape) : !spell_expand(from, to, shape))
        return false;
    set_ints(s, node, 1, shape, to->rank);
    edit_remove_attr(s->edit, node, "allowzero");
    fixer_log(s->fixer, "gave %s the constant shape %s", label_of(s, node),
              text_of_ints(s->arena, shape, (size_t)to->rank));
    return true;
}
