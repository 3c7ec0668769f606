/* Fourier transforms, windows and filter banks. A signal's last axis is 1 if real, 2 if complex. */
#include "shapes/expect.h"

enum { SIGNAL };

/* A real signal's spectrum is symmetric, so half of it will do. */
static struct dim one_side(struct infer *in, struct dim length)
{
    return plus(in, over(in, length, 2), 1);
}

/* The even length whose one side has that many bins. */
static struct dim both_sides(struct infer *in, struct dim bins)
{
    return times(in, dim_max(in->pool, plus(in, bins, -1), dim_const(0)), 2);
}

static bool check_parts(struct infer *in, int64_t fewest, int64_t most)
{
    struct dim parts = infer_input_dim(in, SIGNAL, -1);
    const char *expected = fewest != most ? "1 (real) or 2 (complex)"
                           : most == 1    ? "1, as a one-sided transform takes a real signal"
                                          : "2, as a one-sided inverse takes a complex signal";
    return REQUIRE(in, is_either(in, parts, dim_const(fewest), dim_const(most)),
                   FAULT_SHAPE_MISMATCH, SIGNAL, NO_SLOT, "the last axis of %s is %s, expected %s",
                   operand_text(in, SIGNAL), dim_text(in->pool, parts), expected);
}

static bool read_size(struct infer *in, uint32_t slot, int64_t lowest, struct dim *size)
{
    return expect_scalar_from(in, slot, lowest, size) && expect_bare_scalar(in, slot);
}

/* Stores -1 if the axis is not known. */
static bool read_dft_axis(struct infer *in, int rank, int *axis)
{
    enum { AXIS = 2 };
    struct dim given = dim_const(in->opset < 20 ? infer_attr_int(in, "axis", 1) : -2);
    if (infer_has_input(in, AXIS))
        given = infer_input_scalar(in, AXIS);
    *axis = rank == 2 ? 0 : -1;
    if (!expect_bare_scalar(in, AXIS))
        return false;
    if (!dim_is_const(given))
        return true;
    if (!expect_axis(in, "axis", given.constant, rank, axis))
        return false;
    if (*axis == rank - 1)
        fail_between(in, FAULT_AXIS_OUT_OF_RANGE, SIGNAL, NO_SLOT,
                     "axis is %" PRId64
                     ", but the last axis of %s holds the real and imaginary parts",
                     given.constant, operand_text(in, SIGNAL));
    return *axis < rank - 1;
}

static void infer_dft(struct infer *in)
{
    enum { LENGTH = 1 };
    const struct fact *signal = infer_input(in, SIGNAL);
    bool is_onesided = infer_attr_int(in, "onesided", 0),
         is_inverse = infer_attr_int(in, "inverse", 0);
    bool to_real = is_onesided && is_inverse, from_real = is_onesided && !is_inverse;
    struct dim length;
    int axis;
    if (!expect_rank(in, SIGNAL, 2, LIMIT_RANK) || signal->rank < 0 ||
        !check_parts(in, to_real ? 2 : 1, from_real ? 1 : 2) ||
        !read_dft_axis(in, signal->rank, &axis) || !read_size(in, LENGTH, 1, &length))
        return;

    struct dim *dims = infer_set_rank(in, 0, signal->rank);
    if (axis >= 0 || (!is_onesided && !infer_has_input(in, LENGTH)))
        memcpy(dims, signal->dims, (size_t)signal->rank * sizeof *dims);
    dims[signal->rank - 1] = dim_const(to_real ? 1 : 2);
    if (axis < 0)
        return;
    if (!infer_has_input(in, LENGTH))
        length = to_real ? both_sides(in, dims[axis]) : dims[axis];
    dims[axis] = from_real ? one_side(in, length) : length;
}

