/* A node that can do the work of the one before it, and so read that one's input. */
#include "base/limits.h"
#include "fix/simplify/simplifier.h"

/* Whether the elements stay in order: a view, or a Transpose that moves only axes of size 1. */
static bool is_view(struct simplifier *s, const struct node *node)
{
    const struct fact *in = fact_of(s, node_input(node, 0));
    int64_t axes[LIMIT_RANK], last = -1;

    if (node_has(node, OP_VIEW))
        return !node_is(node, "Identity");
    if (!node_is(node, "Transpose") || !permutation_of(s, node, axes))
        return false;
    for (int i = 0; i < in->rank; i++) {
        if (dim_is(in->dims[axes[i]], 1))
            continue;
        if (axes[i] < last)
            return false;
        last = axes[i];
    }
    return true;
}

/* Whether a Reshape's shape means the same whatever the shape of its input. */
static bool copies_no_size(struct simplifier *s, const struct node *node)
{
    size_t count;
    const struct dim *shape = fact_elements(fact_of(s, node->inputs[1]), &count);

    if (node_attr_int(node, "allowzero", 0))
        return true;
    for (size_t i = 0; shape && i < count; i++)
        if (!dim_is(dim_ne(s->pool, shape[i], dim_const(0)), 1))
            return false;
    return shape;
}

static void clear_attrs(struct simplifier *s, const struct node *node)
{
    while ((node = edit_now(s->edit, node))->n_attrs)
        edit_remove_attr(s->edit, node, node->attrs[0].name->text);
}

static bool join_views(struct simplifier *s, const struct node *node, const struct node *inner)
{
    const struct fact *from = fact_of(s, inner->inputs[0]), *to = fact_of(s, node->outputs[0]);
    bool is_reshape = node_is(node, "Reshape");
    int64_t shape[LIMIT_RANK];

    if (is_reshape && copies_no_size(s, node))
        return true;
    if (!is_reshape && readers_of(s, node->inputs[0]) > 1 && !fact_shapes_are_same(from, to))
        return false;
    if (!spell_reshape(s->pool, from, to, shape))
        return false;
    clear_attrs(s, node);
    edit_set_op(s->edit, node, "", "Reshape");
    set_ints(s, node, 1, shape, to->rank);
    return true;
}

static bool join_transposes(struct simplifier *s, const struct node *node, const struct node *inner)
{
    int64_t outer_axes[LIMIT_RANK], inner_axes[LIMIT_RANK];
    int rank = fact_of(s, node->inputs[0])->rank;

    if (!permutation_of(s, node, outer_axes) || !permutation_of(s, inner, inner_axes) || !rank)
        return false;
    for (int i = 0; i < rank; i++)
        outer_axes[i] = inner_axes[outer_axes[i]];
    edit_set_ints(s->edit, node, "perm", outer_axes, (size_t)rank);
    return true;
}

/* The bits of a whole number that the type holds exactly. */
static int exact_bits(enum dtype dtype)
{
    switch (dtype) {
    case DTYPE_FLOAT16:
        return 11;
    case DTYPE_FLOAT:
        return 24;
    case DTYPE_DOUBLE:
        return 53;
    default:
        return 0;
    }
}

/* Whether a Cast from `wide` gives what one from `narrow` would, for any value of `narrow`. */
static bool is_widening(enum dtype narrow, enum dtype wide, enum dtype last)
{
    int64_t lowest, highest, wide_lowest, wide_highest;

    if (!dtype_int_range(narrow, &lowest, &highest))
        return exact_bits(narrow) && exact_bits(wide) > exact_bits(narrow);
    if (narrow == DTYPE_UINT64)
        return false;
    if (dtype_int_range(wide, &wide_lowest, &wide_highest))
        return wide_lowest <= lowest && highest <= wide_highest;
    /* An integer wraps into a smaller one, where a float does not. */
    return dtype_table[narrow].bits <= exact_bits(wide) &&
           (narrow == DTYPE_BOOL || narrow == last || !dtype_is_integer(last));
}

