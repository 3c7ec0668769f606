#include "daemons.h"

#include <stdlib.h>

static struct peer *control;

/* Samples, and a daemon that has finished its first look at the directory `w`. */
static struct peer *watch(const char *before, const char *options)
{
    write_model("good", GOOD);
    write_model("bad", BROKEN);
    write_model("external", with_external_data("w.bin", 4));
    write_model("nested", with_external_data("data/w.bin", 4));
    write_text("good.txt", GOOD);
    write_text("lenient", LENIENT_CONFIGURATION);
    write_text("excluding", "{\"exclude\": [\"w/skip\"]}");
    write_data("fine", true);
    write_data("nan", false);
    shell("mkdir w; %s", before);
    control = serve(formatted("--watch w %s", options));
    await_figure(control, "queue", "paths", 0);

    struct peer *news = connect_to("sock");
    result_of(news, "subscribe", "");
    return news;
}

/* Lets the daemon see all that has happened so far, and proves that it had nothing to say. */
static void expect_silence(struct peer *news)
{
    shell("cp good w/marker.onnx");
    ck_assert_str_eq(next_news(news), "w/marker.onnx: ok");
    shell("rm w/marker.onnx");
    ck_assert_str_eq(next_news(news), "w/marker.onnx: removed");
}

static void expect(struct peer *news, const char *wanted)
{
    size_t count = *wanted != '\0';

    for (const char *at = wanted; *at; at++)
        count += *at == ';';
    if (count)
        ck_assert_str_eq(next_several(news, count), wanted);
    else
        expect_silence(news);
}

#define BAD ": undefined-input"

