#include "harness.h"

static const struct {
    const char *inputs, *node, *help;
} cases[] = {
    {"float[1,8,5] x, float[8,1,3] w", "Conv(x, w)", "Setting group to 8 would fit."},
    {"float[1,9,9,3] x, float[8,3,3,3] w", "Conv(x, w)",
     "The input may have its channels last; transpose them to axis 1."},
    {"float[1,1,2] x, float[1,1,5] w", "Conv<pads=[1,0]>(x, w)",
     "Feed a larger input, or pad more: this axis needs a size of 4 here."},
    {"float[2,4] x, float[5,4] w", "MatMul(x, w)", "Transposing the last two axes of B would fit."},
    {"float[4,2] x, float[4,5] w", "MatMul(x, w)", "Transposing the last two axes of A would fit."},
    {"float[2,4] x, float[5,4] w", "Gemm(x, w)", "Setting transB to 1 would fit."},
    {"float[2,4] x, float[4,5] w", "Gemm<transA=1>(x, w)", "Setting transA to 0 would fit."},
    {"int8[8,3] x, float[8] w", "DequantizeLinear(x, w)",
     "Setting axis to 0 would fit; it is 1 by default."},
};

START_TEST(a_fault_blames_its_operands_and_says_what_would_fit)
{
    const char *graph = formatted("g (%s) => (y) { y = %s }", cases[_i].inputs, cases[_i].node);
    const cJSON *found = json_get(call_text("shapes", model_at(21, graph), NULL), "diagnostics");
    const char *tensors = json_line(json_get(found->child, "tensors"));

    ck_assert_int_eq(cJSON_GetArraySize(found), 1);
    ck_assert_str_eq(json_get_text(found->child, "help"), cases[_i].help);
    assert_contains(tensors, "'x'");
}
END_TEST

START_TEST(a_bad_bias_leaves_the_shape_known)
{
    const char *graph =
        "g (float[1,3,8] x, float[4,3,3] w, float[5] b) => (y) { y = Conv(x, w, b) }";

    assert_contains(json_line(call_text("shapes", model_at(21, graph), NULL)),
                    "{'name':'y','dtype':'float','shape':[1,4,6]");
}
END_TEST

SUITE(advice)
{
    ADD_TABLE(a_fault_blames_its_operands_and_says_what_would_fit, cases);
    tcase_add_test(tc, a_bad_bias_leaves_the_shape_known);
}
