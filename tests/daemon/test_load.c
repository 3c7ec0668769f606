/* Cancelling, priorities, and the limits on what clients can pile up. */
#include "daemons.h"

#include "service/bounds.h"

#include <sys/socket.h>

#define ENDLESS "'path':'@/endless.onnx'"

/* Returns how many there are. */
static int occupy_workers(struct peer *peer)
{
    int workers = (int)figure(peer, "queue", "workers");

    write_endless_model("endless.onnx");
    for (int id = 0; id < workers; id++)
        say_request(peer, 100 + id, "check", ENDLESS);
    ck_assert_int_eq(figure(peer, "queue", "running"), workers);
    return workers;
}

static void cancel(struct peer *peer, int id)
{
    const cJSON *reply = exchange(peer, "cancel", formatted("'id':%d", id));

    ck_assert_int_eq(json_get_int(reply, "id", 0), id);
    ck_assert_int_eq(error_code(reply), ONNXLINT_CANCELLED);
    ck_assert_str_eq(json_line(json_get(hear(peer), "result")), "{'cancelled':true}");
}

START_TEST(cancel_ends_waiting_and_running_requests)
{
    struct peer *peer = serve("");
    int workers = occupy_workers(peer);

    say_request(peer, 5, "check", ENDLESS);
    ck_assert_int_eq(figure(peer, "queue", "requests"), 1);
    cancel(peer, 5);
    ck_assert_int_eq(figure(peer, "queue", "requests"), 0);
    ck_assert(!json_get_bool(result_of(connect_to("sock"), "cancel", "'id':100"), "cancelled"));
    for (int id = 0; id < workers; id++)
        cancel(peer, 100 + id);
    await_figure(peer, "queue", "running", 0);
}
END_TEST

START_TEST(a_client_that_leaves_takes_its_work_along)
{
    struct peer *peer = serve(""), *leaver = connect_to("sock");

    occupy_workers(leaver);
    if (_i == 1) { /* It leaves some time after it has stopped sending. */
        shutdown(leaver->fd, SHUT_WR);
        result_of(peer, "ping", "");
    }
    peer_close(leaver);
    await_figure(peer, "queue", "running", 0);
    await_figure(peer, NULL, "connections", 1);
}
END_TEST

START_TEST(requests_go_ahead_of_watching)
{
    write_model("m.onnx", BROKEN);
    for (int i = 0; i < 20; i++)
        write_endless_model(formatted("runs/%d.onnx", i));

    struct peer *peer = serve("--watch runs"), *news = connect_to("sock");
    result_of(news, "subscribe", "");
    while (cJSON_GetArraySize(json_get(result_of(peer, "status", ""), "models")) < 20)
        continue;
    ck_assert_int_eq(errors_in(peer, "m.onnx"), 1);

    /* And a new file goes ahead of the first scan. */
    write_model("runs/new.onnx", GOOD);
    ck_assert_str_eq(next_news(news), "runs/new.onnx: ok");
}
END_TEST

START_TEST(a_full_queue_says_busy)
{
    struct peer *peer = serve("");

    occupy_workers(peer);
    ck_assert_int_eq(error_code(exchange(peer, "check", ENDLESS ",'wait':false")), RPC_BUSY);
    for (int i = 0; i < LIMIT_QUEUED_REQUESTS / LIMIT_OPEN_REQUESTS; i++) {
        struct peer *other = connect_to("sock");

        for (int id = 0; id < LIMIT_OPEN_REQUESTS; id++)
            say_request(other, id, "check", ENDLESS);
    }
    await_figure(peer, "queue", "requests", LIMIT_QUEUED_REQUESTS);
    ck_assert_int_eq(error_code(exchange(peer, "check", ENDLESS)), RPC_BUSY);
}
END_TEST

START_TEST(connections_are_limited)
{
    struct peer *first = serve(""), *last = first;

    for (int i = 1; i < LIMIT_CONNECTIONS; i++)
        result_of(last = connect_to("sock"), "ping", "");

    struct peer *extra = connect_to("sock");
    ck_assert_int_eq(error_code(hear(extra)), RPC_BUSY);
    ck_assert_ptr_null(peer_line(extra));
    peer_close(last);
    await_figure(first, NULL, "connections", LIMIT_CONNECTIONS - 1);
    result_of(connect_to("sock"), "ping", "");
}
END_TEST

START_TEST(many_clients_each_get_their_own_answer)
{
    struct peer *peers[200];

    serve("");
    for (int i = 0; i < (int)ARRAY_LEN(peers); i++) {
        write_model(formatted("%d.onnx", i), i % 3 ? GOOD : BROKEN);
        peers[i] = connect_to("sock");
    }
    for (int i = 0; i < (int)ARRAY_LEN(peers); i++)
        say_request(peers[i], i, "check", formatted("'path':'@/%d.onnx'", i));
    for (int i = 0; i < (int)ARRAY_LEN(peers); i++)
        ck_assert_str_eq(verdict_line(json_get(hear(peers[i]), "result")),
                         formatted("%d.onnx: %s", i, i % 3 ? "ok" : "undefined-input"));
}
END_TEST