/* A story's first command runs before the daemon does. */
static const struct step {
    const char *command, *news;
} stories[][7] = {
    {
        {"cp good w/a.onnx", "w/a.onnx: ok"},
        {"ln w/a.onnx w/best.onnx", "w/best.onnx: ok"},
        {"cat bad > w/best.onnx", "w/a.onnx" BAD "; w/best.onnx" BAD},
        {"ln w/a.onnx outside; cat good > outside", "w/a.onnx: ok; w/best.onnx: ok"},
        {"cp bad w/._a.onnx; ln -s me@host.1 'w/.#a.onnxtxt'", ""},
    },
    {
        {"cp good w/a.onnx; mkdir -p w/x/y; cp bad w/x/y/b.ONNX; cp good.txt w/c.OnnxTxt",
         "w/a.onnx: ok; w/c.OnnxTxt: ok; w/x/y/b.ONNX: undefined-input"},
        {"cp bad w/a.onnx", "w/a.onnx: undefined-input"},
        {"cp bad w/a.onnx", "w/a.onnx: undefined-input"},
        {"chmod 600 w/a.onnx", ""},
        {"cp good w/a.tmp; mv w/a.tmp w/a.onnx", "w/a.onnx: ok"},
    },
    {
        {"mkdir w/.git; cp bad w/.git/a.onnx; cp bad w/a.onnx.part; mkfifo w/pipe.onnx", ""},
        {"mkdir w/.cache; cp bad w/.cache/a.onnx; ln -s /dev/zero w/zero.onnx", ""},
        {"mkdir w/folder.onnx; cp good w/folder.onnx/a.onnx", "w/folder.onnx/a.onnx: ok"},
    },
    {
        {"", ""},
        {"mkdir -p w/x/y/z; cp bad w/x/y/z/a.onnx", "w/x/y/z/a.onnx: undefined-input"},
        {"mv w/x w/moved", "w/moved/y/z/a.onnx: undefined-input; w/x/y/z/a.onnx: removed"},
        {"cp good w/moved/y/z/a.onnx", "w/moved/y/z/a.onnx: ok"},
        {"mv w/moved outside", "w/moved/y/z/a.onnx: removed"},
        {"cp bad outside/y/z/a.onnx", ""},
    },
    {
        {"mkdir w/x; cp good w/x/a.onnx", "w/x/a.onnx: ok"},
        {"rm -r w/x", "w/x/a.onnx: removed"},
        {"mkdir w/x; cp bad w/x/a.onnx", "w/x/a.onnx: undefined-input"},
        {"rm -r w", "w/x/a.onnx: removed"},
        {"mkdir w; cp good w/b.onnx", "w/b.onnx: ok"},
        {"mkdir new; cp bad new/c.onnx; mv w old; mv new w",
         "w/b.onnx: removed; w/c.onnx: undefined-input"},
    },
    {
        {"cp good w/a.onnx; ln -s . w/self; ln -s .. w/up; ln -s loop.onnx w/loop.onnx",
         "w/a.onnx: ok"},
        {"mkdir far; ln -s ../w far/back; ln -s . far/self; cp bad far/b.onnx; ln -s ../far w/far",
         "w/far/b.onnx: undefined-input"},
        {"cp good far/b.onnx", "w/far/b.onnx: ok"},
        {"rm w/far", "w/far/b.onnx: removed"},
    },
    {
        {"mkdir blobs; ln -s ../blobs/1 w/a.onnx", ""},
        {"cp good blobs/1", "w/a.onnx: ok"},
        {"cp bad blobs/1", "w/a.onnx: undefined-input"},
        {"ln -sf ../good w/a.onnx", "w/a.onnx: ok"},
        {"mv good gone", "w/a.onnx: removed"},
        {"mv gone good", "w/a.onnx: ok"},
    },
    {
        {"cp fine w/w.bin", ""},
        {"cp external w/a.onnx; cp external w/b.onnx", "w/a.onnx: ok; w/b.onnx: ok"},
        {"rm w/b.onnx", "w/b.onnx: removed"},
        {"cp nan w/w.bin", "w/a.onnx: non-finite-weight"},
        {"rm w/w.bin", "w/a.onnx: external-data-missing"},
        {"cp fine w/w.bin", "w/a.onnx: ok"},
    },
    {
        {"cp nested w/a.onnx", "w/a.onnx: external-data-missing"},
        {"mkdir data; cp fine data/w.bin; mv data w", "w/a.onnx: ok"},
        {"cp nan w/data/w.bin", "w/a.onnx: non-finite-weight"},
    },
    {
        {"cp bad w/a.onnx", "w/a.onnx: undefined-input"},
        {"cp lenient .onnxlint.json", "w/a.onnx: ok"},
        {"echo '{' >w/.onnxlint.json", "w/a.onnx: failure"},
        {"rm .onnxlint.json w/.onnxlint.json", "w/a.onnx: undefined-input"},
    },
    {
        {"mkdir w/skip; cp bad w/skip/a.onnx; cp excluding .onnxlint.json", ""},
        {"cp bad w/skip/b.onnx", ""},
        {"rm .onnxlint.json", "w/skip/a.onnx: undefined-input; w/skip/b.onnx: undefined-input"},
        {"cp excluding .onnxlint.json", "w/skip/a.onnx: removed; w/skip/b.onnx: removed"},
    },
};

static void tell_story(const struct step *step, const char *options)
{
    struct peer *news = watch(step->command, options);

    expect(news, step->news);
    while ((++step)->command) {
        shell("%s", step->command);
        expect(news, step->news);
    }
    expect_silence(news);
}

START_TEST(changes_are_reported)
{
    tell_story(stories[_i], "--settle 0.5");
}
END_TEST

START_TEST(changes_are_reported_by_polling)
{
    tell_story(stories[_i], "--settle 0.5 --poll");
    ck_assert_int_gt(figure(control, NULL, "polled_paths"), 0);
}
END_TEST

