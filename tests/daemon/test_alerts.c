/* No alert is lost, and `status` tells of whatever could not be watched or run. */
#include "daemons.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

static void write_samples(void)
{
    write_model("good", GOOD);
    write_model("bad", BROKEN);
    write_text("hook", formatted("#!/bin/sh\necho \"$1\" >> %s\n", test_path("alerts")));
    shell("chmod +x hook; mkdir -p w/inner");
}

static void await_text(const char *command, const char *part)
{
    while (!strstr(run_shell("%s", command).out, part))
        usleep(POLL_MICROSECONDS);
}

static const char *const status = "onnxlint-client status --socket sock";

/* The namespace ends with the process. */
static bool enter_mount_namespace(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static bool may_mount(void)
{
    int outcome;
    pid_t child = fork();

    if (child == 0)
        _exit(!enter_mount_namespace());
    return child > 0 && waitpid(child, &outcome, 0) == child && outcome == 0;
}

START_TEST(a_mount_on_a_watched_directory_is_seen)
{
    write_samples();
    ck_assert(enter_mount_namespace());
    await_figure(serve("--watch w --exec ./hook"), "queue", "paths", 0);
    ck_assert_int_eq(mount("none", "w", "tmpfs", 0, "size=1m"), 0);
    shell("cp bad w/a.onnx");
    await_text("cat alerts", "w/a.onnx");
    ck_assert_int_eq(umount2("w", MNT_DETACH), 0);
    await_text(status, "w: 0 models");
}
END_TEST

START_TEST(every_watch_above_a_model_runs_its_hook_once)
{
    write_samples();

    struct peer *peer = serve("");
    shell("mkdir w/inner/most; onnxlint-client watch --detach w w/inner --exec './hook outer' "
          "--socket sock; onnxlint-client watch --detach w/inner/most --exec './hook inmost' "
          "--socket sock; cp bad w/inner/most/a.onnx");
    await_text("cat alerts", "inmost");
    await_figure(peer, "queue", "hooks", 0);
    ck_assert_str_eq(run_shell("sort alerts").out, "inmost\nouter\n");
    ck_assert_str_eq(
        json_get_text(result_of(peer, "watch", "'path':'@/w/inner/most','dims':{'N':1}"),
                      "overlaps"),
        test_path("w/inner"));
}
END_TEST

START_TEST(an_editor_does_not_override_a_later_watch)
{
    write_samples();

    struct peer *editor = serve("");
    result_of(editor, "watch", "'path':'@/w/inner','temporary':true");
    shell("onnxlint-client watch --detach w --input-shape x=1,3 --exec ./hook --socket sock;"
          "cp good w/inner/a.onnx");
    await_text("cat alerts", "w/inner/a.onnx");
    shell("onnxlint-client unwatch w --socket sock");
    await_text(status, "no findings");
}
END_TEST

START_TEST(a_hook_outlives_its_directory_or_status_says_why_not)
{
    write_samples();
    serve("");
    shell(
        "mkdir gone; cp hook gone; cd gone; c='onnxlint-client watch --socket ../sock --detach';"
        "$c ../w --exec %s; $c ../w/inner --exec ./hook; cd ..; rm -r gone; cp bad w/inner/a.onnx",
        test_path("hook"));
    await_text("cat alerts", "w/inner/a.onnx");
    await_text(status, "./hook could not be started");
}
END_TEST

static const char *problems(struct peer *peer)
{
    await_figure(peer, "queue", "paths", 0);
    return shortened(json_print(test_arena(), json_get(result_of(peer, "status", ""), "problems")));
}

START_TEST(status_lists_what_cannot_be_watched)
{
    write_text("state/watches.json", "{\"version\":1,\"watches\":[{\"path\":\"/da");
    shell("mkdir w; ln -s ../volume w/runs; ln -s nowhere w/debug.log");

    struct peer *peer = serve("--state-dir state --watch w");
    assert_contains(problems(peer), "watches.json is not valid JSON");
    assert_contains(problems(peer), "cannot watch @/w/runs: No such file");
    assert_lacks(problems(peer), "debug.log");
    shell("mkdir volume");
    while (strstr(problems(peer), "w/runs"))
        usleep(POLL_MICROSECONDS);
}
END_TEST

START_TEST(a_daemon_that_cannot_read_the_data_declines_if_asked_to)
{
    struct peer *peer = serve("");

    write_model("a.onnx",
                model_at(17, "g () => (float[2] w) <float[2] w = [\"location\": \"w.bin\"]> {}"));
    ck_assert_int_eq(
        error_code(exchange(peer, "check", "'path':'@/a.onnx','expect':{'data':true}")),
        ONNXLINT_UNREADABLE);
    assert_contains(json_line(exchange(peer, "check", "'path':'@/a.onnx'")),
                    "external-data-missing");
}
END_TEST

START_TEST(a_daemon_in_other_groups_declines)
{
    write_model("a.onnx", GOOD);
    ck_assert_int_eq(
        error_code(exchange(serve(""), "check", "'path':'@/a.onnx','expect':{'groups':'7,8,9'}")),
        RPC_MISMATCH);
}
END_TEST

/* What `watch` prints about the model, up to its summary. */
static const char *shown_for(struct peer *output, const char *sample, const char *name)
{
    struct buffer text = {.arena = test_arena()};
    const char *line;

    shell("cp %s w/%s", sample, name);
    do
        buffer_printf(&text, "%s\n", line = peer_line(output));
    while (*line != '[');
    return buffer_text(&text);
}

START_TEST(watch_shows_what_changed_between_checkpoints)
{
    pid_t pid;

    write_samples();

    struct peer *output = follow("onnxlint-client watch w 2>/dev/null", &pid);
    assert_contains(shown_for(output, "bad", "step-9.onnx"), "error[undefined-input]");
    assert_contains(shown_for(output, "bad", "other.onnx"), "error[undefined-input]");

    const char *again = shown_for(output, "bad", "step-10.onnx");
    assert_lacks(again, "error[");
    assert_contains(again, "w/step-10.onnx: 1 error (the same as w/step-9.onnx)");

    const char *mended = shown_for(output, "good", "step-10.onnx");
    assert_contains(mended, "gone[undefined-input]: ");
    assert_contains(mended, "no findings (0 new and 1 gone since the last time)");
    kill(pid, SIGTERM);
}
END_TEST

SUITE(alerts)
{
    use_daemons(tc);
    if (may_mount())
        tcase_add_test(tc, a_mount_on_a_watched_directory_is_seen);
    tcase_add_test(tc, every_watch_above_a_model_runs_its_hook_once);
    tcase_add_test(tc, an_editor_does_not_override_a_later_watch);
    tcase_add_test(tc, a_hook_outlives_its_directory_or_status_says_why_not);
    tcase_add_test(tc, status_lists_what_cannot_be_watched);
    tcase_add_test(tc, a_daemon_that_cannot_read_the_data_declines_if_asked_to);
    tcase_add_test(tc, a_daemon_in_other_groups_declines);
    tcase_add_test(tc, watch_shows_what_changed_between_checkpoints);
}
