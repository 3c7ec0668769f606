/* onnxlint-client with a daemon, without one, and with one that lets it down. */
#include "daemons.h"

#include "service/address.h"

static void assert_same_run(struct run got, struct run want)
{
    assert_same_lines(got.out, want.out);
    assert_same_lines(got.err, want.err);
    ck_assert_int_eq(got.status, want.status);
}

static const char *const commands[] = {
    "onnxlint-client check bad.onnx",
    "onnxlint-client check ./d//bad.onnxtxt --color always",
    "onnxlint-client check . --format json",
    "onnxlint-client check d good.onnx --format sarif",
    "onnxlint-client check \"$PWD/bad.onnx\" --format jsonl --ignore undefined-input",
    "onnxlint-client check good.onnx --input-shape x=9007199254740993,3",
    "onnxlint-client check d/link/../bad.onnx",
    "cd d; onnxlint-client check ../bad.onnx external.onnx",
    "onnxlint-client check absent.onnx good.onnx/ good.onnx --format json",
    "onnxlint-client check lenient/bad.onnx unusable/good.onnx good.onnx",
    "onnxlint-client shapes good.onnx --dim N=9007199254740993 --format json -t '*'",
    "onnxlint-client shapes bad.onnx -t '*'",
    "onnxlint-client sizes good.onnx",
    "onnxlint-client sizes good.onnx --format json",
};

static int64_t requests_served(struct peer *peer)
{
    return figure(peer, "cache", "hits") + figure(peer, "cache", "misses");
}

START_TEST(the_output_is_the_same_either_way)
{
    struct peer *peer = serve("");

    write_model("good.onnx", GOOD);
    write_model("bad.onnx", BROKEN);
    write_model("d/\xff\033.onnx", BROKEN);
    write_model("d/external.onnx", with_external_data("w.bin", 4));
    write_text("d/bad.onnxtxt", BROKEN);
    write_model("lenient/bad.onnx", BROKEN);
    write_text("lenient/.onnxlint.json", LENIENT_CONFIGURATION);
    write_model("unusable/good.onnx", GOOD);
    write_text("unusable/.onnxlint.json", "{\"rulez\": {}}");
    shell("ln -s ../lenient d/link");

    for (size_t i = 0; i < ARRAY_LEN(commands); i++) {
        int64_t before = requests_served(peer);
        struct run alone = run_shell(ASKING "%s --no-daemon", commands[i]);

        ck_assert_int_eq(requests_served(peer), before);
        assert_same_run(run_shell(ASKING "%s", commands[i]), alone);
        ck_assert_msg(requests_served(peer) > before, "not served: %s", commands[i]);
        assert_same_run(run_shell("%s --socket %s", commands[i], test_path("sock")), alone);
    }
}
END_TEST

START_TEST(long_lists_come_from_the_daemon_unchanged)
{
    static const char *const lists[] = {
        "shapes --all",
        "shapes --values",
        "shapes --format json",
        "profile --by node",
        "profile --format csv",
        "profile --format json",
        "graph",
        "graph --format json",
    };
    struct peer *peer = serve("");

    write_model("m.onnx",
                model_at(17, "g (float[n,2] x, bool c) => (y) <float[2,2] w = {1, 2, 3, 0.5}> {\n"
                             "\"a\\\"]\033\xff\" = MatMul(x, w)\n"
                             "y = If(c) <then_branch = t () => (u) { u = Relu(x) },\n"
                             "           else_branch = e () => (v) { v = Neg(x) }>\n}"));
    for (size_t i = 0; i < ARRAY_LEN(lists); i++) {
        struct run alone = run_shell("onnxlint-client %s m.onnx --no-daemon", lists[i]);

        assert_contains(alone.out, "Relu");
        assert_same_run(run_shell(ASKING "onnxlint-client %s m.onnx", lists[i]), alone);
        ck_assert_int_eq(requests_served(peer), (int64_t)i + 1);
    }
}
END_TEST

START_TEST(a_batch_goes_to_the_daemon_but_for_what_is_excluded)
{
    struct peer *peer = serve("");

    for (int i = 0; i < 40; i++)
        write_model(formatted("d/%d.onnx", i), i % 7 ? GOOD : BROKEN);

    write_model("d/later/a.onnx", BROKEN);
    write_model("d/later/old.onnx", BROKEN);
    write_text("d/later/.onnxlint.json", "{\"exclude\": [\"old.onnx\"]}");
    assert_same_run(run_shell(ASKING "onnxlint-client check -j1 d"),
                    run_shell("onnxlint-client check d --no-daemon"));
    ck_assert_int_eq(requests_served(peer), 41);
}
END_TEST

static int listen_on(const char *path)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address;

    socket_address(path, &address);
    ck_assert_int_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(listen(fd, 0), 0);
    return fd;
}

#define REFUSAL(code, message)                                                                     \
    "{'jsonrpc':'2.0','id':1,'error':{'code':" code ",'message':'" message "'}}\n"

