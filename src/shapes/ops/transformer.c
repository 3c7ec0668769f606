/* ONNX Runtime's operators around a transformer: embeddings, position biases and decoding. */
#include "shapes/nn/quantization.h"
#include "shapes/values/gather.h"

/* The input holds row numbers of a table. */
static bool check_rows(struct infer *in, uint32_t ids, uint32_t table)
{
    return expect_elements(in, ids, table, dim_const(0),
                           plus(in, infer_input_dim(in, table, 0), -1));
}

static void infer_embed_layer_norm(struct infer *in)
{
    enum { IDS, SEGMENT_IDS, WORDS, POSITIONS, SEGMENTS, GAMMA, BETA, MASK, POSITION_IDS };
    if (!expect_rank(in, IDS, 2, 2) || !expect_rank(in, WORDS, 2, 2))
        return;
    struct dim batch = infer_input_dim(in, IDS, 0), length = infer_input_dim(in, IDS, 1);
    struct dim width = infer_input_dim(in, WORDS, 1), rows = infer_input_dim(in, POSITIONS, 0);
    INFER_SHAPE(in, 0, batch, length, width);
    INFER_SHAPE(in, 1, batch);
    INFER_SHAPE(in, 2, batch, length, width);
    if (!expect_same_shape(in, SEGMENT_IDS, IDS) || !expect_same_shape(in, MASK, IDS) ||
        !EXPECT_PARAMETER(in, POSITIONS, WORDS, rows, width) ||
        !EXPECT_PARAMETER(in, SEGMENTS, WORDS, infer_input_dim(in, SEGMENTS, 0), width) ||
        !EXPECT_PARAMETER(in, GAMMA, WORDS, width) || !EXPECT_PARAMETER(in, BETA, WORDS, width) ||
        !check_rows(in, IDS, WORDS))
        return;

    bool is_quantized = in->node->op->signature->name[0] == 'Q'; /* Then scales follow the mask. */
    if (!is_quantized && infer_has_input(in, POSITION_IDS)) {
        if (expect_same_dim(in, IDS, 1, POSITION_IDS, 1, "sequence length"))
            check_rows(in, POSITION_IDS, POSITIONS);
    } else if (!infer_require(in, dim_le(in->pool, length, rows))) {
        fail_between(in, FAULT_INDEX_OUT_OF_RANGE, IDS, POSITIONS,
                     "%s has a sequence length of %s, but %s covers %s positions",
                     operand_text(in, IDS), dim_text(in->pool, length), operand_text(in, POSITIONS),
                     dim_text(in->pool, rows));
    }
}

static void infer_torch_embedding(struct infer *in)
{
    if (expect_rank(in, 0, 2, 2))
        infer_gather(in, 0, 1, 0);
}

static void infer_gather_block_quantized(struct infer *in)
{
    enum { DATA, INDICES, SCALES, ZERO_POINTS };
    const struct fact *data = infer_input(in, DATA);
    int64_t bits = 4, block = 128;
    int axis;
    /* Data in a float format has no packing, and other rules for its blocks. */
    if (dtype_is_float(data->dtype)) {
        infer_gather(in, DATA, INDICES, infer_attr_int(in, "gather_axis", 0));
        return;
    }
    if (data->rank < 0 || !data->dtype || !read_positive(in, "bits", &bits) ||
        !read_block_size(in, &block) ||
        !expect_axis(in, "quantize_axis", infer_attr_int(in, "quantize_axis", 1), data->rank,
                     &axis))
        return;
    if (8 % bits) {
        infer_fail(in, FAULT_ATTRIBUTE_VALUE, "bits is %" PRId64 ", expected 2, 4 or 8", bits);
        return;
    }
    infer_gather(in, DATA, INDICES, infer_attr_int(in, "gather_axis", 0));

    /* A byte holds several values, along the last axis. */
    int64_t packed = data->dtype == DTYPE_UINT8 ? 8 / bits : 1;
    const struct fact bytes = *infer_output(in, 0);
    if (bytes.rank > 0) {
        struct dim *dims = infer_set_rank(in, 0, bytes.rank);
        for (int i = 0; i < bytes.rank; i++)
            dims[i] = times(in, bytes.dims[i], i == bytes.rank - 1 ? packed : 1);
    }

    struct dim *blocks = arena_copy(in->arena, data->dims, (size_t)data->rank, sizeof *blocks);
    blocks[axis] = dim_ceil_div(in->pool, times(in, blocks[axis], packed), dim_const(block));
    if (!expect_shape(in, FAULT_QUANT_PARAM_SHAPE, SCALES, DATA, blocks, data->rank))
        return;
    if (packed > 1)
        blocks[axis] = DIM_UNKNOWN;
    expect_shape(in, FAULT_QUANT_PARAM_SHAPE, ZERO_POINTS, SCALES, blocks, data->rank);
}

static void infer_word_conv_embedding(struct infer *in)
{
    INFER_SHAPE(in, 0, infer_input_dim(in, 0, 0), infer_input_dim(in, 1, 0));
}

