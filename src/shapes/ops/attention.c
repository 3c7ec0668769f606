/* Attention and rotary embeddings as ONNX defines them. */
#include "shapes/nn/heads.h"
#include "shapes/walk.h"

enum { QUERY, KEY, VALUE };

static bool read_projections(struct infer *in, struct heads *query, struct heads *key,
                             struct heads *value)
{
    return read_heads(in, QUERY, "q_num_heads", query) &&
           read_heads(in, KEY, "kv_num_heads", key) && read_heads(in, VALUE, "kv_num_heads", value);
}

static bool check_ranks(struct infer *in, int rank)
{
    return rank < 0 || (expect_rank(in, QUERY, rank, rank) && expect_rank(in, KEY, rank, rank) &&
                        expect_rank(in, VALUE, rank, rank));
}

static void set_result(struct infer *in, const struct heads *query, const struct heads *value)
{
    if (rank_of(in, QUERY) == 4)
        INFER_SHAPE(in, 0, query->batch, query->count, query->length, value->size);
    else if (rank_of(in, QUERY) == 3)
        INFER_SHAPE(in, 0, query->batch, query->length,
                    dim_mul(in->pool, query->count, value->size));
}

static bool check_mask(struct infer *in, uint32_t mask, const struct heads *query, struct dim total)
{
    struct dim scores[] = {query->batch, query->count, query->length, total};
    struct dim width = infer_input_dim(in, mask, -1);
    /* From opset 24 a short mask is padded. */
    if (in->opset >= 24 && rank_of(in, mask) > 0 &&
        infer_require(in, dim_le(in->pool, width, dim_max(in->pool, total, dim_const(1)))))
        scores[3] = width;
    return expect_broadcast_to(in, FAULT_BROADCAST, mask, scores, 4);
}

/* The attribute is for inputs of rank 3, but one that is given must be true. */
static bool check_head_count(struct infer *in, uint32_t slot, const char *name,
                             const struct heads *heads)
{
    int64_t stated = infer_attr_int(in, name, 0);

    return stated <= 0 || rank_of(in, slot) != 4 ||
           REQUIRE_EQUAL(in, heads->count, dim_const(stated), FAULT_SHAPE_MISMATCH, slot, NO_SLOT,
                         "%s is %" PRId64 ", but %s has %s heads", name, stated,
                         operand_text(in, slot), dim_text(in->pool, heads->count));
}

static void infer_attention(struct infer *in)
{
    enum { MASK = 3, PAST_KEY, PAST_VALUE, LENGTHS };
    struct heads query, key, value;
    if (!read_projections(in, &query, &key, &value) || !check_ranks(in, rank_of(in, QUERY)) ||
        !check_heads(in, &query, &key, &value) ||
        !check_head_count(in, QUERY, "q_num_heads", &query) ||
        !check_head_count(in, KEY, "kv_num_heads", &key))
        return;
    set_result(in, &query, &value);
    if (!check_caches(in, PAST_KEY, &key, &value))
        return;

    struct dim total = dim_add(in->pool, cache_length(in, PAST_KEY, 2), key.length);
    set_heads(in, 1, &key, total);
    set_heads(in, 2, &value, total);
    INFER_SHAPE(in, 3, query.batch, query.count, query.length, total);
    if (expect_attr_range(in, "qk_matmul_output_mode", 0, 3) && check_mask(in, MASK, &query, total))
        EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, LENGTHS, QUERY, query.batch);
}

/* A modifier maps the scores to a tensor of the same type and shape. */
static void infer_modifier(struct infer *in, const char *name, const struct fact *scores)
{
    const struct graph *graph = walk_subgraph(in, name);
    if (!graph)
        return;
    if (graph->n_inputs != 1 || graph->n_outputs != 1) {
        infer_fail(in, FAULT_SUBGRAPH_SIGNATURE,
                   "%s has %" PRIu32 " input%s and %" PRIu32 " output%s, expected one of each",
                   name, graph->n_inputs, plural(graph->n_inputs), graph->n_outputs,
                   plural(graph->n_outputs));
        return;
    }
    walk_bind(in->walk, graph, 0, scores);
    walk_region(in, graph, &(struct region){.runs = dim_const(1)}, PASS_FINAL);

    const struct fact *result = walk_result(in->walk, graph, 0);
    bool fits = !fact_types_differ(result, scores) && (result->rank < 0 || result->rank == 4);
    for (int i = 0; fits && i < result->rank; i++)
        fits = infer_require_equal(in, result->dims[i], scores->dims[i]);
    if (!fits)
        infer_fail(in, FAULT_SHAPE_MISMATCH, "%s returns %s, expected %s like its input", name,
                   fact_text(in->arena, in->pool, result), fact_text(in->arena, in->pool, scores));
}

