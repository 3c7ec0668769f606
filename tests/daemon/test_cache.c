#include "daemons.h"

#include "service/probe.h"

#include <sys/mman.h>

static void overwrite(const char *name, const char *bytes)
{
    int fd = open(name, O_WRONLY | O_CLOEXEC);

    ck_assert_int_eq(write(fd, bytes, strlen(bytes)), (ssize_t)strlen(bytes));
    close(fd);
}

START_TEST(same_size_rewrites_in_quick_succession)
{
    struct peer *peer = serve("");

    write_text("m.onnxtxt", GOOD);
    await_cached(peer, "m.onnxtxt");
    for (int i = 1; i <= 300; i++) {
        overwrite("m.onnxtxt", i % 2 ? BROKEN : GOOD);
        ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), i % 2);
    }
}
END_TEST

/* Recent kernels tell such writes apart, so the test above alone would not show this. */
START_TEST(a_stamp_from_the_current_tick_proves_nothing)
{
    const int64_t second = 1000000000, now = 1000 * second + second / 2;

    ck_assert(stamp_is_racy((struct stamp){.changed_ns = now - second / 100}, now));
    ck_assert(stamp_is_racy((struct stamp){.changed_ns = now + 1}, now));
    ck_assert(!stamp_is_racy((struct stamp){.changed_ns = now - second / 10}, now));
    ck_assert(stamp_is_racy((struct stamp){.changed_ns = 999 * second}, now));
    ck_assert(!stamp_is_racy((struct stamp){.changed_ns = 998 * second}, now));
    ck_assert(!stamp_is_racy((struct stamp){0}, now));
}
END_TEST

static const struct {
    const char *before, *change;
    int errors;
} changes[] = {
    {"cp good m.onnxtxt", "touch -r m.onnxtxt t; cat bad >m.onnxtxt; touch -r t m.onnxtxt", 1},
    {"cp good m.onnxtxt", "touch -r m.onnxtxt bad; mv bad m.onnxtxt", 1},
    {"ln -s good m.onnxtxt", "ln -sf bad m.onnxtxt", 1},
    {"cp external m.onnxtxt; cp fine w.bin", "cat nan >w.bin", 1},
    {"cp external m.onnxtxt; cp fine w.bin", "rm w.bin", 1},
    {"cp external m.onnxtxt; head -c 8 fine >w.bin", "cp fine w.bin", 0},
    {"cp bad m.onnxtxt", "cp lenient .onnxlint.json", 0},
    {"cp bad m.onnxtxt; cp lenient .onnxlint.json", "echo {} >.onnxlint.json", 1},
    {"cp bad m.onnxtxt; cp lenient .onnxlint.json", "rm .onnxlint.json", 1},
};

START_TEST(any_change_to_what_an_answer_rests_on_is_seen)
{
    struct peer *peer = serve("");

    write_text("good", GOOD);
    write_text("bad", BROKEN);
    write_text("external", with_external_data("w.bin", 4));
    write_text("lenient", LENIENT_CONFIGURATION);
    write_data("fine", true);
    write_data("nan", false);
    shell("%s", changes[_i].before);
    await_cached(peer, "m.onnxtxt");
    ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), !changes[_i].errors);
    shell("%s", changes[_i].change);
    ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), changes[_i].errors);
}
END_TEST

/* Only the first write to a mapped page sets the file's times. */
START_TEST(a_file_that_is_mapped_for_writing_is_never_cached)
{
    struct peer *peer = serve("");

    write_text("m.onnxtxt", with_external_data("w.bin", 4));
    write_data("w.bin", true);

    int fd = open("w.bin", O_RDWR | O_CLOEXEC);
    uint32_t *bits = mmap(NULL, 16, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    bits[0] = 0;
    write_text("later.onnxtxt", GOOD);
    await_cached(peer, "later.onnxtxt");
    ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), 0);
    bits[0] = 0x7fc00000;
    ck_assert_int_eq(errors_in(peer, "m.onnxtxt"), 1);
    munmap(bits, 16);
}
END_TEST

START_TEST(options_are_part_of_the_key_and_the_size_is_bounded)
{
    struct peer *peer = serve("--cache-size 1");

    write_model("m.onnx", GOOD);
    await_cached(peer, "m.onnx");
    for (int n = 1; n <= 2500; n++) {
        say_request(peer, 1, "shapes", formatted("'path':'@/m.onnx','dims':{'N':%d}", n));
        assert_contains(peer_line(peer), formatted("[%d,2]", n));
    }
    ck_assert_int_le(figure(peer, "cache", "bytes"), 1 << 20);
    ck_assert_int_gt(figure(peer, "cache", "entries"), 100);
    ck_assert_int_lt(figure(peer, "cache", "entries"), 2500);
}
END_TEST

START_TEST(the_watchers_verdicts_are_cached)
{
    struct peer *peer = serve("");

    write_model("runs/m.onnx", BROKEN);
    write_model("later.onnx", GOOD);
    await_cached(peer, "later.onnx");
    result_of(peer, "watch", "'path':'@/runs'");
    await_figure(peer, "queue", "paths", 0);

    int64_t misses = figure(peer, "cache", "misses");
    ck_assert_int_eq(run_shell("onnxlint-client check --socket sock runs/m.onnx").status, 1);
    ck_assert_int_eq(figure(peer, "cache", "misses"), misses);
}
END_TEST

SUITE(cache)
{
    use_daemons(tc);
    tcase_add_test(tc, same_size_rewrites_in_quick_succession);
    tcase_add_test(tc, a_stamp_from_the_current_tick_proves_nothing);
    ADD_TABLE(any_change_to_what_an_answer_rests_on_is_seen, changes);
    tcase_add_test(tc, a_file_that_is_mapped_for_writing_is_never_cached);
    tcase_add_test(tc, options_are_part_of_the_key_and_the_size_is_bounded);
    tcase_add_test(tc, the_watchers_verdicts_are_cached);
}
