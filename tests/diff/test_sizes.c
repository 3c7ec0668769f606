#include "harness.h"

static const struct {
    const char *options, *want;
    int status;
} cases[] = {
    {"--dim n=4", "~ y: at these sizes float[2,4] -> float[1,8]\n", 1},
    {"--input-shape x=2,2", "~ at these sizes: works -> ", 1},
    {"--dim m=4", "neither model takes these sizes: the model has no dynamic dimension 'm'", 2},
};

START_TEST(outputs_are_compared_at_the_sizes_given)
{
#define RESHAPE "g (float[n,2] x) => (float[?,?] y) <int64[2] s = {-1, %d}> { y = Reshape(x, s) }"
    write_model("a.onnx", model_at(17, formatted(RESHAPE, 4)));
    write_model("b.onnx", model_at(17, formatted(RESHAPE, 8)));

    struct run run = run_shell("onnxlint-client diff a.onnx b.onnx %s 2>&1", cases[_i].options);
    assert_contains(run.out, cases[_i].want);
    ck_assert_int_eq(run.status, cases[_i].status);
}
END_TEST

SUITE(sizes)
{
    ADD_TABLE(outputs_are_compared_at_the_sizes_given, cases);
}
