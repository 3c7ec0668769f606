/* Protobuf's text format and JSON: reading them, and telling them from other programs' files. */
#include "harness.h"

static const char pbtxt[] =
    "# Saved by hand.\n"
    "ir_version: 10 opset_import < version: 0x15 >\n"
    "graph {\n"
    "  name: 'n' \"et\";\n"
    "  node { input: [\"x\", \"w\"] output: \"y\\303\\251\" op_type: \"Add\" },\n"
    "  initializer: { dims: [3] data_type: 1 name: \"w\" float_data: [.5, -1e1f] float_data: inf "
    "}\n"
    "  input { name: \"x\" type { tensor_type { elem_type: 1 shape { dim { dim_value: 2 } } } } }\n"
    "  output { name: \"y\\u00e9\" type { tensor_type { elem_type: 1 shape { dim {} } } } }\n"
    "}\n";

static const char json[] =
    "{\"irVersion\": \"10\", \"opset_import\": [{\"version\": 21, \"domain\": null}],\n"
    " \"graph\": {\"name\": \"net\",\n"
    "  \"node\": [\n"
    "   {\"input\": [\"x\", \"w\"], \"output\": [\"y\\u00e9\"], \"opType\": \"Add\"}],\n"
    "  \"initializer\": [{\"dims\": [\"3\"], \"data_type\": 1, \"name\": \"w\",\n"
    "                   \"raw_data\": \"AAAAPwAAIMEAAIB\\/\"}],\n"
    "  \"input\": [{\"name\": \"x\", \"type\": {\"tensor_type\":\n"
    "    {\"elem_type\": 1, \"shape\": {\"dim\": [{\"dim_value\": \"2\"}]}}}}],\n"
    "  \"output\": [{\"name\": \"y\xc3\xa9\", \"type\": {\"tensor_type\":\n"
    "    {\"elem_type\": 1, \"shape\": {\"dim\": [{}]}}}}]}}\n";

static const struct {
    const char *name, *text, *place;
} saved[] = {
    {"m.txtpb", pbtxt, "m.txtpb:5:3: error[broadcast]"},
    {"m.TextProto", pbtxt, "m.TextProto:5:3: error[broadcast]"},
    {"m.json", json, "m.json:4:4: error[broadcast]"},
    {"m.onnxjson", json, "m.onnxjson:4:4: error[broadcast]"},
};

START_TEST(findings_have_their_place_in_the_text)
{
    write_text(saved[_i].name, saved[_i].text);
    assert_contains(run_shell("onnxlint-client check %s", saved[_i].name).out, saved[_i].place);
    assert_contains(run_shell("onnxlint-client print %s", saved[_i].name).out,
                    "float[3] w = {0.5, -10.0, inf}");
}
END_TEST

static const struct {
    const char *name, *text, *message;
} misspelt[] = {
    {"m.txtpb", "ir_version: 8 graph { nodes {} }",
     "1:23: error[text-syntax]: GraphProto has no field 'nodes'"},
    {"m.txtpb", "ir_version: 8 ir_version: 9", "this ModelProto already has 'ir_version'"},
    {"m.txtpb", "ir_version: 8.5", "expected an integer, found '8.5'"},
    {"m.txtpb", "ir_version: 8 graph { name: \"a\\q\" }", "unknown escape"},
    {"m.txtpb", "ir_version: 8 graph { node {", "expected a field or '}', found the end"},
    {"m.txtpb", "ir_version: 8 graph { node { attribute { type: FLAOT } } }",
     "Did you mean 'FLOAT'?"},
    {"m.txtpb", "ir_version: 8 graph { initializer { data_type: 4294967296 } }", "fits in 32 bits"},
    {"m.onnxjson", "{\"graph\": {\"node\": {}}}", "expected '[' and a list"},
    {"m.onnxjson", "{\"graph\": {\"name\": \"\\ud83d\"}}", "of no character"},
    {"m.onnxjson", "{\"graph\": {\"initializer\": [{\"raw_data\": \"a b\"}]}}", "base 64"},
    {"m.onnxjson", "{\"graph\": {\"initializer\": [{\"float_data\": [1e39]}]}}", "fits in a float"},
    {"m.onnxjson", "{} {}", "expected the end of the text"},
};

