/* Odd models that every command must get through, with no report from a sanitizer. */
#include "capped.h"

static const struct {
    int opset;
    const char *graph;
} models[] = {
    /* A graph with no value_info has no array of them to add an offset to. */
    {21, "g (float[-1,3] x) => (float[] y) { y = Relu(x) }"},
    /* At the sizes that profile tries, the window is longer than the signal. */
    {17, "g (float[N,L,1] x, float[400] w) => (y) <int64 s = {160}> { y = STFT(x, s, w) }"},
    /* A stored size at an operator that the opset does not have yet. */
    {9, "g (int64[N,L] x) => (int64[N,L] y) <int64 a = {0}, int64 b = {128}, int64 c = {1}> "
        "{ r = Range(a, b, c) y = Add(x, r) }"},
    /* The rank is not known, and counting from the end would overflow. */
    {18, "g (float[] x) => (y) { y, z = Split<axis = -9223372036854775808, num_outputs = 2>(x) }"},
    {18, "g (float[] x) => (float[] y) { t = Concat<axis = -9223372036854775808>(x) y = Neg(t) }"},
};

START_TEST(every_command_ends)
{
    write_text("model.onnxtxt", model_at(models[_i].opset, models[_i].graph));
    assert_commands_end("model.onnxtxt");
}
END_TEST

/* Each is followed from reader to producer by some rule or by the simplifier. */
static const char *const circles[] = {
    "a = Reshape(a, s) y = Reshape(a, s)",
    "y = Reshape(y, s) y = Reshape(y, s)",
    "a = Identity(a) a = Identity(a) y = QuantizeLinear(a, k)",
    "a = Transpose(a) a = Relu(x) q = QuantizeLinear(a, k) y = DequantizeLinear(q, k)",
};

START_TEST(a_node_that_reads_its_own_output_is_left_alone)
{
    write_text(
        "model.onnxtxt",
        model_at(
            17,
            formatted(
                "g (float[2,2] x) => (float[2,2] y) <int64[2] s = {2, 2}, float k = {1}> { %s }",
                circles[_i])));
    assert_commands_end("model.onnxtxt");
    assert_contains(run_capped("fix --simplify --dry-run model.onnxtxt").out, "Made no change");
}
END_TEST

START_TEST(known_elements_of_an_unknown_rank_are_simplified)
{
    write_text("model.onnxtxt", model_at(17, "g (float[N,N] x) => (float[] y) { s = Shape(x) "
                                             "n = Squeeze(s, s) y = Cast<to = 1>(n) }"));
    assert_contains(run_capped("fix --simplify --dry-run model.onnxtxt 2>&1").out, "change");
}
END_TEST

START_TEST(a_repeated_attribute_may_have_a_nul_in_its_name)
{
    write_text("model.txtpb", "graph { node { op_type: 'Relu' attribute { name: 'a\\0b' } "
                              "attribute { name: 'a\\0b' } } }");
    assert_commands_end("model.txtpb");
    assert_contains(run_capped("check model.txtpb").out, "duplicate-attribute");
}
END_TEST

START_TEST(a_misspelt_attribute_may_have_a_nul_in_its_name)
{
    write_text("model.txtpb",
               "ir_version: 10 opset_import { version: 21 } graph { name: 'g' node { op_type: "
               "'Softmax' input: 'x' output: 'y' attribute { name: 'axi\\0' type: INT i: 0 } } "
               "input { name: 'x' } output { name: 'y' } }");
    assert_contains(run_capped("check model.txtpb").out, "Did you mean 'axis'?");
    ck_assert_int_eq(run_capped("fix --unsafe model.txtpb -o out.onnx").status, 1);
}
END_TEST

START_TEST(a_baked_size_may_be_at_an_operator_without_a_definition)
{
    write_text(
        "model.onnxtxt",
        model_at(2,
                 "g (float[batch,5,4] x, float[1,1,4] token) => (float[?,6,4] y) "
                 "<int64[3] s = {2, 1, 1}> { t = Expand(token, s) y = Concat<axis = 1>(t, x) }"));
    assert_commands_end("model.onnxtxt");
    ck_assert_int_eq(run_capped("fix --unsafe model.onnxtxt -o out.onnx").status, 1);
}
END_TEST

SUITE(corners)
{
    tcase_add_test(tc, a_baked_size_may_be_at_an_operator_without_a_definition);
    tcase_add_test(tc, a_misspelt_attribute_may_have_a_nul_in_its_name);
    tcase_add_test(tc, a_repeated_attribute_may_have_a_nul_in_its_name);
    tcase_add_test(tc, known_elements_of_an_unknown_rank_are_simplified);
    ADD_TABLE(a_node_that_reads_its_own_output_is_left_alone, circles);
    ADD_TABLE(every_command_ends, models);
}
