/* Layers in forms that some targets lack, as the usual forms. */
#include "fix/lower/speller.h"
#include "targets/folding.h"

/* A vector operand becomes a matrix, and a matrix before a batch becomes a batch of one. */
const struct value *lower_matmul(struct speller *s)
{
    const struct value *a = s->x, *b = s->node->inputs[1];
    const int64_t *shape = fixed_shape(s->arena, s->out);
    int other_rank = operand_fact(s, 1)->rank;

    if (s->in->rank == 2 && other_rank == 3)
        return SPELL(s, "MatMul", spell_on_axes(s, "Unsqueeze", a, &(int64_t){0}, 1), b);
    if (!shape || (s->in->rank != 1 && other_rank != 1) ||
        dim_is(fact_count(s->fixer->lint->pool, s->out), 0))
        return NULL;
    a = s->in->rank == 1 ? SPELL(s, "Reshape", a, SPELL_INTS(s, 1, -1)) : a;
    b = other_rank == 1 ? SPELL(s, "Reshape", b, SPELL_INTS(s, -1, 1)) : b;
    a = SPELL(s, "MatMul", a, b);
    return SPELL(s, "Reshape", a, spell_ints(s, shape, (size_t)s->out->rank));
}

/* A convolution or a pooling along one axis, as one along two of which the first has size 1. */
const struct value *lower_window(struct speller *s)
{
    const int64_t axis = 2;

    if (s->in->rank != 3 || node_output(s->node, 1))
        return NULL;

    const struct value *y =
        SPELL(s, s->node->op->type->text, spell_on_axes(s, "Unsqueeze", s->x, &axis, 1));
    for (uint32_t slot = 1; slot < s->node->n_inputs; slot++)
        edit_set_input(s->edit, y->producer, slot,
                       slot == 1 ? spell_on_axes(s, "Unsqueeze", s->node->inputs[1], &axis, 1)
                                 : s->node->inputs[slot]);
    for (const struct attr *attr = s->node->attrs; attr && attr < s->node->attrs + s->node->n_attrs;
         attr++) {
        const char *name = attr->name->text;

        if (!attr_holds(attr, ATTR_INTS))
            edit_set_attr(s->edit, y->producer, name, attr);
        else if (attr->count == 2 && same_text(name, "pads"))
            edit_set_ints(s->edit, y->producer, name,
                          (const int64_t[]){0, attr->ints[0], 0, attr->ints[1]}, 4);
        else
            edit_set_ints(
                s->edit, y->producer, name,
                (const int64_t[]){!same_text(name, "output_padding"), attr->ints[attr->count - 1]},
                2);
    }
    return spell_on_axes(s, "Squeeze", y, &axis, 1);
}

static int64_t source_of_padding(const char *mode, int64_t at, int64_t size)
{
    int64_t period = same_text(mode, "wrap") ? size : 2 * size - 2;

    if (same_text(mode, "edge") || size == 1)
        return MAX(0, MIN(at, size - 1));
    at = (at % period + period) % period;
    return at < size ? at : period - at;
}

/* Each mode but "constant" repeats elements, as a Gather along each padded axis does. */
const struct value *lower_pad(struct speller *s)
{
    enum { MOST_INDICES = 1 << 18 };
    const char *mode = node_attr_text(s->node, "mode", "constant");
    size_t count;
    const int64_t *pads = speller_list(s, 1, "pads", &count);
    const struct value *y = s->x;
    int rank = s->in->rank;

    if (same_text(mode, "constant") || !pads || rank < 1 || count != 2 * (size_t)rank ||
        node_input(s->node, 3))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        int64_t size = fixed_size(s->in, (int)i % rank);

        if (pads[i] &&
            (pads[i] < 0 || pads[i] > (same_text(mode, "edge") ? MOST_INDICES : size - 1) ||
             size < 1 || size > MOST_INDICES))
            return NULL;
    }
    for (int axis = 0; axis < rank; axis++) {
        if (!pads[axis] && !pads[rank + axis])
            continue;

        int64_t size = fixed_size(s->in, axis), total = pads[axis] + size + pads[rank + axis];
        int64_t *indices = NEW_ARRAY(s->arena, int64_t, total);
        for (int64_t i = 0; i < total; i++)
            indices[i] = source_of_padding(mode, i - pads[axis], size);
        y = spell_with(s, SPELL(s, "Gather", y, spell_ints(s, indices, (size_t)total)), "axis",
                       axis);
    }
    return y;
}

