/* A Resize between fixed sizes, as a Gather or a product with a stored matrix along each axis. */
#include "fix/lower/speller.h"
#include "shapes/stretch.h"

#include <math.h>

enum { MOST_WEIGHTS = 1 << 20, MOST_INDICES = 1 << 16 };

static const struct value *nearest(struct speller *s, const struct value *x, int axis,
                                   const struct stretch *stretch)
{
    int64_t *indices = NEW_ARRAY(s->arena, int64_t, stretch->to);

    for (int64_t i = 0; i < stretch->to; i++)
        indices[i] = stretch_nearest(stretch, i);
    return spell_with(s, SPELL(s, "Gather", x, spell_ints(s, indices, (size_t)stretch->to)), "axis",
                      axis);
}

static double weight_at(const struct node *node, double distance)
{
    double a = node_attr_float(node, "cubic_coeff_a", -0.75F), d = fabs(distance);

    if (same_text(node_attr_text(node, "mode", ""), "linear"))
        return fmax(0, 1 - d);
    return d <= 1  ? ((a + 2) * d - (a + 3)) * d * d + 1
           : d < 2 ? a * (((d - 5) * d + 8) * d - 4)
                   : 0;
}

static const struct value *interpolated(struct speller *s, const struct value *x, int axis,
                                        const struct stretch *stretch)
{
    double *weights = NEW_ARRAY(s->arena, double, stretch->from * stretch->to);
    int64_t *order = NEW_ARRAY(s->arena, int64_t, s->in->rank);
    int last = s->in->rank - 1;

    for (int64_t i = 0; i < stretch->to; i++) {
        double at = stretch_source(stretch, i);

        for (int k = -1; k <= 2; k++)
            weights[stretch_clamp(stretch, floor(at) + k) * stretch->to + i] +=
                weight_at(s->node, floor(at) + k - at);
    }
    for (int i = 0; i <= last; i++)
        order[i] = i == axis ? last : i == last ? axis : i;

    const struct value *matrix = spell_numbers(s, weights, stretch->from * stretch->to);
    matrix = SPELL(s, "Reshape", matrix, SPELL_INTS(s, stretch->from, stretch->to));
    if (axis == last)
        return SPELL(s, "MatMul", x, matrix);
    x = SPELL(s, "MatMul", spell_transpose(s, x, order, s->in->rank), matrix);
    return spell_transpose(s, x, order, s->in->rank);
}

const struct value *lower_resize(struct speller *s)
{
    bool is_nearest = same_text(node_attr_text(s->node, "mode", "nearest"), "nearest");
    size_t count = 0;
    const double *scales =
        node_input(s->node, 3) ? NULL : fact_reals(s->arena, operand_fact(s, 2), &count);
    struct stretch *stretches = NEW_ARRAY(s->arena, struct stretch, MAX(s->in->rank, 1));
    struct stretch stretch;
    const struct value *x = s->x;

    if (!stretch_read(s->node, &stretch) || node_attr_int(s->node, "antialias", 0) ||
        node_attr_int(s->node, "exclude_outside", 0) || s->in->rank < 1 ||
        s->out->rank != s->in->rank || (!is_nearest && !speller_has_reals(s)) ||
        (!node_input(s->node, 3) && (!scales || count != (size_t)s->in->rank)))
        return NULL;
    for (int axis = 0; axis < s->in->rank; axis++) {
        int64_t from = fixed_size(s->in, axis), to = fixed_size(s->out, axis);

        if (scales ? scales[axis] == 1 : dim_same(s->in->dims[axis], s->out->dims[axis]))
            continue;
        if (from < 1 || to < 1 || to > MOST_INDICES || (!is_nearest && from > MOST_WEIGHTS / to))
            return NULL;
        stretches[axis] = (struct stretch){stretch.placement, stretch.rounding, from, to,
                                           scales ? (float)scales[axis] : (float)to / (float)from};
    }
    for (int axis = 0; axis < s->in->rank; axis++)
        if (stretches[axis].to)
            x = (is_nearest ? nearest : interpolated)(s, x, axis, &stretches[axis]);
    return x;
}
