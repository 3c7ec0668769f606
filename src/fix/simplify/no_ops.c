/* Nodes whose result is one of their inputs. */
#include "base/limits.h"
#include "fix/simplify/simplifier.h"
#include "format/payload.h"

#include <stdlib.h>

/* The input that the node passes on, if its result turns out to have that input's type and shape.
 */
typedef const struct value *passes(struct simplifier *s, const struct node *node, double neutral);

static const struct value *first(struct simplifier *s, const struct node *node, double unused)
{
    (void)s, (void)unused;
    return node->inputs[0];
}

static const struct value *if_alone(struct simplifier *s, const struct node *node, double unused)
{
    (void)s, (void)unused;
    return node->n_inputs == 1 && node->n_outputs == 1 ? node->inputs[0] : NULL;
}

static const struct value *beside_right(struct simplifier *s, const struct node *node,
                                        double neutral)
{
    return holds_only(s, node->inputs[1], neutral) ? node->inputs[0] : NULL;
}

static const struct value *beside_either(struct simplifier *s, const struct node *node,
                                         double neutral)
{
    if (holds_only(s, node->inputs[1], neutral) &&
        fact_shapes_are_same(fact_of(s, node->inputs[0]), fact_of(s, node->outputs[0])))
        return node->inputs[0];
    return holds_only(s, node->inputs[0], neutral) ? node->inputs[1] : NULL;
}

static const struct value *chosen(struct simplifier *s, const struct node *node, double unused)
{
    (void)unused;
    return holds_only(s, node->inputs[0], 1)   ? node->inputs[1]
           : holds_only(s, node->inputs[0], 0) ? node->inputs[2]
                                               : NULL;
}

static bool list_holds_only(struct int_list list, int64_t number)
{
    for (int i = 0; i < list.count; i++)
        if (list.items[i] != number)
            return false;
    return list.count >= 0;
}

static const struct value *if_forward(struct simplifier *s, const struct node *node, double unused)
{
    (void)unused;
    return list_holds_only(ints_of(s, node, 4, "steps"), 1) ? node->inputs[0] : NULL;
}

static const struct value *if_unpadded(struct simplifier *s, const struct node *node, double unused)
{
    (void)unused;
    return list_holds_only(ints_of(s, node, 1, "pads"), 0) ? node->inputs[0] : NULL;
}

static const struct value *if_unmoved(struct simplifier *s, const struct node *node, double unused)
{
    int64_t axes[LIMIT_RANK];

    (void)unused;
    if (!permutation_of(s, node, axes))
        return NULL;
    for (int i = 0; i < fact_of(s, node->inputs[0])->rank; i++)
        if (axes[i] != i)
            return NULL;
    return node->inputs[0];
}

static const struct value *if_pointwise(struct simplifier *s, const struct node *node,
                                        double unused)
{
    (void)unused;
    return list_holds_only(ints_of(s, node, 1, "kernel_shape"), 1) &&
                   list_holds_only(ints_of(s, node, 1, "strides"), 1) &&
                   list_holds_only(ints_of(s, node, 1, "pads"), 0)
               ? node->inputs[0]
               : NULL;
}

static const struct value *if_only_part(struct simplifier *s, const struct node *node,
                                        double unused)
{
    const struct value *part = NULL;
    int rank = fact_of(s, node->outputs[0])->rank;
    int64_t axis = node_attr_int(node, "axis", 0);

    (void)unused;
    axis += axis < 0 ? MAX(rank, 0) : 0;
    for (uint32_t i = 0; i < node->n_inputs; i++) {
        const struct fact *fact = fact_of(s, node->inputs[i]);

        if (axis >= 0 && axis < fact->rank && dim_is(fact->dims[axis], 0))
            continue;
        if (part)
            return NULL;
        part = node->inputs[i];
    }
    return part;
}

static const struct value *if_undone(struct simplifier *s, const struct node *node, double unused)
{
    const struct node *inner = producer_in(s, node->graph, node->inputs[0]);

    (void)unused;
    return inner && inner->op->type == node->op->type ? inner->inputs[0] : NULL;
}

static const struct value *if_done(struct simplifier *s, const struct node *node, double unused)
{
    return if_undone(s, node, unused) ? node->inputs[0] : NULL;
}

static const struct value *if_inferring(struct simplifier *s, const struct node *node,
                                        double unused)
{
    (void)unused;
    return !node_input(node, 2) || holds_only(s, node->inputs[2], 0) ? node->inputs[0] : NULL;
}

