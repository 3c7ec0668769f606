/* The work of convolutions, matrix products, attention and recurrent layers. */
#include "profile/work.h"
#include "shapes/nn/einsum.h"
#include "shapes/nn/heads.h"
#include "shapes/nn/samples.h"

static struct dim product(struct infer *in, struct dim a, struct dim b)
{
    return dim_mul(in->pool, a, b);
}

/* The elements of an input for each index of its first axis. */
static struct dim slice_count(struct infer *in, uint32_t slot)
{
    const struct fact *fact = infer_input(in, slot);
    return fact->rank < 1 ? DIM_UNKNOWN : dim_product(in->pool, fact->dims + 1, fact->rank - 1);
}

static bool has_formal(const struct infer *in, uint32_t first, const char *const *names)
{
    for (uint32_t slot = first; slot < in->node->n_inputs; slot++)
        if (infer_has_input(in, slot) && word_index(names, infer_input_name(in, slot)) >= 0)
            return true;
    return false;
}

/* A bias, a fused sum and a fused activation each take a step for each element of the output. */
static struct work finish(struct infer *in, struct dim macs, int weights)
{
    int steps = has_formal(in, (uint32_t)weights + 1, WORDS("B", "C", "bias")) +
                has_formal(in, (uint32_t)weights + 1, WORDS("Z", "Sum")) +
                !same_text(infer_attr_text(in, "activation", "none"), "none");
    return (struct work){macs, times(in, output_count(in, 0), steps)};
}

static struct work convolution(struct infer *in, int weights)
{
    struct dim each = slice_count(in, (uint32_t)weights);
    return finish(in, product(in, output_count(in, 0), each), weights);
}

/* Each input element is spread over a kernel of each output channel of its group. */
static struct work transposed_convolution(struct infer *in, int weights)
{
    struct dim each = slice_count(in, (uint32_t)weights);
    return finish(in, product(in, count_of(in, 0), each), weights);
}

static struct work matrix_product(struct infer *in, int right)
{
    int axis = -1;
    if (rank_of(in, 0) > 1 && infer_attr_int(in, "transA", 0))
        axis = infer_attr_int(in, "transBatchA", 0) ? 0 : -2;
    return finish(in, product(in, output_count(in, 0), infer_input_dim(in, 0, axis)), right);
}

static struct dim label_count(struct infer *in, const struct einsum *einsum, uint64_t labels)
{
    struct dim count = einsum->batch_rank < 0
                           ? DIM_UNKNOWN
                           : dim_product(in->pool, einsum->batch, einsum->batch_rank);
    for (; labels; labels &= labels - 1)
        count = product(in, count, einsum->sizes[__builtin_ctzll(labels)]);
    return count;
}

/* Operands are taken in pairs from the left. A pair that sums over no label only multiplies. */
static struct work contraction(struct infer *in, int unused)
{
    struct work work = {dim_const(0), dim_const(0)};
    struct einsum einsum;
    uint32_t count = in->node->n_inputs;
    (void)unused;
    if (!einsum_solve(in, &einsum))
        return (struct work){0};

    uint64_t *needed = NEW_ARRAY(in->arena, uint64_t, count); /* After each operand. */
    needed[count - 1] = einsum.output.set;
    for (uint32_t i = count - 1; i > 0; i--)
        needed[i - 1] = needed[i] | einsum.inputs[i].set;

    uint64_t labels = einsum.inputs[0].set;
    if (count == 1 && labels != needed[0])
        work.element_ops = label_count(in, &einsum, labels);
    for (uint32_t i = 1; i < count; i++) {
        labels |= einsum.inputs[i].set;
        struct dim *kind = labels & ~needed[i] ? &work.macs : &work.element_ops;
        *kind = dim_add(in->pool, *kind, label_count(in, &einsum, labels));
        labels &= needed[i];
    }
    return work;
}

/* Every weight is used once for each step of each sequence; each gate has a bias and a function. */
static struct work recurrence(struct infer *in, int hidden_axis)
{
    enum { X, W, R };
    struct dim steps = product(in, infer_input_dim(in, X, 0), infer_input_dim(in, X, 1));
    struct dim gates =
        product(in, infer_input_dim(in, R, 0), infer_input_dim(in, R, 3 - hidden_axis));
    struct dim recurrent = count_of(in, R);
    return (struct work){product(in, steps, dim_add(in->pool, count_of(in, W), recurrent)),
                         times(in, product(in, steps, gates), 2)};
}

enum { QUERY, KEY };

/* Each query element meets every key, and each output element every value. Masks save nothing. */
static struct work attend(struct infer *in, struct dim query_count, struct dim keys)
{
    const struct fact *y = infer_output(in, 0);
    int64_t heads = infer_attr_int(in, "num_heads", infer_attr_int(in, "q_num_heads", 1));
    if (y->rank < 1)
        return (struct work){0};
    struct dim rows =
        times(in, dim_product(in->pool, y->dims, y->rank - 1), y->rank == 4 ? 1 : heads);
    return (struct work){product(in, dim_add(in->pool, query_count, output_count(in, 0)), keys),
                         times(in, product(in, rows, keys), SOFTMAX_STEPS)};
}

/* The length that an in-place cache has reached is an input; `cached` serves otherwise. */
static struct dim past_length(struct infer *in, uint32_t in_place, struct dim cached)
{
    return infer_has_input(in, in_place) ? infer_input_scalar(in, in_place) : cached;
}