static void infer_relative_position_bias(struct infer *in)
{
    struct dim queries, keys;
    if (expect_scalar_from(in, 1, 0, &queries) && expect_scalar_from(in, 2, 0, &keys))
        INFER_SHAPE(in, 0, dim_const(1), infer_input_dim(in, 0, 1), queries, keys);
}

static void infer_gated_position_bias(struct infer *in)
{
    enum { TOKEN_OFFSET = 6 };
    uint32_t tokens = infer_has_input(in, TOKEN_OFFSET) ? TOKEN_OFFSET : 0;
    struct dim length = infer_input_dim(in, tokens, 1);
    int64_t heads = 1;
    if (read_positive(in, "num_heads", &heads))
        INFER_SHAPE(in, 0, infer_input_dim(in, tokens, 0), dim_const(heads), length, length);
}

static void infer_gemma_rotary(struct infer *in)
{
    infer_copy_shape(in, 0, 1);
    infer_copy_shape(in, 1, 3);
}

static void infer_remove_padding(struct infer *in)
{
    if (!expect_rank(in, 0, 3, 3))
        return;
    struct dim batch = infer_input_dim(in, 0, 0), length = infer_input_dim(in, 0, 1);
    INFER_SHAPE(in, 0, infer_data_dependent(in, dim_const(0), dim_mul(in->pool, batch, length)),
                infer_input_dim(in, 0, 2));
    INFER_SHAPE(in, 1, batch, length);
    INFER_SHAPE(in, 2, plus(in, batch, 1));
    INFER_SHAPE(in, 3, dim_const(1));
}

static void infer_restore_padding(struct infer *in)
{
    if (expect_rank(in, 0, 2, 2) && expect_rank(in, 1, 2, 2))
        INFER_SHAPE(in, 0, infer_input_dim(in, 1, 0), infer_input_dim(in, 1, 1),
                    infer_input_dim(in, 0, 1));
}

enum { PROMPT, MAX_LENGTH };

static void infer_greedy_search(struct infer *in)
{
    struct dim length;
    if (expect_scalar_from(in, MAX_LENGTH, 1, &length))
        INFER_SHAPE(in, 0, infer_input_dim(in, PROMPT, 0), length);
}

static void infer_beam_search(struct infer *in)
{
    enum { BEAMS = 3, RETURNED };
    struct dim batch = infer_input_dim(in, PROMPT, 0), length, beams, returned;
    if (!expect_scalar_from(in, MAX_LENGTH, 1, &length) ||
        !expect_scalar_from(in, BEAMS, 1, &beams) ||
        !expect_scalar_from(in, RETURNED, 1, &returned))
        return;
    INFER_SHAPE(in, 0, batch, returned, length);
    INFER_SHAPE(in, 1, batch, returned);
    INFER_SHAPE(in, 2, DIM_UNKNOWN, batch, beams, DIM_UNKNOWN);
}

static void infer_ngram_repeat_block(struct infer *in)
{
    infer_copy_shape(in, 0, 1);
    expect_same_dim(in, 0, 0, 1, 0, "batch size");
}

static void infer_bifurcation_detector(struct infer *in)
{
    INFER_SHAPE(in, 0, infer_data_dependent(in, dim_const(0), DIM_UNKNOWN));
    infer_copy_shape(in, 1, 2);
}

static void infer_dynamic_time_warping(struct infer *in)
{
    INFER_SHAPE(in, 0, dim_const(2), infer_data_dependent(in, dim_const(0), DIM_UNKNOWN));
}

const struct shape_function shapes_transformer[] = {
    {DOMAIN_MICROSOFT, "BeamSearch", infer_beam_search},
    {DOMAIN_MICROSOFT, "BifurcationDetector", infer_bifurcation_detector},
    {DOMAIN_MICROSOFT, "DynamicTimeWarping", infer_dynamic_time_warping},
    {DOMAIN_MICROSOFT, "EmbedLayerNormalization", infer_embed_layer_norm},
    {DOMAIN_MICROSOFT, "GatedRelativePositionBias", infer_gated_position_bias},
    {DOMAIN_MICROSOFT, "GatherBlockQuantized", infer_gather_block_quantized},
    {DOMAIN_MICROSOFT, "GemmaRotaryEmbedding", infer_gemma_rotary},
    {DOMAIN_MICROSOFT, "GreedySearch", infer_greedy_search},
    {DOMAIN_MICROSOFT, "NGramRepeatBlock", infer_ngram_repeat_block},
    {DOMAIN_MICROSOFT, "QEmbedLayerNormalization", infer_embed_layer_norm},
    {DOMAIN_MICROSOFT, "RelativePositionBias", infer_relative_position_bias},
    {DOMAIN_MICROSOFT, "RemovePadding", infer_remove_padding},
    {DOMAIN_MICROSOFT, "RestorePadding", infer_restore_padding},
    {DOMAIN_MICROSOFT, "Sampling", infer_greedy_search},
    {DOMAIN_MICROSOFT, "TorchEmbedding", infer_torch_embedding},
    {DOMAIN_MICROSOFT, "WhisperBeamSearch", infer_beam_search},
    {DOMAIN_MICROSOFT, "WordConvEmbedding", infer_word_conv_embedding},
    {0},
};