static void infer_flex_attention(struct infer *in)
{
    struct heads query, key, value;
    if (!check_ranks(in, 4) || !read_projections(in, &query, &key, &value) ||
        !check_heads(in, &query, &key, &value))
        return;
    INFER_SHAPE(in, 0, query.batch, query.count, query.length, value.size);

    enum dtype dtype = infer_input(in, QUERY)->dtype;
    if (dtype && dtype != DTYPE_DOUBLE)
        dtype = DTYPE_FLOAT;
    const struct dim dims[] = {query.batch, query.count, query.length, key.length};
    struct fact scores = fact_of_tensor_type(infer_attr_dtype(in, "softmax_precision", dtype));
    scores.rank = 4;
    scores.dims = arena_copy(in->arena, dims, 4, sizeof *dims);
    infer_modifier(in, "score_mod", &scores);
    infer_modifier(in, "prob_mod", &scores);
}

/* A gate is [batch, length, width], and is given exactly when the update rule uses it. */
static bool check_gate(struct infer *in, uint32_t slot, bool is_used, struct dim narrow,
                       struct dim wide)
{

    if (is_used != infer_has_input(in, slot)) {
        fail_between(in, FAULT_OPERATOR_ARGUMENTS, slot, NO_SLOT, "update_rule '%s' %s %s",
                     infer_attr_text(in, "update_rule", "gated_delta"),
                     is_used ? "needs the input" : "takes no", infer_input_name(in, slot));
        return false;
    }
    struct dim width = infer_input_dim(in, slot, -1);
    return !is_used ||
           (EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, slot, QUERY, infer_input_dim(in, QUERY, 0),
                         infer_input_dim(in, QUERY, 1), width) &&
            REQUIRE(in, is_either(in, width, narrow, wide), FAULT_SHAPE_MISMATCH, slot, KEY,
                    "the last axis of %s is %s, expected %s or %s", operand_text(in, slot),
                    dim_text(in->pool, width), dim_text(in->pool, narrow),
                    dim_text(in->pool, wide)));
}

static void infer_linear_attention(struct infer *in)
{
    enum { STATE = 3, DECAY, BETA };
    enum { GATED = 1, DELTA = 2 };
    struct heads query, key, value;
    int64_t n_query, n_shared;
    int rule = infer_attr_choice(in, "update_rule",
                                 WORDS("linear", "gated", "delta", "gated_delta"), GATED | DELTA);
    if (!infer_has_input(in, STATE))
        infer_set_dtype(in, 1, infer_input(in, QUERY)->dtype);
    if (rule < 0 || !read_head_counts(in, "q_num_heads", &n_query, &n_shared) ||
        !check_ranks(in, 3) || !read_projections(in, &query, &key, &value) ||
        !check_heads(in, &query, &key, &value) ||
        !expect_same_dim(in, QUERY, 1, KEY, 1, "sequence length"))
        return;

    struct dim shared = dim_const(n_shared);
    set_result(in, &query, &value);
    INFER_SHAPE(in, 1, infer_either(query.batch, infer_input_dim(in, STATE, 0)), shared,
                infer_either(query.size, infer_input_dim(in, STATE, 2)),
                infer_either(value.size, infer_input_dim(in, STATE, 3)));
    if (EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, STATE, KEY, query.batch, shared, query.size,
                     value.size) &&
        check_gate(in, DECAY, rule & GATED, shared, infer_input_dim(in, KEY, 2)))
        check_gate(in, BETA, rule & DELTA, dim_const(1), shared);
}

/* ONNX Runtime's version also allows more value heads than query or key heads. */
static void infer_runtime_linear_attention(struct infer *in)
{
    int64_t n_query = 1, n_shared = 1;
    struct dim query_size, value_size;
    if (!infer_has_input(in, 3))
        infer_set_dtype(in, 1, infer_input(in, QUERY)->dtype);
    if (!check_ranks(in, 3) || !read_positive(in, "q_num_heads", &n_query) ||
        !read_positive(in, "kv_num_heads", &n_shared) ||
        !expect_parts(in, QUERY, 2, "q_num_heads", n_query, &query_size) ||
        !expect_parts(in, VALUE, 2, "kv_num_heads", n_shared, &value_size))
        return;
    for (uint32_t slot = KEY; slot <= VALUE; slot++)
        if (!expect_same_dim(in, QUERY, 0, slot, 0, "batch size") ||
            !expect_same_dim(in, QUERY, 1, slot, 1, "sequence length"))
            return;

    struct dim batch = infer_input_dim(in, QUERY, 0);
    INFER_SHAPE(in, 0, batch, infer_input_dim(in, QUERY, 1),
                times(in, value_size, MAX(n_query, n_shared)));
    if (!infer_attr_int(in, "state_window", 0))
        INFER_SHAPE(in, 1, batch, dim_const(n_shared), query_size, value_size);
}

