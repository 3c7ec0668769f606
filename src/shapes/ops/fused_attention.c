/* ONNX Runtime's attention operators. */
#include "shapes/nn/heads.h"
#include "shapes/nn/quantization.h"

enum { QUERY, KEY, VALUE };

/* An additive bias is [batch or 1, heads or 1, length, total]. */
static bool check_score_bias(struct infer *in, uint32_t slot, const struct heads *query,
                             struct dim total)
{
    const struct dim scores[] = {query->batch, query->count, query->length, total};
    return EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, slot, QUERY, infer_input_dim(in, slot, 0),
                        infer_input_dim(in, slot, 1), query->length, total) &&
           expect_broadcast_to(in, FAULT_BROADCAST, slot, scores, 4);
}

/* A mask of rank 1 holds ends, starts and ends, or those of both sequences and their totals. */
static bool check_mask_offsets(struct infer *in, uint32_t slot, struct dim batch)
{
    struct dim count = infer_input_dim(in, slot, 0), most = plus(in, times(in, batch, 3), 2);
    struct dim is_longest = dim_eq(in->pool, count, most);
    return REQUIRE(in,
                   dim_or(in->pool, is_either(in, count, batch, times(in, batch, 2)), is_longest),
                   FAULT_SHAPE_MISMATCH, slot, QUERY,
                   "%s does not have one or two positions for each sequence of %s",
                   operand_text(in, slot), operand_text(in, QUERY));
}

/* A mask of rank 4 covers the longest sequence, whatever the sizes. */
static bool check_padding_mask(struct infer *in, uint32_t slot, const struct heads *query,
                               struct dim total)
{
    if (rank_of(in, slot) == 1)
        return check_mask_offsets(in, slot, query->batch);
    if (rank_of(in, slot) == 3)
        return EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, slot, QUERY, query->batch, query->length,
                            total);
    if (rank_of(in, slot) != 2)
        return expect_rank(in, slot, 1, 4);
    return expect_broadcast_to(in, FAULT_SHAPE_MISMATCH, slot,
                               (const struct dim[]){query->batch, total}, 2);
}

enum { INPUT, WEIGHTS, BIAS };

/* One matrix projects the input to the query, the key and the value. Gives their widths. */
static bool read_projection(struct infer *in, struct dim widths[3])
{
    const int64_t *given;
    if (!expect_rank(in, WEIGHTS, 2, 2) || !read_list(in, "qkv_hidden_sizes", 3, 1, &given))
        return false;
    if (!given && !expect_parts(in, WEIGHTS, 1, "its projections", 3, widths))
        return false;
    for (int i = 0; i < 3; i++)
        widths[i] = given ? dim_const(given[i]) : widths[0];
    struct dim sum =
        dim_add(in->pool, widths[QUERY], dim_add(in->pool, widths[KEY], widths[VALUE]));
    return EXPECT_PARAMETER(in, WEIGHTS, INPUT, infer_input_dim(in, INPUT, -1), sum) &&
           EXPECT_PARAMETER(in, BIAS, WEIGHTS, sum);
}

static void attend_to_self(struct infer *in, uint32_t mask, uint32_t past, uint32_t score_bias)
{
    struct dim widths[3];
    int64_t count = 1;
    if (!expect_rank(in, INPUT, 3, 3) || !read_positive(in, "num_heads", &count) ||
        !read_projection(in, widths))
        return;

    struct heads heads = {infer_input_dim(in, INPUT, 0), dim_const(count),
                          infer_input_dim(in, INPUT, 1), over(in, widths[KEY], count)};
    INFER_SHAPE(in, 0, heads.batch, heads.length, widths[VALUE]);
    for (int i = 0; i < 3; i++)
        if (!REQUIRE(in, dim_divides(in->pool, heads.count, widths[i]), FAULT_PARAMETER_SHAPE,
                     WEIGHTS, NO_SLOT,
                     "%s projects to a size of %s, expected a multiple of num_heads (%" PRId64 ")",
                     operand_text(in, WEIGHTS), dim_text(in->pool, widths[i]), count))
            return;

    struct dim total = cache_length(in, past, 3);
    if (!EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, past, INPUT, dim_const(2), heads.batch, heads.count,
                      total, heads.size))
        return;
    if (infer_attr_int(in, "past_present_share_buffer", 0)) {
        infer_copy_shape(in, 1, past);
        return;
    }
    total = dim_add(in->pool, total, heads.length);
    INFER_SHAPE(in, 1, dim_const(2), heads.batch, heads.count, total, heads.size);
    if (check_padding_mask(in, mask, &heads, total))
        check_score_bias(in, score_bias, &heads, total);
}

