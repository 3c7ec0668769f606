/* Every command, with awkward paths and with nowhere to put its output. */
#include "capped.h"

static const char *const commands[] = {
    "check", "shapes",        "sizes",           "info",  "profile",
    "graph", "fix --dry-run", "diff other.onnx", "print", /* Last, since it has no JSON. */
};

/* With enough findings and tensors that most commands fill a pipe. */
static void write_models(const char *name)
{
    write_model(name, model_at(21, formatted("g (float[N,2] x) => (y) { %s y = Not(x) }",
                                             repeated("t# = Not(x) ", 3000))));
    write_model("other.onnx", model_at(21, "g (float[N] x) => (y) { y = Relu(x) }"));
}

START_TEST(a_full_disk_is_reported)
{
    write_models("model.onnx");

    struct run run = run_capped(formatted("%s model.onnx >/dev/full", commands[_i]));
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "cannot write the output: No space left on device");
}
END_TEST

/* With SIGPIPE ignored, as some supervisors leave it, every write fails instead. */
START_TEST(a_closed_pipe_is_no_complaint)
{
    write_models("model.onnx");

    struct run run = run_shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; trap '' PIPE; "
                               "onnxlint-client %s model.onnx >&4",
                               commands[_i]);
    ck_assert_int_eq(run.status, 2);
    assert_lacks(run.err, "onnxlint-client:");
}
END_TEST

START_TEST(any_path_gives_valid_json_and_inert_text)
{
    static const char name[] = "a b/\xc3\xa9 \xff\x1b[2J%n\n.onnx";

    write_models(name);

    struct run text = run_capped(formatted("%s '%s'", commands[_i], name));
    ck_assert_int_lt(text.status, 2);
    ck_assert(!strpbrk(text.out, "\x1b\xff") && !strpbrk(text.err, "\x1b\xff"));

    struct run json = run_capped(formatted("%s '%s' --format json", commands[_i], name));
    ck_assert_int_eq(json.status, text.status);
    ck_assert(json_owned(test_arena(), json_parse(json.out, strlen(json.out), NULL)));
    ck_assert(!strpbrk(json.out, "\x1b\xff"));
}
END_TEST

START_TEST(fix_writes_to_the_very_name_given)
{
    write_models("model.onnx");
    ck_assert_int_eq(run_capped("fix other.onnx -o '\xff.onnx'").status, 0);
    ck_assert_int_eq(run_shell("test -s '\xff.onnx'").status, 0);
}
END_TEST

SUITE(surroundings)
{
    tcase_add_test(tc, fix_writes_to_the_very_name_given);
    ADD_TABLE(a_full_disk_is_reported, commands);
    ADD_TABLE(a_closed_pipe_is_no_complaint, commands);
    tcase_add_loop_test(tc, any_path_gives_valid_json_and_inert_text, 0, ARRAY_LEN(commands) - 1);
}