/* More requests than may be open, and more bytes of replies than may be unread. */
START_TEST(a_long_pipeline_is_answered_in_full)
{
    enum { COUNT = 6000 };
    struct peer *peer = serve("--cache-size 0");
    int64_t sum = 0;

    write_model("m.onnx", BROKEN);

    pid_t sender = fork();
    if (sender == 0) {
        for (int id = 1; id <= COUNT; id++)
            say_request(peer, id, "check", "'path':'@/m.onnx'");
        shutdown(peer->fd, SHUT_WR);
        _exit(0);
    }
    for (int i = 0; i < COUNT; i++) {
        const cJSON *reply = hear(peer);

        sum += json_get(reply, "result") ? json_get_int(reply, "id", 0) : 0;
    }
    ck_assert_int_eq(sum, COUNT * (COUNT + 1) / 2);
    ck_assert_ptr_null(peer_line(peer));
    ck_assert_int_eq(process_wait(sender), 0);
}
END_TEST

static const char *wordy_model(void)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, "g (float[2] x) => (float[2] y0) {\n");
    for (int i = 0; i < 400; i++)
        buffer_printf(&text, "y%d = Relu(missing_%0100d)\n", i, i);
    buffer_puts(&text, "}");
    return model_at(17, buffer_text(&text));
}

START_TEST(a_subscriber_that_stops_reading_is_dropped)
{
    const char *model = wordy_model();

    shell("mkdir runs");

    struct peer *reader = serve("--watch runs"), *sleeper = connect_to("sock");
    result_of(reader, "subscribe", "");
    result_of(sleeper, "subscribe", "");
    size_t sent = 0;
    for (int round = 0; sent < 2 * LIMIT_UNREAD_NOTIFICATIONS; round++) {
        for (int i = 0; i < 8; i++)
            write_text(formatted("runs/%d-%d.onnxtxt", round, i), model);
        for (int i = 0; i < 8; i++)
            sent += strlen(peer_line(reader));
    }
    await_figure(reader, NULL, "connections", 1);
    assert_contains(read_file("log", NULL), "dropped a subscriber");

    /* The current verdicts are more than that, and a newcomer may take its time over them. */
    struct peer *newcomer = connect_to("sock");
    result_of(newcomer, "subscribe", "");
    write_model("runs/zz.onnx", GOOD);
    ck_assert_str_eq(next_news(reader), "runs/zz.onnx: ok");
    while (!same_text(next_news(newcomer), "runs/zz.onnx: ok"))
        continue;
}
END_TEST

START_TEST(a_log_that_no_one_reads_stalls_nothing)
{
    enum { COUNT = 25 };
    const char *model = wordy_model();

    shell("mkdir runs && mkfifo unread");
    adopt(open("unread", O_RDWR | O_CLOEXEC));

    struct peer *peer = serve("--watch runs 2>unread");
    result_of(peer, "subscribe", "");
    for (int i = 0; i < COUNT; i++)
        write_text(formatted("runs/%d.onnxtxt", i), model);
    for (int i = 0; i < COUNT; i++)
        assert_contains(next_news(peer), "undefined-input");
}
END_TEST

START_TEST(sigterm_interrupts_long_scans)
{
    write_endless_model("runs/m.onnx");

    struct peer *peer = serve("--watch runs");
    say_request(peer, 1, "check", "'path':'@/runs/m.onnx'");
    await_figure(peer, "queue", "running", 2);
    ck_assert_int_eq(end_daemon(_i ? SIGINT : SIGTERM), 0);
    ck_assert_int_ne(access("sock", F_OK), 0);
}
END_TEST

SUITE(load)
{
    use_daemons(tc);
    tcase_add_test(tc, cancel_ends_waiting_and_running_requests);
    tcase_add_loop_test(tc, a_client_that_leaves_takes_its_work_along, 0, 2);
    tcase_add_test(tc, requests_go_ahead_of_watching);
    tcase_add_test(tc, a_full_queue_says_busy);
    tcase_add_test(tc, connections_are_limited);
    tcase_add_test(tc, many_clients_each_get_their_own_answer);
    tcase_add_test(tc, a_long_pipeline_is_answered_in_full);
    tcase_add_test(tc, a_subscriber_that_stops_reading_is_dropped);
    tcase_add_test(tc, a_log_that_no_one_reads_stalls_nothing);
    tcase_add_loop_test(tc, sigterm_interrupts_long_scans, 0, 2);
}
