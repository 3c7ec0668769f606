#include "fix/lower/speller.h"

static const struct {
    const char *op_type;
    lowering *lower;
    int least_opset; /* That has all of what it is spelt with. */
} lowerings[] = {
    {"Affine", lower_affine, 7},
    {"And", lower_logic, 8},
    {"ArgMax", lower_arg, 7},
    {"ArgMin", lower_arg, 7},
    {"Attention", lower_attention, 11},
    {"AveragePool", lower_average_pool, 7},
    {"BatchNormalization", lower_batch_norm, 7},
    {"Cast", lower_cast, 9},
    {"CastLike", lower_cast_like, 7},
    {"Celu", lower_celu, 7},
    {"Conv", lower_window, 7},
    {"ConvTranspose", lower_window, 7},
    {"Crop", lower_crop, 7},
    {"Div", lower_div, 7},
    {"Expand", lower_tile, 8},
    {"Flatten", lower_view, 7},
    {"GRU", lower_recurrent, 8},
    {"Gelu", lower_gelu, 9},
    {"Gemm", lower_gemm, 7},
    {"GreaterOrEqual", lower_comparison, 11},
    {"GroupNormalization", lower_group_norm, 7},
    {"HardSwish", lower_hard_swish, 7},
    {"Hardmax", lower_softmax, 7},
    {"IsNaN", lower_is_nan, 11},
    {"LSTM", lower_recurrent, 8},
    {"LayerNormalization", lower_layer_norm, 7},
    {"LessOrEqual", lower_comparison, 11},
    {"LogSoftmax", lower_softmax, 7},
    {"LpNormalization", lower_lp_norm, 8},
    {"MatMul", lower_matmul, 7},
    {"Max", lower_variadic, 8},
    {"MaxPool", lower_window, 7},
    {"Mean", lower_variadic, 7},
    {"Min", lower_variadic, 8},
    {"Mish", lower_mish, 7},
    {"Not", lower_logic, 8},
    {"OneHot", lower_one_hot, 9},
    {"Or", lower_logic, 8},
    {"PRelu", lower_prelu, 7},
    {"Pad", lower_pad, 7},
    {"RMSNormalization", lower_layer_norm, 7},
    {"ReduceL1", lower_reduction, 7},
    {"ReduceL2", lower_reduction, 7},
    {"ReduceLogSum", lower_reduction, 7},
    {"ReduceSumSquare", lower_reduction, 7},
    {"Resize", lower_resize, 7},
    {"RotaryEmbedding", lower_rotary_embedding, 7},
    {"Shape", lower_shape, 7},
    {"Size", lower_size, 7},
    {"Slice", lower_slice, 10},
    {"Softmax", lower_softmax, 7},
    {"Split", lower_split, 7},
    {"Squeeze", lower_view, 7},
    {"Sum", lower_variadic, 7},
    {"Swish", lower_swish, 7},
    {"Tile", lower_tile, 7},
    {"Trilu", lower_trilu, 11},
    {"Unsqueeze", lower_view, 7},
    {"Xor", lower_logic, 8},
};

/* In a function, an attribute may be the caller's to give. */
static bool is_settled(const struct node *node)
{
    for (uint32_t i = 0; i < node->n_attrs; i++)
        if (node->attrs[i].reference)
            return false;
    return node->op->status == NODE_OPERATOR && !node->is_misfit && node_input(node, 0) &&
           (node_output(node, 0) || node_has(node, OP_RECURRENT));
}

bool lower_node(struct fixer *fixer, const struct node *node, int64_t opset)
{
    size_t i = 0;

    while (i < ARRAY_LEN(lowerings) && !node_is(node, lowerings[i].op_type))
        i++;
    if (i == ARRAY_LEN(lowerings) || opset < lowerings[i].least_opset || !is_settled(node) ||
        fixer_is_faulty(fixer, node))
        return false;

    const struct fact *in = lint_fact(fixer->lint, node->inputs[0]);
    struct speller s = {.fixer = fixer,
                        .edit = fixer->edit,
                        .arena = fixer->arena,
                        .node = node,
                        .opset = opset,
                        .x = node->inputs[0],
                        .in = in,
                        .out = lint_fact(fixer->lint, node_output(node, 0)),
                        .dtype = in->dtype};
    const struct value *result = lowerings[i].lower(&s);

    if (!result)
        return false;
    if (node_output(node, 0))
        edit_replace(fixer->edit, node->outputs[0], result);
    edit_remove(fixer->edit, node);
    fixer_log(fixer, "spelt %s with other operators", node_label(fixer->arena, node));
    return true;
}
