#include "harness.h"

#include "config/path_glob.h"

#define DEAD "warning[dead-node]"
#define UNUSED "warning[unused-input]"

/* The severities and rules found in runs/a/m.onnx, or the refusal. */
static const char *found(const char *params)
{
    struct buffer text = {.arena = test_arena()};
    const cJSON *item;

    write_model("runs/a/m.onnx", model_at(17, "g (float[2] x, float[2] spare) => (float[2] y) {"
                                              "y = Abs(x) [\"/aux/Neg\"] z = Neg(x) }"));

    const cJSON *result = call_file("check", "runs/a/m.onnx", params);
    const cJSON *diagnostics = json_get(result, "diagnostics");
    if (!diagnostics)
        return json_get_text(result, "message");
    cJSON_ArrayForEach (item, diagnostics)
        buffer_printf(&text, "%s[%s]", json_get_text(item, "severity"),
                      json_get_text(item, "rule"));
    return buffer_text(&text);
}

static const struct {
    const char *config, *params, *want;
} cases[] = {
    {"{}", NULL, UNUSED DEAD},
    {"{'version': 1, 'rules': {'dead-node': 'off', 'unused-input': 'error'}}", NULL,
     "error[unused-input]"},
    {"\xef\xbb\xbf{\r\n'rules': {'unused-*': 'note'}\r\n}\r\n", NULL, DEAD "note[unused-input]"},
    {"{'suppress': [{'rule': 'dead-node', 'node': '/aux/*', 'reason': 'for training'}]}", NULL,
     UNUSED},
    {"{'suppress': [{'rule': 'dead-node', 'node': '/head/*'}]}", NULL, UNUSED DEAD},
    {"{'suppress': [{'rule': '*', 'tensor': 'sp*'}]}", NULL, DEAD},
    {"{'rules': {'*': 'off'}, 'overrides': [{'paths': ['runs/a'], 'rules': {'dead-node': 'on'}},"
     "{'paths': ['runs/b'], 'rules': {'unused-input': 'on'}}]}",
     NULL, DEAD},
    {"{'rules': {'dead-node': 'off'}}", "'select': ['dead-node']", DEAD},
    {"{'rules': {'dead-node': 'error'}}", "'select': ['dead-node']", "error[dead-node]"},
    {"{'rules': {'dead-node': 'error'}}", "'ignore': ['dead-node']", UNUSED},
    {"{'exclude': ['runs']}", NULL, UNUSED DEAD},
    {"{'rules': {'dead-node': 'off'}}", "'config': false", UNUSED DEAD},
    {"not even JSON", "'config': {'rules': {'dead-node': 'off'}}", UNUSED},
    {"{}", "'config': {'overrides': [{'paths': ['runs/a'], 'rules': {'dead-node': 'off'}}]}",
     UNUSED},
    {"{'rules': {'dead-node': 'off'}}", "'config': '.onnxlint.json'", UNUSED},
    {"{}", "'config': 'absent.json'", "absent.json: there is no such configuration file"},
    {"{}", "'config': 3", "config: expected the path of a file, an object, or false for none"},
    {"{}", "'config': {'rule': {}}", "config: unknown key 'rule'; did you mean 'rules'?"},
};

START_TEST(settings_choose_the_findings)
{
    write_config(".onnxlint.json", cases[_i].config);
    ck_assert_str_eq(found(cases[_i].params), cases[_i].want);
}
END_TEST

static const struct {
    const char *config, *want;
} mistakes[] = {
    {"{'rule': {}}", ".onnxlint.json: unknown key 'rule'; did you mean 'rules'?"},
    {"{'rules': {'dead-nod': 'off'}}", "rules: unknown rule 'dead-nod'; did you mean 'dead-node'?"},
    {"{'rules': {'dead-node': 'warn'}}",
     "rules.dead-node: expected off, on, note, warning or error"},
    {"{'rules': {}, 'rules': {}}", "'rules' is given twice"},
    {"{'targets': 'fp16'}", "targets: expected a list, found \"fp16\""},
    {"{'targets': ['tensorflow']}", ".onnxlint.json: targets[0]: "},
    {"{'overrides': [{'paths': ['x'], 'suppress': [{'rule': '*', 'nod': 'a'}]}]}",
     "overrides[0].suppress[0]: unknown key 'nod'; did you mean 'node'?"},
    {"{'contract': {'inputs': {'x': {'shape': [[8, 1]]}}}}",
     "x.shape[0]: the range runs backwards"},
    {"{'contract': {'inputs': {'x': {'dtype': 'flaot'}}}}", "did you mean 'float'?"},
    {"{\n  'rules': {},\n  // why\n}", "not valid JSON near line 3"},
    {"{'version': 2, 'new': 1}", "version: this onnxlint reads version 1, not 2"},
    {"[]", "expected an object"},
    {"\n", "the file is empty"},
};

START_TEST(a_mistake_is_refused_with_its_place)
{
    write_config(".onnxlint.json", mistakes[_i].config);
    assert_contains(found(NULL), mistakes[_i].want);
}
END_TEST

START_TEST(the_nearest_file_alone_counts)
{
    write_config(".onnxlint.json", "{'rules': {'dead-node': 'off'}}");
    write_config("runs/.onnxlint.json", "{'rules': {'unused-input': 'off'}}");
    ck_assert_str_eq(found(NULL), DEAD);
}
END_TEST

START_TEST(utf16_reads_the_same)
{
    write_config("plain", "{'rules': {'dead-node': 'off'}}\r\n");
    shell("iconv -t UTF-16 plain > .onnxlint.json");
    ck_assert_str_eq(found(NULL), UNUSED);
}
END_TEST

START_TEST(selecting_other_rules_does_not_hide_damage)
{
    write_text("m.onnx", "");
    assert_contains(diagnostic_lines(call_file("check", "m.onnx", "'select': ['dead-node']")),
                    "error[empty-file]");
}
END_TEST

static const struct {
    const char *pattern, *path;
    bool matches;
} globs[] = {
    {"*.onnx", "a/b/m.onnx", true},    {"b", "a/b/m.onnx", true},
    {"b/", "a/b/m.onnx", true},        {"/b", "a/b/m.onnx", false},
    {"a/*.onnx", "a/b/m.onnx", false}, {"a/**/m.onnx", "a/m.onnx", true},
    {"./a/**", "a/b/c/m.onnx", true},  {"**/b/c/*.onnx", "b/b/c/m.onnx", true},
    {"b/m.onnx", "a/b/m.onnx", false}, {"", "m.onnx", false},
};

START_TEST(paths_match_as_in_gitignore)
{
    ck_assert_int_eq(path_glob_matches(test_arena(), globs[_i].pattern, globs[_i].path),
                     globs[_i].matches);
}
END_TEST

SUITE(config)
{
    ADD_TABLE(settings_choose_the_findings, cases);
    ADD_TABLE(a_mistake_is_refused_with_its_place, mistakes);
    tcase_add_test(tc, the_nearest_file_alone_counts);
    tcase_add_test(tc, utf16_reads_the_same);
    tcase_add_test(tc, selecting_other_rules_does_not_hide_damage);
    ADD_TABLE(paths_match_as_in_gitignore, globs);
}
