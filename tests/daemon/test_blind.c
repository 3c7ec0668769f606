/* The watcher in this process, where the kernel lets it down. */
#include "daemons.h"

#include "daemon/cache.h"
#include "service/watch/watcher.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

static atomic_bool is_exhausted, is_nfs;
static atomic_int n_watches_added;

/* These three stand in for libc's, in this program. */

int inotify_add_watch(int fd, const char *name, uint32_t mask)
{
    if (is_exhausted) {
        errno = ENOSPC;
        return -1;
    }
    n_watches_added++;
    return (int)syscall(SYS_inotify_add_watch, fd, name, mask);
}

int statfs(const char *file, struct statfs *buf)
{
    (void)file;
    *buf = (struct statfs){.f_type = is_nfs ? 0x6969 : 0xef53};
    return 0;
}

int fstatfs(int fildes, struct statfs *buf)
{
    (void)fildes;
    return statfs("", buf);
}

static struct {
    struct pool *pool;
    struct watcher *watcher;
    const char **news;
    size_t n_news;
    const char *notices;
    struct cache cache;
} seen;

static void on_verdict(void *data, const struct watched *model)
{

    (void)data;
    *PUSH(test_arena(), seen.news, seen.n_news) = verdict_line(parsed(model->verdict->json));
    cache_offer(&seen.cache, model->verdict);
}

static void on_removed(void *data, const char *path)
{
    (void)data;
    *PUSH(test_arena(), seen.news, seen.n_news) = formatted("%s: removed", shortened(path) + 2);
}

static void on_notice(void *data, const char *text)
{
    (void)data;
    seen.notices = formatted("%s%s\n", seen.notices, text);
}

static void start(void)
{
    const struct watcher_options options = {.settle_ms = 100,
                                            .on_verdict = on_verdict,
                                            .on_removed = on_removed,
                                            .on_notice = on_notice};

    write_model("w/a.onnx", GOOD);
    seen.notices = "";
    cache_init(&seen.cache, 1 << 20);
    seen.pool = pool_new(uv_default_loop());
    seen.watcher = watcher_new(uv_default_loop(), seen.pool, &options);
    watcher_add(seen.watcher, test_path("w"), NULL);
}

static const char *await_news(size_t count)
{
    seen.n_news = 0;
    while (seen.n_news < count)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
    return sorted_and_joined(seen.news, seen.n_news, "; ");
}

static void finish(void)
{
    watcher_close(seen.watcher);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    pool_free(seen.pool);
    cache_clear(&seen.cache);
    ck_assert_int_eq(uv_loop_close(uv_default_loop()), 0);
}

static void follow_changes(void)
{
    ck_assert_str_eq(await_news(1), "w/a.onnx: ok");
    write_model("w/x/b.onnx", BROKEN);
    write_model("w/a.onnx", BROKEN);
    ck_assert_str_eq(await_news(2), "w/a.onnx: undefined-input; w/x/b.onnx: undefined-input");
    shell("rm -r w/x");
    ck_assert_str_eq(await_news(1), "w/x/b.onnx: removed");
}

START_TEST(with_no_watches_left_it_polls_until_there_are)
{
    is_exhausted = true;
    start();
    follow_changes();
    assert_contains(seen.notices, "fs.inotify.max_user_watches");
    ck_assert_str_eq(strchr(seen.notices, '\n'), "\n");
    is_exhausted = false;
    while (watcher_load(seen.watcher).polled > 0)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
    finish();
}
END_TEST

START_TEST(a_network_file_system_is_polled_with_more_patience_and_not_cached)
{
    is_nfs = true;
    start();
    follow_changes();

    double before = seconds_now();
    write_text("w/a.onnx", "");
    ck_assert_str_eq(await_news(1), "w/a.onnx: empty-file");
    ck_assert_double_gt(seconds_now() - before, 0.95);
    ck_assert_int_eq(n_watches_added, 0);
    ck_assert_uint_eq(seen.cache.entries.count, 0);
    finish();
}
END_TEST

START_TEST(after_an_overflow_it_rescans)
{
    long capacity = strtol(run_shell("cat /proc/sys/fs/inotify/max_queued_events").out, NULL, 10);

    write_model("w/gone.onnx", GOOD);
    write_text("w/noise-0", "");
    write_text("w/noise-1", "");
    start();
    await_news(2);
    while (watcher_load(seen.watcher).pending > 0)
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);

    /* The loop is not running, so the queue fills and what follows is lost. */
    for (long i = 0; i <= capacity; i++)
        chmod(i % 2 ? "w/noise-0" : "w/noise-1", 0600);
    write_model("w/a.onnx", BROKEN);
    write_model("w/x/b.onnx", GOOD);
    unlink("w/gone.onnx");
    ck_assert_str_eq(await_news(3),
                     "w/a.onnx: undefined-input; w/gone.onnx: removed; w/x/b.onnx: ok");
    assert_contains(seen.notices, "rescanning");
    finish();
}
END_TEST

SUITE(blind)
{
    use_daemons(tc);
    tcase_add_test(tc, with_no_watches_left_it_polls_until_there_are);
    tcase_add_test(tc, a_network_file_system_is_polled_with_more_patience_and_not_cached);
    tcase_add_test(tc, after_an_overflow_it_rescans);
}