/* The caches hold an angle for each pair of rotated features. */
static bool check_rotated(struct infer *in, uint32_t cos, struct dim head_size)
{
    int64_t part = infer_attr_int(in, "rotary_embedding_dim", 0);
    struct dim rotated = part ? dim_const(part) : head_size;
    struct dim width = infer_input_dim(in, cos, -1);
    /* ONNX Runtime's own operator reads only as much of them as it needs. */
    struct dim widest = in->node->op->signature->is_runtime_only ? head_size : rotated;
    struct dim most_width = over(in, widest, 2);
    return expect_attr_range(in, "rotary_embedding_dim", 0, INT64_MAX) &&
           REQUIRE(in, dim_le(in->pool, rotated, head_size), FAULT_SHAPE_MISMATCH, 0, NO_SLOT,
                   "rotary_embedding_dim is %" PRId64 ", but the heads of %s have a size of %s",
                   part, operand_text(in, 0), dim_text(in->pool, head_size)) &&
           REQUIRE(in, is_either(in, width, over(in, rotated, 2), most_width),
                   FAULT_PARAMETER_SHAPE, cos, 0,
                   "the last axis of %s is %s, expected half of the %s rotated features of %s",
                   operand_text(in, cos), dim_text(in->pool, width), dim_text(in->pool, rotated),
                   operand_text(in, 0));
}

static bool check_positions(struct infer *in, uint32_t positions, uint32_t cos,
                            const struct heads *x)
{
    return EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, positions, 0, x->batch, x->length) &&
           expect_elements(in, positions, cos, dim_const(0),
                           plus(in, infer_input_dim(in, cos, 0), -1));
}

static void infer_rotary(struct infer *in)
{
    enum { X, COS, SIN, POSITIONS };
    struct heads x;
    infer_same_shape(in);
    if (!read_heads(in, X, "num_heads", &x) || !expect_same_shape(in, SIN, COS))
        return;
    bool fits = infer_has_input(in, POSITIONS)
                    ? expect_rank(in, COS, 2, 2) && check_positions(in, POSITIONS, COS, &x)
                    : EXPECT_SHAPE(in, FAULT_SHAPE_MISMATCH, COS, X, x.batch, x.length,
                                   infer_input_dim(in, COS, -1));
    if (fits)
        check_rotated(in, COS, x.size);
}

static void infer_runtime_rotary(struct infer *in)
{
    enum { X, POSITIONS, COS, SIN };
    infer_same_shape(in);
    if (infer_attr_int(in, "rotary_embedding_dim", 0) > 0 &&
        infer_attr_int(in, "num_heads", 0) <= 0)
        infer_fail(in, FAULT_OPERATOR_ARGUMENTS, "rotary_embedding_dim is given without num_heads");
    if (!expect_rank(in, X, 3, 4) || !expect_rank(in, COS, 2, 2) ||
        !expect_same_shape(in, SIN, COS) || infer_attr_int(in, "is_packed_batching", 0))
        return;

    struct heads x = {.batch = infer_input_dim(in, X, 0), .length = infer_input_dim(in, X, -2)};
    struct dim rows = infer_input_dim(in, COS, 0);
    if (!REQUIRE(in, dim_le(in->pool, x.length, rows), FAULT_INDEX_OUT_OF_RANGE, X, COS,
                 "%s has a sequence length of %s, but %s covers %s positions", operand_text(in, X),
                 dim_text(in->pool, x.length), operand_text(in, COS), dim_text(in->pool, rows)))
        return;
    /* A single position is that of the first token. */
    if (rank_of(in, POSITIONS) > 1 ? !check_positions(in, POSITIONS, COS, &x)
                                   : !expect_scalar(in, POSITIONS))
        return;
    if ((rank_of(in, X) == 4 || infer_attr_int(in, "num_heads", 0) != 0) &&
        read_heads(in, X, "num_heads", &x))
        check_rotated(in, COS, x.size);
}

const struct shape_function shapes_attention[] = {
    {DOMAIN_ONNX, "Attention", infer_attention},
    {DOMAIN_ONNX, "LinearAttention", infer_linear_attention},
    {DOMAIN_ONNX, "RotaryEmbedding", infer_rotary},
    {DOMAIN_PREVIEW, "FlexAttention", infer_flex_attention},
    {DOMAIN_MICROSOFT, "LinearAttention", infer_runtime_linear_attention},
    {DOMAIN_MICROSOFT, "RotaryEmbedding", infer_runtime_rotary},
    {0},
};
