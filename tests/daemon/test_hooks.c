/* The commands that run when a watched model fails. */
#include "daemons.h"

/* It writes its arguments and then its input to the FIFO `calls`, a line each. */
static struct peer *write_hook(void)
{
    write_text("hook", "#!/bin/sh\n{ printf '%s|' \"$@\"; echo; cat /dev/stdin; } >calls\n");
    shell("chmod +x hook; mkfifo calls; mkdir w");
    return adopt(open("calls", O_RDWR | O_CLOEXEC));
}

#define AWKWARD "w/$(touch x); `b` *.onnx"
#define HOOK "--exec \"./hook 'two words'\""

static void expect_one_call(struct peer *calls)
{
    write_model("w/good.onnx", GOOD);
    write_model(AWKWARD, BROKEN);
    ck_assert_str_eq(shortened(peer_line(calls)), "two words|@/" AWKWARD "|");
    ck_assert_str_eq(verdict_line(hear(calls)), AWKWARD ": undefined-input");
    ck_assert_int_ne(access("x", F_OK), 0);
}

START_TEST(the_daemons_hook_gets_the_path_and_the_json)
{
    struct peer *calls = write_hook();

    serve("--watch w " HOOK);
    expect_one_call(calls);
}
END_TEST

START_TEST(a_detached_hook_outlasts_the_daemon)
{
    struct peer *calls = write_hook();

    serve("");
    shell("onnxlint-client watch --socket sock --detach w " HOOK);
    ck_assert_int_eq(end_daemon(SIGKILL), 128 + SIGKILL);
    serve("--exec false");
    expect_one_call(calls);
}
END_TEST

START_TEST(the_client_runs_hooks_too)
{
    struct peer *calls = write_hook();
    pid_t pid;

    serve("");
    follow(_i ? "onnxlint-client watch w --socket sock " HOOK : "onnxlint-client watch w " HOOK,
           &pid);
    expect_one_call(calls);
    kill(pid, SIGTERM);
    ck_assert_int_eq(process_wait(pid), 0);
}
END_TEST

START_TEST(a_temporary_watch_neither_runs_a_hook_nor_hides_one)
{
    struct peer *calls = write_hook(), *peer = serve("--watch w " HOOK);

    write_model("other/m.onnx", BROKEN);
    shell("mkdir w/x");
    result_of(peer, "watch", "'path':'@/other','temporary':true");
    ck_assert_int_eq(
        error_code(exchange(peer, "watch", "'path':'@/w/x','temporary':true,'skip_weights':true")),
        ONNXLINT_INVALID_PARAMS);
    result_of(peer, "watch", "'path':'@/w/x','temporary':true");
    await_figure(peer, "queue", "paths", 0);
    await_figure(peer, "queue", "hooks", 0);
    write_model("w/x/m.onnx", BROKEN);
    ck_assert_str_eq(shortened(peer_line(calls)), "two words|@/w/x/m.onnx|");
}
END_TEST

static const char *const hook_failures[][2] = {
    {"['false']", "a.onnx: the hook false exited with status 1"},
    {"['./absent']", "a.onnx: the hook ./absent could not be started: no such file"},
};

START_TEST(a_hook_that_fails_is_logged)
{
    write_model("w/a.onnx", BROKEN);

    struct peer *peer = serve("");
    result_of(peer, "watch", formatted("'path':'@/w','exec':%s", hook_failures[_i][0]));
    await_figure(peer, "queue", "paths", 0);
    await_figure(peer, "queue", "hooks", 0);
    assert_contains(read_file("log", NULL), hook_failures[_i][1]);
}
END_TEST

START_TEST(slow_hooks_queue_up_and_hold_nothing_back)
{
    write_text("w/.onnxlint.json", "{\"rules\": {\"undefined-input\": \"warning\"}}");
    for (int i = 0; i < 10; i++)
        write_model(formatted("w/%d.onnx", i), BROKEN);
    shell("mkfifo gate");

    struct peer *gate = adopt(open("gate", O_RDWR | O_CLOEXEC));
    struct peer *peer = serve("--watch w --fail-on warning --exec \"sh -c 'read go <gate'\"");
    await_figure(peer, "queue", "hooks", 10);
    ck_assert_int_eq(write(gate->fd, "\n\n\n\n\n\n\n\n\n\n", 10), 10);
    await_figure(peer, "queue", "hooks", 0);
}
END_TEST

SUITE(hooks)
{
    use_daemons(tc);
    tcase_add_test(tc, the_daemons_hook_gets_the_path_and_the_json);
    tcase_add_test(tc, a_detached_hook_outlasts_the_daemon);
    tcase_add_loop_test(tc, the_client_runs_hooks_too, 0, 2);
    tcase_add_test(tc, a_temporary_watch_neither_runs_a_hook_nor_hides_one);
    ADD_TABLE(a_hook_that_fails_is_logged, hook_failures);
    tcase_add_test(tc, slow_hooks_queue_up_and_hold_nothing_back);
}
