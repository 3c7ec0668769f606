#include "samples.h"

#define CHECK "onnxlint-client check --baseline ci/known.json "

START_TEST(only_new_findings_fail)
{
    write_model("models/m.onnx", BROKEN);
    ck_assert_int_eq(run_shell("mkdir ci; " CHECK "--write-baseline models").status, 0);

    /* The node has moved, its sizes differ, and the working directory is another. */
    write_model("models/m.onnx",
                HEADER "g (float[n,4] x, float[5] b) => (float[n,4] y, float[n,4] r)"
                       "{ r = Relu(x) [add] y = Add(x, b) }");
    struct run run =
        run_shell("cd models; onnxlint-client check --baseline ../ci/known.json m.onnx");
    ck_assert_str_eq(run.out, "m.onnx: no findings; 1 in the baseline\n");
    ck_assert_int_eq(run.status, 0);

    write_model("models/m.onnx",
                HEADER "g (float[n,4] x, float[3] b) => (float[n,4] y, float[n,4] z)"
                       "{ [add] y = Add(x, b) [again] z = Add(x, b) }");
    run = run_shell(CHECK "models");
    assert_contains(run.out, "'again'");
    assert_contains(run.out, "1 error; 1 in the baseline\n");
    ck_assert_int_eq(run.status, 1);
}
END_TEST

START_TEST(writing_keeps_the_files_that_were_not_checked)
{
    write_model("a.onnx", BROKEN);
    write_model("b.onnx", BROKEN);
    write_model("c.onnx", BROKEN);
    run_shell("mkdir ci; " CHECK "--write-baseline .; rm c.onnx");
    write_model("b.onnx", CLEAN);
    run_shell(CHECK "--write-baseline b.onnx c.onnx");

    const char *saved = read_file("ci/known.json", NULL);
    assert_contains(saved, "../a.onnx");
    assert_lacks(saved, "../b.onnx");
    assert_contains(saved, "../c.onnx");
}
END_TEST

/* Every later release must read this, fingerprint and all. */
START_TEST(format_version_1_is_read)
{
    write_model("m.onnx", BROKEN);
    write_text("ci/known.json",
               "\xef\xbb\xbf{\"version\":1,\"findings\":[\r\n{\"path\":\"../m.onnx\","
               "\"rule\":\"broadcast\",\"fingerprint\":\"74867118572b6e78\"}\r\n]}");
    ck_assert_str_eq(run_shell(CHECK "m.onnx").out, "m.onnx: no findings; 1 in the baseline\n");
}
END_TEST

static const struct {
    const char *contents, *want;
} unusable[] = {
    {"{\"rules\": {}}", "this is no baseline"},
    {"{\"version\": 2, \"findings\": []}", "reads version 1, not 2"},
    {"<<<<<<< HEAD", "not valid JSON near line 1"},
};

START_TEST(another_file_is_never_overwritten)
{
    write_model("m.onnx", BROKEN);
    write_text("ci/known.json", unusable[_i].contents);

    struct run run = run_shell(CHECK "--write-baseline m.onnx");
    assert_contains(run.err, unusable[_i].want);
    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(read_file("ci/known.json", NULL), unusable[_i].contents);
}
END_TEST

START_TEST(a_missing_baseline_is_told)
{
    write_model("m.onnx", CLEAN);
    assert_contains(run_shell(CHECK "m.onnx").err, "add --write-baseline to make it");
}
END_TEST

static void write_interface(const char *type)
{
    write_text(".onnxlint.json",
               "{\"contract\":{\"inputs\":{\"x\":{\"dtype\":\"float\",\"shape\":[[1,8],3]}}}}");
    write_model("m.onnx", formatted(HEADER "g (%s x) => (%s y) { y = Abs(x) }", type, type));
}

static const struct {
    const char *accepted, *next;
    int status;
} exports[] = {
    {"float[1,3]", "float[2,3]", 0},  {"float[1,3]", "float[n,5]", 1},
    {"float[1,3]", "double[n,3]", 1}, {"float[1,5]", "float[n,5]", 0},
    {"float[1,3]", "float[1,5]", 1},
};

START_TEST(another_fault_at_the_same_place_is_new)
{
    write_interface(exports[_i].accepted);
    shell("mkdir ci; " CHECK "--write-baseline m.onnx");
    write_interface(exports[_i].next);
    ck_assert_int_eq(run_shell(CHECK "m.onnx").status, exports[_i].status);
}
END_TEST

/* As the first release wrote it, but in other words. The last fingerprint is of such words. */
START_TEST(an_earlier_release_may_have_worded_it_otherwise)
{
    write_interface("float[1,3]");
    write_text(".onnxlint.json",
               "{\"contract\":{\"inputs\":{\"x\":{\"shape\":[[1,8],3]}},\"outputs\":{\"z\":{}}}}");
    write_text("ci/known.json",
               "{\"version\":1,\"findings\":[\n"
               "{\"path\":\"../"
               "m.onnx\",\"rule\":\"contract\",\"fingerprint\":\"cc6e9cbc8697b4a5\",\"message\":"
               "\"axis 0 of 'x' is stuck\"},\n"
               "{\"path\":\"../"
               "m.onnx\",\"rule\":\"contract\",\"fingerprint\":\"0123456789abcdef\",\"message\":"
               "\"there is no output 'z'\"}\n]}\n");
    assert_contains(run_shell(CHECK "m.onnx").out, "no findings; 2 in the baseline");
    shell("sed -i \"s/axis 0/axis 1/; s/'z'/'other'/\" ci/known.json");
    assert_contains(run_shell(CHECK "m.onnx").out, "m.onnx: 2 errors\n");
}
END_TEST

START_TEST(writers_at_once_lose_nothing)
{
    for (int i = 0; i < 12; i++)
        write_model(formatted("%d.onnx", i), BROKEN);
    shell("mkdir ci; ls *.onnx | xargs -n1 -P6 " CHECK "--write-baseline");
    assert_contains(run_shell(CHECK ".").out, "no findings; 12 in the baseline");
}
END_TEST

START_TEST(writing_keeps_the_rules_that_were_not_run)
{
    write_model("m.onnx", BROKEN);
    shell("mkdir ci; " CHECK "--write-baseline m.onnx");
    shell(CHECK "--write-baseline --select dead-node m.onnx");
    ck_assert_int_eq(run_shell(CHECK "m.onnx").status, 0);
    write_model("m.onnx", CLEAN);
    assert_contains(run_shell(CHECK "--write-baseline m.onnx").err, "1 finding fewer");
}
END_TEST

START_TEST(a_pipe_is_not_replaced)
{
    write_model("m.onnx", CLEAN);
    assert_contains(
        run_shell("mkdir ci; mkfifo ci/known.json; " CHECK "--write-baseline m.onnx").err,
        "Not a regular file");
    shell("test -p ci/known.json");
}
END_TEST

SUITE(baseline)
{
    ADD_TABLE(another_fault_at_the_same_place_is_new, exports);
    tcase_add_test(tc, an_earlier_release_may_have_worded_it_otherwise);
    tcase_add_test(tc, writers_at_once_lose_nothing);
    tcase_add_test(tc, writing_keeps_the_rules_that_were_not_run);
    tcase_add_test(tc, a_pipe_is_not_replaced);
    tcase_add_test(tc, only_new_findings_fail);
    tcase_add_test(tc, writing_keeps_the_files_that_were_not_checked);
    tcase_add_test(tc, format_version_1_is_read);
    ADD_TABLE(another_file_is_never_overwritten, unusable);
    tcase_add_test(tc, a_missing_baseline_is_told);
}
