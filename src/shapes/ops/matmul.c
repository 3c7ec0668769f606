/* Matrix products: plain, fused and quantised. Also determinants, inverses and distances. */
#include "shapes/nn/quantization.h"

enum { A };

/* An operand as the product sees it, after any transposing. */
struct factor {
    uint32_t slot;
    int rank;
    const struct dim *dims;
};

static struct factor plain_factor(struct infer *in, uint32_t slot)
{
    const struct fact *fact = infer_input(in, slot);
    return (struct factor){slot, fact->rank, fact->dims};
}

static struct factor transposed_factor(struct infer *in, uint32_t slot, const char *matrix,
                                       const char *batch)
{
    struct factor factor = plain_factor(in, slot);
    int rank = factor.rank;
    if (rank < 2)
        return factor;
    struct dim *dims = arena_copy(in->arena, factor.dims, (size_t)rank, sizeof *dims);
    if (infer_attr_int(in, batch, 0)) { /* The first axis moves behind the batch axes. */
        memcpy(dims, factor.dims + 1, (size_t)(rank - 2) * sizeof *dims);
        dims[rank - 2] = factor.dims[0];
    }
    if (infer_attr_int(in, matrix, 0)) {
        struct dim rows = dims[rank - 2];
        dims[rank - 2] = dims[rank - 1];
        dims[rank - 1] = rows;
    }
    factor.dims = dims;
    return factor;
}

static struct finding *fail_inner(struct infer *in, uint32_t b, struct dim left, struct dim right)
{
    return fail_between(in, FAULT_MATMUL_INNER_DIM, A, b,
                        "%s and %s differ in inner size: %s and %s", operand_text(in, A),
                        operand_text(in, b), dim_text(in->pool, left), dim_text(in->pool, right));
}

static bool check_inner(struct infer *in, struct factor a, struct factor b)
{
    struct dim left = a.dims[a.rank - 1], right = b.dims[MAX(b.rank - 2, 0)];
    if (infer_require_equal(in, left, right))
        return true;
    struct finding *finding = fail_inner(in, b.slot, left, right);
    bool b_fits = b.rank > 1 && dim_same(left, b.dims[b.rank - 1]);
    if (b_fits || (a.rank > 1 && dim_same(right, a.dims[a.rank - 2])))
        finding_help(finding, "Transposing the last two axes of %s would fit.",
                     infer_input_name(in, b_fits ? b.slot : a.slot));
    return false;
}

/* As numpy.matmul. */
static bool multiply(struct infer *in, struct factor a, struct factor b)
{
    if (!expect_rank(in, a.slot, 1, LIMIT_RANK) || !expect_rank(in, b.slot, 1, LIMIT_RANK))
        return false;
    if (a.rank < 1 || b.rank < 1)
        return true;
    if (!check_inner(in, a, b))
        return false;

    struct dim dims[LIMIT_RANK];
    int rank = MAX(a.rank - 2, 0);
    memcpy(dims, a.dims, (size_t)rank * sizeof *dims);
    if (b.rank > 2 && !infer_broadcast_into(in, dims, &rank, b.dims, b.rank - 2)) {
        fail_between(in, FAULT_BROADCAST, a.slot, b.slot,
                     "the batch axes of %s and %s cannot be broadcast together",
                     operand_text(in, a.slot), operand_text(in, b.slot));
        return false;
    }
    if (a.rank > 1)
        dims[rank++] = a.dims[a.rank - 2];
    if (b.rank > 1)
        dims[rank++] = b.dims[b.rank - 1];
    infer_set_shape(in, 0, dims, rank);
    return true;
}

static bool multiply_by(struct infer *in, uint32_t b)
{
    return multiply(in, plain_factor(in, A), plain_factor(in, b));
}

static void infer_matmul(struct infer *in)
{
    multiply_by(in, 1);
}

static void infer_fused_matmul(struct infer *in)
{
    multiply(in, transposed_factor(in, A, "transA", "transBatchA"),
             transposed_factor(in, 1, "transB", "transBatchB"));
}

static struct dim columns_of(struct infer *in, uint32_t b)
{
    return rank_of(in, b) == 1 ? dim_const(1) : infer_input_dim(in, b, -1);
}

