#include "daemons.h"

#include "service/bounds.h"

#include <sys/socket.h>

/* What differs from run to run, or is no part of the protocol. */
static void mask_figures(cJSON *item)
{
    const char *const *keys =
        WORDS("pid", "uptime", "checked_at", "workers", "bytes", "entries", "hits", "misses",
              "running", "paths", "version", "help", "fingerprint");

    for (cJSON *child = item->child, *next; child; child = next) {
        bool is_wording = json_get(item, "rule") && same_text(child->string, "message");

        next = child->next;
        if (is_wording || (child->string && word_index(keys, child->string) >= 0))
            cJSON_ReplaceItemInObjectCaseSensitive(item, child->string, cJSON_CreateNull());
        else
            mask_figures(child);
    }
}

static const char *comparable(const char *json)
{
    cJSON *message = json_owned(test_arena(), json_parse(json, strlen(json), NULL));

    ck_assert_msg(message, "not JSON: %s", json);
    mask_figures(message);
    return json_line(message);
}

/* With the test's directory for /models. */
static const char *relocated(const char *line)
{
    static const char example[] = "/models/";
    const char *at = strstr(line, example);

    return at ? formatted("%.*s%s%s", (int)(at - line), line, expanded("@/"),
                          relocated(at + strlen(example)))
              : line;
}

/* The examples of the manual: after "-->" is what to send, after "<--" what comes back. */
START_TEST(manual_examples_hold)
{
    char *manual = (char *)formatted("%s", read_file(SOURCE_DIR "/docs/protocol.md", NULL));
    int n_replies = 0;

    write_model("good.onnx", GOOD);
    write_model("runs/broken.onnx", BROKEN);
    write_endless_model("huge.onnx");

    struct peer *peer = serve("");
    for (const char *line; (line = strsep(&manual, "\n"));) {
        if (starts_with(line, "--> ")) {
            const char *request = formatted("%s\n", relocated(line + 4));

            peer_write(peer, request, strlen(request));
        } else if (starts_with(line, "<-- ")) {
            ck_assert_str_eq(comparable(peer_line(peer)), comparable(relocated(line + 4)));
            n_replies++;
        }
    }
    ck_assert_int_ge(n_replies, 20);
    ck_assert_int_eq(end_daemon(0), 0); /* The last example is `shutdown`. */
}
END_TEST

#define CALL(method, params) "{'jsonrpc':'2.0','id':7,'method':'" method "','params':" params "}"

