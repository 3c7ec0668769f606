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

SUITE(baseline)
{
    tcase_add_test(tc, only_new_findings_fail);
    tcase_add_test(tc, writing_keeps_the_files_that_were_not_checked);
    tcase_add_test(tc, format_version_1_is_read);
    ADD_TABLE(another_file_is_never_overwritten, unusable);
    tcase_add_test(tc, a_missing_baseline_is_told);
}