/* One value, or one for each row of A or column of B: the matrix without its inner axis. */
static bool check_per_line(struct infer *in, uint32_t slot, uint32_t data)
{
    const struct fact *matrix = infer_input(in, data);
    struct dim lines = data == A ? infer_input_dim(in, A, -2) : columns_of(in, data);

    if (rank_of(in, slot) == 1 && matrix->rank <= 2)
        return expect_per_channel(in, slot, data, lines);
    if (rank_of(in, slot) < 1 || matrix->rank < 2 ||
        (rank_of(in, slot) == 1 && !dim_is(dim_eq(in->pool, count_of(in, slot), dim_const(1)), 0)))
        return true;

    struct dim *dims = arena_copy(in->arena, matrix->dims, (size_t)matrix->rank, sizeof *dims);
    dims[matrix->rank - (data == A ? 1 : 2)] = dim_const(1);
    return expect_shape(in, FAULT_QUANT_PARAM_SHAPE, slot, data, dims, matrix->rank);
}

static void infer_matmul_integer(struct infer *in)
{
    enum { B = 1, A_ZERO, B_ZERO };
    if (multiply_by(in, B) && check_per_line(in, A_ZERO, A))
        check_per_line(in, B_ZERO, B);
}

static void infer_matmul_integer16(struct infer *in)
{
    enum dtype a = infer_input(in, A)->dtype, b = infer_input(in, 1)->dtype;
    if (a == DTYPE_INT16 || b == DTYPE_INT16)
        infer_set_dtype(in, 0, DTYPE_INT32);
    multiply_by(in, 1);
}

static void infer_qlinear_matmul(struct infer *in)
{
    enum { A_SCALE = 1, A_ZERO, B, B_SCALE, B_ZERO, Y_SCALE, Y_ZERO };
    if (multiply_by(in, B) && check_per_line(in, A_SCALE, A) && check_per_line(in, A_ZERO, A) &&
        check_per_line(in, B_SCALE, B) && check_per_line(in, B_ZERO, B))
        expect_per_tensor(in, Y_SCALE, Y_ZERO);
}

static void check_column_bias(struct infer *in, uint32_t bias, uint32_t b)
{
    expect_count(in, FAULT_PARAMETER_SHAPE, bias, b, columns_of(in, b));
}

static void infer_dynamic_quantize_matmul(struct infer *in)
{
    enum { B = 1, B_SCALE, B_ZERO, BIAS };
    /* A scale of another shape is broadcast over the result. */
    if (multiply_by(in, B) &&
        (rank_of(in, B_SCALE) != 1 || expect_per_channel(in, B_SCALE, B, columns_of(in, B))) &&
        check_per_line(in, B_ZERO, B))
        check_column_bias(in, BIAS, B);
}

/* The optimiser may swap the two scales, or fold one into the other, so neither is checked. */
static void infer_matmul_integer_to_float(struct infer *in)
{
    enum { B = 1, B_ZERO = 5, BIAS };
    if (multiply_by(in, B) && check_per_line(in, B_ZERO, B))
        check_column_bias(in, BIAS, B);
}

static void infer_gemm_fast_gelu(struct infer *in)
{
    if (multiply_by(in, 1))
        check_column_bias(in, 2, 1);
}

static void infer_qordered_matmul(struct infer *in)
{
    multiply_by(in, 2);
}

/* Gives the number of columns, which is unknown after a fault. */
static struct dim gemm(struct infer *in, uint32_t b, uint32_t c)
{
    int swap_a = infer_attr_int(in, "transA", 0) != 0,
        swap_b = infer_attr_int(in, "transB", 0) != 0;
    struct dim *dims = infer_set_rank(in, 0, 2);
    /* ONNX Runtime takes a batch of 1 that was squeezed away as one row. */
    bool is_row = rank_of(in, A) == 1 && infer_input(in, A)->lineage.doubts & DOUBT_RANK_VARIES;
    if (!(is_row || expect_rank(in, A, 2, 2)) || !expect_rank(in, b, 2, 2))
        return DIM_UNKNOWN;