static const struct {
    const char *line;
    int code;
    const char *part;
} bad_requests[] = {
    {"{'jsonrpc':", RPC_PARSE_ERROR, "'id':null"},
    {"{} {}", RPC_PARSE_ERROR, "at byte 3"},
    {CALL("check", "{'path':'@/a\\u0000b'}"), RPC_PARSE_ERROR, "not valid JSON"},
    {"42", RPC_INVALID_REQUEST, "must be an object"},
    {"[]", RPC_INVALID_REQUEST, "must be an object"},
    {"{'id':7,'method':'ping'}", RPC_INVALID_REQUEST, "'id':7"},
    {"{'jsonrpc':'2.0','id':{},'method':'ping'}", RPC_INVALID_REQUEST, "'id':null"},
    {"{'jsonrpc':'2.0','id':7,'method':3}", RPC_INVALID_REQUEST, "'method' must be"},
    {CALL("frobnicate", "{}"), ONNXLINT_UNKNOWN_METHOD, "frobnicate"},
    {CALL("fix", "{'path':'@/good.onnx'}"), ONNXLINT_UNKNOWN_METHOD, "fix"},
    {CALL("check", "['@/good.onnx']"), ONNXLINT_INVALID_PARAMS, "must be an object"},
    {CALL("check", "{}"), ONNXLINT_INVALID_PARAMS, "'path' is required"},
    {CALL("check", "{'path':'good.onnx'}"), ONNXLINT_INVALID_PARAMS, "must be absolute"},
    {CALL("check", "{'path':'@/good.onnx','colour':1}"), ONNXLINT_INVALID_PARAMS, "colour"},
    {CALL("check", "{'path':'@/good.onnx','select':['no-such']}"), ONNXLINT_INVALID_PARAMS,
     "no-such"},
    {CALL("check", "{'path':'@/good.onnx','wait':0}"), ONNXLINT_INVALID_PARAMS, "true or false"},
    {CALL("check", "{'path':'@/absent.onnx'}"), ONNXLINT_UNREADABLE, "No such file"},
    {CALL("check", "{'path':'@/fifo.onnx'}"), ONNXLINT_UNREADABLE, "Not a regular file"},
    {CALL("check", "{'path':'/dev/zero'}"), ONNXLINT_UNREADABLE, "Not a regular file"},
    {CALL("check", "{'path':'@'}"), ONNXLINT_UNREADABLE, "directory"},
    {CALL("ping", "{'expect':{'version':'0.0.0','new':1}}"), RPC_MISMATCH, "not 0.0.0"},
    {CALL("ping", "{'expect':{'inode':1}}"), ONNXLINT_INVALID_PARAMS, "'expect' takes"},
    {CALL("check", "{'path':'@/good.onnx','expect':{'device':1,'inode':1}}"), RPC_MISMATCH,
     "another file"},
    {CALL("shapes", "{'path':'@/absent.onnx','expect':{'device':1,'inode':1}}"), RPC_MISMATCH,
     "no file"},
    {CALL("watch", "{'path':'@','expect':{'device':1,'inode':1}}"), RPC_MISMATCH, "another file"},
    {CALL("status", "{'verbose':true}"), ONNXLINT_INVALID_PARAMS, "verbose"},
    {CALL("cancel", "{}"), ONNXLINT_INVALID_PARAMS, "'id' must be"},
    {CALL("subscribe", "{'path':'runs'}"), ONNXLINT_INVALID_PARAMS, "must be absolute"},
    {CALL("watch", "{'path':'@/absent'}"), ONNXLINT_UNREADABLE, "No such file"},
    {CALL("watch", "{'path':'@/good.onnx'}"), ONNXLINT_UNREADABLE, "Not a directory"},
    {CALL("watch", "{'path':'@','exec':'true'}"), ONNXLINT_INVALID_PARAMS, "list of strings"},
    {CALL("watch", "{'path':'@','fail_on':'all'}"), ONNXLINT_INVALID_PARAMS, "'fail_on' must be"},
    {CALL("watch", "{'path':'@','ignore':['no-such']}"), ONNXLINT_INVALID_PARAMS, "no-such"},
    {CALL("watch", "{'path':'@','temporary':true,'exec':['true']}"), ONNXLINT_INVALID_PARAMS,
     "'exec'"},
    {CALL("unwatch", "{'path':'@'}"), ONNXLINT_INVALID_PARAMS, "not on the watch list"},
};

START_TEST(bad_requests_get_their_errors_and_the_connection_lives)
{
    struct peer *peer = serve("");

    write_model("good.onnx", GOOD);
    shell("mkfifo fifo.onnx");
    for (size_t i = 0; i < ARRAY_LEN(bad_requests); i++) {
        say(peer, "%s", bad_requests[i].line);
        ck_assert_msg(error_code(hear(peer)) == bad_requests[i].code, "%s gave %s",
                      bad_requests[i].line, peer->line);
        assert_contains(shortened(peer->line), bad_requests[i].part);
    }
    ck_assert_int_eq(errors_in(peer, "good.onnx"), 0);
}
END_TEST

START_TEST(results_are_the_engines)
{
    static const char *const methods[] = {"check", "shapes", "sizes", "info", "profile"};
    struct peer *peer = serve("");

    write_model("m.onnx", GOOD);
    for (size_t i = 0; i < ARRAY_LEN(methods); i++)
        if (rpc_is_analysis(methods[i]))
            ck_assert_str_eq(
                json_line(result_of(peer, methods[i], "'path':'@/m.onnx','dims':{'N':4}")),
                json_line(call_file(methods[i], test_path("m.onnx"), "'dims':{'N':4}")));
}
END_TEST

