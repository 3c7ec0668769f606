/* The way up from the first opsets. Nothing is converted down to them. */
#include "fix/opset/conversion.h"

#include "base/limits.h"

/* Lines input 1 up with input 0 from that axis on, by giving it axes of size 1 at its end. */
static void align_from(struct conversion *c, int64_t axis)
{
    int rank = input_fact(c, 0)->rank, own = input_fact(c, 1)->rank;
    int64_t shape[LIMIT_RANK];

    if (rank < 0 || own < 0) {
        refuse(c, "its operands must be lined up, and their ranks are not known");
        return;
    }
    if (own == 0 || axis + own >= rank)
        return;
    for (int i = 0; i < rank - axis; i++)
        shape[i] = i >= own; /* 0 keeps a size. */
    edit_set_input(c->edit, c->node, 1,
                   add_op(c, "Reshape",
                          VALUES(c->node->inputs[1], edit_ints(c->edit, c->node->graph, shape,
                                                               (size_t)(rank - axis)))));
}

static void broadcast_up(struct conversion *c)
{
    int64_t axis = node_attr_int(c->node, "axis", -1);

    if (axis >= 0 && node_attr_int(c->node, "broadcast", 0))
        align_from(c, axis);
    edit_remove_attr(c->edit, c->node, "axis");
    edit_remove_attr(c->edit, c->node, "broadcast");
}

/* A list of slopes had one for each channel. */
static void prelu_up(struct conversion *c)
{
    if (input_fact(c, 1)->rank == 1)
        align_from(c, 1);
}

static void is_test_up(struct conversion *c)
{
    if (!node_attr_int(c->node, "is_test", 0) && c->node->n_outputs > 1 &&
        node_is(c->node, "BatchNormalization"))
        refuse(c, "it is in training mode");
    if (node_is(c->node, "BatchNormalization"))
        edit_set_outputs(c->edit, c->node, VALUES(c->node->outputs[0]));
    edit_remove_attr(c->edit, c->node, "is_test");
}

static void reshape_up(struct conversion *c)
{
    ints_to_input(c, "shape", 1);
}

static void concat_up(struct conversion *c)
{
    edit_set_int(c->edit, c->node, "axis", node_attr_int(c->node, "axis", 1));
}

static void cast_up(struct conversion *c)
{
    edit_set_int(c->edit, c->node, "to", output_fact(c, 0)->dtype);
}

static void selu_up(struct conversion *c)
{
    edit_set_float(c->edit, c->node, "alpha", node_attr_float(c->node, "alpha", 1.6732F));
    edit_set_float(c->edit, c->node, "gamma", node_attr_float(c->node, "gamma", 1.0507F));
}

static void redefined(struct conversion *c)
{
    refuse(c, "its first version was defined differently");
}

static void split_up(struct conversion *c)
{
    if (node_input(c->node, 1))
        redefined(c);
}

const struct op_change changes_before_7[] = {
    {"Pad", 2, redefined, NULL},
    {"Split", 2, split_up, NULL},
    {"Concat", 4, concat_up, NULL},
    {"Reshape", 5, reshape_up, NULL},
    {"Cast", 6, cast_up, NULL},
    {"Selu", 6, selu_up, NULL},
    {"Tile", 6, redefined, NULL},
    {"Add And Div Equal Gemm Greater Less Mul Or Pow Sub Xor", 7, broadcast_up, NULL},
    {"BatchNormalization Dropout", 7, is_test_up, NULL},
    {"PRelu", 7, prelu_up, NULL},
    {"Upsample", 7, redefined, NULL},
    {0},
};