    struct dim a[] = {is_row ? dim_const(1) : infer_input_dim(in, A, 0),
                      infer_input_dim(in, A, -1)};
    struct dim rows = a[swap_a], left = a[!swap_a];
    struct dim right = infer_input_dim(in, b, swap_b), columns = infer_input_dim(in, b, !swap_b);
    if (!infer_require_equal(in, left, right)) {
        struct finding *finding = fail_inner(in, b, left, right);
        if (dim_same(left, columns))
            advise_int(finding, "transB", !swap_b);
        else if (dim_same(rows, right))
            advise_int(finding, "transA", !swap_a);
        return DIM_UNKNOWN;
    }
    dims[0] = rows;
    dims[1] = columns;
    expect_broadcast_to(in, FAULT_PARAMETER_SHAPE, c, dims, 2);
    return columns;
}

static void infer_gemm(struct infer *in)
{
    gemm(in, 1, 2);
}

static void infer_gemm_float8(struct infer *in)
{
    infer_set_dtype(in, 0, infer_attr_dtype(in, "dtype", DTYPE_FLOAT));
    gemm(in, 1, 2);
}

static bool check_scale_pair(struct infer *in, uint32_t scale, uint32_t zero_point)
{
    const struct fact *fact = infer_input(in, scale);

    return fact->rank < 0 ||
           expect_shape(in, FAULT_QUANT_PARAM_SHAPE, zero_point, NO_SLOT, fact->dims, fact->rank);
}

static void infer_qgemm(struct infer *in)
{
    enum { A_SCALE = 1, A_ZERO, B, B_SCALE, B_ZERO, C, Y_SCALE, Y_ZERO };
    infer_set_dtype(in, 0,
                    infer_has_input(in, Y_ZERO) ? infer_input(in, Y_ZERO)->dtype : DTYPE_FLOAT);
    struct dim columns = gemm(in, B, C);
    if (expect_per_tensor(in, A_SCALE, A_ZERO) && expect_per_channel(in, B_SCALE, B, columns) &&
        expect_per_channel(in, B_ZERO, B, columns) && check_scale_pair(in, B_SCALE, B_ZERO))
        expect_per_tensor(in, Y_SCALE, Y_ZERO);
}

/* Multiplies by packed weights, whose logical shape the attributes give. */
static bool multiply_packed(struct infer *in, const char *inner_name, int64_t inner,
                            int64_t columns)
{
    if (!expect_rank(in, A, 1, LIMIT_RANK))
        return false;
    set_last_dim(in, 0, A, dim_const(columns));
    struct dim left = infer_input_dim(in, A, -1);
    return REQUIRE(in, dim_eq(in->pool, left, dim_const(inner)), FAULT_MATMUL_INNER_DIM, A, 1,
                   "%s has an inner size of %s, but %s is %" PRId64, operand_text(in, A),
                   dim_text(in->pool, left), inner_name, inner);
}

static struct dim bytes_for(struct infer *in, struct dim count, int64_t bits)
{
    return dim_ceil_div(in->pool, times(in, count, bits), dim_const(8));
}

static void infer_matmul_nbits(struct infer *in)
{
    enum { B = 1, SCALES, ZERO_POINTS, GROUP_INDEX, BIAS };
    int64_t k = 1, n = 1, block = 1, bits = 4;
    if (!read_positive(in, "K", &k) || !read_positive(in, "N", &n) ||
        !read_block_size(in, &block) || !read_positive(in, "bits", &bits) ||
        !multiply_packed(in, "K", k, n))
        return;

    struct dim blocks = dim_ceil_div(in->pool, dim_const(k), dim_const(block));
    bool is_packed = infer_input(in, ZERO_POINTS)->dtype == DTYPE_UINT8;
    struct dim zeros = times(in, is_packed ? bytes_for(in, blocks, bits) : blocks, n);
    /* Weights that were packed ahead of time for one device have a layout of their own. */
    if (rank_of(in, B) == 3 && infer_input(in, B)->dtype == DTYPE_UINT8 &&
        !infer_attr_int(in, "weight_prepacked", 0) &&
        !EXPECT_PARAMETER(in, B, NO_SLOT, dim_const(n), blocks,
                          bytes_for(in, dim_const(block), bits)))
        return;
    if (expect_count(in, FAULT_QUANT_PARAM_SHAPE, SCALES, B, times(in, blocks, n)) &&
        (!infer_input(in, ZERO_POINTS)->dtype ||
         expect_count(in, FAULT_QUANT_PARAM_SHAPE, ZERO_POINTS, B, zeros)))
        EXPECT_PARAMETER(in, BIAS, B, dim_const(n));
}

