#include "shapes/control/sequence.h"

const struct container *sequence_input(const struct infer *in, uint32_t slot)
{
    static const struct container unknown = {.element = {.kind = TYPE_TENSOR, .rank = -1}};
    const struct fact *input = infer_input(in, slot);

    return input->kind == TYPE_SEQUENCE ? input->container : &unknown;
}

struct fact sequence_item(struct infer *in, const struct container *sequence, struct dim position)
{
    struct dim_pool *pool = in->pool;
    struct fact item = sequence->element;

    if (sequence->items && dim_is_const(position) && position.constant >= 0 &&
        position.constant < sequence->length.constant)
        return sequence->items[position.constant];
    if (dim_is_known(sequence->chunk) && !dim_is_known(item.dims[sequence->cut_axis])) {
        struct dim *dims = arena_copy(in->arena, item.dims, (size_t)item.rank, sizeof *dims);
        struct dim left = dim_sub(pool, sequence->whole, dim_mul(pool, position, sequence->chunk));

        dims[sequence->cut_axis] = dim_min(pool, sequence->chunk, left);
        item.dims = dims;
    }
    return item;
}

struct fact sequence_of_items(struct infer *in, const struct fact *items, size_t count)
{
    struct fact element = items[0];

    element.contents = NULL;
    for (size_t i = 1; i < count; i++)
        element = fact_join(in->arena, &element, &items[i]);
    /* The items have one type, so any may tell it. */
    for (size_t i = 0; i < count && !element.dtype && !element.container; i++) {
        element.kind = TYPE_TENSOR;
        element.dtype = items[i].dtype;
    }
    return fact_of_container(in->arena, TYPE_SEQUENCE, &element, dim_const((int64_t)count),
                             count <= LIMIT_TRACKED_ELEMENTS ? items : NULL);
}
