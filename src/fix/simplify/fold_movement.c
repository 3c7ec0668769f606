/* Folding the operators that move elements, and never look at them. */
#include "fix/simplify/fold.h"

#include "base/limits.h"
#include "format/payload.h"

/* Fills `out` with the result as raw_data. */
typedef bool mover(const struct folding *f, char *out);

static size_t width_of(const struct folding *f)
{
    return dtype_table[f->layout.dtype].bits / 8;
}

static const char *bytes_of(const struct folding *f, const struct tensor *tensor)
{
    if (tensor->bytes)
        return (const char *)tensor->bytes;

    size_t size = ((size_t)dtype_bytes(tensor->dtype, tensor->count) + 16) / 16 * 16;
    char *bytes = arena_take(f->scratch, size);
    payload_next(payload_open(f->scratch, tensor), bytes, size);
    return bytes;
}

/* Takes those elements of the first operand. */
static bool pick(const struct folding *f, const int64_t *offsets, char *out)
{
    const char *from = bytes_of(f, f->operands[0]);
    size_t width = width_of(f);

    for (int64_t i = 0; i < f->count; i++) {
        if (offsets[i] < 0 || offsets[i] >= f->operands[0]->count)
            return false;
        memcpy(out + (size_t)i * width, from + (size_t)offsets[i] * width, width);
    }
    return true;
}

static bool pick_strided(const struct folding *f, int64_t first, const int64_t *strides, char *out)
{
    return pick(f, offsets_of(f->scratch, f->layout.rank, f->layout.dims, first, strides), out);
}

static int axis_of(const struct folding *f)
{
    int64_t axis = node_attr_int(f->node, "axis", 0);

    return (int)(axis < 0 ? axis + f->operands[0]->rank : axis);
}

static bool move_transpose(const struct folding *f, char *out)
{
    int64_t axes[LIMIT_RANK], own[MOST_FOLDED_AXES], strides[MOST_FOLDED_AXES];

    if (!permutation_of(f->s, f->node, axes))
        return false;
    strides_of(f->layout.rank, f->operands[0]->dims, own);
    for (int i = 0; i < f->layout.rank; i++)
        strides[i] = own[axes[i]];
    return pick_strided(f, 0, strides, out);
}

static bool move_expand(const struct folding *f, char *out)
{
    return pick(f, broadcast_offsets(f, f->operands[0]), out);
}

static bool move_tile(const struct folding *f, char *out)
{
    int64_t own[MOST_FOLDED_AXES], dims[2 * MOST_FOLDED_AXES], strides[2 * MOST_FOLDED_AXES] = {0};
    const struct tensor *data = f->operands[0];

    strides_of(data->rank, data->dims, own);
    for (int i = 0; i < data->rank; i++) {
        dims[2 * i] = f->layout.dims[i] / data->dims[i];
        dims[2 * i + 1] = data->dims[i];
        strides[2 * i + 1] = own[i];
    }
    return pick(f, offsets_of(f->scratch, 2 * data->rank, dims, 0, strides), out);
}

static bool move_slice(const struct folding *f, char *out)
{
    struct int_list starts = ints_of(f->s, f->node, 1, "starts"),
                    axes = ints_of(f->s, f->node, 3, "axes");
    struct int_list steps = ints_of(f->s, f->node, 4, "steps");
    const struct tensor *data = f->operands[0];
    int64_t strides[MOST_FOLDED_AXES], first = 0;

    if (starts.count < 0 || axes.count < 0 || steps.count < 0)
        return false;
    strides_of(data->rank, data->dims, strides);
    for (int i = 0; i < starts.count; i++) {
        int64_t axis = axes.count ? (axes.items[i] + data->rank) % data->rank : i,
                size = data->dims[axis];
        int64_t start = starts.items[i] < 0 ? starts.items[i] + size : starts.items[i];

        first += MIN(MAX(start, 0), size - 1) * strides[axis];
        strides[axis] *= steps.count && f->layout.dims[axis] > 1 ? steps.items[i] : 1;
    }
    return pick_strided(f, first, strides, out);
}

static bool move_split(const struct folding *f, char *out)
{
    int64_t strides[MOST_FOLDED_AXES], before = 0;

    strides_of(f->layout.rank, f->operands[0]->dims, strides);
    for (uint32_t i = 0; i < f->output; i++)
        before += fact_of(f->s, f->node->outputs[i])->dims[axis_of(f)].constant;
    return pick_strided(f, before * strides[axis_of(f)], strides, out);
}

