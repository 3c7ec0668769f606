#include "samples.h"

static const struct {
    const char *arguments;
    int status;
    const char *want; /* In the output or the errors. */
} cases[] = {
    {"", 2, "Usage: onnxlint-client COMMAND"},
    {"--version", 0, "onnxlint-client " ONNXLINT_VERSION "\n"},
    {"chek m.onnx", 2, "unknown command 'chek'; did you mean 'check'?"},
    {"m.onnx", 2, "did you mean 'check m.onnx'?"},
    {"check", 2, "check needs a model"},
    {"check m.onnx --fromat json", 2, "unknown option '--fromat'; did you mean --format?"},
    {"check m.onnx --format", 2, "--format needs a value"},
    {"check m.onnx --format xml", 2,
     "--format takes text, json, jsonl, sarif or github, not 'xml'"},
    {"check m.onnx --skip-weights=yes", 2, "--skip-weights takes no value"},
    {"check m.onnx --select dead-nod", 2, "did you mean 'dead-node'?"},
    {"check m.onnx --target tensorrt@new", 2, "8.6"},
    {"check m.onnx -j 0", 2, "--jobs takes a whole number from 1"},
    {"check m.onnx --socket s --no-daemon", 2, "exclude each other"},
    {"check m.onnx --input-shape x=2,4", 0, "m.onnx: no findings\n"},
    {"check --input-shape=x=2x4 -- m.onnx", 0, "m.onnx: no findings\n"},
    {"check m.onnx --input-shape 'x=[2, 4]'", 0, "m.onnx: no findings\n"},
    {"check m.onnx --input-shape x=", 1, "input 'x' cannot be []"},
    {"check m.onnx --input-shape a=b=2,4", 1, "no input 'a=b'"},
    {"check m.onnx --input-shape x=-1,4", 2, "cannot read --input-shape 'x=-1,4'"},
    {"check m.onnx --input-shape x=99999999999999999999,4", 2, "cannot read --input-shape"},
    {"check m.onnx --input-shape x=2,4 --input-shape x=3,4", 2, "gives 'x' twice"},
    {"check m.onnx --input-shape y=2,4 --select dead-node", 1, "no input 'y'"},
    {"check m.onnx --input-shape x=2,5 --select dead-node", 1, "cannot be [2,5]"},
    {"check m.onnx --dim n=1..64", 0, "no findings"},
    {"check m.onnx --dim n=64..1", 2, "cannot read --dim"},
    {"check suspect.onnx", 0, "suspect.onnx: 1 warning\n"},
    {"check suspect.onnx --fail-on warning", 1, "1 warning"},
    {"check suspect.onnx --fail-on note --ignore unused-input,dead-node", 0, "no findings"},
    {"check broken.onnx --fail-on never", 0, "1 error"},
    {"check broken.onnx absent.onnx m.onnx", 2, "2 files: 1 error; 1 could not be checked\n"},
    {"check absent.onnx", 2, "onnxlint-client: absent.onnx: "},
    {"check m.onnx > /dev/full", 2, "cannot write the output: No space left on device"},
    {"check m.onnx ''", 2, "an argument is empty, where check needs PATH"},
    {"check --files-from m.onnx", 2, "takes a list of paths, and 'm.onnx' is a model"},
    {"check m.onnx --dim n=1,m=2", 1, "Repeat the option for each name."},
    {"check image.onnx --input-shape x=1,8,9,3", 1, "another axis: [1,3,8,9] would fit."},
    {"check image.onnx --input-shape x=1,8,9,4", 1, "help: Feed the declared size"},
    {"check image.onnx --input-shape x=1,3,8,9 --input-shape z=2,8,9,3", 0,
     "Check the shapes given."},
    {"check image.onnx --input-shape z=1,3,8,9", 1, "another axis: [1,8,9,3] would fit."},
    {"diff m.onnx m.onnx --no-daemon --dim nn=2", 2, "Did you mean 'n'?"},
    {"sizes page.onnx", 1, "error[not-onnx]"},
    {"sizes m.onnx m.onnx", 2, "sizes does not expect 'm.onnx'"},
};

START_TEST(the_command_line_is_understood_or_explained)
{
    write_model("m.onnx", CLEAN);
    write_model("suspect.onnx", SUSPECT);
    write_model("broken.onnx", BROKEN);
    write_model(
        "image.onnx",
        model_at(
            17,
            "g (float[n,3,h,w] x, float[n,h,w,3] z) => (float[n,3,h,w] x, float[n,h,w,3] z) {}"));
    write_text("page.onnx", "<!DOCTYPE html><html></html>");

    struct run run = run_shell("onnxlint-client %s", cases[_i].arguments);
    assert_contains(formatted("%s%s", run.out, run.err), cases[_i].want);
    ck_assert_int_eq(run.status, cases[_i].status);
}
END_TEST

START_TEST(every_command_has_help_and_a_version)
{
    const char *list = strstr(run_shell("onnxlint-client --help").out, "Commands:\n") + 9;

    for (; starts_with(list, "\n  "); list = strchr(list + 1, '\n')) {
        const char *name = formatted("%.*s", (int)strcspn(list + 3, " "), list + 3);

        assert_contains(run_shell("onnxlint-client %s --help", name).out,
                        formatted("Usage: onnxlint-client %s [OPTION]", name));
        assert_contains(run_shell("onnxlint-client %s --version", name).out, ONNXLINT_VERSION);
    }
}
END_TEST

SUITE(usage)
{
    ADD_TABLE(the_command_line_is_understood_or_explained, cases);
    tcase_add_test(tc, every_command_has_help_and_a_version);
}
