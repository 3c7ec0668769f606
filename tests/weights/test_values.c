/* The ranges that `shapes`, `info` and an editor show. */
#include "harness.h"

START_TEST(shows_values)
{
    write_text(
        "m.onnxtxt",
        model_at(
            21,
            "g (int64[N] ids) => (int64[2] s, float[N,2] y) <float[3,2] w = {1, 2, 3, 4, 5, -6}> "
            "{ e = Gather(w, ids) s = Shape(e) y = Relu(e) }"));

    const char *out = run_shell("onnxlint-client shapes --values m.onnxtxt").out;
    assert_contains(out, "{N,2}");
    assert_contains(out, "-6..5");
    assert_contains(out, "0..5");
    assert_contains(run_shell("onnxlint-client info m.onnxtxt").out, "values 0..2");
    assert_contains(json_line(call_file("annotate", "m.onnxtxt", NULL)), "'values':'-6..5'");
}
END_TEST

START_TEST(an_input_indexes_rows_only_if_the_call_gathers_rows)
{
    const char *text =
        formatted("<ir_version: 10, opset_import: [\"\" : 18, \"l\" : 1]>"
                  "g (int64[1] i) => (float[?,?] y) <float[2,3] t = {1, 2, 3, 4, 5, 6}>"
                  "{ y = l.Pick<along = %d>(t, i) }"
                  "<domain: \"l\", opset_import: [\"\" : 18]>"
                  "Pick <along> (t, i) => (y) { y = Gather<axis: int = @along>(t, i) }",
                  _i);
    const char *input = json_line(json_at(call_text("info", text, NULL), "inputs.0"));

    if (_i)
        assert_lacks(input, "range");
    else
        assert_contains(input, "'range':[0,1]");
}
END_TEST

SUITE(values)
{
    tcase_add_test(tc, shows_values);
    tcase_add_loop_test(tc, an_input_indexes_rows_only_if_the_call_gathers_rows, 0, 2);
}