/* Whether the tuples name each place of the data's first axes, in order. */
static bool lists_every_place(const struct fact *data, const int64_t *tuples, int64_t count,
                              int depth)
{
    for (int64_t row = 0; row < count / depth; row++) {
        int64_t rest = row;

        for (int axis = depth; axis--; rest /= data->dims[axis].constant)
            if (tuples[row * depth + axis] != rest % data->dims[axis].constant)
                return false;
    }
    return true;
}

/* `x[:] = y` is exported as a ScatterND over all of x. */
static const struct value *if_overwritten(struct simplifier *s, const struct node *node,
                                          double unused)
{
    enum { MOST_INDICES = 1 << 21 };
    const struct tensor *indices = stored_tensor(s, node->inputs[1]);
    const struct fact *data = fact_of(s, node->inputs[0]);
    int depth = indices ? indices->rank - 1 : 0;

    (void)unused;
    if (depth < 1 || depth > data->rank || indices->dims[depth] != depth || !indices->count ||
        !same_text(node_attr_text(node, "reduction", "none"), "none"))
        return NULL;
    for (int axis = 0; axis < depth; axis++)
        if (!dim_is(data->dims[axis], indices->dims[axis]))
            return NULL;
    arena_reset(s->scratch);

    const int64_t *tuples = payload_ints(s->scratch, indices, MOST_INDICES);
    return tuples && lists_every_place(data, tuples, indices->count, depth) ? node->inputs[2]
                                                                            : NULL;
}

static const struct no_op {
    const char *op;
    passes *passes;
    double neutral;
    bool keeps_shape; /* Always, so that it need not be known. */
} no_ops[] = {
    {"Add", beside_either, 0, false},
    {"And", beside_either, 1, false},
    {"AveragePool", if_pointwise, 0, true},
    {"Cast", first, 0, true},
    {"CastLike", first, 0, true},
    {"Concat", if_only_part, 0, true},
    {"Div", beside_right, 1, false},
    {"Dropout", if_inferring, 0, true},
    {"Expand", first, 0, false},
    {"Flatten", first, 0, false},
    {"Max", if_alone, 0, true},
    {"MaxPool", if_pointwise, 0, true},
    {"Mean", if_alone, 0, true},
    {"Min", if_alone, 0, true},
    {"Mul", beside_either, 1, false},
    {"Neg", if_undone, 0, true},
    {"Not", if_undone, 0, true},
    {"Or", beside_either, 0, false},
    {"Pad", if_unpadded, 0, true},
    {"Pow", beside_right, 1, false},
    {"Relu", if_done, 0, true},
    {"Reshape", first, 0, false},
    {"ScatterND", if_overwritten, 0, false},
    {"Slice", if_forward, 0, false},
    {"Split", first, 0, false},
    {"Squeeze", first, 0, false},
    {"Sub", beside_right, 0, false},
    {"Sum", if_alone, 0, true},
    {"Tile", first, 0, false},
    {"Transpose", if_unmoved, 0, true},
    {"Where", chosen, 0, false},
};

static int compare_op(const void *op, const void *row)
{
    return strcmp(op, ((const struct no_op *)row)->op);
}

static const struct value *passed_on(struct simplifier *s, const struct node *node)
{
    const struct no_op *row =
        bsearch(node->op->type->text, no_ops, ARRAY_LEN(no_ops), sizeof *row, compare_op);
    const struct value *value = row ? row->passes(s, node, row->neutral) : NULL;
    const struct fact *in = fact_of(s, value), *out = fact_of(s, node->outputs[0]);

    for (uint32_t i = 1; i < node->n_outputs; i++)
        if (readers_of(s, node->outputs[i]))
            return NULL;
    if (!value || !in->dtype || in->dtype != out->dtype)
        return NULL;
    /* -0 + 0 is 0. */
    if ((node_is(node, "Add") || node_is(node, "Sub")) && sign_of_zero_matters(s, node->outputs[0]))
        return NULL;
    /* These turn infinities into the largest number, even from the same type. */
    if (node_has(node, OP_CAST) && dtype_is_float(in->dtype) && dtype_table[in->dtype].bits < 16)
        return NULL;
    return row->keeps_shape || fact_shapes_are_same(in, out) ? value : NULL;
}

bool drop_no_op(struct simplifier *s, const struct node *node)
{
    if (!bypass_node(s, node, node_is(node, "Identity") ? node->inputs[0] : passed_on(s, node)))
        return false;
    fixer_log(s->fixer, "removed %s, which changes nothing", label_of(s, node));
    return true;
}
