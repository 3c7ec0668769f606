/* Framing, the life cycle and the exit status. */
#include "editor.h"

#include "client/lsp/framing.h"
#include "client/uri.h"
#include "service/heap.h"

#include <stdlib.h>

#define MESSAGE(members) framed(expanded("{'jsonrpc':'2.0'," members "}"))

/* Each body in brackets, then "!" if the stream broke. */
static const char *frames_of(const char *stream, size_t step)
{
    struct buffer text = {.arena = test_arena()};
    struct framing framing = {0};
    struct frame frame = {0};

    for (size_t at = 0; at < strlen(stream) && frame.kind != FRAME_BROKEN; at += step) {
        framing_feed(&framing, stream + at, MIN(step, strlen(stream) - at));
        while ((frame = framing_next(&framing)).kind == FRAME_MESSAGE)
            buffer_printf(&text, "[%.*s]", (int)frame.length, frame.body);
    }
    framing_free(&framing);
    return formatted("%s%s", buffer_text(&text), frame.kind == FRAME_BROKEN ? "!" : "");
}

static const struct {
    const char *stream, *want;
} streams[] = {
    {"Content-Length: 2\r\n\r\nabContent-Length: 0\r\n\r\nContent-Length: 2\r\n\r\n\xc3\xa9",
     "[ab][][\xc3\xa9]"},
    {"Content-Type: x; charset=utf-8\r\ncontent-length:1 \r\n\r\na", "[a]"},
    {"Content-Length: 1\n\na\nContent-Length: 1\n\nb", "[a][b]"},
    {"Content-Length: 5\r\n\r\nabc", ""},
    {"Content-Type: x\r\n\r\n{}", "!"},
    {"Content-Length: -1\r\n\r\n", "!"},
    {"Content-Length: 1x\r\n\r\na", "!"},
    {"Content-Length: 99999999999999999999\r\n\r\n", "!"},
};

START_TEST(a_stream_is_cut_alike_however_it_arrives)
{
    for (size_t step = 1; step < 200; step *= 3)
        ck_assert_str_eq(frames_of(streams[_i].stream, step), streams[_i].want);
}
END_TEST

static const struct {
    const char *uri, *path;
} uris[] = {
    {"file:///a%20b/%c3%A9.py", "/a b/\xc3\xa9.py"},
    {"file://localhost/a/../b/", "/b"},
    {"file:/a/100%", "/a/100%"},
    {"file:///a%00b", NULL},
    {"file://server/a", NULL},
    {"untitled:Untitled-1", NULL},
};

START_TEST(only_local_file_uris_are_paths)
{
    ck_assert_pstr_eq(uri_to_path(test_arena(), uris[_i].uri), uris[_i].path);
}
END_TEST

START_TEST(requests_are_refused_outside_the_session)
{
    editor_start("--stdio");
    open_buffer("early.onnxtxt", BROKEN);
    ck_assert_str_eq(request("shutdown", ""), "error -32002");
    assert_contains(request("initialize", "'rootUri':null"), "'name':'onnxlint'");
    ck_assert_str_eq(request("initialize", ""), "error -32600");
    ck_assert_str_eq(request("textDocument/rename", ""), "error -32601");
    ck_assert_str_eq(request("textDocument/hover", ""), "error -32602");
    notify("$/unknown", "");
    ck_assert_str_eq(hover_at("early.onnxtxt", 1, 14), "null");
    ck_assert_str_eq(request("shutdown", ""), "null");
    ck_assert_str_eq(request("textDocument/hover", ""), "error -32600");
    notify("exit", "");
    ck_assert_int_eq(editor_end(), 0);
    ck_assert_uint_eq(count_publications(), 0);
}
END_TEST

START_TEST(an_end_without_shutdown_is_a_failure)
{
    pid_t parent = process_start("exec sleep 600");

    editor_begin("", formatted("'processId':%d", parent));
    if (_i == 0)
        notify("exit", "");
    if (_i == 1)
        editor_close_input();
    if (_i == 2)
        kill(editor_server(), SIGTERM);
    if (_i == 3)
        editor_write("hello\r\n\r\n", 9);
    if (_i < 4)
        ck_assert_int_eq(editor_end(), 1);
    kill(parent, SIGKILL);
    process_wait(parent);
    if (_i == 4)
        ck_assert_int_eq(editor_end(), 1);
}
END_TEST

START_TEST(a_bad_message_leaves_the_session_usable)
{
    const char *bad[] = {framed("{\"id\":"), framed("[1]"), MESSAGE("'id':{},'method':'shutdown'")};

    editor_begin("", "");
    for (size_t i = 0; i < ARRAY_LEN(bad); i++) {
        editor_write(bad[i], strlen(bad[i]));
        ck_assert_str_eq(await_reply(-1), i ? "error -32600" : "error -32700");
    }
}
END_TEST

