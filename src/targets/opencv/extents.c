#include "targets/opencv/blob.h"

static const struct extent unknown = {.rank = -1};

int32_t true_size(const struct importer *importer, struct dim size)
{
    struct dim_pool *pool = importer->inference->pool;
    int64_t number;

    if (dim_is_const(size))
        return narrowed(size.constant);
    if (importer->ones && dim_is_known(size) && !dim_depends_on(pool, size, SYMBOL_DATA) &&
        dim_evaluate(pool, size, importer->ones, &number))
        return narrowed(number);
    return SIZE_UNKNOWN;
}

static struct extent true_list(const struct importer *importer, const struct dim *dims,
                               size_t count)
{
    struct extent extent = {.rank = count > MOST_AXES ? -1 : (int32_t)count};

    for (int i = 0; i < extent.rank; i++)
        extent.at[i] = true_size(importer, dims[i]);
    return extent;
}

struct extent true_extent(const struct importer *importer, const struct value *value)
{
    const struct fact *fact = inference_fact(importer->inference, value);

    return fact->rank < 0 ? unknown : true_list(importer, fact->dims, (size_t)fact->rank);
}

int64_t extent_total(const struct extent *extent, int first, int end)
{
    int64_t total = 1;

    for (int axis = first; axis < end; axis++)
        if (extent->at[axis] < 0 || (total *= extent->at[axis]) > INT32_MAX)
            return -1;
    return extent->rank < 0 ? -1 : total;
}

void extent_widen(struct extent *extent)
{
    if (extent->rank == 1)
        extent->at[extent->rank++] = 1;
    else if (!extent->rank)
        extent->rank = -1;
}

const struct extent *input_extent(struct importer *importer, uint32_t slot)
{
    const struct blob *blob = input_blob(importer, slot);

    if (blob->is_constant ? blob->may_be_layer && blob->extent.rank < 3 && blob->rank < 2
                          : !blob->is_layer)
        return &unknown;
    return importer->folds && blob->is_reshaped ? &unknown : &blob->extent;
}

struct extent input_elements(struct importer *importer, uint32_t slot)
{
    const struct inference *inference = importer->inference;
    const struct blob *blob = input_blob(importer, slot);
    size_t count;

    if (!blob->is_true)
        return blob->elements ? *blob->elements : unknown;

    const struct dim *elements =
        fact_elements(inference_fact(inference, importer->node->inputs[slot]), &count);
    return elements ? true_list(importer, elements, count) : unknown;
}

struct extent listed_operand(struct importer *importer, const char *name)
{
    const struct attr *attr = node_attr(importer->node, name);
    struct extent list = {0};

    if (!attr)
        return node_input(importer->node, 1) ? input_elements(importer, 1) : list;
    if (!attr_holds(attr, ATTR_INTS) || attr->count > MOST_AXES)
        return unknown;
    for (; list.rank < (int)attr->count; list.rank++)
        list.at[list.rank] = narrowed(attr->ints[list.rank]);
    return list;
}