/* With no settling time, only the open file holds the verdict back. */
START_TEST(a_writer_may_pause_with_the_file_open)
{
    const char *name = _i == 2 ? "w/w.bin" : "w/slow.onnx";
    struct peer *news = _i == 1 ? NULL : watch("", "--settle 0");
    size_t length;

    if (!news) { /* The writer was there first. */
        write_model("good", GOOD);
        shell("mkdir early");
    }

    const char *bytes = read_file(_i == 2 ? "fine" : "good", &length);
    int fd = open(news ? name : "early/slow.onnx", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ck_assert_int_eq(write(fd, bytes, 5), 5);
    if (_i == 2)
        shell("cp external w/slow.onnx");
    if (!news) {
        shell("mv early w");
        control = serve("--watch w --settle 0");
        result_of(news = connect_to("sock"), "subscribe", "");
    }
    expect_silence(news);
    assert_contains(shortened(json_line(result_of(control, "status", ""))),
                    "{'path':'@/w/slow.onnx','settled':false}");
    ck_assert_int_eq(write(fd, bytes + 5, length - 5), (ssize_t)length - 5);
    close(fd);
    ck_assert_str_eq(next_news(news), "w/slow.onnx: ok");
}
END_TEST

static const char *const interrupted[][2] = {
    {"head -c 20 good >w/a.onnx", "tail -c +21 good >>w/a.onnx"},
    {": >w/a.onnx", "cp good w/a.onnx"},
    {"head -c 100 /dev/zero >w/a.onnx", "cp good w/a.onnx"},
    {"cp external w/a.onnx", "cp fine w/w.bin"},
    {"cp external w/a.onnx; head -c 8 fine >w/w.bin", "tail -c 8 fine >>w/w.bin"},
};

START_TEST(a_writer_may_close_the_file_between_steps)
{
    struct peer *news = watch("", "--settle 3600");

    shell("%s", interrupted[_i][0]);
    expect_silence(news);
    shell("%s", interrupted[_i][1]);
    ck_assert_str_eq(next_news(news), "w/a.onnx: ok");

    /* A whole model that is broken has nothing to wait for. */
    shell("cp bad w/a.onnx");
    ck_assert_str_eq(next_news(news), "w/a.onnx" BAD);
}
END_TEST

START_TEST(findings_wait_only_if_model_and_data_may_be_of_different_exports)
{
    struct peer *news = watch("", "--settle 3600");

    shell("cp nan w/w.bin; cp external w/a.onnx");
    ck_assert_str_eq(next_news(news), "w/a.onnx: non-finite-weight");
    shell("cp external w/a.onnx");
    expect_silence(news);
    shell("cp nan w/w.bin");
    expect_silence(news);
    shell("cp fine w/w.bin");
    ck_assert_str_eq(next_news(news), "w/a.onnx: ok");
}
END_TEST

START_TEST(no_prefix_of_a_model_is_called_broken_at_once)
{
    struct peer *news = watch("", "--settle 3600");
    size_t length, text_length;
    const char *bytes = read_file("good", &length), *text = read_file("good.txt", &text_length);

    for (size_t i = 0; i < length; i++)
        write_bytes(formatted("w/%zu.onnx", i), bytes, i);
    for (size_t i = 0; i < text_length; i++)
        write_bytes(formatted("w/%zu.onnxtxt", i), text, i);
    expect_silence(news);
}
END_TEST

START_TEST(a_file_that_stays_truncated_is_reported_once_settled)
{
    struct peer *news = watch("", "--settle 0.5");
    double start = seconds_now();

    shell("head -c 20 good >w/a.onnx");
    ck_assert_str_eq(next_news(news), "w/a.onnx: truncated-file");
    ck_assert_double_gt(seconds_now() - start, 0.45);
    expect_silence(news);
}
END_TEST

START_TEST(data_that_is_being_copied_in_under_another_name_is_awaited)
{
    struct peer *news = watch("", "--settle 0");
    int fd = open("w/.w.bin.Xa3", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    shell("cp external w/a.onnx");
    expect_silence(news);
    ck_assert_int_eq(write(fd, read_file("fine", NULL), 16), 16);
    shell("mv w/.w.bin.Xa3 w/w.bin");
    close(fd);
    ck_assert_str_eq(next_news(news), "w/a.onnx: ok");
}
END_TEST

START_TEST(a_burst_of_files_is_reported_once_each)
{
    enum { COUNT = 10000 };
    struct peer *news = watch("", "");
    bool *seen = NEW_ARRAY(test_arena(), bool, COUNT);
    size_t length;
    const char *samples[] = {read_file("good", &length), read_file("bad", NULL)};

    for (int i = 0; i < COUNT; i++)
        write_bytes(formatted("w/%d.onnx", i), samples[i % 50 == 0], length);
    for (int i = 0; i < COUNT; i++) {
        const char *line = next_news(news);
        long number = strtol(line + 2, NULL, 10);

        ck_assert_str_eq(line, formatted("w/%ld.onnx%s", number, number % 50 ? ": ok" : BAD));
        ck_assert(!seen[number]);
        seen[number] = true;
    }
    expect_silence(news);
}
END_TEST

START_TEST(roots_may_overlap_and_have_their_own_options)
{
    struct peer *news = watch("mkdir w/x w/xx; cp bad w/x/a.onnx; cp bad w/xx/b.onnx", "");
    struct peer *narrow = connect_to("sock");

    expect(news, "w/x/a.onnx" BAD "; w/xx/b.onnx" BAD);
    result_of(narrow, "subscribe", "'path':'@/w/x/'");
    expect(narrow, "w/x/a.onnx" BAD);
    result_of(control, "watch", "'path':'@/w/./x','ignore':['undefined-input']");
    expect(news, "w/x/a.onnx: ok");
    result_of(control, "unwatch", "'path':'@/w'");
    expect(news, "w/xx/b.onnx: removed");
    result_of(control, "watch", "'path':'@/w'");
    expect(news, "w/xx/b.onnx" BAD);
    result_of(control, "unwatch", "'path':'@/w/x'");
    expect(news, "w/x/a.onnx" BAD);
    expect(narrow, "w/x/a.onnx: ok");
    expect(narrow, "w/x/a.onnx" BAD);
    expect_silence(news);
}
END_TEST

START_TEST(watching_writes_nothing_and_gives_its_watches_back)
{
    const char *listing = "find w -printf '%p %T@ %C@\\n' | sort";
    struct peer *news = watch(formatted("mkdir w/x; cp bad w/x/a.onnx; %s >before", listing), "");

    expect(news, "w/x/a.onnx" BAD);
    shell("%s | cmp - before", listing);
    shell("cat /proc/%d/fdinfo/* | grep -q ^inotify", served_pid());
    result_of(control, "unwatch", "'path':'@/w'");
    shell("! cat /proc/%d/fdinfo/* | grep ^inotify", served_pid());
}
END_TEST

SUITE(watch)
{
    use_daemons(tc);
    ADD_TABLE(changes_are_reported, stories);
    /* A few, since each step takes a second. */
    tcase_add_loop_test(tc, changes_are_reported_by_polling, 7, 10);
    tcase_add_loop_test(tc, a_writer_may_pause_with_the_file_open, 0, 3);
    ADD_TABLE(a_writer_may_close_the_file_between_steps, interrupted);
    tcase_add_test(tc, findings_wait_only_if_model_and_data_may_be_of_different_exports);
    tcase_add_test(tc, no_prefix_of_a_model_is_called_broken_at_once);
    tcase_add_test(tc, a_file_that_stays_truncated_is_reported_once_settled);
    tcase_add_test(tc, data_that_is_being_copied_in_under_another_name_is_awaited);
    tcase_add_test(tc, a_burst_of_files_is_reported_once_each);
    tcase_add_test(tc, roots_may_overlap_and_have_their_own_options);
    tcase_add_test(tc, watching_writes_nothing_and_gives_its_watches_back);
}