/* A negative index counts from the end, so each class has two. */
const struct value *lower_one_hot(struct speller *s)
{
    enum { MOST_CLASSES = 1 << 16 };
    int64_t axis = node_attr_int(s->node, "axis", -1), depth = fixed_size(s->out, (int)axis);
    int64_t *sizes = NEW_ARRAY(s->arena, int64_t, MAX(s->out->rank, 1));

    if (depth < 1 || depth > MOST_CLASSES || (s->dtype != DTYPE_INT64 && s->dtype != DTYPE_INT32))
        return NULL;
    axis += axis < 0 ? s->out->rank : 0;
    for (int64_t i = axis; i < s->out->rank; i++)
        sizes[i - axis] = i == axis ? depth : 1;

    const struct value *indices = spell_on_axes(s, "Unsqueeze", s->x, &axis, 1), *hits[2],
                       *values[2];
    double *classes = NEW_ARRAY(s->arena, double, depth);
    for (int64_t k = 0; k < 2; k++) {
        for (int64_t i = 0; i < depth; i++)
            classes[i] = (double)(i - k * depth);

        const struct value *row = spell_numbers(s, classes, depth);
        row = SPELL(s, "Reshape", row, spell_ints(s, sizes, (size_t)(s->out->rank - axis)));
        hits[k] = SPELL(s, "Equal", indices, row);
        values[k] = SPELL(s, "Gather", s->node->inputs[2], edit_int(s->edit, s->node->graph, k));
    }
    return SPELL(s, "Where", SPELL(s, "Or", hits[0], hits[1]), values[1], values[0]);
}

/* The next two are experiments that ONNX withdrew. */
const struct value *lower_affine(struct speller *s)
{
    if (!speller_has_reals(s))
        return NULL;

    const struct value *y =
        SPELL(s, "Mul", s->x, spell_number(s, node_attr_float(s->node, "alpha", 1)));
    return SPELL(s, "Add", y, spell_number(s, node_attr_float(s->node, "beta", 0)));
}

/* `border` is left, top, right and bottom; `scale`, if given, is the height and width to keep. */
const struct value *lower_crop(struct speller *s)
{
    const struct attr *border = node_attr(s->node, "border"), *scale = node_attr(s->node, "scale");
    const struct value *y = s->x;
    int64_t ends[2];

    if (!attr_holds(border, ATTR_INTS) || border->count != 4 ||
        (border->ints[0] | border->ints[1] | border->ints[2] | border->ints[3]) < 0)
        return NULL;
    for (int i = 0; i < 2; i++) {
        ends[i] = border->ints[3 - i] ? -border->ints[3 - i] : INT32_MAX;
        if (attr_holds(scale, ATTR_INTS) && scale->count == 2 &&
            !checked_add(border->ints[1 - i], scale->ints[i], &ends[i]))
            return NULL;
    }
    for (int i = 0; i < 2; i++)
        y = spell_slice(s, y, 2 + i, border->ints[1 - i], ends[i]);
    return y;
}

/* Before opset 13, the axes from `axis` on count as one. */
const struct value *lower_softmax(struct speller *s)
{
    if (s->node->op->opset >= 13 || s->in->rank < 2 ||
        (s->in->rank == 2 && node_attr_int(s->node, "axis", 1) % 2))
        return NULL;

    int64_t axis = node_attr_int(s->node, "axis", 1);
    const struct value *rows =
        spell_with(s, SPELL(s, "Flatten", s->x), "axis", axis < 0 ? axis + s->in->rank : axis);
    rows = spell_with(s, SPELL(s, s->node->op->type->text, rows), "axis", 1);
    return SPELL(s, "Reshape", rows, SPELL(s, "Shape", s->x));
}

/* Its bias is added apart. */
const struct value *lower_gemm(struct speller *s)
{
    const char *const flags[] = {"transA", "transB"};
    const struct value *factors[2], *bias = node_input(s->node, 2);
    double alpha = node_attr_float(s->node, "alpha", 1), beta = node_attr_float(s->node, "beta", 1);

    if (!speller_has_reals(s))
        return NULL;
    for (size_t i = 0; i < 2; i++)
        factors[i] = node_attr_int(s->node, flags[i], 0) ? spell_transposed(s, s->node->inputs[i])
                                                         : s->node->inputs[i];

    const struct value *y = spell_times(s, SPELL(s, "MatMul", factors[0], factors[1]), alpha);
    return bias && beta != 0 ? SPELL(s, "Add", y, spell_times(s, bias, beta)) : y;
}
