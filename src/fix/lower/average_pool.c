/* An AveragePool as a Pad, a pool without padding, and factors for the windows at the border. */
#include "fix/lower/speller.h"
#include "targets/folding.h"

enum { MOST_FACTORS = 1 << 18 };

struct border {
    int64_t size, count, kernel, stride, before, after;
};

static struct border border_of(const struct speller *s, int index)
{
    const struct attr *pads = node_attr(s->node, "pads");

    return (struct border){fixed_size(s->in, index + 2),
                           fixed_size(s->out, index + 2),
                           attr_item(node_attr(s->node, "kernel_shape"), index, 0),
                           attr_item(node_attr(s->node, "strides"), index, 1),
                           attr_item(pads, index, 0),
                           attr_item(pads, s->in->rank - 2 + index, 0)};
}

/* How many elements of that window count in its average. */
static int64_t n_counted(const struct speller *s, const struct border *axis, int64_t window)
{
    bool counts_pads = node_attr_int(s->node, "count_include_pad", 0);
    int64_t start = window * axis->stride - axis->before;

    return MIN(start + axis->kernel, axis->size + (counts_pads ? axis->after : 0)) -
           (counts_pads ? start : MAX(start, 0));
}

/* For each window, its elements over those that count. Pads the ends as far as the last one goes.
 */
static double *border_factors(const struct speller *s, int64_t *ends, int64_t *total)
{
    double *factors = NEW(s->arena, double);

    *factors = 1;
    *total = 1;
    for (int i = 0; i < s->in->rank - 2; i++) {
        struct border axis = border_of(s, i);

        if (axis.size < 1 || axis.count < 1 || axis.count > MOST_FACTORS / *total ||
            (axis.size | axis.kernel | axis.stride | axis.before | axis.after) >> 24 ||
            attr_item(node_attr(s->node, "dilations"), i, 1) != 1 || n_counted(s, &axis, 0) < 1 ||
            n_counted(s, &axis, axis.count - 1) < 1)
            return NULL;

        double *more = NEW_ARRAY(s->arena, double, *total *axis.count);
        for (int64_t k = 0; k < *total * axis.count; k++)
            more[k] = factors[k / axis.count] * (double)axis.kernel /
                      (double)n_counted(s, &axis, k % axis.count);
        factors = more;
        *total *= axis.count;
        ends[i] = MAX((axis.count - 1) * axis.stride + axis.kernel - axis.size - axis.before, 0);
    }
    return factors;
}

static const struct value *scale_windows(struct speller *s, const struct value *y,
                                         const double *factors, int64_t total)
{
    int64_t *shape = NEW_ARRAY(s->arena, int64_t, s->out->rank), n_ones = 0;

    while (n_ones < total && factors[n_ones] == 1)
        n_ones++;
    if (n_ones == total)
        return y;
    for (int axis = 0; axis < s->out->rank; axis++)
        shape[axis] = axis < 2 ? 1 : fixed_size(s->out, axis);
    return SPELL(s, "Mul", y,
                 SPELL(s, "Reshape", spell_numbers(s, factors, total),
                       spell_ints(s, shape, (size_t)s->out->rank)));
}

const struct value *lower_average_pool(struct speller *s)
{
    const struct attr *pads = node_attr(s->node, "pads");
    bool counts_pads = node_attr_int(s->node, "count_include_pad", 0), is_padded = false;
    int rank = s->in->rank;

    if (rank < (counts_pads ? 3 : 4) ||
        !same_text(node_attr_text(s->node, "auto_pad", "NOTSET"), "NOTSET"))
        return lower_window(s);

    int64_t *all = NEW_ARRAY(s->arena, int64_t, 2 * rank), total = 0;
    for (int i = 0; i < rank - 2; i++) {
        all[2 + i] = attr_item(pads, i, 0);
        all[rank + 2 + i] = attr_item(pads, rank - 2 + i, 0);
        is_padded |= all[2 + i] || all[rank + 2 + i];
    }

    bool needs_factors = is_padded && (!counts_pads || node_attr_int(s->node, "ceil_mode", 0));
    const double *factors = needs_factors ? border_factors(s, all + rank + 2, &total) : NULL;
    if (!factors && (needs_factors || !counts_pads))
        return lower_window(s);

    const struct value *y = is_padded ? SPELL(s, "Pad", s->x) : s->x;
    if (is_padded && s->opset < 11)
        edit_set_ints(s->edit, y->producer, "pads", all, 2 * (size_t)rank);
    else if (is_padded)
        edit_set_input(s->edit, y->producer, 1, spell_ints(s, all, 2 * (size_t)rank));
    y = SPELL(s, "AveragePool", y);
    for (const struct attr *attr = s->node->attrs; attr < s->node->attrs + s->node->n_attrs; attr++)
        if (attr != pads && !name_is(attr->name, "count_include_pad") &&
            !(factors && name_is(attr->name, "ceil_mode")))
            edit_set_attr(s->edit, y->producer, attr->name->text, attr);
    return factors ? scale_windows(s, y, factors, total) : y;
}