static void infer_self_attention(struct infer *in)
{
    attend_to_self(in, 3, 4, 5);
}

static void infer_quantized_attention(struct infer *in)
{
    enum { INPUT_SCALE = 3, WEIGHT_SCALE, MASK, INPUT_ZERO, WEIGHT_ZERO, PAST };
    struct dim columns = infer_input_dim(in, WEIGHTS, 1);
    attend_to_self(in, MASK, PAST, NO_SLOT);
    if (expect_per_tensor(in, INPUT_SCALE, INPUT_SCALE) &&
        expect_per_tensor(in, INPUT_ZERO, INPUT_ZERO) &&
        expect_per_channel(in, WEIGHT_SCALE, WEIGHTS, columns))
        expect_per_channel(in, WEIGHT_ZERO, WEIGHTS, columns);
}

static void infer_packed_attention(struct infer *in)
{
    struct dim widths[3];
    if (expect_rank(in, INPUT, 2, 2) && read_projection(in, widths))
        INFER_SHAPE(in, 0, infer_input_dim(in, INPUT, 0), widths[VALUE]);
}

/* Projections that are packed together: [batch, length, heads, 2 or 3, size]. */
static struct heads packed_heads(struct infer *in, uint32_t slot)
{
    const struct dim *dims = infer_input(in, slot)->dims;
    return (struct heads){dims[0], dims[2], dims[1], dims[4]};
}

static bool read_multi_head(struct infer *in, struct heads *query, struct heads *key,
                            struct heads *value)
{
    if (rank_of(in, QUERY) == 5) {
        *query = *key = *value = packed_heads(in, QUERY);
        return true;
    }
    if (!expect_rank(in, QUERY, 3, 3) || !read_heads(in, QUERY, "num_heads", query))
        return false;
    if (!infer_has_input(in, KEY)) { /* All three lie side by side in the query. */
        query->size = over(in, query->size, 3);
        *key = *value = *query;
        return true;
    }
    if (rank_of(in, KEY) == 3 && !expect_together(in, KEY, VALUE))
        return false;
    if (rank_of(in, KEY) == 5)
        *key = *value = packed_heads(in, KEY);
    else if (!read_heads(in, KEY, "num_heads", key) || !read_heads(in, VALUE, "num_heads", value))
        return false;
    return check_heads(in, query, key, value) &&
           expect_equal(in, QUERY, query->count, KEY, key->count, "heads");
}

static void infer_multi_head_attention(struct infer *in)
{
    enum { PROJECTION_BIAS = 3, MASK, SCORE_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH };
    struct heads query, key, value;
    if (!read_multi_head(in, &query, &key, &value))
        return;
    struct dim width = dim_mul(in->pool, query.count, value.size);
    INFER_SHAPE(in, 0, query.batch, query.length, width);
    infer_set_dtype(in, 3, infer_input(in, QUERY)->dtype);
    struct dim all =
        dim_add(in->pool, times(in, dim_mul(in->pool, query.count, query.size), 2), width);
    if (!EXPECT_PARAMETER(in, PROJECTION_BIAS, QUERY, all) ||
        !check_caches(in, PAST_KEY, &key, &value))
        return;
    if (infer_has_input(in, PAST_LENGTH)) { /* The caches are updated in place. */
        infer_copy_shape(in, 1, PAST_KEY);
        infer_copy_shape(in, 2, PAST_VALUE);
        return;
    }

    struct dim total = dim_add(in->pool, cache_length(in, PAST_KEY, 2), key.length);
    set_heads(in, 1, &key, total);
    set_heads(in, 2, &value, total);
    INFER_SHAPE(in, 3, query.batch, query.count, query.length, total);
    /* Unlike Attention, it does not stretch a mask. */
    if (rank_of(in, MASK) == 2
            ? EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, MASK, QUERY, query.batch, total)
            : check_padding_mask(in, MASK, &query, total))
        check_score_bias(in, SCORE_BIAS, &query, total);
}

static void infer_decoder_masked_attention(struct infer *in)
{
    enum { PAST_KEY = 5, PAST_VALUE };
    struct heads query, key, value;
    if (!read_multi_head(in, &query, &key, &value))
        return;
    INFER_SHAPE(in, 0, query.batch, query.length, dim_mul(in->pool, query.count, value.size));
    infer_copy_shape(in, 1, PAST_KEY);
    infer_copy_shape(in, 2, PAST_VALUE);
}

