#include "samples.h"

/* The manual shows the command and its output between fences. */
START_TEST(the_manual_shows_the_real_output)
{
    const char *command = "$ build/onnxlint-client check docs/examples/detector.onnxtxt\n";
    const char *shown = strstr(read_file(SOURCE_DIR "/docs/usage.md", NULL), command);

    ck_assert_ptr_nonnull(shown);
    shown += strlen(command);
    assert_same_lines(
        run_shell("cd '" SOURCE_DIR "'; onnxlint-client check docs/examples/detector.onnxtxt").out,
        formatted("%.*s", (int)(strstr(shown, "```") - shown), shown));
}
END_TEST

START_TEST(repeats_are_folded_in_text_alone)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 40; i++)
        buffer_printf(&nodes, "[add%d] y%d = Add(x, b)\n", i, i);
    write_model("m.onnx", formatted(HEADER "g (float[4] x, float[3] b) => (float[4] y0) {%s}",
                                    buffer_text(&nodes)));

#define CHECK "onnxlint-client check m.onnx --select broadcast"
    struct run run = run_shell(CHECK);
    assert_contains(run.out, "also: 39 more like this: 'add1', 'add2', 'add3', 'add4', ...");
    assert_contains(run.out, "m.onnx: 40 errors\n");
    ck_assert_str_eq(run_shell(CHECK " --all | grep -c 'error\\['").out, "40\n");
    ck_assert_str_eq(run_shell(CHECK " --format github | grep -c '^::error'").out, "40\n");
}
END_TEST

START_TEST(a_fold_names_each_node_once)
{
    write_model("m.onnx", HEADER "g (float x) => (float y) { [a] t = Abs<p = 1, q = 1, r = 1>(x) "
                                 "[b] y = Abs<p = 1, q = 1>(t) }");
    assert_contains(run_shell("onnxlint-client check m.onnx").out, "4 more like this: 'a', 'b'\n");
}
END_TEST

START_TEST(colour_is_for_terminals)
{
    write_model("m.onnx", BROKEN);
#define ON_A_TERMINAL "TERM=xterm script -qec 'onnxlint-client check m.onnx' /dev/null"
    assert_lacks(run_shell("onnxlint-client check m.onnx").out, "\x1b");
    assert_contains(run_shell(ON_A_TERMINAL).out, "\x1b[1;31merror[broadcast]\x1b[0m");
    assert_lacks(run_shell("NO_COLOR=1 " ON_A_TERMINAL).out, "\x1b");
}
END_TEST

static const char *const formats[] = {"text", "json", "jsonl", "sarif", "github"};

START_TEST(names_stay_inert)
{
    const char *name = "a\x1b[2J\n::error::b ##[group] \xc2\x9b \xff %0A [c](d)";
    struct exported_node node = {name, "Add", "y", WORDS("x", name), NULL, NULL, NULL};

    write_exported_model("a\n::b,c.onnx", HEADER "g (float x) => (float y) {}", &node);

    struct run run = run_shell("onnxlint-client check . --format %s", formats[_i]);
    assert_contains(run.out, "undefined-input");
    for (const char *const *active =
             WORDS("\x1b", "\n::error::", "\n::b", "##[", "\xc2\x9b", "\xff");
         *active; active++)
        assert_lacks(run.out, *active);
    if (same_text(formats[_i], "github")) {
        assert_contains(run.out,
                        "::error file=a\\x0a%3A%3Ab%2Cc.onnx,line=1,title=undefined-input::");
        assert_contains(run.out, " %250A ");
    }
    if (same_text(formats[_i], "sarif"))
        assert_lacks(run.out, "](d)");
}
END_TEST

static const char *const sarif_fields[] = {
    "tool.driver.name",
    "tool.driver.rules.0.id",
    "tool.driver.rules.0.shortDescription.text",
    "tool.driver.rules.0.fullDescription.text",
    "tool.driver.rules.0.help.text",
    "results.0.message.text",
    "results.0.ruleId",
    "results.0.level",
    "results.0.partialFingerprints.primaryLocationLineHash",
    "invocations.0.toolExecutionNotifications.0.message.text",
};

START_TEST(sarif_has_what_code_scanning_requires)
{
    write_model("my models/m.onnx", BROKEN);

    const cJSON *log = parsed(
        run_shell("onnxlint-client check \"$PWD/my models\" absent.onnx --format sarif").out);
    const cJSON *run = json_at(log, "runs.0");
    ck_assert_pstr_eq(json_get_text(log, "version"), "2.1.0");
    assert_contains(json_get_text(log, "$schema"), "sarif-2.1.0.json");
    for (size_t i = 0; i < ARRAY_LEN(sarif_fields); i++) {
        const char *text = cJSON_GetStringValue(json_at(run, sarif_fields[i]));

        ck_assert_msg(text && *text, "no %s", sarif_fields[i]);
    }
    ck_assert_str_eq(json_line(json_at(run, "results.0.locations.0.physicalLocation")),
                     "{'region':{'byteOffset':0},"
                     "'artifactLocation':{'uri':'my%20models/m.onnx'}}");
}
END_TEST

START_TEST(a_text_model_has_ranges)
{
    write_text("m.onnxtxt", BROKEN);

    const cJSON *result = parsed(run_shell("onnxlint-client check m.onnxtxt --format json").out);
    const cJSON *diagnostic = json_at(result, "files.0.diagnostics.0");
    ck_assert_str_eq(json_line(json_get(diagnostic, "node")),
                     "{'name':'add','op':'Add','index':0,'graph':''}");
    ck_assert_str_eq(json_line(json_get(diagnostic, "range")),
                     "{'line':2,'column':50,'end_line':2,'end_column':69}");
}
END_TEST

SUITE(formats)
{
    tcase_add_test(tc, the_manual_shows_the_real_output);
    tcase_add_test(tc, repeats_are_folded_in_text_alone);
    tcase_add_test(tc, a_fold_names_each_node_once);
    tcase_add_test(tc, colour_is_for_terminals);
    ADD_TABLE(names_stay_inert, formats);
    tcase_add_test(tc, sarif_has_what_code_scanning_requires);
    tcase_add_test(tc, a_text_model_has_ranges);
}
