/* Exported models and their Python lines. A test that loops runs alone, then with a daemon. */
#include "editor.h"

#define PYTHON "src/net.py"
#define REFRESHING "'capabilities':{'workspace':{'inlayHint':{'refreshSupport':true}}}"
#define ADD_BOTH_WAYS(test) tcase_add_loop_test(tc, test, 0, 2)

static void await_log(const char *text)
{
    assert_contains(await_message("window/logMessage"), text);
}

static void begin(bool with_daemon, const char *params)
{
    if (with_daemon)
        serve("");
    editor_begin("", params);
    if (with_daemon)
        await_log("using the daemon");
}

static void begin_broken(bool with_daemon)
{
    write_text(PYTHON, NET);
    export_net("out/m.onnx", 3);
    begin(with_daemon, "");
    await_shown(PYTHON, ON_NET);
}

/* As an editor does: it asks again whenever it is told to. */
static void await_hints(const char *name, const char *want)
{
    while (!same_text(hints_of(name, 0, 9), want))
        await_message("workspace/inlayHint/refresh");
}

START_TEST(a_finding_follows_each_export)
{
    begin_broken(_i);
    assert_contains(first_message(PYTHON), " (out/m.onnx)\nmodule: head\nnode: Add 'node_add'\n");
    ck_assert_ptr_null(shown_on("out/m.onnx"));
    export_net("out/m.onnx", 4);
    await_shown(PYTHON, "");

    export_net("out/m.onnx", 3);
    export_net("other.onnx", 5);
    await_shown(PYTHON, ON_NET "; " ON_NET);
    unlink("out/m.onnx");
    await_shown(PYTHON, ON_NET);
    assert_contains(first_message(PYTHON), "(other.onnx)");
    write_text(".onnxlint.json", "{\"exclude\": [\"other.onnx\"]}");
    await_shown(PYTHON, "");
}
END_TEST

START_TEST(a_finding_leaves_a_line_that_no_longer_matches)
{
    begin_broken(false);
    open_buffer(PYTHON, NET);
    edit_buffer(PYTHON, "1:21-1:21", " * 2");
    await_shown(PYTHON, "");
    await_shown("out/m.onnx", ON_MODEL);
    assert_contains(first_message("out/m.onnx"), "\nsource: /far/away/src/net.py:2");
    ck_assert_str_eq(hover_at(PYTHON, 1, 5), "null");

    notify("textDocument/didClose", document(PYTHON));
    await_shown(PYTHON, ON_NET);
    await_shown("out/m.onnx", "");
    write_text(PYTHON, "import torch\n" NET);
    await_shown(PYTHON, "");
    await_shown("out/m.onnx", ON_MODEL);
}
END_TEST

START_TEST(a_trace_without_code_rests_on_the_saved_file)
{
    write_text(PYTHON, NET);
    write_exported_model("m.onnx", model_at(17, "g (float[4] x, float[3] b) => (float[4] y) {}"),
                         &(struct exported_node){"/Add", "Add", "y", WORDS("x", "b"),
                                                 .doc_string = "C:\\src\\net.py(2): forward\n"});
    begin(false, "");
    await_shown(PYTHON, ON_NET);
    open_buffer(PYTHON, "\n" NET);
    await_shown(PYTHON, "");
    edit_buffer(PYTHON, "0:0-1:0", "");
    await_shown(PYTHON, ON_NET);
    shell("touch -d tomorrow " PYTHON);
    await_shown(PYTHON, "");
}
END_TEST

START_TEST(an_open_file_is_known_by_its_name_and_code)
{
    export_net("m.onnx", 3);
    begin(false, "");
    await_shown("m.onnx", ON_MODEL);
    open_buffer("lib/subnet.py", NET);
    open_buffer("lib/deep%20er/net.py", NET);
    await_shown("lib/deep%20er/net.py", ON_NET);
    await_shown("m.onnx", "");
    ck_assert_ptr_null(shown_on("lib/subnet.py"));
    ck_assert_str_eq(hover_at("lib/subnet.py", 1, 5), "null");
}
END_TEST

START_TEST(the_editors_spelling_of_a_file_is_used)
{
    begin_broken(false);
    shell("ln -s src .link");
    open_buffer(".link/%6eet.py", NET);
    await_shown(".link/%6eet.py", ON_NET);
    await_shown(PYTHON, "");
}
END_TEST

START_TEST(a_healthy_models_shapes_are_on_its_lines)
{
    write_text(PYTHON, NET);
    export_net("old.onnx", 4);
    shell("touch -d yesterday old.onnx");
    begin(_i, REFRESHING);
    open_buffer(PYTHON, NET);
    await_hints(PYTHON, "1:21 Add: float[N,4]\n");
    ck_assert_str_eq(hover_at(PYTHON, 1, 0), "In old.onnx\n=> Add: float[N,4]  'y' in head");
    ck_assert_str_eq(hover_at(PYTHON, 2, 5), "null");
    ck_assert_str_eq(hints_of(PYTHON, 2, 9), "");

    write_exported_model(
        "new.onnx", model_at(17, "g (int32[7] x) => (int32[7] y) {}"),
        &(struct exported_node){"n", "Add", "y", WORDS("x", "x"),
                                .stack_trace = "File \"src/net.py\", line 2\ny = x + self.bias"});
    await_hints(PYTHON, "1:21 Add: int32[7]\n");
    assert_contains(hover_at(PYTHON, 1, 0), "In new.onnx\n=> Add: int32[7]  'y'\n\nIn old.onnx\n");
    unlink("new.onnx");
    assert_lacks(hover_at(PYTHON, 1, 0), "new.onnx");

    edit_buffer(PYTHON, "0:0-0:0", "\n");
    ck_assert_str_eq(hints_of(PYTHON, 0, 9), "");
    ck_assert_uint_eq(count_publications(), 0);
}
END_TEST