/* What a daemon says before it closes the connection, and what --socket then reports. */
static const char *const letdowns[][2] = {
    {REFUSAL("-32004", "the daemon is version 9"), "the daemon is version 9"},
    {REFUSAL("-32004", "the daemon sees another file"), "sees another file"},
    {"{'jsonrpc':'2.0','id':null,'error':{'code':-32003,'message':'too many'}}\n", "too many"},
    {"", "closed the connection"},
    {"{'jsonrpc':'2.0','id':1,'result':{'path':", "closed the connection"},
    {"HTTP/1.1 400 Bad Request\r\n", "not an onnxlint daemon"},
};

static struct run run_against(int listener, const char *reply, const char *options)
{
    pid_t pid =
        process_start(formatted(ASKING "exec onnxlint-client check m.onnx %s >out 2>err", options));
    struct peer *client = adopt(accept(listener, NULL, NULL));
    const cJSON *params = json_get(hear(client), "params"), *expect = json_get(params, "expect");

    ck_assert_str_eq(json_get_text(params, "path"), test_path("m.onnx"));
    ck_assert_str_eq(json_get_text(expect, "version"), ONNXLINT_VERSION);
    ck_assert_uint_eq((uint64_t)json_get_int(expect, "inode", 0), stamp_of_path("m.onnx").inode);
    peer_write(client, expanded(reply), strlen(reply));
    peer_close(client);

    int status = process_wait(pid);
    return (struct run){status, read_file("out", NULL), read_file("err", NULL)};
}

START_TEST(it_works_alone_when_the_daemon_will_not)
{
    int listener = listen_on("sock");

    write_model("m.onnx", BROKEN);
    assert_same_run(run_against(listener, letdowns[_i][0], ""),
                    run_shell("onnxlint-client check m.onnx --no-daemon"));

    struct run required = run_against(listener, letdowns[_i][0], "--socket sock");
    ck_assert_int_eq(required.status, 2);
    assert_contains(required.err, letdowns[_i][1]);
}
END_TEST

START_TEST(it_works_alone_when_the_daemon_hangs_or_is_gone)
{
    write_model("m.onnx", BROKEN);

    struct run alone = run_shell("onnxlint-client check m.onnx --no-daemon");
    int listener = listen_on("sock");

    /* The first is never answered, and then fills the backlog for the second. */
    assert_same_run(run_shell(ASKING "onnxlint-client check m.onnx"), alone);
    assert_same_run(run_shell(ASKING "onnxlint-client check m.onnx"), alone);
    assert_contains(run_shell("onnxlint-client status --socket sock").err, "is not accepting");
    close(listener);
    assert_same_run(run_shell(ASKING "onnxlint-client check m.onnx"), alone);
    assert_same_run(run_shell("ONNXLINT_SOCKET=$(printf %%0200d 0) onnxlint-client check m.onnx"),
                    alone);
}
END_TEST

START_TEST(it_waits_for_a_daemon_that_answers_pings)
{
    int listener = listen_on("sock");
    pid_t pid;
    struct peer *output = follow("onnxlint-client sizes m.onnx --format json --socket sock", &pid);
    struct peer *client = adopt(accept(listener, NULL, NULL));

    hear(client);
    for (int i = 0; i < 3; i++) {
        ck_assert_str_eq(json_get_text(hear(client), "method"), "ping");
        say(client, "{'jsonrpc':'2.0','id':0,'result':{'pid':1}}");
    }
    say(client, "{'jsonrpc':'2.0','id':1,'result':{'version':1}}");
    ck_assert_str_eq(json_line(hear(output)), "{'version':1}");
    ck_assert_int_eq(process_wait(pid), 0);
}
END_TEST

START_TEST(a_terminal_shows_progress_alone_or_from_a_daemon)
{
    pid_t pid;

    serve("");
    write_endless_model("m.onnx");

    struct peer *terminal =
        follow(formatted("script -qfc 'exec onnxlint-client check m.onnx %s' /dev/null </dev/null",
                         _i ? "--socket sock" : "--no-daemon"),
               &pid);
    ck_assert_int_gt(getdelim(&terminal->line, &terminal->capacity, '%', terminal->input), 0);
    assert_contains(terminal->line, "\rReading weights [");
    /* Losing its terminal ends the client. */
    kill(pid, SIGKILL);
    process_wait(pid);
}
END_TEST

SUITE(client)
{
    use_daemons(tc);
    tcase_add_test(tc, the_output_is_the_same_either_way);
    tcase_add_test(tc, a_batch_goes_to_the_daemon_but_for_what_is_excluded);
    tcase_add_test(tc, long_lists_come_from_the_daemon_unchanged);
    ADD_TABLE(it_works_alone_when_the_daemon_will_not, letdowns);
    tcase_add_test(tc, it_works_alone_when_the_daemon_hangs_or_is_gone);
    tcase_add_test(tc, it_waits_for_a_daemon_that_answers_pings);
    tcase_add_loop_test(tc, a_terminal_shows_progress_alone_or_from_a_daemon, 0, 2);
}
