#include "fix/lower/speller.h"

const struct value *lower_shape(struct speller *s)
{
    if (!node_attr(s->node, "start") && !node_attr(s->node, "end"))
        return NULL;
    return spell_slice(s, SPELL(s, "Shape", s->x), 0, node_attr_int(s->node, "start", 0),
                       node_attr_int(s->node, "end", INT32_MAX));
}

const struct value *lower_size(struct speller *s)
{
    return spell_with(s, SPELL(s, "ReduceProd", SPELL(s, "Shape", s->x)), "keepdims", 0);
}

/* As Slices, where inference has the size of each part. */
const struct value *lower_split(struct speller *s)
{
    int64_t axis = node_attr_int(s->node, "axis", 0), start = 0;
    const struct value *first = NULL;

    axis += axis < 0 ? MAX(s->in->rank, 0) : 0;
    for (uint32_t i = 0; i < s->node->n_outputs; i++)
        if (axis < 0 || axis >= s->in->rank ||
            fixed_size(lint_fact(s->fixer->lint, s->node->outputs[i]), (int)axis) < 0)
            return NULL;
    for (uint32_t i = 0; i < s->node->n_outputs; i++) {
        int64_t end = start + fixed_size(lint_fact(s->fixer->lint, s->node->outputs[i]), (int)axis);
        const struct value *part = spell_slice(s, s->x, (int)axis, start, end);

        if (i)
            edit_replace(s->edit, s->node->outputs[i], part);
        else
            first = part;
        start = end;
    }
    return first;
}

const struct value *lower_trilu(struct speller *s)
{
    bool is_upper = node_attr_int(s->node, "upper", 1);
    const struct value *k = node_input(s->node, 1);

    if (s->in->rank < 2 || !(speller_has_reals(s) || s->dtype == DTYPE_INT32 ||
                             s->dtype == DTYPE_INT64 || s->dtype == DTYPE_BOOL))
        return NULL;
    k = k ? k : edit_int(s->edit, s->node->graph, 0);
    if (is_upper)
        k = SPELL(s, "Sub", k, edit_int(s->edit, s->node->graph, 1));

    const struct value *rows = spell_size(s, s->x, s->in->rank - 2);
    const struct value *above = spell_above(s, rows, spell_size(s, s->x, s->in->rank - 1), k);
    if (s->dtype == DTYPE_BOOL)
        return SPELL(s, "And", s->x, is_upper ? above : SPELL(s, "Not", above));

    const struct value *zero = spell_number(s, 0);
    return SPELL(s, "Where", above, is_upper ? s->x : zero, is_upper ? zero : s->x);
}

/* As a Reshape, where one size at most is free. */
const struct value *lower_view(struct speller *s)
{
    int64_t *sizes = NEW_ARRAY(s->arena, int64_t, MAX(s->out->rank, 1));
    int n_free = 0;

    for (int axis = 0; axis < s->out->rank; axis++) {
        sizes[axis] = fixed_size(s->out, axis);
        n_free += sizes[axis] < 0;
        if (!sizes[axis])
            return NULL;
    }
    if (s->out->rank < 0 || n_free > 1)
        return NULL;
    return SPELL(s, "Reshape", s->x, spell_ints(s, sizes, (size_t)s->out->rank));
}

/* ArgMax or ArgMin that keeps its axis, which is then dropped. */
const struct value *lower_arg(struct speller *s)
{
    int64_t axis = node_attr_int(s->node, "axis", 0);

    if (node_attr_int(s->node, "keepdims", 1) || node_attr_int(s->node, "select_last_index", 0) ||
        s->in->rank < 1)
        return NULL;
    axis += axis < 0 ? s->in->rank : 0;
    return spell_on_axes(s, "Squeeze",
                         spell_with(s, SPELL(s, s->node->op->type->text, s->x), "axis", axis),
                         &axis, 1);
}

/* Also an Expand that adds no axis: as a Gather along each axis that is repeated. */
const struct value *lower_tile(struct speller *s)
{
    enum { MOST_INDICES = 1 << 16 };
    const struct value *y = s->x;

    if (s->in->rank < 0 || s->in->rank != s->out->rank)
        return NULL;
    for (int axis = 0; axis < s->in->rank; axis++)
        if (!dim_same(s->in->dims[axis], s->out->dims[axis]) &&
            (fixed_size(s->in, axis) < 1 || fixed_size(s->out, axis) < 1 ||
             fixed_size(s->out, axis) > MOST_INDICES))
            return NULL;
    for (int axis = 0; axis < s->in->rank; axis++) {
        if (dim_same(s->in->dims[axis], s->out->dims[axis]))
            continue;

        int64_t count = fixed_size(s->out, axis), *indices = NEW_ARRAY(s->arena, int64_t, count);
        for (int64_t i = 0; i < count; i++)
            indices[i] = i % fixed_size(s->in, axis);
        y = spell_with(s, SPELL(s, "Gather", y, spell_ints(s, indices, (size_t)count)), "axis",
                       axis);
    }
    return y;
}

/* One that steps backwards along one axis, as a Gather. */
const struct value *lower_slice(struct speller *s)
{
    enum { MOST_INDICES = 1 << 16 };
    size_t n_starts, n_axes, n_steps;
    const int64_t *start = speller_list(s, 1, "starts", &n_starts);
    const int64_t *axes = speller_list(s, 3, "axes", &n_axes);
    const int64_t *step = speller_list(s, 4, "steps", &n_steps);

    if (!start || !axes || !step || n_starts != 1 || n_steps != 1 || *step >= 0 ||
        *step < -MOST_INDICES || (n_axes && (*axes < -s->in->rank || *axes >= s->in->rank)))
        return NULL;

    int axis = n_axes ? (int)*axes : 0;
    int64_t size = fixed_size(s->in, axis), count = fixed_size(s->out, axis);
    if (size < 1 || count < 1 || count > MOST_INDICES)
        return NULL;

    int64_t first = MAX(MIN(*start < 0 ? *start + size : *start, size - 1), 0);
    int64_t *indices = NEW_ARRAY(s->arena, int64_t, count);
    for (int64_t i = 0; i < count; i++)
        indices[i] = first + i * *step;
    return spell_with(s, SPELL(s, "Gather", s->x, spell_ints(s, indices, (size_t)count)), "axis",
                      axis);
}