static void infer_packed_multi_head_attention(struct infer *in)
{
    struct dim width = rank_of(in, QUERY) == 4 ? dim_mul(in->pool, infer_input_dim(in, QUERY, 1),
                                                         infer_input_dim(in, QUERY, 3))
                                               : infer_input_dim(in, VALUE, 1);
    INFER_SHAPE(in, 0, infer_input_dim(in, QUERY, 0), width);
}

/*
 * The query has more heads than the key and the value; without those two it holds all three. Sets
 * the first output, and gives the heads of the key.
 */
static bool read_grouped(struct infer *in, int rank, struct heads *key)
{
    int64_t n_query, n_shared;
    if (!read_head_counts(in, "num_heads", &n_query, &n_shared) ||
        !expect_rank(in, QUERY, rank, rank) || !expect_together(in, KEY, VALUE))
        return false;

    bool is_packed = !infer_has_input(in, KEY);
    *key = (struct heads){.batch = infer_input_dim(in, QUERY, 0), .count = dim_const(n_shared)};
    if (!expect_parts(in, QUERY, rank - 1, is_packed ? "num_heads + 2*kv_num_heads" : "num_heads",
                      is_packed ? n_query + 2 * n_shared : n_query, &key->size))
        return false;
    set_last_dim(in, 0, QUERY, times(in, key->size, n_query));
    return expect_rank(in, KEY, rank, rank) && expect_same_shape(in, VALUE, KEY) &&
           expect_same_dim(in, QUERY, 0, KEY, 0, "batch size") &&
           expect_equal(in, QUERY, times(in, key->size, n_shared), KEY,
                        infer_input_dim(in, KEY, -1), "the width of the shared heads");
}

enum { TOTAL = 6, COS, SIN };

/* Several new tokens after a cache are possible for one sequence only. */
static bool check_step(struct infer *in, struct dim batch, struct dim total)
{
    struct dim length = infer_input_dim(in, QUERY, 1), one = dim_const(1);
    if (dim_is(length, 0) && !REQUIRE(in, dim_eq(in->pool, total, length), FAULT_SHAPE_MISMATCH,
                                      QUERY, TOTAL, "%s adds no token", operand_text(in, QUERY)))
        return false;
    if (!REQUIRE(in, dim_le(in->pool, length, total), FAULT_SHAPE_MISMATCH, QUERY, TOTAL,
                 "%s adds %s tokens, but total_sequence_length is %s", operand_text(in, QUERY),
                 dim_text(in->pool, length), dim_text(in->pool, total)))
        return false;

    struct dim is_single = dim_eq(in->pool, batch, one);
    if (infer_require_a_case(in, dim_or(in->pool, is_single, is_either(in, length, one, total))))
        return true;
    fail_between(in, FAULT_SHAPE_MISMATCH, QUERY, TOTAL,
                 "%s adds %s of %s tokens, which takes a batch size of 1", operand_text(in, QUERY),
                 dim_text(in->pool, length), dim_text(in->pool, total));
    return false;
}

static bool check_angle_width(struct infer *in, struct dim head_size)
{
    struct dim width = infer_input_dim(in, COS, 1);

    return REQUIRE(in, dim_divides(in->pool, dim_const(8), width), FAULT_PARAMETER_SHAPE, COS,
                   NO_SLOT, "the width of %s is not a multiple of 8", operand_text(in, COS)) &&
           REQUIRE(in, dim_le(in->pool, times(in, width, 2), head_size), FAULT_PARAMETER_SHAPE, COS,
                   QUERY, "%s is wider than half of the head size, %s", operand_text(in, COS),
                   dim_text(in->pool, head_size));
}

