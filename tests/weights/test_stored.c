/* The rules on large tensors, which only a binary file holds. */
#include "protobuf.h"

#include <math.h>

enum { SIDE = 256, COUNT = SIDE * SIDE };

static float *dense(void)
{
    float *values = NEW_ARRAY(test_arena(), float, COUNT);

    for (int i = 0; i < COUNT; i++)
        values[i] = (float)(i % 17) * 0.1f - 0.75f;
    return values;
}

static const char *check_weight(const char *node, const float *values, const char *params)
{
    const char *graph =
        formatted("g (float[1,256] x, int64[1] i) => (float[1,256] y) { y = %s }", node);

    pb_write("model.onnx",
             JOIN(pb_compile(model_at(21, graph)),
                  pb_initializer(JOIN(pb_tensor("w", DTYPE_FLOAT, "256,256"),
                                      pb_bytes(TENSOR_RAW_DATA, values, COUNT * sizeof *values)))));
    return diagnostic_lines(
        call_file("check", "model.onnx", formatted("'ignore': ['unused-input']%s", params)));
}

START_TEST(finds_nan_unless_weights_are_skipped)
{
    float *values = dense();

    values[3 * SIDE + 7] = values[COUNT - 1] = NAN;
    ck_assert_str_eq(check_weight("MatMul(x, w)", values, ""),
                     "error[non-finite-weight] initializer 'w' holds NaN in 2 of 65,536 elements, "
                     "the first at [3,7]");
    ck_assert_str_eq(check_weight("MatMul(x, w)", values, ", 'skip_weights': true"), "");
}
END_TEST

static const struct {
    const char *node;
    size_t start, end;
    const char *want;
} blocks[] = {
    {"MatMul(x, w)", 1100, 5000,
     "warning[zeroed-block] initializer 'w' is dense, but the 3,900 elements from [4,76] to "
     "[19,135] are all 0"},
    {"Gather(w, i)", 60000, COUNT,
     "warning[zeroed-block] initializer 'w' is dense, but the 5,536 elements from [234,96] to "
     "[255,255] are all 0"},
    {"MatMul(x, w)", 16 * SIDE, 32 * SIDE,
     "warning[zeroed-block] initializer 'w' is dense, but the 4,096 elements from [16,0] to "
     "[31,255] "
     "are all 0"},
    {"Gather(w, i)", 16 * SIDE, 32 * SIDE, ""},
    {"MatMul(x, w)", 200 * SIDE, COUNT, ""},
    {"MatMul(x, w)", 16 * SIDE, 21 * SIDE, ""},
    {"MatMul(x, w)", 1100, 2000, ""},
    {"MatMul(x, w)", 0, COUNT, ""},
};

START_TEST(finds_holes_and_spares_padding)
{
    float *values = dense();

    memset(values + blocks[_i].start, 0, (blocks[_i].end - blocks[_i].start) * sizeof *values);
    ck_assert_str_eq(check_weight(blocks[_i].node, values, ""), blocks[_i].want);
}
END_TEST

START_TEST(spares_pruned_weights)
{
    float *values = dense();

    for (size_t i = 0; i < COUNT; i++)
        if (i % 2 || (i >= 1100 && i < 5000))
            values[i] = 0;
    ck_assert_str_eq(check_weight("MatMul(x, w)", values, ""), "");
}
END_TEST

static const char *check_data_file(size_t n_written)
{
    struct proto model =
        pb_compile(model_at(21, "g () => (float[64,256] y) { y = Sum(w0, w1, w2, w3) }"));
    float *values = dense();

    for (int i = 0; i < 4; i++)
        model = JOIN(model,
                     pb_initializer(JOIN(pb_tensor(formatted("w%d", i), DTYPE_FLOAT, "64,256"),
                                         pb_external("w.bin", formatted("%d", i * COUNT), NULL))));
    memset(values + n_written, 0, (COUNT - n_written) * sizeof *values);
    write_bytes("w.bin", values, COUNT * sizeof *values);
    pb_write("model.onnx", model);
    return diagnostic_lines(call_file("check", "model.onnx", NULL));
}

START_TEST(finds_a_data_file_that_was_never_filled)
{
    ck_assert_str_eq(check_data_file(COUNT / 2 - 16 * SIDE),
                     "warning[zeroed-data-file] external data file 'w.bin' holds only zeros from "
                     "byte 114,688 on, which covers 2 weights");
    ck_assert_str_eq(check_data_file(COUNT / 4 * 3), "");
}
END_TEST

SUITE(stored)
{
    tcase_add_test(tc, finds_nan_unless_weights_are_skipped);
    ADD_TABLE(finds_holes_and_spares_padding, blocks);
    tcase_add_test(tc, spares_pruned_weights);
    tcase_add_test(tc, finds_a_data_file_that_was_never_filled);
}
