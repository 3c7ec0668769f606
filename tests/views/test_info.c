#include "harness.h"

#define MODEL                                                                                      \
    "<ir_version: 8, opset_import: [\"\" : 17, \"my.ops\" : 1], producer_name: \"maker\","         \
    " producer_version: \"2.0\", metadata_props: [\"classes\" : \"cat\x1b\"]>\n"                   \
    "g (float[n,2] x, float[2] bias) => (float[?,2] y, float[n,2] z)\n"                            \
    "<float[2] bias = {1, 2}, float[2,2] w = [\"location\" : \"w.bin\"]> {\n"                      \
    "  a = MatMul(x, w)\n b = Add(a, bias)\n y = Add(b, b)\n"                                      \
    "  k = Constant<value = int64[3] {1, 2, 3}>()\n z = my.ops.Add(y, k)\n}"

START_TEST(the_text_gives_an_overview)
{
    write_text("m.onnxtxt", MODEL);
    write_text("w.bin", "0123456789abcdef");

    struct run run = run_shell("onnxlint-client info m.onnxtxt | tail -n +2");
    assert_same_lines(run.out, "Producer      maker 2.0\n"
                               "IR version    8\n"
                               "Opsets        ai.onnx 17, my.ops 1\n"
                               "ONNX Runtime  1.12 and later accept these versions\n\n"
                               "Inputs\n  x  float  [n,2]\n\n"
                               "Inputs with initializers, which need not be fed\n"
                               "  bias  float  [2]\n\n"
                               "Outputs\n"
                               "  y  float  [n,2]  declared float[?,2]\n"
                               "  z  float  [n,2]\n\n"
                               "Operators\n"
                               "  2  Add\n  1  Add       my.ops\n  1  Constant\n  1  MatMul\n\n"
                               "Parameters\n"
                               "  float  6  24 bytes  in 2 tensors\n"
                               "  int64  3  24 bytes  in 1 tensor\n\n"
                               "External data\n  w.bin  16 bytes  1 tensor\n\n"
                               "Metadata\n  classes  cat\\x1b\n\n"
                               "5 nodes; 9 parameters in 48 bytes.\n");
}
END_TEST

START_TEST(sizes_and_faults_show_in_json)
{
    const cJSON *result = call_text("info", MODEL, "'dims': {'n': 4}");

    ck_assert_str_eq(json_line(json_get(result, "outputs")->child),
                     "{'name':'y','dtype':'float','shape':[4,2],'declared':'float[?,2]'}");
    ck_assert_str_eq(json_line(json_get(result, "external_files")),
                     "[{'location':'w.bin','tensors':1}]");
    assert_contains(diagnostic_lines(result), "error[external-data-missing]");
}
END_TEST

START_TEST(counts_what_attributes_hold)
{
    const cJSON *result = call_text(
        "info",
        "<ir_version: 8, opset_import: [\"ai.onnx.ml\" : 1]>"
        "g (float[1,2] x) => (float[1,1] y) {"
        "y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 2.0], intercepts = [3.0]>(x) }",
        NULL);

    ck_assert_str_eq(json_line(json_at(result, "parameters.elements")), "3");
}
END_TEST

SUITE(info)
{
    tcase_add_test(tc, counts_what_attributes_hold);
    tcase_add_test(tc, the_text_gives_an_overview);
    tcase_add_test(tc, sizes_and_faults_show_in_json);
}