START_TEST(bad_text_is_named_and_placed)
{
    write_text(misspelt[_i].name, misspelt[_i].text);

    struct run run = run_shell("onnxlint-client check %s", misspelt[_i].name);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.out, misspelt[_i].message);
}
END_TEST

START_TEST(endless_nesting_is_refused)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "ir_version: 8 graph { input { type {");
    for (int i = 0; i < 100000; i++)
        buffer_puts(&text, "sequence_type { elem_type {");
    write_text("m.txtpb", text.data);
    assert_contains(run_shell("onnxlint-client check m.txtpb").err, "nest deeper than the limit");
}
END_TEST

START_TEST(a_walk_passes_over_other_programs_files)
{
    write_text("d/config.pbtxt", "name: \"resnet\"\nplatform: \"onnxruntime_onnx\"\n");
    write_text("d/voice.onnx.json", "{\"audio\": {\"sample_rate\": 22050}}");
    write_text("d/plain.json", json);
    write_text("d/a.txtpb", pbtxt);
    write_text("d/b.onnx.json", json);
    write_text("d/c.onnxtext", model_at(21, "g (float[2] x) => (float[2] y) { y = Relu(x) }"));
    assert_contains(run_shell("onnxlint-client check d").out, "3 files: 2 errors");
    assert_contains(run_shell("onnxlint-client check d/voice.onnx.json").out, "error[not-onnx]");
}
END_TEST

START_TEST(text_under_a_binary_name_is_told_its_ending)
{
    write_text("a.onnx", pbtxt);
    write_text("b.onnx", json);
    assert_contains(run_shell("onnxlint-client check a.onnx").out, "ends in .txtpb");
    assert_contains(run_shell("onnxlint-client check b.onnx").out, "ends in .onnxjson");
}
END_TEST

static const char *const endings[] = {"txtpb", "json", "onnxtext"};

START_TEST(fix_writes_the_form_that_the_name_asks_for)
{
    write_model("m.onnx",
                model_at(21, "g (float[N] \"a\\\\\\\"\xc3\xa9\") => (float[N] y) "
                             "<float[3] w = {0.1, -inf, 3}, int64 k = {-9007199254740993}> "
                             "{ y = my.Op<s = \"\xc3\xa9?\", fs = [1.5, 2.0]>(w, k) }"));
    run_shell("onnxlint-client fix m.onnx --ignore '*' -o m.%s", endings[_i]);
    assert_contains(read_file(formatted("m.%s", endings[_i]), NULL), "ir_version");
    run_shell("onnxlint-client fix m.%s --ignore '*' -o back.onnx", endings[_i]);
    assert_contains(run_shell("onnxlint-client print back.onnx").out, "-9007199254740993");
    assert_same_lines(run_shell("onnxlint-client print back.onnx").out,
                      run_shell("onnxlint-client print m.onnx").out);
}
END_TEST

START_TEST(fix_says_what_a_form_cannot_hold)
{
    write_exported_model(
        "m.onnx", model_at(21, "g (float[2] x) => (float[2] y) {}"),
        &(struct exported_node){"n", "Relu", "y", WORDS("x"), "a doc", NULL, NULL});
    assert_contains(run_shell("onnxlint-client fix m.onnx -o m.onnxtxt").out,
                    "left out the model's doc_string");
    assert_lacks(run_shell("onnxlint-client fix m.onnx -o m.txtpb").out, "left out");
}
END_TEST

SUITE(encodings)
{
    ADD_TABLE(fix_writes_the_form_that_the_name_asks_for, endings);
    tcase_add_test(tc, fix_says_what_a_form_cannot_hold);
    ADD_TABLE(findings_have_their_place_in_the_text, saved);
    ADD_TABLE(bad_text_is_named_and_placed, misspelt);
    tcase_add_test(tc, endless_nesting_is_refused);
    tcase_add_test(tc, a_walk_passes_over_other_programs_files);
    tcase_add_test(tc, text_under_a_binary_name_is_told_its_ending);
}