START_TEST(an_export_is_found_among_many_other_models)
{
    write_text(PYTHON, NET);
    export_net("old.onnx", 4);
    shell("touch -d yesterday old.onnx");
    for (int i = 0; i < 30; i++)
        write_model(formatted("%d.onnx", i), GOOD);
    begin(_i, REFRESHING);
    open_buffer(PYTHON, NET);
    await_hints(PYTHON, "1:21 Add: float[N,4]\n");
}
END_TEST

START_TEST(folders_come_and_go)
{
    export_net(".a/m.onnx", 3);
    export_net(".b/m.onnx", 3);
    export_net(".b/venv/lib/site-packages/m.onnx", 3);
    begin(_i, "'workspaceFolders':[{'uri':'file://@/.a'}]");
    await_shown(".a/m.onnx", ON_MODEL);
    notify("workspace/didChangeWorkspaceFolders",
           "'event':{'added':[{'uri':'file://@/.b/'}],'removed':[{'uri':'file://@/.a'}]}");
    await_shown(".a/m.onnx", "");
    await_shown(".b/m.onnx", ON_MODEL);
    unlink(".b/m.onnx");
    await_shown(".b/m.onnx", "");
    ck_assert_uint_eq(count_publications(), 4);
}
END_TEST

START_TEST(a_daemon_is_taken_up_and_outlived)
{
    begin_broken(false);

    struct peer *daemon = serve("");
    await_log("using the daemon");
    assert_contains(shortened(json_line(result_of(daemon, "status", ""))), "'roots':['@']");
    export_net("out/m.onnx", 4);
    await_shown(PYTHON, "");
    export_net("out/m.onnx", 3);
    await_shown(PYTHON, ON_NET);
    ck_assert_uint_eq(count_publications(), 3);

    /* The model goes while no one is watching. */
    kill(served_pid(), SIGSTOP);
    unlink("out/m.onnx");
    end_daemon(SIGKILL);
    await_log("working alone: the daemon closed the connection");
    await_shown(PYTHON, "");
    export_net("out/m.onnx", 3);
    await_shown(PYTHON, ON_NET);
    serve("");
    await_log("using the daemon");
}
END_TEST

START_TEST(a_daemon_that_hangs_still_leaves_an_answer)
{
    begin_broken(true);
    open_buffer(PYTHON, NET);
    kill(served_pid(), SIGSTOP);
    assert_contains(hover_at(PYTHON, 1, 5), "In out/m.onnx");
    kill(served_pid(), SIGCONT);
}
END_TEST

START_TEST(a_daemon_with_other_options_is_not_used)
{
    export_net("m.onnx", 3);
    result_of(serve(""), "watch", "'path':'@','ignore':['broadcast']");
    editor_begin("", "");
    await_log("working alone: the daemon already watches it, with other options");
    await_shown("m.onnx", ON_MODEL);
}
END_TEST

START_TEST(options_reach_the_checks)
{
    struct peer *daemon = serve("");

    export_net("m.onnx", 3);
    write_model("n.onnx", BROKEN);
    editor_begin(_i ? "--ignore broadcast" : "--ignore broadcast --no-daemon", "");
    await_shown("n.onnx", "0:0-0:0 undefined-input");
    unlink("n.onnx");
    await_shown("n.onnx", "");
    ck_assert_ptr_null(shown_on("m.onnx"));
    ck_assert_int_eq(figure(daemon, NULL, "connections"), 1 + _i);
}
END_TEST

START_TEST(a_long_check_delays_nothing)
{
    write_endless_model("endless.onnx");
    begin_broken(_i);
    open_buffer(PYTHON, NET);
    assert_contains(hover_at(PYTHON, 1, 5), "In out/m.onnx");
}
END_TEST

START_TEST(a_large_model_is_a_target_for_editors_that_do_not_read_it)
{
    export_net("m.onnx", 3);
    pad_model("m.onnx", 1 << 30);
    begin(false, "'clientInfo':{'name':'Visual Studio Code'}");
    await_shown("m.onnx", ON_MODEL);
}
END_TEST

SUITE(workspace)
{
    use_editor(tc);
    ADD_BOTH_WAYS(a_finding_follows_each_export);
    tcase_add_test(tc, a_finding_leaves_a_line_that_no_longer_matches);
    tcase_add_test(tc, a_trace_without_code_rests_on_the_saved_file);
    tcase_add_test(tc, an_open_file_is_known_by_its_name_and_code);
    tcase_add_test(tc, the_editors_spelling_of_a_file_is_used);
    ADD_BOTH_WAYS(a_healthy_models_shapes_are_on_its_lines);
    ADD_BOTH_WAYS(an_export_is_found_among_many_other_models);
    ADD_BOTH_WAYS(folders_come_and_go);
    tcase_add_test(tc, a_daemon_is_taken_up_and_outlived);
    tcase_add_test(tc, a_daemon_that_hangs_still_leaves_an_answer);
    tcase_add_test(tc, a_daemon_with_other_options_is_not_used);
    ADD_BOTH_WAYS(options_reach_the_checks);
    ADD_BOTH_WAYS(a_long_check_delays_nothing);
    tcase_add_test(tc, a_large_model_is_a_target_for_editors_that_do_not_read_it);
}
