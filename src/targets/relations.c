#include "targets/relations.h"

/* A node, with what is known of its values. */
struct site {
    const struct inference *inference;
    struct dim_pool *pool;
    const struct node *node;
};

static const struct fact *input(struct site site, uint32_t slot)
{
    return inference_fact(site.inference, node_input(site.node, slot));
}

/* Counts from the end if negative. */
static struct dim size_of(const struct fact *fact, int64_t axis)
{
    axis += axis < 0 ? fact->rank : 0;
    return axis >= 0 && axis < fact->rank ? fact->dims[axis] : DIM_UNKNOWN;
}

static enum truth proved(struct dim holds)
{
    return dim_is_const(holds) ? truth_of(holds.constant) : TRUTH_UNDECIDED;
}

static const int64_t *ints(struct site site, const char *name, size_t *count)
{
    const struct attr *attr = node_attr(site.node, name);

    *count = attr_holds(attr, ATTR_INTS) ? attr->count : 0;
    return *count ? attr->ints : NULL;
}

static enum truth pads_below_kernel(struct site site)
{
    size_t n_pads, rank;
    const int64_t *pads = ints(site, "pads", &n_pads), *kernel = ints(site, "kernel_shape", &rank);

    for (size_t i = 0; n_pads == 2 * rank && i < n_pads; i++)
        if (pads[i] >= kernel[i % rank])
            return TRUTH_NO;
    return TRUTH_YES;
}

static enum truth has_odd_size(struct site site)
{
    return truth_of(node_attr_int(site.node, "size", 1) % 2);
}

static enum truth keeps_axis(struct site site, int axis)
{
    const struct fact *x = input(site, 0), *scales = input(site, site.node->op->opset < 11 ? 1 : 2);
    const struct fact *y = inference_fact(site.inference, node_output(site.node, 0));
    size_t count = 0;
    const double *values = fact_reals(site.inference->arena, scales, &count);

    if (values && count == (size_t)x->rank && !node_attr(site.node, "axes"))
        return truth_of(values[axis] == 1);
    return proved(dim_eq(site.pool, size_of(x, axis), size_of(y, axis)));
}

/* The channels of an image may come first or last. */
static enum truth resizes_an_image(struct site site)
{
    bool is_linear = same_text(node_attr_text(site.node, "mode", ""), "linear");
    int rank = input(site, 0)->rank;

    if (rank < 0)
        return TRUTH_UNDECIDED;
    if (rank != 4 && !(rank == 5 && is_linear))
        return truth_of(rank == 2 || (rank == 3 && is_linear));

    enum truth batch = keeps_axis(site, 0), first = keeps_axis(site, 1);
    enum truth last = rank == 4 ? keeps_axis(site, 3) : TRUTH_NO;
    return MIN(batch, MAX(first, last));
}

static enum truth pads_below_size(struct site site)
{
    const struct fact *x = input(site, 0);
    size_t count = 0;
    const int64_t *stored = ints(site, "pads", &count);
    const struct dim *given =
        stored ? NULL : fact_elements(site.inference->arena, input(site, 1), &count);
    enum truth truth = TRUTH_YES;

    if ((!stored && !given) || x->rank < 1 || count != 2 * (size_t)x->rank ||
        node_input(site.node, 3))
        return TRUTH_UNDECIDED;
    for (size_t i = 0; i < count; i++) {
        struct dim pad = stored ? dim_const(stored[i]) : given[i];
        enum truth here = proved(dim_lt(site.pool, pad, x->dims[i % (size_t)x->rank]));

        truth = dim_is(pad, 0) ? truth : MIN(truth, here);
    }
    return truth;
}

enum { QUERY, KEY, MASK = 3, PAST_KEY };

static enum truth mask_has_each_query(struct site site)
{
    return proved(
        dim_eq(site.pool, size_of(input(site, MASK), -2), size_of(input(site, QUERY), -2)));
}

static enum truth mask_has_each_key(struct site site)
{
    struct dim total = size_of(input(site, KEY), -2);

    if (node_input(site.node, PAST_KEY))
        total = dim_add(site.pool, total, size_of(input(site, PAST_KEY), -2));
    return proved(dim_eq(site.pool, size_of(input(site, MASK), -1), total));
}

static enum truth has_ordered_bounds(struct site site)
{
    float min = node_attr_float(site.node, "min", 0);

    return truth_of(min <= node_attr_float(site.node, "max", min));
}

static enum truth leaves_no_part_empty(struct site site)
{
    const struct node *node = site.node;
    const struct fact *last =
        inference_fact(site.inference, node_output(node, node->n_outputs - 1));

    return proved(dim_lt(site.pool, dim_const(0), size_of(last, node_attr_int(node, "axis", 0))));
}

static enum truth counts_each_length(struct site site)
{
    size_t count;

    ints(site, "ngram_counts", &count);
    return truth_of(node_attr_int(site.node, "max_gram_length", 0) <= (int64_t)count);
}

static const struct {
    char name[24];
    enum truth (*holds)(struct site site);
} relations[] = {
    {"counts-each-length", counts_each_length},
    {"mask-has-each-key", mask_has_each_key},
    {"mask-has-each-query", mask_has_each_query},
    {"no-empty-part", leaves_no_part_empty},
    {"odd-size", has_odd_size},
    {"ordered-bounds", has_ordered_bounds},
    {"pads-below-kernel", pads_below_kernel},
    {"pads-below-size", pads_below_size},
    {"resizes-an-image", resizes_an_image},
};

int relation_named(struct word name)
{
    for (size_t i = 0; i < ARRAY_LEN(relations); i++)
        if (word_is(name, relations[i].name))
            return (int)i;
    return -1;
}

enum truth relation_holds(int relation, const struct inference *inference, const struct node *node)
{
    return relations[relation].holds((struct site){inference, inference->pool, node});
}
