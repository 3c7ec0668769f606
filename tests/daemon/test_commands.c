/* The client's watch, unwatch, status and stop. */
#include "daemons.h"

START_TEST(commands_that_need_a_daemon_say_so)
{
    static const char *const needy[] = {"status",
                                        "stop",
                                        "unwatch .",
                                        "watch --detach .",
                                        "watch . --socket sock",
                                        "check m.onnx --socket sock"};

    for (size_t i = 0; i < ARRAY_LEN(needy); i++) {
        struct run run = run_shell("onnxlint-client %s", needy[i]);

        ck_assert_int_eq(run.status, 2);
        assert_contains(run.err, "no daemon is listening on");
    }
}
END_TEST

static const char *const bad_watches[][2] = {
    {"absent", "absent: No such file"},
    {"m.onnx", "watch the directory that holds it"},
    {". --ignore no-such", "no-such"},
    {". --exec 'a > b'", "not run by a shell"},
    {". --exec ''", "it is empty"},
    {". --detach --exec './absent.sh now'", "its program does not exist"},
    {". --exec ./m.onnx", "its program is not executable"},
    {". --settle -1", "number of seconds"},
    {". --detach --poll", "give --settle and --poll to onnxlintd"},
};

START_TEST(watch_refuses_mistakes_at_once)
{
    write_text("m.onnx", "");

    struct run run = run_shell("onnxlint-client watch %s", bad_watches[_i][0]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, bad_watches[_i][1]);
}
END_TEST

START_TEST(watch_streams_json_lines_alone_or_from_a_daemon)
{
    pid_t pid;

    write_model("w/a.onnx", BROKEN);
    if (_i)
        serve("");

    struct peer *output =
        follow(formatted("onnxlint-client watch ./w --format jsonl --input-shape x=3,2 %s",
                         _i ? "--socket sock" : ""),
               &pid);
    ck_assert_str_eq(formatted("%s\n", peer_line(output)),
                     run_shell("onnxlint-client check ./w --format jsonl --input-shape x=3,2").out);
    write_model("w/a.onnx", GOOD);
    ck_assert_str_eq(verdict_line(hear(output)), "./w/a.onnx: ok");
    unlink("w/a.onnx");
    ck_assert_str_eq(json_line(hear(output)), "{'path':'./w/a.onnx','removed':true}");
    if (_i)
        end_daemon(SIGTERM);
    else
        kill(pid, SIGINT);
    ck_assert_int_eq(process_wait(pid), _i ? 2 : 0);
}
END_TEST

START_TEST(watch_prints_text_and_ends_with_its_reader)
{
    pid_t pid;

    write_model("w/a.onnx", BROKEN);

    struct peer *output = follow("onnxlint-client watch w", &pid);
    assert_contains(peer_line(output), "w/a.onnx: error[undefined-input]: ");
    while (*peer_line(output) != '[')
        continue;
    ck_assert_str_eq(output->line + strlen("[12:00:00] "), "w/a.onnx: 1 error");
    peer_close(output);
    write_model("w/b.onnx", GOOD);
    ck_assert_int_eq(process_wait(pid), 2);
}
END_TEST

START_TEST(detach_status_unwatch_and_stop)
{
    struct peer *peer = serve("");

    write_model("w/good.onnx", GOOD);
    write_model("w/x/bad.onnx", BROKEN);
    assert_contains(run_shell(ASKING "onnxlint-client status").out, "No directory is watched");
    ck_assert_str_eq(shortened(run_shell(ASKING "onnxlint-client watch --detach w/").out),
                     "The daemon is now watching @/w\n");
    ck_assert_str_eq(run_shell(ASKING "onnxlint-client watch --detach w").err, "");
    assert_contains(run_shell(ASKING "onnxlint-client watch --detach w --skip-weights").err,
                    "its earlier options and hook no longer apply");
    await_figure(peer, "queue", "paths", 0);
    assert_contains(
        shortened(run_shell(ASKING "onnxlint-client status | sed 's/ *[0-9]* s ago */|/'").out),
        "\n@/w: 2 models, 1 failing\n  good.onnx|no findings\n  x/bad.onnx|1 error\n");

    struct run run = run_shell(ASKING "rm -r w; onnxlint-client unwatch other w --format json");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "other: that directory is not on the watch list");
    ck_assert_str_eq(run.out, "{\"roots\":[]}\n");
    shell(ASKING "onnxlint-client stop && ! test -e sock && flock -n sock.lock true");
    ck_assert_int_eq(end_daemon(0), 0);
}
END_TEST

START_TEST(stop_starts_no_daemon)
{
    write_text("sock.idle", "");
    assert_contains(run_shell("onnxlint-client stop --socket sock").err, "no daemon is running");
    serve("");
    ck_assert_int_ne(access("sock.idle", F_OK), 0);
}
END_TEST

SUITE(commands)
{
    use_daemons(tc);
    tcase_add_test(tc, commands_that_need_a_daemon_say_so);
    ADD_TABLE(watch_refuses_mistakes_at_once, bad_watches);
    tcase_add_loop_test(tc, watch_streams_json_lines_alone_or_from_a_daemon, 0, 2);
    tcase_add_test(tc, watch_prints_text_and_ends_with_its_reader);
    tcase_add_test(tc, detach_status_unwatch_and_stop);
    tcase_add_test(tc, stop_starts_no_daemon);
}