static void infer_stft(struct infer *in)
{
    enum { STEP = 1, WINDOW, FRAME_LENGTH };
    bool is_onesided = infer_attr_int(in, "onesided", 1);
    struct dim step, frame, samples = infer_input_dim(in, SIGNAL, 1);
    /* PyTorch leaves out the last axis of a real signal, and ONNX Runtime accepts that. */
    if (!expect_rank(in, SIGNAL, 2, 3) || (rank_of(in, SIGNAL) == 3 && !check_parts(in, 1, 2)) ||
        !expect_rank(in, WINDOW, 1, 1) || !expect_scalar_from(in, STEP, 1, &step) ||
        !read_size(in, FRAME_LENGTH, 1, &frame))
        return;
    if (infer_has_input(in, FRAME_LENGTH) && !EXPECT_PARAMETER(in, WINDOW, FRAME_LENGTH, frame))
        return;

    frame = infer_either(frame, infer_input_dim(in, WINDOW, 0));
    struct dim slack = dim_sub(in->pool, samples, frame);
    if (REQUIRE(in, at_least(in, slack, 0), FAULT_WINDOW_TOO_LARGE, SIGNAL, WINDOW,
                "a frame spans %s samples, but %s has %s", dim_text(in->pool, frame),
                operand_text(in, SIGNAL), dim_text(in->pool, samples)))
        INFER_SHAPE(in, 0, infer_input_dim(in, SIGNAL, 0),
                    plus(in, dim_floor_div(in->pool, slack, step), 1),
                    is_onesided ? one_side(in, frame) : frame, dim_const(2));
}

static void infer_window(struct infer *in)
{
    struct dim size;
    infer_set_dtype(in, 0, infer_attr_dtype(in, "output_datatype", DTYPE_FLOAT));
    /* ONNX's own inference refuses a size of 0 where it can read it. */
    read_size(in, 0, value_tensor(node_input(in->node, 0)) != NULL, &size);
    INFER_SHAPE(in, 0, size);
}

static void infer_mel_weight_matrix(struct infer *in)
{
    struct dim bins, length;
    infer_set_dtype(in, 0, infer_attr_dtype(in, "output_datatype", DTYPE_FLOAT));
    read_size(in, 0, 0, &bins);
    read_size(in, 1, 0, &length);
    INFER_SHAPE(in, 0, one_side(in, length), bins);
}

static void infer_rfft(struct infer *in)
{
    const struct fact *signal = infer_input(in, SIGNAL);
    if (signal->rank < 1)
        return;
    struct dim *dims = append_dim(in, 0, SIGNAL, dim_const(2));
    if (infer_attr_int(in, "onesided", 1))
        dims[signal->rank - 1] = one_side(in, dims[signal->rank - 1]);
}

static void infer_irfft(struct infer *in)
{
    const struct fact *signal = infer_input(in, SIGNAL);
    if (signal->rank < 2)
        return;
    struct dim *dims = infer_set_rank(in, 0, signal->rank - 1);
    memcpy(dims, signal->dims, (size_t)(signal->rank - 1) * sizeof *dims);
    if (infer_attr_int(in, "onesided", 1))
        dims[signal->rank - 2] = both_sides(in, dims[signal->rank - 2]);
}

/* Cuts an axis into frames, which become a new last axis. */
static void infer_unfold(struct infer *in)
{
    const struct fact *signal = infer_input(in, SIGNAL);
    int64_t size = infer_attr_int(in, "size", 0), step = 1;
    int axis;
    if (!expect_attr_range(in, "size", 0, INT64_MAX) || !read_positive(in, "step", &step) ||
        signal->rank < 0 ||
        !expect_axis(in, "dim", infer_attr_int(in, "dim", -1), signal->rank, &axis) ||
        !REQUIRE(in, at_least(in, signal->dims[axis], size), FAULT_WINDOW_TOO_LARGE, SIGNAL,
                 NO_SLOT, "size is %" PRId64 ", but axis %d of %s is %s", size, axis,
                 operand_text(in, SIGNAL), dim_text(in->pool, signal->dims[axis])))
        return;
    struct dim *dims = append_dim(in, 0, SIGNAL, dim_const(size));
    dims[axis] = plus(in, over(in, plus(in, dims[axis], -size), step), 1);
}

const struct shape_function shapes_signal[] = {
    {DOMAIN_ONNX, "BlackmanWindow", infer_window},
    {DOMAIN_ONNX, "DFT", infer_dft},
    {DOMAIN_ONNX, "HammingWindow", infer_window},
    {DOMAIN_ONNX, "HannWindow", infer_window},
    {DOMAIN_ONNX, "MelWeightMatrix", infer_mel_weight_matrix},
    {DOMAIN_ONNX, "STFT", infer_stft},
    {DOMAIN_MICROSOFT, "Irfft", infer_irfft},
    {DOMAIN_MICROSOFT, "Rfft", infer_rfft},
    {DOMAIN_MICROSOFT, "UnfoldTensor", infer_unfold},
    {0},
};
