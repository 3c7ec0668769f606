#include "daemons.h"

#include "base/files.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum { TIME_LIMIT_SECONDS = 180 };

static pid_t daemon_pid;

int end_daemon(int signal)
{
    pid_t pid = daemon_pid;

    ck_assert_int_gt(pid, 0);
    daemon_pid = 0;
    kill(pid, signal);
    return process_wait(pid);
}

/* A sanitizer's report changes the exit status. */
static void end_cleanly(void)
{
    if (daemon_pid > 0) {
        int status = end_daemon(SIGTERM);

        ck_assert_msg(status == 0, "the daemon ended with %d:\n%s", status,
                      run_shell("tail -c 3000 log").out);
    }
}

void use_daemons(TCase *tc)
{
    setenv("TSAN_OPTIONS", "suppressions='" SOURCE_DIR "/tests/daemon/tsan.supp'", 0);
    tcase_set_timeout(tc, TIME_LIMIT_SECONDS);
    tcase_add_checked_fixture(tc, NULL, end_cleanly);
}

static void close_peer(void *peer)
{
    if (((struct peer *)peer)->input)
        peer_close(peer);
}

static struct peer *kept(struct peer peer)
{
    struct peer *copy = arena_copy(test_arena(), &peer, 1, sizeof peer);

    arena_defer(test_arena(), close_peer, copy);
    return copy;
}

struct peer *connect_to(const char *path)
{
    return kept(peer_connect(path));
}

struct peer *adopt(int fd)
{
    ck_assert_int_ge(fd, 0);
    return kept(peer_of(fd));
}

struct peer *serve(const char *options)
{
    daemon_pid = daemon_start(options);
    return connect_to("sock");
}

pid_t served_pid(void)
{
    return daemon_pid;
}

struct peer *follow(const char *command, pid_t *pid)
{
    const char *fifo = formatted("output-%f", seconds_now());

    ck_assert_int_eq(mkfifo(fifo, 0600), 0);
    *pid = process_start(formatted("PATH='%s':$PATH ONNXLINT_SOCKET=sock exec %s >%s 2>>errors",
                                   PROGRAM_DIR, command, fifo));
    return adopt(open(fifo, O_RDONLY | O_CLOEXEC));
}

static const char *directory(void)
{
    return path_directory(test_arena(), test_path("x"));
}

const char *expanded(const char *json)
{
    struct buffer text = {.arena = test_arena()};

    for (; *json; json++) {
        if (*json == '@')
            buffer_puts(&text, directory());
        else
            buffer_append(&text, *json == '\'' ? "\"" : json, 1);
    }
    return buffer_text(&text);
}

const char *shortened(const char *json)
{
    struct buffer text = {.arena = test_arena()};
    const char *here = directory();

    while (*json) {
        bool is_here = starts_with(json, here);

        buffer_append(&text, is_here ? "@" : *json == '"' ? "'" : json, 1);
        json += is_here ? strlen(here) : 1;
    }
    return buffer_text(&text);
}

void say(struct peer *peer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *line = formatted("%s\n", expanded(arena_vprintf(test_arena(), format, arguments)));
    va_end(arguments);
    peer_write(peer, line, strlen(line));
}

void say_request(struct peer *peer, int id, const char *method, const char *params)
{
    say(peer, "{'jsonrpc':'2.0','id':%d,'method':'%s','params':{%s}}", id, method, params);
}

const cJSON *hear(struct peer *peer)
{
    const char *line = peer_line(peer);

    ck_assert_msg(line, "the stream ended");

    return parsed(line);
}

const cJSON *exchange(struct peer *peer, const char *method, const char *params)
{
    say_request(peer, 1, method, params);
    return hear(peer);
}

const cJSON *result_of(struct peer *peer, const char *method, const char *params)
{
    const cJSON *result = json_get(exchange(peer, method, params), "result");

    ck_assert_msg(result, "%s failed: %.300s", method, peer->line);
    return result;
}

int error_code(const cJSON *reply)
{
    return (int)json_get_int(json_get(reply, "error"), "code", 0);
}

int errors_in(struct peer *peer, const char *name)
{
    return (int)json_get_int(result_of(peer, "check", formatted("'path':'@/%s'", name)), "errors",
                             -1);
}

int64_t figure(struct peer *peer, const char *group, const char *key)
{
    static const char request[] = "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"status\"}\n";

    /* Not in the test's arena: this may be called many times, with a long list of models. */
    peer_write(peer, request, sizeof request - 1);

    const char *line = peer_line(peer);
    ck_assert_msg(line, "the stream ended");

    cJSON *reply = json_parse(line, strlen(line), NULL), *status = json_get(reply, "result");
    int64_t value = json_get_int(group ? json_get(status, group) : status, key, -1);
    cJSON_Delete(reply);
    ck_assert_msg(value >= 0, "no %s in %.300s", key, line);
    return value;
}

void await_figure(struct peer *peer, const char *group, const char *key, int64_t value)
{
    while (figure(peer, group, key) != value)
        usleep(POLL_MICROSECONDS);
}

void await_cached(struct peer *peer, const char *name)
{
    int64_t hits = figure(peer, "cache", "hits");

    for (errors_in(peer, name); figure(peer, "cache", "hits") == hits; errors_in(peer, name))
        usleep(POLL_MICROSECONDS);
}

static const char *name_in(const cJSON *file)
{
    const char *path = json_get_text(file, "path");

    ck_assert_msg(path, "no path in %s", json_line(file));
    return path_within(directory(), path) ? path_within(directory(), path) : path;
}

const char *verdict_line(const cJSON *file)
{
    const cJSON *diagnostic;

    cJSON_ArrayForEach (diagnostic, json_get(file, "diagnostics"))
        if (same_text(json_get_text(diagnostic, "severity"), "error"))
            return formatted("%s: %s", name_in(file), json_get_text(diagnostic, "rule"));
    return formatted("%s: %s", name_in(file), json_get(file, "failure") ? "failure" : "ok");
}

const char *next_news(struct peer *peer)
{
    const cJSON *message = hear(peer), *params = json_get(message, "params");
    const char *method = json_get_text(message, "method");

    ck_assert_msg(method, "not a notification: %.300s", peer->line);
    return same_text(method, "removed") ? formatted("%s: removed", name_in(params))
                                        : verdict_line(params);
}

const char *next_several(struct peer *peer, size_t count)
{
    const char **lines = NEW_ARRAY(test_arena(), const char *, count);

    for (size_t i = 0; i < count; i++)
        lines[i] = next_news(peer);
    return sorted_and_joined(lines, count, "; ");
}