static const char *const runs[] = {
    "onnxlint-client lsp <script >out; status=$?; cat out; exit $status",
    "cat script | onnxlint-client lsp",
};

START_TEST(a_script_gets_all_its_answers)
{
    write_text("script",
               formatted("%s%s%s%s%s", MESSAGE("'id':1,'method':'initialize'"),
                         MESSAGE("'method':'textDocument/didOpen','params':{'textDocument':{"
                                 "'uri':'file://@/m.onnxtxt','text':'g (float[2] x) => (y) {}'}}"),
                         MESSAGE("'id':'two','method':'textDocument/hover','params':{"
                                 "'textDocument':{'uri':'file://@/m.onnxtxt'},"
                                 "'position':{'line':0,'character':12}}"),
                         MESSAGE("'id':3,'method':'shutdown'"), MESSAGE("'method':'exit'")));

    struct run run = run_shell("%s", runs[_i]);
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.out, "undefined-output");
    assert_contains(run.out, "\"id\":\"two\",\"result\":{\"contents\"");
    assert_contains(run.out, "\"id\":3,\"result\":null");
    ck_assert_int_eq(run_shell("onnxlint-client lsp </dev/null").status, 1);
    ck_assert_int_eq(run_shell("onnxlint-client lsp <&- >&- 2>&-").status, 1);
    assert_contains(run_shell("onnxlint-client lsp <script >/dev/full").err, "No space left");
    ck_assert_int_eq(run_shell("onnxlint-client lsp </dev/zero").status, 1);
    ck_assert_int_eq(run_shell("onnxlint-client lsp --select nonsense </dev/null").status, 2);
}
END_TEST

START_TEST(a_binary_buffer_is_ignored)
{
    editor_begin("", "");
    notify("textDocument/didOpen", "'textDocument':{'uri':'file://@/m.onnx','text':'\\u0000\xff'}");
    notify("textDocument/didOpen", "'textDocument':{'uri':'file://@/m.onnxtxt','text':'\\u0000'}");
    await_shown("m.onnxtxt", "0:0-0:1 text-syntax");
    ck_assert_uint_eq(count_publications(), 1);
}
END_TEST

START_TEST(half_a_surrogate_pair_takes_one_unit)
{
    editor_begin("--clientProcessId=1", "");
    notify("textDocument/didOpen", "'textDocument':{'uri':'file://@/m.onnxtxt','text':"
                                   "'# \\ud83d \\ud83d\\ude00 \\ude00 \\\\ud83d\\n\\ud83d'}");
    await_shown("m.onnxtxt", "1:0-1:1 text-syntax");
}
END_TEST

START_TEST(a_change_past_the_limit_leaves_the_saved_file_in_charge)
{
    const char *head = formatted("Content-Length: %d\r\n\r\n", LIMIT_LSP_MESSAGE_BYTES + 1);
    const char tail[] = "\"method\":\"textDocument/didChange\"}";
    char *body = must(calloc(LIMIT_LSP_MESSAGE_BYTES + 2, 1));

    write_text("m.onnxtxt", GOOD);
    editor_begin("", "");
    open_buffer("m.onnxtxt", BROKEN);
    await_shown("m.onnxtxt", "1:37-1:50 undefined-input");
    memcpy(body + LIMIT_LSP_MESSAGE_BYTES + 2 - sizeof tail, tail, sizeof tail);
    editor_write(head, strlen(head));
    editor_write(body, LIMIT_LSP_MESSAGE_BYTES + 1);
    free(body);
    assert_contains(await_message("window/showMessage"), "over 64 MiB");
    await_shown("m.onnxtxt", "");
}
END_TEST

SUITE(session)
{
    use_editor(tc);
    ADD_TABLE(a_stream_is_cut_alike_however_it_arrives, streams);
    ADD_TABLE(only_local_file_uris_are_paths, uris);
    tcase_add_test(tc, requests_are_refused_outside_the_session);
    tcase_add_loop_test(tc, an_end_without_shutdown_is_a_failure, 0, 5);
    tcase_add_test(tc, a_bad_message_leaves_the_session_usable);
    ADD_TABLE(a_script_gets_all_its_answers, runs);
    tcase_add_test(tc, half_a_surrogate_pair_takes_one_unit);
    tcase_add_test(tc, a_binary_buffer_is_ignored);
    tcase_add_test(tc, a_change_past_the_limit_leaves_the_saved_file_in_charge);
}