START_TEST(ids_come_back_as_sent)
{
    static const char *const ids[] = {"'a b'", "-1", "1.5", "9007199254740993", "null"};
    struct peer *peer = serve("");

    for (size_t i = 0; i < ARRAY_LEN(ids); i++) {
        say(peer, "{'jsonrpc':'2.0','id':%s,'method':'ping'}", ids[i]);
        assert_contains(shortened(peer_line(peer)), formatted("'id':%s,'result'", ids[i]));
    }
}
END_TEST

START_TEST(lines_may_be_split_blank_crlf_or_unfinished)
{
    const char *stream = expanded("\r\n\n{'jsonrpc':'2.0','method':'ping'}\n" CALL(
        "ping", "[]") "\r\n" CALL("check", "{'path':'@/m.onnx'}"));
    struct peer *peer = serve("");

    write_model("m.onnx", BROKEN);
    for (; *stream; stream++)
        peer_write(peer, stream, 1);
    shutdown(peer->fd, SHUT_WR);
    assert_contains(peer_line(peer), "\"pid\"");
    assert_contains(peer_line(peer), "undefined-input");
    ck_assert_ptr_null(peer_line(peer));
}
END_TEST

START_TEST(a_batch_is_answered_as_one)
{
    struct peer *peer = serve("");

    write_model("m.onnx", GOOD);
    say(peer, "[{'jsonrpc':'2.0','method':'ping'}]");
    say(peer, "[" CALL("check", "{'path':'@/m.onnx'}") ",1,{'jsonrpc':'2.0','method':'ping'}]");

    const cJSON *replies = hear(peer);
    ck_assert_int_eq(cJSON_GetArraySize(replies), 2);
    ck_assert_int_eq(error_code(replies->child), RPC_INVALID_REQUEST);
    ck_assert_str_eq(verdict_line(json_get(replies->child->next, "result")), "m.onnx: ok");
}
END_TEST

START_TEST(oversized_requests_are_refused_and_skipped)
{
    const size_t length = LIMIT_REQUEST_BYTES + 100000;
    struct peer *peer = serve("");
    struct buffer batch = {.arena = test_arena()};

    peer_write(peer, memset(arena_take(test_arena(), length), '[', length), length);
    ck_assert_int_eq(error_code(hear(peer)), ONNXLINT_LIMIT);
    say(peer, "the rest of the line");
    for (int i = 0; i < LIMIT_BATCH; i++)
        buffer_puts(&batch, "1,");
    say(peer, "[%s1]", buffer_text(&batch));
    assert_contains(peer_line(peer), "the batch has 257 requests");
    result_of(peer, "ping", "");
}
END_TEST

START_TEST(text_is_checked_in_place_of_the_file)
{
    struct peer *peer = serve("");

    write_text("m.onnxtxt", GOOD);
    await_cached(peer, "m.onnxtxt");
    ck_assert_int_gt(
        json_get_int(result_of(peer, "check", "'path':'@/m.onnxtxt','text':'g ('"), "errors", 0),
        0);
    ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), 0);
}
END_TEST

SUITE(protocol)
{
    use_daemons(tc);
    tcase_add_test(tc, manual_examples_hold);
    tcase_add_test(tc, bad_requests_get_their_errors_and_the_connection_lives);
    tcase_add_test(tc, results_are_the_engines);
    tcase_add_test(tc, ids_come_back_as_sent);
    tcase_add_test(tc, lines_may_be_split_blank_crlf_or_unfinished);
    tcase_add_test(tc, a_batch_is_answered_as_one);
    tcase_add_test(tc, oversized_requests_are_refused_and_skipped);
    tcase_add_test(tc, text_is_checked_in_place_of_the_file);
}