static struct work self_attention(struct infer *in, int past)
{
    enum { INPUT, WEIGHTS, PAST_LENGTH = 6 };
    const struct fact *y = infer_output(in, 0);
    struct dim columns = infer_input_dim(in, WEIGHTS, 1), length = infer_input_dim(in, INPUT, 1);
    struct dim tokens = product(in, infer_input_dim(in, INPUT, 0), length);
    struct dim width =
        y->rank == 3 ? over(in, dim_sub(in->pool, columns, y->dims[2]), 2) : DIM_UNKNOWN;
    struct dim before = cache_length(in, (uint32_t)past, 3);
    if (infer_attr_int(in, "past_present_share_buffer", 0))
        before = past < PAST_LENGTH ? infer_input_scalar(in, PAST_LENGTH) : DIM_UNKNOWN;

    struct dim total = dim_add(in->pool, before, length);
    struct work work = attend(in, product(in, tokens, width), total);
    work.macs = dim_add(in->pool, work.macs, product(in, count_of(in, INPUT), columns));
    work.element_ops = dim_add(in->pool, work.element_ops, product(in, tokens, columns));
    return work;
}

static struct work attention(struct infer *in, int past)
{
    if (in->node->op->signature->domain == DOMAIN_MICROSOFT)
        return self_attention(in, past);
    struct dim total =
        dim_add(in->pool, cache_length(in, (uint32_t)past, 2), infer_input_dim(in, KEY, -2));
    return attend(in, count_of(in, QUERY), total);
}

static struct work multi_head_attention(struct infer *in, int past)
{
    bool is_packed = !infer_has_input(in, KEY);
    struct dim keys = infer_input_dim(in, is_packed ? QUERY : KEY, rank_of(in, KEY) == 4 ? 2 : 1);
    struct dim before = past_length(in, (uint32_t)past + 2, cache_length(in, (uint32_t)past, 2));
    struct dim total = dim_add(in->pool, before, keys);
    return attend(in, is_packed ? output_count(in, 0) : count_of(in, QUERY), total);
}

static struct work group_query_attention(struct infer *in, int total)
{
    struct dim length = infer_input_scalar(in, (uint32_t)total);
    return attend(in, output_count(in, 0), length);
}

/* Each token updates the state, which the delta rules also read, and each query head reads it. */
static struct work linear_attention(struct infer *in, int unused)
{
    const struct fact *state = infer_output(in, 1);
    const char *rule = infer_attr_text(in, "update_rule", "gated_delta");
    (void)unused;
    if (state->rank != 4)
        return (struct work){0};
    struct dim updates = product(in, output_count(in, 1), infer_input_dim(in, QUERY, 1));
    struct dim readout = product(in, output_count(in, 0), state->dims[2]);
    return (struct work){
        dim_add(in->pool, times(in, updates, strstr(rule, "delta") ? 2 : 1), readout),
        times(in, updates, starts_with(rule, "gated"))};
}

/* Each token passes through `k` experts. `stride` is the number of inputs for each layer. */
static struct work experts(struct infer *in, int stride)
{
    enum { FIRST_LAYER = 2, LAYERS = 3 };
    int64_t bits = stride == 2 ? 8 : infer_attr_int(in, "expert_weight_bits", 4);
    struct dim weights = dim_const(0);
    for (uint32_t layer = 0, slot = FIRST_LAYER; layer < LAYERS; layer++, slot += (uint32_t)stride)
        if (infer_has_input(in, slot))
            weights = dim_add(in->pool, weights, slice_count(in, slot));

    struct dim tokens = dim_floor_div(in->pool, count_of(in, 0), infer_input_dim(in, 0, -1));
    struct dim passes = times(in, tokens, infer_attr_int(in, "k", 1));
    return (struct work){product(in, passes, over(in, times(in, weights, 8), bits)), dim_const(0)};
}

static struct work predictor(struct infer *in, int unused)
{
    int64_t vectors = attr_length(in, "support_vectors");
    (void)unused;
    return (struct work){times(in, sample_count(in), vectors + attr_length(in, "coefficients")),
                         times(in, sample_count(in), attr_length(in, "intercepts"))};
}

const struct cost_model product_costs[] = {
    {" Conv ConvInteger DeformConv FusedConv NhwcConv NhwcFusedConv CausalConvWithState ",
     convolution, 1},
    {" QLinearConv ", convolution, 3},
    {" ConvTranspose ConvTransposeWithDynamicPads ", transposed_convolution, 1},
    {" QLinearConvTranspose ", transposed_convolution, 3},
    {" MatMul Gemm MatMulInteger MatMulInteger16 MatMulIntegerToFloat DynamicQuantizeMatMul "
     "MatMulNBits MatMulBnb4 MatMulFpQ4 FusedMatMul FusedMatMulActivation TransposeMatMul "
     "FusedGemm "
     "GemmFastGelu GemmFloat8 CDist ",
     matrix_product, 1},
    {" QOrderedMatMul ", matrix_product, 2},
    {" QLinearMatMul QGemm ", matrix_product, 3},
    {" Einsum ", contraction, 0},
    {" RNN GRU LSTM ", recurrence, 2},
    {" DynamicQuantizeLSTM ", recurrence, 1},
    {" Attention FlexAttention DecoderMaskedSelfAttention ", attention, 4},
    {" QAttention ", self_attention, 8},
    {" MultiHeadAttention ", multi_head_attention, 6},
    {" DecoderMaskedMultiHeadAttention ", multi_head_attention, 5},
    {" GroupQueryAttention ", group_query_attention, 6},
    {" LinearAttention ", linear_attention, 0},
    {" MoE ", experts, 2},
    {" QMoE ", experts, 3},
    {" LinearClassifier LinearRegressor SVMClassifier SVMRegressor ", predictor, 0},
    {0},
};