static void infer_matmul_bnb4(struct infer *in)
{
    int64_t k = 1, n = 1;
    if (!read_positive(in, "K", &k) || !read_positive(in, "N", &n))
        return;
    if (infer_attr_int(in, "transB", 1))
        multiply_packed(in, "K", k, n);
    else
        multiply_packed(in, "N", n, k);
}

static void infer_matmul_fpq4(struct infer *in)
{
    enum { B_SHAPE = 2 };
    int count;
    const int64_t *shape = infer_input_ints(in, B_SHAPE, &count);
    if (shape && count == 2 && shape[1] >= 0)
        multiply_packed(in, "B_shape[0]", shape[0], shape[1]);
    else
        set_last_dim(in, 0, A, DIM_UNKNOWN);
}

/* The first operand is sparse, and its shape is not tracked. */
static void infer_sparse_matmul(struct infer *in)
{
    INFER_SHAPE(in, 0, DIM_UNKNOWN, infer_input_dim(in, 1, !infer_attr_int(in, "transB", 0)));
}

static bool check_square(struct infer *in)
{
    return expect_rank(in, A, 2, LIMIT_RANK) &&
           REQUIRE(in, dim_eq(in->pool, infer_input_dim(in, A, -2), infer_input_dim(in, A, -1)),
                   FAULT_SHAPE_MISMATCH, A, NO_SLOT, "%s is not square in its last two axes",
                   operand_text(in, A));
}

static void infer_det(struct infer *in)
{
    check_square(in);
    if (rank_of(in, A) >= 2)
        infer_set_shape(in, 0, infer_input(in, A)->dims, rank_of(in, A) - 2);
}

static void infer_inverse(struct infer *in)
{
    if (check_square(in))
        infer_same_shape(in);
}

static void infer_cdist(struct infer *in)
{
    enum { B = 1 };
    if (!expect_rank(in, A, 2, 2) || !expect_rank(in, B, 2, 2))
        return;
    INFER_SHAPE(in, 0, infer_input_dim(in, A, 0), infer_input_dim(in, B, 0));
    expect_same_dim(in, A, 1, B, 1, "features");
}

const struct shape_function shapes_matmul[] = {
    {DOMAIN_ONNX, "Det", infer_det},
    {DOMAIN_ONNX, "Gemm", infer_gemm},
    {DOMAIN_ONNX, "MatMul", infer_matmul},
    {DOMAIN_ONNX, "MatMulInteger", infer_matmul_integer},
    {DOMAIN_ONNX, "QLinearMatMul", infer_qlinear_matmul},
    {DOMAIN_MICROSOFT, "CDist", infer_cdist},
    {DOMAIN_MICROSOFT, "DynamicQuantizeMatMul", infer_dynamic_quantize_matmul},
    {DOMAIN_MICROSOFT, "FusedGemm", infer_gemm},
    {DOMAIN_MICROSOFT, "FusedMatMul", infer_fused_matmul},
    {DOMAIN_MICROSOFT, "FusedMatMulActivation", infer_fused_matmul},
    {DOMAIN_MICROSOFT, "GemmFastGelu", infer_gemm_fast_gelu},
    {DOMAIN_MICROSOFT, "GemmFloat8", infer_gemm_float8},
    {DOMAIN_MICROSOFT, "Inverse", infer_inverse},
    {DOMAIN_MICROSOFT, "MatMulBnb4", infer_matmul_bnb4},
    {DOMAIN_MICROSOFT, "MatMulFpQ4", infer_matmul_fpq4},
    {DOMAIN_MICROSOFT, "MatMulInteger16", infer_matmul_integer16},
    {DOMAIN_MICROSOFT, "MatMulIntegerToFloat", infer_matmul_integer_to_float},
    {DOMAIN_MICROSOFT, "MatMulNBits", infer_matmul_nbits},
    {DOMAIN_MICROSOFT, "QGemm", infer_qgemm},
    {DOMAIN_MICROSOFT, "QOrderedMatMul", infer_qordered_matmul},
    {DOMAIN_MICROSOFT, "SparseToDenseMatMul", infer_sparse_matmul},
    {DOMAIN_MICROSOFT, "TransposeMatMul", infer_fused_matmul},
    {0},
};
