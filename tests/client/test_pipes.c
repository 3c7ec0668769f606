/* Models from standard input and pipes. */
#include "stock.h"

static const struct {
    const char *command;
    int status;
    const char *want;
} cases[] = {
    {"onnxlint-client check - <m.onnx", 1, "-: error[undefined-input]"},
    {"cat m.onnx | onnxlint-client check - - m.onnx", 1, "3 files: 3 errors"},
    {"cat m.onnxtxt | onnxlint-client check -", 1, "-:2:"},
    {"onnxlint-client print --format pbtxt m.onnx | onnxlint-client check -", 1, "undefined-input"},
    {"cat m.onnx | onnxlint-client info -", 0, "float  [N,2]"},
    {"cat m.onnx | onnxlint-client check /dev/stdin", 1, "undefined-input"},
    {"bash -c 'onnxlint-client diff <(cat m.onnx) <(cat m.onnx) && echo same'", 0, "same"},
    {"mkfifo p.onnxtxt; cat m.onnxtxt >p.onnxtxt & onnxlint-client check p.onnxtxt", 1,
     "Add(x, z)"},
    {"onnxlint-client check - </dev/null", 1, "empty-file"},
    {"onnxlint-client check - 2>&1 <.", 2, "-: Is a directory"},
    {"onnxlint-client fix - -o f.onnx <m.onnx >&2 2>&1; cmp f.onnx m.onnx && echo same", 0, "same"},
    {"onnxlint-client fix - --in-place <m.onnx 2>&1", 2, "no file to replace"},
    {"echo m.onnx | onnxlint-client check - --files-from - 2>&1", 2, "cannot be both"},
};

START_TEST(reads_what_is_piped)
{
    write_model("m.onnx", BROKEN);
    write_text("m.onnxtxt", BROKEN);

    struct run run = run_shell("%s", cases[_i].command);
    assert_contains(run.out, cases[_i].want);
    ck_assert_int_eq(run.status, cases[_i].status);
}
END_TEST

SUITE(pipes)
{
    ADD_TABLE(reads_what_is_piped, cases);
}
