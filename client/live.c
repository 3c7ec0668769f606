#include "client/live.h"

#include "base/files.h"
#include "base/terminal.h"
#include "client/manage.h"
#include "client/report.h"
#include "client/series.h"
#include "results/totals.h"
#include "results/words.h"
#include "service/hook.h"
#include "service/stopper.h"

#include <time.h>

struct live {
    struct invocation *call;
    const char **roots; /* Of the operands. */
    const cJSON *hook;
    struct arena arena; /* Reset after each piece of news. */
    struct stopper stopper;
    struct hooks *hooks;
    struct map series;
    int status;

    struct pool *pool;
    struct watcher *watcher;
    /* Or else: */
    struct remote *remote;
    uv_poll_t socket;
};

/* Under the directory as the user wrote it. */
static const char *spelt(struct live *live, const char *path)
{
    for (size_t i = 0; i < live->call->operands.count; i++) {
        const char *rest = path_within(live->roots[i], path);

        if (rest)
            return path_join(&live->arena, live->call->operands.items[i], rest);
    }
    return path;
}

static void print_summary(struct live *live, const char *path, const cJSON *file,
                          const char *remark)
{
    struct arena *arena = &live->arena;
    const char *failure = json_get_text(file, "failure");
    int64_t errors = json_get_int(file, "errors", 0), warnings = json_get_int(file, "warnings", 0);
    const char *outcome = verdict_text(arena, file);
    enum colour colour = errors || failure ? RED : warnings ? YELLOW : GREEN;
    time_t now = time(NULL);
    struct tm local = {0};

    if (json_get(file, "removed")) {
        outcome = "removed";
        colour = FAINT;
    }
    localtime_r(&now, &local);
    printf("[%02d:%02d:%02d] %s\n", local.tm_hour, local.tm_min, local.tm_sec,
           painted(arena, live->call->colour, colour,
                   arena_printf(arena, "%s: %s%s", path, outcome, remark)));
}

/* Returns a remark for the summary. A finding that is gone gets a line, and a few stand for many.
 */
static const char *print_change(struct live *live, const char *path, const cJSON *file)
{
    enum { MOST_GONE = 5 };
    struct arena *arena = &live->arena;
    bool has_colour = live->call->colour;
    struct change change = series_compare(&live->series, arena, path, file);
    const cJSON *gone = json_get(change.gone, "diagnostics"), *item = gone->child;
    int n_gone = cJSON_GetArraySize(gone);
    int n_fresh = cJSON_GetArraySize(json_get(change.fresh, "diagnostics"));
    struct totals totals = {0};

    report_findings(live->call, path, change.fresh);
    for (int i = 0; item && i < MOST_GONE; i++, item = item->next)
        puts(painted(arena, has_colour, FAINT,
                     arena_printf(arena, "gone[%s]: %s", json_get_text(item, "rule"),
                                  json_get_text(item, "message"))));
    totals_add(&totals, file);
    if (!change.previous)
        totals_print_omissions(arena, stdout, has_colour, &totals);
    if (!change.previous || (!change.n_same && !n_gone))
        return "";

    const char *since = same_text(change.previous, path) ? "the last time" : change.previous;
    return n_fresh || n_gone
               ? arena_printf(arena, " (%d new and %d gone since %s)", n_fresh, n_gone, since)
               : arena_printf(arena, " (the same as %s)", since);
}

/* Takes `file`. */
static void show(struct live *live, const char *absolute, cJSON *file)
{
    const char *path = spelt(live, absolute);

    remote_respell(json_owned(&live->arena, file), path);
    if (same_text(live->call->format, "text")) {
        bool has_findings = !json_get(file, "removed") && !json_get(file, "failure");

        print_summary(live, path, file, has_findings ? print_change(live, path, file) : "");
    } else {
        puts(json_print(&live->arena, file));
    }
    if (fflush(stdout) != 0)
        stopper_request(&live->stopper);
    arena_reset(&live->arena);
}

static void take_verdict(struct live *live, const char *path, const char *json)
{
    show(live, path, json_parse(json, strlen(json), NULL));
    hooks_run(live->hooks, live->hook, path, json);
}