static void check_angles(struct infer *in, struct dim total, struct dim head_size)
{
    uint32_t shorter =
        dim_is(dim_lt(in->pool, infer_input_dim(in, SIN, 0), infer_input_dim(in, COS, 0)), 1) ? SIN
                                                                                              : COS;
    struct dim rows = infer_input_dim(in, shorter, 0);

    if (!infer_has_input(in, COS) && infer_attr_int(in, "do_rotary", 0) == 1)
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "do_rotary is set, but there is no cos_cache");
    else if (expect_together(in, COS, SIN) && infer_has_input(in, COS) &&
             expect_rank(in, COS, 2, 2) && expect_rank(in, SIN, 2, 2) &&
             expect_same_dim(in, COS, 1, SIN, -1, "width") && check_angle_width(in, head_size))
        REQUIRE(in, dim_le(in->pool, total, rows), FAULT_INDEX_OUT_OF_RANGE, TOTAL, shorter,
                "total_sequence_length is %s, but %s covers %s positions",
                dim_text(in->pool, total), operand_text(in, shorter), dim_text(in->pool, rows));
}

static void infer_group_query_attention(struct infer *in)
{
    enum { PAST_KEY = 3, PAST_VALUE, LENGTHS };
    struct heads key;
    struct dim total;
    if (!infer_has_input(in, PAST_KEY)) {
        infer_set_dtype(in, 1, infer_input(in, QUERY)->dtype);
        infer_set_dtype(in, 2, infer_input(in, QUERY)->dtype);
    }
    /* A cache that holds only a window has a length of its own. */
    if (!read_grouped(in, 3, &key) || infer_attr_int(in, "sliding_window_cache", 0))
        return;

    struct dim head_size = key.size;
    if (infer_attr_int(in, "kv_cache_bit_width", 0) == 4)
        key.size = infer_input_dim(in, PAST_KEY, 3);
    if (!check_caches(in, PAST_KEY, &key, &key) || !expect_scalar_from(in, TOTAL, 1, &total))
        return;

    /* A cache that is long enough already is updated in place. */
    struct dim length = dim_max(in->pool, total, cache_length(in, PAST_KEY, 2));
    set_heads(in, 1, &key, length);
    set_heads(in, 2, &key, length);
    INFER_SHAPE(in, 3, key.batch, dim_const(infer_attr_int(in, "num_heads", 1)),
                infer_input_dim(in, QUERY, 1), total);
    if (infer_has_output(in, 3) && infer_has_input(in, PAST_KEY) &&
        infer_attr_int(in, "qk_output", 0) == 0)
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS,
                   "output_qk is an output, but qk_output is not set");
    if (expect_count(in, FAULT_SHAPE_MISMATCH, LENGTHS, QUERY, key.batch) &&
        expect_elements(in, LENGTHS, NO_SLOT, dim_const(0), plus(in, length, -1)) &&
        check_step(in, key.batch, total))
        check_angles(in, total, head_size);
}

static void attend_in_place(struct infer *in, int rank)
{
    struct heads key;
    read_grouped(in, rank, &key);
    infer_copy_shape(in, 1, 3);
    infer_copy_shape(in, 2, 4);
}

static void infer_sparse_attention(struct infer *in)
{
    attend_in_place(in, 3);
}

static void infer_paged_attention(struct infer *in)
{
    if (!infer_attr(in, "v_head_size") && !infer_attr(in, "kv_cache_layout"))
        attend_in_place(in, 2);
}

const struct shape_function shapes_fused_attention[] = {
    {DOMAIN_ONNX, "DisentangledAttention_TRT", infer_same_shape},
    {DOMAIN_MICROSOFT, "Attention", infer_self_attention},
    {DOMAIN_MICROSOFT, "DecoderAttention", infer_same_shape},
    {DOMAIN_MICROSOFT, "DecoderMaskedMultiHeadAttention", infer_decoder_masked_attention},
    {DOMAIN_MICROSOFT, "DecoderMaskedSelfAttention", infer_self_attention},
    {DOMAIN_MICROSOFT, "GroupQueryAttention", infer_group_query_attention},
    {DOMAIN_MICROSOFT, "LongformerAttention", infer_same_shape},
    {DOMAIN_MICROSOFT, "MultiHeadAttention", infer_multi_head_attention},
    {DOMAIN_MICROSOFT, "PackedAttention", infer_packed_attention},
    {DOMAIN_MICROSOFT, "PackedMultiHeadAttention", infer_packed_multi_head_attention},
    {DOMAIN_MICROSOFT, "PagedAttention", infer_paged_attention},
    {DOMAIN_MICROSOFT, "QAttention", infer_quantized_attention},
    {DOMAIN_MICROSOFT, "QOrderedAttention", infer_same_shape},
    {DOMAIN_MICROSOFT, "QOrderedLongformerAttention", infer_same_shape},
    {DOMAIN_MICROSOFT, "SparseAttention", infer_sparse_attention},
    {0},
};
