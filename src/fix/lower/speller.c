#include "fix/lower/speller.h"

bool speller_has_reals(const struct speller *s)
{
    return dtype_is_float(s->dtype) && dtype_table[s->dtype].bits >= 16;
}

int64_t fixed_size(const struct fact *fact, int axis)
{
    axis += axis < 0 ? fact->rank : 0;
    return axis >= 0 && axis < fact->rank && dim_is_const(fact->dims[axis])
               ? fact->dims[axis].constant
               : -1;
}

int64_t *fixed_shape(struct arena *arena, const struct fact *fact)
{
    int64_t *sizes = fact->rank < 0 ? NULL : NEW_ARRAY(arena, int64_t, fact->rank + 1);

    for (int axis = 0; axis < fact->rank; axis++)
        if ((sizes[axis] = fixed_size(fact, axis)) < 0)
            return NULL;
    return sizes;
}

const int64_t *speller_list(const struct speller *s, uint32_t slot, const char *name, size_t *count)
{
    const struct attr *attr = node_attr(s->node, name);

    *count = 0;
    if (attr_holds(attr, ATTR_INTS)) {
        *count = attr->count;
        return attr->ints;
    }

    const struct dim *elements = fact_elements(operand_fact(s, slot), count);
    if (!elements)
        return node_input(s->node, slot) ? NULL : NEW(s->arena, int64_t);

    int64_t *list = NEW_ARRAY(s->arena, int64_t, *count + 1);
    for (size_t i = 0; i < *count; i++) {
        if (!dim_is_const(elements[i]))
            return NULL;
        list[i] = elements[i].constant;
    }
    return list;
}

const struct value *spell_number(struct speller *s, double number)
{
    return edit_scalar(s->edit, s->node->graph, s->dtype, number);
}

const struct value *spell_numbers(struct speller *s, const double *numbers, int64_t count)
{
    return edit_reals(s->edit, s->node->graph, "numbers", s->dtype, numbers, (size_t)count);
}

const struct value *spell_ints(struct speller *s, const int64_t *values, size_t count)
{
    return edit_ints(s->edit, s->node->graph, values, count);
}

const struct value *spell_with(struct speller *s, const struct value *value, const char *name,
                               int64_t number)
{
    edit_set_int(s->edit, value->producer, name, number);
    return value;
}

const struct value *spell_cast(struct speller *s, const struct value *value, enum dtype from,
                               enum dtype to)
{
    return from == to ? value : edit_cast(s->edit, s->node, value, to);
}

const struct value *spell_on_axes(struct speller *s, const char *op_type, const struct value *value,
                                  const int64_t *axes, size_t count)
{
    if (!count)
        return SPELL(s, op_type, value);
    if (!op_attribute(op_find(DOMAIN_ONNX, op_type, s->opset), "axes"))
        return SPELL(s, op_type, value, spell_ints(s, axes, count));
    value = SPELL(s, op_type, value);
    edit_set_ints(s->edit, value->producer, "axes", axes, count);
    return value;
}

const struct value *spell_slice(struct speller *s, const struct value *value, int axis,
                                int64_t start, int64_t end)
{
    const char *const names[] = {"starts", "ends", "axes"};
    const int64_t numbers[] = {start, end, axis};
    const struct value *slice = SPELL(s, "Slice", value);

    for (uint32_t i = 0; i < ARRAY_LEN(names); i++) {
        if (s->opset < 10)
            edit_set_ints(s->edit, slice->producer, names[i], &numbers[i], 1);
        else
            edit_set_input(s->edit, slice->producer, i + 1, spell_ints(s, &numbers[i], 1));
    }
    return slice;
}

const struct value *spell_transpose(struct speller *s, const struct value *value,
                                    const int64_t *order, int rank)
{
    value = SPELL(s, "Transpose", value);
    edit_set_ints(s->edit, value->producer, "perm", order, (size_t)rank);
    return value;
}

const struct value *spell_transposed(struct speller *s, const struct value *matrix)
{
    return spell_transpose(s, matrix, (const int64_t[]){1, 0}, 2);
}

const struct value *spell_times(struct speller *s, const struct value *value, double factor)
{
    return factor == 1 ? value : SPELL(s, "Mul", value, spell_number(s, factor));
}

const struct value *spell_size(struct speller *s, const struct value *value, int axis)
{
    const struct value *shape = SPELL(s, "Shape", value);

    return SPELL(s, "Gather", shape, edit_int(s->edit, s->node->graph, axis));
}

const struct value *spell_above(struct speller *s, const struct value *rows,
                                const struct value *columns, const struct value *diagonal)
{
    const struct value *zero = edit_int(s->edit, s->node->graph, 0);
    const struct value *one = edit_int(s->edit, s->node->graph, 1);
    const struct value *row = SPELL(s, "Range", zero, rows, one);

    row = spell_on_axes(s, "Unsqueeze", row, (const int64_t[]){1}, 1);

    const struct value *column = SPELL(s, "Range", zero, columns, one);
    return SPELL(s, "Greater", SPELL(s, "Sub", column, row), diagonal);
}
