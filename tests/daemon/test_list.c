/* The stored watch list, and the log. */
#include "daemons.h"

#define STORE "state/watches.json"

static const char *roots_of(struct peer *peer)
{
    return shortened(json_line(json_get(result_of(peer, "status", ""), "roots")));
}

static struct peer *restart(void)
{
    ck_assert_int_eq(end_daemon(SIGKILL), 128 + SIGKILL);
    return serve("");
}

START_TEST(watches_and_their_options_outlast_the_daemon)
{
    write_model("a/m.onnx", BROKEN);
    shell("mkdir b c d");

    struct peer *peer = serve("--watch d");
    result_of(peer, "watch", "'path':'@/a/','ignore':['undefined-input']");
    result_of(peer, "watch", "'path':'@/b'");
    result_of(peer, "watch", "'path':'@/c','temporary':true");
    ck_assert_str_eq(roots_of(peer), "['@/a','@/b','@/c','@/d']");
    result_of(peer, "unwatch", "'path':'@/b'");

    /* As when its disk is not mounted yet. */
    shell("mv a away");
    peer = restart();
    ck_assert_str_eq(roots_of(peer), "['@/a']");
    result_of(peer, "subscribe", "");
    shell("mv away a");
    ck_assert_str_eq(next_news(peer), "a/m.onnx: ok");
}
END_TEST

START_TEST(a_temporary_watch_ends_with_its_last_holder)
{
    shell("mkdir a");

    struct peer *peer = serve(""), *first = connect_to("sock"), *second = connect_to("sock");
    result_of(first, "watch", "'path':'@/a','temporary':true");
    result_of(second, "watch", "'path':'@/a','temporary':true");
    ck_assert_int_eq(
        error_code(exchange(peer, "watch", "'path':'@/a','temporary':true,'skip_weights':true")),
        ONNXLINT_INVALID_PARAMS);
    peer_close(first);
    await_figure(peer, NULL, "connections", 2);
    ck_assert_str_eq(roots_of(peer), "['@/a']");
    peer_close(second);
    await_figure(peer, NULL, "connections", 1);
    ck_assert_str_eq(roots_of(peer), "[]");
}
END_TEST

static const char *const unusable[][2] = {
    {"{'version': 2, 'sets': []}", "is in format 2, from a newer onnxlintd"},
    {"{'version': 1, 'watches': [{'path': '@/a'}", "is not valid JSON at byte"},
    {"{'version': 1, 'watches': [3]}", "has an entry with no path"},
    {"[]", "is not a watch list"},
};

START_TEST(a_list_that_cannot_be_used_is_left_as_it_is)
{
    write_text(STORE, expanded(unusable[_i][0]));
    shell("mkdir a");

    struct peer *peer = serve("");
    assert_contains(read_file("log", NULL), unusable[_i][1]);
    assert_contains(run_shell("onnxlint-client watch --socket sock --detach a").err,
                    unusable[_i][1]);
    ck_assert_str_eq(roots_of(peer), "['@/a']");
    result_of(peer, "unwatch", "'path':'@/a'");
    ck_assert_int_eq(end_daemon(SIGTERM), 0);
    ck_assert_str_eq(read_file(STORE, NULL), expanded(unusable[_i][0]));
}
END_TEST

START_TEST(what_the_daemon_does_not_understand_stays_on_the_list)
{
    write_text(STORE, expanded("\xef\xbb\xbf{'version': 1, 'note': 'mine',\r\n"
                               "'watches': [{'path': '@/a', 'select': ['withdrawn-rule']}]}"));
    shell("mkdir a b");

    struct peer *peer = serve("");
    assert_contains(read_file("log", NULL), "withdrawn-rule");
    result_of(peer, "watch", "'path':'@/b'");
    ck_assert_str_eq(roots_of(peer), "['@/b']");
    shell("for word in mine withdrawn-rule /b; do grep -q $word " STORE " || exit 1; done");
}
END_TEST

START_TEST(findings_are_logged_as_inert_text)
{
    write_model("w/a\033[2J\n.onnx", BROKEN);

    struct peer *peer = serve("--watch w");
    await_figure(peer, "queue", "paths", 0);
    assert_contains(read_file("log", NULL), ".onnx: error[undefined-input]: ");
    assert_contains(read_file("log", NULL), "/w/a\\x1b[2J");
    assert_lacks(read_file("log", NULL), "\033");
}
END_TEST

SUITE(list)
{
    use_daemons(tc);
    tcase_add_test(tc, watches_and_their_options_outlast_the_daemon);
    tcase_add_test(tc, a_temporary_watch_ends_with_its_last_holder);
    ADD_TABLE(a_list_that_cannot_be_used_is_left_as_it_is, unusable);
    tcase_add_test(tc, what_the_daemon_does_not_understand_stays_on_the_list);
    tcase_add_test(tc, findings_are_logged_as_inert_text);
}
