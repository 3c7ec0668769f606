/* Which files `check` reads, and in what order it tells of them. */
#include "samples.h"

#define PATHS " --format jsonl | cut -d'\"' -f4 | tr '\\n' ' '"

START_TEST(directories_are_walked_in_order)
{
    static const char *const names[] = {"d/step10.onnx", "d/step9.ONNX",     "d/a/m.onnx",
                                        "d/.git/m.onnx", "d/scratch/m.onnx", "d/m.tmp.onnx"};

    for (size_t i = 0; i < ARRAY_LEN(names); i++)
        write_model(names[i], CLEAN);
    write_text("d/t.onnxtxt", CLEAN);
    write_text("d/notes.txt", "");
    write_text(".onnxlint.json", "{\"exclude\": [\"scratch\", \"*.tmp.onnx\"]}");
    ck_assert_str_eq(run_shell("ln -s .. d/a/loop && onnxlint-client check d" PATHS).out,
                     "d/a/m.onnx d/step9.ONNX d/step10.onnx d/t.onnxtxt ");
    ck_assert_str_eq(run_shell("onnxlint-client check d/scratch/m.onnx" PATHS).out,
                     "d/scratch/m.onnx ");
}
END_TEST

static const char *const lists[] = {"a b.onnx\\nc.onnx\\n", "a b.onnx\\0c.onnx\\0",
                                    "\\357\\273\\277a b.onnx\\r\\n\\r\\nc.onnx",
                                    "a b.onnx \\n \\t\\nc.onnx\\t\\n"};

START_TEST(a_list_may_be_saved_in_any_way)
{
    write_model("a b.onnx", CLEAN);
    write_model("c.onnx", CLEAN);

    struct run run =
        run_shell("printf '%s' | onnxlint-client check --files-from -" PATHS, lists[_i]);
    ck_assert_str_eq(run.out, "a b.onnx c.onnx ");
    ck_assert_str_eq(run.err, "");
}
END_TEST

START_TEST(a_result_comes_before_the_list_ends)
{
    write_model("m.onnx", CLEAN);

    /* The writer of the list waits for the first result. */
    struct run run =
        run_shell("mkfifo back; { echo m.onnx; cat back >&3; } 3>first | "
                  "onnxlint-client check --files-from - --format jsonl | head -1 >back;"
                  "cat first");
    assert_contains(run.out, "\"path\":\"m.onnx\"");
}
END_TEST

static void write_fleet(int count)
{
    for (int i = 0; i < count; i++)
        write_text(formatted("fleet/%d.onnxtxt", i), i % 7 ? CLEAN : BROKEN);
}

START_TEST(threads_do_not_change_the_output)
{
    write_fleet(700);

    const char *alone = run_shell("onnxlint-client check fleet -j 1").out;
    assert_contains(alone, "700 files: 100 errors\n");
    assert_same_lines(run_shell("onnxlint-client check fleet -j 16").out, alone);
}
END_TEST

START_TEST(gnu_parallel_spreads_a_registry)
{
    write_fleet(60);

    struct run spread = run_shell(
        "find fleet -name '*.onnxtxt' -print0 | HOME=$PWD parallel --pipe --recend '\\0' -0 -N 16 "
        "onnxlint-client check --files-from - --format jsonl | sort");
    assert_contains(spread.out, "fleet/59.onnxtxt");
    assert_same_lines(spread.out,
                      run_shell("onnxlint-client check fleet --format jsonl | sort").out);
}
END_TEST

START_TEST(a_closed_pipe_ends_the_run_quietly)
{
    write_fleet(1);

    struct run run = run_shell("trap '' PIPE; yes fleet 2>/dev/null | "
                               "onnxlint-client check --files-from - | head -c 5");
    ck_assert_str_eq(run.out, "fleet");
    ck_assert_str_eq(run.err, "");
}
END_TEST

START_TEST(unreadable_files_do_not_stop_the_others)
{
    write_model("d/größe \xff.onnx", BROKEN);

    struct run run = run_shell("mkfifo d/a.onnx; ln -s nowhere d/b.onnx; "
                               "onnxlint-client check d --format json");
    const cJSON *files = json_get(parsed(run.out), "files");
    ck_assert_int_eq(run.status, 2);
    assert_contains(json_line(json_at(files, "0.failure")), "ot a regular file");
    assert_contains(json_line(json_at(files, "1.failure")), "No such file");
    ck_assert_str_eq(json_line(json_at(files, "2.path")), "'d/größe �.onnx'");
    ck_assert_str_eq(json_line(json_at(files, "2.errors")), "1");
}
END_TEST

SUITE(batch)
{
    tcase_add_test(tc, directories_are_walked_in_order);
    ADD_TABLE(a_list_may_be_saved_in_any_way, lists);
    tcase_add_test(tc, a_result_comes_before_the_list_ends);
    tcase_add_test(tc, threads_do_not_change_the_output);
    tcase_add_test(tc, gnu_parallel_spreads_a_registry);
    tcase_add_test(tc, a_closed_pipe_ends_the_run_quietly);
    tcase_add_test(tc, unreadable_files_do_not_stop_the_others);
}