static bool move_concat(const struct folding *f, char *out)
{
    int64_t strides[MOST_FOLDED_AXES];
    int axis = axis_of(f);

    strides_of(f->layout.rank, f->layout.dims, strides);

    size_t step = (size_t)strides[axis] * width_of(f), row = step * (size_t)f->layout.dims[axis];
    for (uint32_t i = 0; i < f->node->n_inputs; i++) {
        const struct tensor *part = f->operands[i];

        if (!part || !part->count)
            continue;

        const char *from = bytes_of(f, part);
        size_t length = step * (size_t)part->dims[axis];
        for (size_t k = 0; k < (size_t)f->count * width_of(f) / row; k++)
            memcpy(out + k * row, from + k * length, length);
        out += length;
    }
    return true;
}

/* An index that counts from the end if negative; -1 if it is out of range. */
static int64_t wrapped(int64_t index, int64_t size)
{
    return index < -size || index >= size ? -1 : index < 0 ? index + size : index;
}

static bool move_gather(const struct folding *f, char *out)
{
    const struct tensor *data = f->operands[0];
    const int64_t *indices = payload_ints(f->scratch, f->operands[1], INT64_MAX);
    int64_t strides[MOST_FOLDED_AXES], *offsets = NEW_ARRAY(f->scratch, int64_t, f->count);

    strides_of(data->rank, data->dims, strides);

    int64_t run = strides[axis_of(f)], size = data->dims[axis_of(f)],
            n_indices = f->operands[1]->count;
    for (int64_t i = 0; indices && i < f->count; i++) {
        int64_t index = wrapped(indices[i / run % n_indices], size);

        if (index < 0)
            return false;
        offsets[i] = (i / run / n_indices * size + index) * run + i % run;
    }
    return indices && pick(f, offsets, out);
}

static bool move_scatter(const struct folding *f, char *out)
{
    const struct tensor *data = f->operands[0], *places = f->operands[1];
    const int64_t *indices = payload_ints(f->scratch, places, INT64_MAX);
    const char *updates = bytes_of(f, f->operands[2]);
    int64_t strides[MOST_FOLDED_AXES], depth = places->dims[places->rank - 1];

    if (!indices || !depth || !same_text(node_attr_text(f->node, "reduction", "none"), "none"))
        return false;
    strides_of(data->rank, data->dims, strides);
    memcpy(out, bytes_of(f, data), (size_t)f->count * width_of(f));

    size_t length = (size_t)strides[depth - 1] * width_of(f);
    for (const int64_t *place = indices; place < indices + places->count;
         place += depth, updates += length) {
        int64_t offset = 0;

        for (int i = 0; i < depth; i++) {
            if (wrapped(place[i], data->dims[i]) < 0)
                return false;
            offset += wrapped(place[i], data->dims[i]) * strides[i];
        }
        memcpy(out + (size_t)offset * width_of(f), updates, length);
    }
    return true;
}

static bool move_triangle(const struct folding *f, char *out)
{
    struct int_list k = ints_of(f->s, f->node, 1, "k");
    int64_t columns = f->layout.dims[f->layout.rank - 1], rows = f->layout.dims[f->layout.rank - 2];
    int64_t diagonal = k.count > 0 ? k.items[0] : 0;
    bool is_upper = node_attr_int(f->node, "upper", 1);
    const char *from = bytes_of(f, f->operands[0]);

    for (int64_t i = 0; i < f->count; i++) {
        int64_t above = i % columns - i / columns % rows;

        if (is_upper ? above >= diagonal : above <= diagonal)
            memcpy(out + (size_t)i * width_of(f), from + (size_t)i * width_of(f), width_of(f));
    }
    return k.count >= 0;
}

static bool move_fill(const struct folding *f, char *out)
{
    const struct attr *value = node_attr(f->node, "value");

    if (value && !(attr_holds(value, ATTR_TENSOR) && value->tensors[0]->is_readable))
        return false;

    const char *element = value ? bytes_of(f, value->tensors[0]) : NULL;
    for (int64_t i = 0; element && i < f->count; i++)
        memcpy(out + (size_t)i * width_of(f), element, width_of(f));
    return true;
}

static const struct {
    const char *op;
    mover *move;
} movers[] = {
    {"Concat", move_concat},       {"ConstantOfShape", move_fill},
    {"Expand", move_expand},       {"Gather", move_gather},
    {"ScatterND", move_scatter},   {"Slice", move_slice},
    {"Split", move_split},         {"Tile", move_tile},
    {"Transpose", move_transpose}, {"Trilu", move_triangle},
};

const struct tensor *fold_movement(const struct folding *f)
{
    for (size_t i = 0; i < ARRAY_LEN(movers); i++) {
        if (!node_is(f->node, movers[i].op))
            continue;

        char *out = arena_alloc(f->scratch, (size_t)f->count, width_of(f));
        return movers[i].move(f, out) ? store_bytes(f->s->fixer->store, f->s->arena, f->layout, out)
                                      : NULL;
    }
    return NULL;
}
