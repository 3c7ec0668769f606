#include "rules/common/selection.h"

enum { MOST_INDICES = 4096, MOST_SPARSE_INDICES = 1 << 22, BLOCK_BYTES = 1 << 14 };

struct list {
    const int64_t *items; /* NULL if it is absent. */
    int64_t count;
};

struct selection {
    int rank;
    const int64_t *dims;
    struct list starts, ends, axes, steps; /* Of a Slice. */
    struct list indices;                   /* Of a Gather, */
    int64_t axis;                          /* along this. */
};

/* False if it is there, and not a constant. */
static bool read_list(struct lint *lint, const struct reading *reading, uint32_t slot,
                      const char *attribute, struct list *list)
{
    const struct attr *attr = frame_attr(reading->frame, reading->node, attribute);
    const struct value *value = node_input(reading->node, slot);
    const struct range *range = lint_range(lint, VIEW_LOCAL, reading->frame, value);

    if (attr_holds(attr, ATTR_INTS))
        *list = (struct list){attr->ints, attr->count};
    else if (range->stored && !range->is_cast &&
             (!range->is_rearranged || range->stored->count == 1))
        *list = (struct list){payload_ints(lint->arena, range->stored, MOST_INDICES),
                              range->stored->count};
    return list->items || !value;
}

static bool is_in_slice(int64_t index, int64_t size, int64_t start, int64_t end, int64_t step)
{
    int64_t least = step > 0 ? 0 : -1, most = step > 0 ? size : size - 1;

    start = MIN(MAX(start < 0 ? start + size : start, 0), most);
    end = MIN(MAX(end < 0 ? end + size : end, least), most);
    if (step == 0)
        return true;
    return (step > 0 ? index >= start && index < end : index <= start && index > end) &&
           (index - start) % step == 0;
}

static int64_t coordinate(const struct selection *selection, int64_t index, int64_t axis)
{
    for (int later = selection->rank - 1; later > axis; later--)
        index /= selection->dims[later];
    return index % selection->dims[axis];
}

/* What cannot be told counts as selected. */
static bool is_selected(const struct selection *s, int64_t index)
{
    for (int64_t i = 0; i < s->starts.count + s->indices.count; i++) {
        int64_t axis = s->indices.items ? s->axis : i < s->axes.count ? s->axes.items[i] : i;

        if (axis < -s->rank || axis >= s->rank)
            return true;
        axis += axis < 0 ? s->rank : 0;

        int64_t at = coordinate(s, index, axis), size = s->dims[axis];
        if (s->indices.items && (s->indices.items[i] == at || s->indices.items[i] == at - size))
            return true;
        if (!s->indices.items && i < s->ends.count &&
            !is_in_slice(at, size, s->starts.items[i], s->ends.items[i],
                         i < s->steps.count ? s->steps.items[i] : 1))
            return false;
    }
    return !s->indices.items;
}

/* Where each stored value of a sparse tensor lies in the dense one; NULL if that is unclear. */
static const int64_t *sparse_places(struct arena *arena, const struct sparse_tensor *sparse)
{
    int64_t *places = sparse->indices
                          ? (int64_t *)payload_ints(arena, sparse->indices, MOST_SPARSE_INDICES)
                          : NULL;
    int64_t count = sparse->values->count;

    if (!places || sparse->indices->rank == 1)
        return places && sparse->indices->count == count ? places : NULL;
    if (sparse->indices->count != count * sparse->rank)
        return NULL;
    for (int64_t i = 0; i < count; i++) {
        uint64_t place = 0;

        for (int axis = 0; axis < sparse->rank; axis++)
            place =
                place * (uint64_t)sparse->dims[axis] + (uint64_t)places[i * sparse->rank + axis];
        places[i] = (int64_t)(place & INT64_MAX);
    }
    return places;
}

static bool selects_any(struct lint *lint, const struct selection *selection,
                        const struct tensor *tensor, const int64_t *places)
{
    struct payload_reader *reader = payload_open(lint->arena, tensor);
    uint64_t block[BLOCK_BYTES / sizeof(uint64_t)];
    int64_t index = 0;

    for (size_t size; (size = payload_next(reader, block, sizeof block));)
        for (size_t i = 0; i < size * 8 / dtype_table[tensor->dtype].bits && index < tensor->count;
             i++, index++)
            if (!isfinite(element_real(tensor->dtype, block, i)) &&
                is_selected(selection, places ? places[index] : index))
                return true;
    return false;
}

bool selects_only_finite(struct lint *lint, const struct reading *reading,
                         const struct constant *constant)
{
    const struct sparse_tensor *sparse = constant->value->extra->sparse_initializer;
    const struct range *range = lint_range(lint, VIEW_LOCAL, reading->frame, reading->value);
    const struct tensor *tensor = constant->tensor;
    struct selection s = {.rank = sparse ? sparse->rank : tensor->rank,
                          .dims = sparse ? sparse->dims : tensor->dims,
                          .axis =
                              attr_as_int(frame_attr(reading->frame, reading->node, "axis"), 0)};
    const int64_t *places = sparse ? sparse_places(lint->arena, sparse) : NULL;

    if (range->source != constant->value || range->is_rearranged || (sparse && !places) ||
        !dtype_is_float(tensor->dtype))
        return false;
    for (int axis = 0; axis < s.rank; axis++)
        if (s.dims[axis] < 1)
            return false;
    if (node_is(reading->node, "Gather"))
        return read_list(lint, reading, 1, "", &s.indices) &&
               !selects_any(lint, &s, tensor, places);
    return node_is(reading->node, "Slice") && read_list(lint, reading, 1, "starts", &s.starts) &&
           read_list(lint, reading, 2, "ends", &s.ends) &&
           read_list(lint, reading, 3, "axes", &s.axes) &&
           read_list(lint, reading, 4, "steps", &s.steps) && !selects_any(lint, &s, tensor, places);
}
