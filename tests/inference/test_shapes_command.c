#include "harness.h"

static const char *const detector =
    "g (float[batch,3,\"frame height\"] images, bool flag) => (int64[3,?] hits, float[?] picked)\n"
    "<float[1] gain = {2}> {\n"
    "  scaled = Mul(images, gain)\n"
    "  twice = Concat<axis = 2>(scaled, scaled)\n"
    "  hits = NonZero(images)\n"
    "  parts = SplitToSequence(images)\n"
    "  [choice] picked = If(flag) <then_branch = t () => (up) { up = Relu(gain) },\n"
    "                              else_branch = e () => (down) { down = Neg(gain) }>\n"
    "}";

START_TEST(text_is_a_table_and_a_summary)
{
    write_model("m.onnx", model_at(17, detector));

    struct run run = run_shell("onnxlint-client shapes m.onnx");
    ck_assert_int_eq(run.status, 0);
    assert_same_lines(run.out,
                      "Inputs and outputs\n"
                      "from     type   shape                   name\n"
                      "input    float  [batch,3,frame_height]  images\n"
                      "input    bool   []                      flag\n"
                      "NonZero  int64  [3,n0]                  hits  (output)\n"
                      "If       float  [1]                     picked  (output)\n"
                      "\n"
                      "Computed\n"
                      "from             type        shape                        name\n"
                      "Mul              float       [batch,3,frame_height]       scaled\n"
                      "Concat           float       [batch,3,2*frame_height]     twice\n"
                      "SplitToSequence  seq(float)  batch of [1,3,frame_height]  parts\n"
                      "\n"
                      "In choice.then_branch\n"
                      "from  type   shape  name\n"
                      "Relu  float  [1]    up  (output)\n"
                      "\n"
                      "In choice.else_branch\n"
                      "from  type   shape  name\n"
                      "Neg   float  [1]    down  (output)\n"
                      "\n"
                      "Symbols\n"
                      "  frame_height  is the dimension 'frame height'\n"
                      "  n0            is known only at run time: 0 to 3*batch*frame_height\n"
                      "\n"
                      "Dynamic inputs\n"
                      "  images  [batch,3,frame_height]\n"
                      "\n"
                      "8 tensors in the main graph: 3 fixed, 5 dynamic.\n"
                      "Not listed: 1 stored tensor. --all shows initializers and constants.\n");
}
END_TEST

START_TEST(stored_tensors_come_last_when_asked_for)
{
    write_model("m.onnx", model_at(17, "g (float[1] x) => (y) <float[1] gain = {2}> {\n"
                                       "bias = Constant<value = float {1}>()\n"
                                       "t = Mul(x, gain)\n y = Add(t, bias)\n}"));
    assert_contains(run_shell("onnxlint-client shapes m.onnx").out, "Not listed: 2 stored");

    struct run run = run_shell("onnxlint-client shapes m.onnx --all");
    assert_contains(run.out, "Mul   float  [1]    t\n\nStored\n"
                             "from         type   shape  name\n"
                             "initializer  float  [1]    gain\n"
                             "Constant     float  []     bias\n");
    assert_lacks(run.out, "Not listed");
    assert_contains(run_shell("onnxlint-client shapes m.onnx -t gain").out, "[1]    gain\n");
}
END_TEST

START_TEST(json_has_subgraphs_apart)
{
    const cJSON *result = call_text("shapes", model_at(17, detector), NULL);
    const char *tensors = json_line(json_get(result, "tensors"));

    assert_contains(
        tensors,
        "{'name':'twice','dtype':'float','shape':['batch',3,'2*frame_height'],'op':'Concat'}");
    assert_contains(tensors,
                    "{'name':'parts','dtype':null,'shape':null,'kind':'sequence','length':'batch',"
                    "'element':{'dtype':'float','shape':[1,3,'frame_height']}");
    assert_lacks(tensors, "'up'");
    assert_contains(json_line(json_get(result, "subgraphs")),
                    "{'graph':'choice.then_branch','tensors':[{'name':'up'");
    assert_contains(json_line(json_get(result, "symbols")),
                    "[{'name':'batch'},{'name':'frame_height','label':'frame "
                    "height'},{'name':'n0','data_dependent':true,'lowest':0");
}
END_TEST

START_TEST(patterns_choose_tensors)
{
    write_model("m.onnx", model_at(17, detector));

    struct run run =
        run_shell("onnxlint-client shapes m.onnx -t wic -t 'd*n' --input-shape images=2,3,8");
    assert_contains(run.out, "Concat  float  [2,3,16]  twice\n");
    assert_contains(run.out, "down");
    assert_contains(run.out, "No input is dynamic.");
    assert_lacks(run.out, "scaled");
    assert_lacks(run.out, "then_branch");

    write_model("out.onnx",
                model_at(17, "g (float x) => (out) { t_out = Neg(x) out = Abs(t_out) }"));
    assert_lacks(run_shell("onnxlint-client shapes out.onnx -t out").out, "t_out");
    assert_contains(run_shell("onnxlint-client shapes out.onnx -t '*out'").out, "t_out");

    run = run_shell("onnxlint-client shapes m.onnx --tensor scalde");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "no tensor's name matches 'scalde'; did you mean 'scaled'?");
}
END_TEST

START_TEST(a_broken_model_still_gets_its_shapes)
{
    write_model(
        "m.onnx",
        model_at(
            17,
            "g (float[2] a, float[3] b) => (float[2] y, float[3] z) { y = Add(a, b) z = Neg(b) }"));

    struct run run = run_shell("onnxlint-client shapes m.onnx");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, "Neg    float  [3]    z");
    assert_contains(run.out, "3 fixed, 0 dynamic, 1 not fully known.");
    assert_contains(run.err, "error[broadcast]");
}
END_TEST

START_TEST(later_demands_shorten_earlier_sizes)
{
    write_model("m.onnx",
                model_at(17,
                         "g (float[n] x, float[8] table) => (float[?] y) <int64[1] zero = {0}> {\n"
                         "size = Shape(x)\n cut = Slice(table, zero, size)\n"
                         "a = Unsqueeze(cut, zero)\n b = Unsqueeze(x, zero)\n"
                         "both = Concat<axis = 0>(a, b)\n y = Neg(cut)\n}"));
    assert_contains(json_line(call_file("shapes", "m.onnx", NULL)),
                    "'name':'cut','dtype':'float','shape':['n']");
}
END_TEST

SUITE(shapes_command)
{
    tcase_add_test(tc, later_demands_shorten_earlier_sizes);
    tcase_add_test(tc, text_is_a_table_and_a_summary);
    tcase_add_test(tc, stored_tensors_come_last_when_asked_for);
    tcase_add_test(tc, json_has_subgraphs_apart);
    tcase_add_test(tc, patterns_choose_tensors);
    tcase_add_test(tc, a_broken_model_still_gets_its_shapes);
}