static void on_verdict(void *live, const struct watched *model)
{
    take_verdict(live, model->path, model->verdict->json);
}

static void on_removed(void *live, const char *path)
{
    cJSON *file = cJSON_CreateObject();

    json_add_text(file, "path", path);
    json_add_bool(file, "removed", true);
    show(live, path, file);
}

static void on_notice(void *unused, const char *text)
{
    (void)unused;
    complain("%s", text);
}

static void take_notifications(struct live *live)
{
    struct arena arena = {0};

    for (const char *line; (line = remote_take_line(live->remote)); arena_reset(&arena)) {
        const cJSON *message = json_owned(&arena, json_parse(line, strlen(line), NULL));
        const cJSON *params = json_get(message, "params");
        const char *method = json_get_text(message, "method"),
                   *path = json_get_text(params, "path");

        if (method && path && same_text(method, "removed"))
            on_removed(live, path);
        else if (method && path && same_text(method, "diagnostics"))
            take_verdict(live, path, json_print(&arena, params));
    }
    arena_free(&arena);
}

static void on_readable(uv_poll_t *socket, int status, int events)
{
    struct live *live = socket->data;

    (void)events;
    if (status == 0 && remote_read(live->remote)) {
        take_notifications(live);
        return;
    }
    complain("the daemon closed the connection");
    live->status = STATUS_TROUBLE;
    uv_poll_stop(socket);
    stopper_request(&live->stopper);
}

/* No reply is awaited after the first subscription, or the verdicts before it would be lost. */
static bool subscribe(struct live *live)
{
    struct invocation *call = live->call;

    live->remote = manage_connect(call);
    for (size_t i = 0; i < call->operands.count; i++) {
        cJSON *params = manage_params(call, call->operands.items[i], call->params);

        json_add_bool(params, "temporary", true);
        json_add_text(json_get(params, "expect"), "version", ONNXLINT_VERSION);
        if (!manage_call(call, live->remote, "watch", params, call->operands.items[i]))
            return false;
    }
    for (size_t i = 0; i < call->operands.count; i++)
        remote_send(live->remote, "subscribe", manage_params(call, call->operands.items[i], NULL));
    return true;
}

static void start_watcher(struct live *live, uv_loop_t *loop, struct watcher_options options)
{
    options.on_verdict = on_verdict;
    options.on_removed = on_removed;
    options.on_notice = on_notice;
    options.data = live;
    live->pool = pool_new(loop);
    live->watcher = watcher_new(loop, live->pool, &options);
    for (size_t i = 0; i < live->call->operands.count; i++)
        watcher_add(live->watcher, live->roots[i], live->call->params);
}

static void stop(void *data)
{
    struct live *live = data;

    if (live->watcher)
        watcher_close(live->watcher);
    else
        uv_close((uv_handle_t *)&live->socket, NULL);
    hooks_close(live->hooks);
}

int live_run(struct invocation *call, const struct watcher_options *watching, const cJSON *hook)
{
    struct live live = {.call = call,
                        .roots = NEW_ARRAY(call->arena, const char *, call->operands.count),
                        .hook = hook,
                        .stopper = {.on_stop = stop, .data = &live},
                        .socket.data = &live};

    for (size_t i = 0; i < call->operands.count; i++)
        live.roots[i] = manage_root(call, call->operands.items[i]);
    if (call->socket && !subscribe(&live))
        return STATUS_TROUBLE;

    uv_loop_t *loop = uv_default_loop();
    stopper_start(&live.stopper, loop);
    live.hooks = hooks_new(loop, on_notice, NULL);
    if (live.remote) {
        uv_poll_init(loop, &live.socket, live.remote->fd);
        uv_poll_start(&live.socket, UV_READABLE, on_readable);
    } else {
        start_watcher(&live, loop, *watching);
    }
    for (size_t i = 0; i < call->operands.count; i++)
        complain("watching %s", call->operands.items[i]);

    stopper_run(&live.stopper);
    if (live.pool)
        pool_free(live.pool);
    series_free(&live.series);
    arena_free(&live.arena);
    return live.status;
}
