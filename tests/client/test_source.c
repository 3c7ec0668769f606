/* From a finding to the line of Python behind it. */
#include "samples.h"

#define TORCH "/venv/site-packages/torch/nn/modules/"
#define TRACEBACK                                                                                  \
    "File \"/far/away/src/net.py\", line 2, in forward\n    return x + self.bias\n"                \
    "  File \"" TORCH "linear.py\", line 134, in forward\n    return F.linear(input)"
#define NET "def forward(self, x):\n    return x + self.bias\n"

static void write_export(const char *name, const char *doc, const char *trace, const char *scopes)
{
    write_exported_model(
        "out/m.onnx", HEADER "g (float[4] x, float[3] b) => (float[4] y) {}",
        &(struct exported_node){name, "Add", "y", WORDS("x", "b"), doc, trace, scopes});
}

static const struct {
    const char *name, *doc, *trace, *scopes, *want;
} cases[] = {
    {"node_add", NULL, TRACEBACK, "['', 'heads', 'heads.0', 'add']",
     "{'file':'/far/away/src/net.py','line':2,'module':'heads.0','code':'return x + self.bias'}"},
    {"node_add", NULL,
     "  File \"/v/torch/_dynamo/x.py\", line 1, in f\n    g()\n"
     "  File \"/home/torch/net.py\", line 9, in helper\n    y = f(x)\n        ^^^^\n",
     "['', 'add']", "{'file':'/home/torch/net.py','line':9,'code':'y = f(x)'}"},
    {"/layers/layers.0/conv/Add",
     TORCH
     "conv.py(560): _conv_forward\nC:\\a (x86)\\net.py(10): forward\n/src/run.py(3): <module>\n",
     NULL, NULL, "{'file':'C:\\\\a (x86)\\\\net.py','line':10,'module':'layers.0.conv'}"},
    {"/Add",
     "  File \"/src/net.py\", line 5\ndef f(x):\n    return x + b\n           ~~~~~ <--- HERE\n",
     NULL, NULL, "{'file':'/src/net.py','line':5,'code':'return x + b'}"},
    {"node_add", NULL, "File \"/net.py\", line 1, in f\n    g()", "['', \"bob's\", 'add']",
     "{'file':'/net.py','line':1,'module':'bob's','code':'g()'}"},
    {"node_add", NULL, "", NULL, "(absent)"},
    {"/Add", "Adds the bias (see the paper).", NULL, NULL, "(absent)"},
};

START_TEST(the_users_own_frame_is_found)
{
    write_export(cases[_i].name, cases[_i].doc, cases[_i].trace, cases[_i].scopes);
    ck_assert_str_eq(
        json_line(json_at(call_file("check", "out/m.onnx", NULL), "diagnostics.0.source")),
        cases[_i].want);
}
END_TEST

START_TEST(the_line_is_shown_while_it_still_matches)
{
    write_export("node_add", NULL, TRACEBACK, NULL);
    write_text("src/net.py", NET);
    assert_contains(run_shell("onnxlint-client check out").out,
                    "  source: src/net.py:2\n      2 |     return x + self.bias\n");
    assert_contains(run_shell("onnxlint-client check out --format github").out,
                    "::error file=src/net.py,line=2,");
    assert_contains(run_shell("onnxlint-client check out --format sarif").out, "\"src/net.py\"");

    write_text("src/net.py", "import torch\n" NET);
    assert_contains(run_shell("onnxlint-client check out").out,
                    "  source: /far/away/src/net.py:2\n    note: ");
    assert_contains(run_shell("onnxlint-client check out --format github").out, "file=out/m.onnx,");
}
END_TEST

START_TEST(a_trace_without_code_needs_a_file_older_than_the_model)
{
    write_text("net.py", NET);
    write_export("/Add", "/far/net.py(2): forward\n", NULL, NULL);
    assert_contains(run_shell("onnxlint-client check out").out, "return x + self.bias");
    assert_lacks(run_shell("touch -d tomorrow net.py; onnxlint-client check out").out, "return x");
}
END_TEST

START_TEST(a_model_cannot_have_other_files_shown)
{
    write_text("secret.txt", "password\n");
    write_export("/Add", formatted("%s(1): forward\n", test_path("secret.txt")), NULL, NULL);
    assert_lacks(run_shell("onnxlint-client check out").out, "password");
}
END_TEST

SUITE(source)
{
    ADD_TABLE(the_users_own_frame_is_found, cases);
    tcase_add_test(tc, the_line_is_shown_while_it_still_matches);
    tcase_add_test(tc, a_trace_without_code_needs_a_file_older_than_the_model);
    tcase_add_test(tc, a_model_cannot_have_other_files_shown);
}