static bool join_casts(struct simplifier *s, const struct node *node, const struct node *inner)
{
    enum dtype last = fact_of(s, node->outputs[0])->dtype;

    return dtype_table[last].bits >= 8 && is_widening(fact_of(s, inner->inputs[0])->dtype,
                                                      fact_of(s, node->inputs[0])->dtype, last);
}

/* Appends a Slice's starts, ends, axes and steps to four lists. False if they are not constant. */
static bool list_slice(struct simplifier *s, const struct node *node, int64_t lists[4][LIMIT_RANK],
                       int *count, uint64_t *taken)
{
    static const char *const names[] = {"starts", "ends", "axes", "steps"};
    int rank = fact_of(s, node->inputs[0])->rank, length = ints_of(s, node, 1, "starts").count;

    if (length < 0 || *count + length > rank)
        return false;
    for (uint32_t k = 0; k < 4; k++) {
        struct int_list list = ints_of(s, node, k + 1, names[k]);

        if (list.count != length && (list.count || k < 2))
            return false;
        for (int i = 0; i < length; i++)
            lists[k][*count + i] = list.count ? list.items[i] : k == 2 ? i : 1;
    }
    for (int64_t *axis = lists[2] + *count; length--; axis++, ++*count) {
        *axis += *axis < 0 ? rank : 0;
        if (*axis < 0 || *axis >= rank || *taken >> *axis & 1)
            return false;
        *taken |= (uint64_t)1 << *axis;
    }
    return true;
}

static bool join_slices(struct simplifier *s, const struct node *node, const struct node *inner)
{
    int64_t lists[4][LIMIT_RANK];
    uint64_t taken = 0;
    int count = 0;

    if (node->n_inputs < 3 || !list_slice(s, inner, lists, &count, &taken) ||
        !list_slice(s, node, lists, &count, &taken))
        return false;
    for (uint32_t k = 0; k < 4; k++)
        set_ints(s, node, k + 1, lists[k], count);
    return true;
}

static bool transpose_gemm_operand(struct simplifier *s, const struct node *node, uint32_t slot)
{
    const struct node *inner = producer_in(s, node->graph, node->inputs[slot]);
    const char *flag = slot ? "transB" : "transA";
    int64_t axes[LIMIT_RANK];

    if (!inner || !node_is(inner, "Transpose") || fact_of(s, inner->inputs[0])->rank != 2 ||
        !permutation_of(s, inner, axes) || axes[0] != 1)
        return false;
    edit_set_int(s->edit, node, flag, !node_attr_int(node, flag, 0));
    set_operand(s, node, slot, inner->inputs[0]);
    fixer_log(s->fixer, "merged %s into %s", label_of(s, inner), label_of(s, node));
    return true;
}

static bool name_type_of_cast(struct simplifier *s, const struct node *node)
{
    enum dtype dtype = fact_of(s, node->outputs[0])->dtype;

    if (!dtype)
        return false;
    fixer_log(s->fixer, "made %s a Cast to %s", label_of(s, node), dtype_name(dtype));
    set_operand(s, node, 1, NULL);
    edit_set_op(s->edit, node, "", "Cast");
    edit_set_int(s->edit, node, "to", dtype);
    return true;
}

bool shorten_chain(struct simplifier *s, const struct node *node)
{
    const struct node *inner = producer_in(s, node->graph, node_input(node, 0));
    bool is_joined = false;

    if (node_is(node, "Gemm"))
        return transpose_gemm_operand(s, node, 0) || transpose_gemm_operand(s, node, 1);
    if (node_is(node, "CastLike"))
        return name_type_of_cast(s, node);
    if (!inner)
        return false;

    if (inner->op->type == node->op->type && node_is(node, "Transpose"))
        is_joined = join_transposes(s, node, inner);
    else if (inner->op->type == node->op->type && node_is(node, "Cast"))
        is_joined = join_casts(s, node, inner);
    else if (inner->op->type == node->op->type && node_is(node, "Slice"))
        is_joined = join_slices(s, node, inner);
    else if (is_view(s, node) && is_view(s, inner))
        is_joined = join_views(s, node, inner);
    if (!is_joined)
        return false;
    set_operand(s, node, 0, inner->inputs[0]);
    fixer_log(s->fixer, "merged %s into %s", label_of(s, inner), label_of(s, node));
    return true;
}
