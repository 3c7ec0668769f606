#include "daemon/service.h"

#include "daemon/log.h"
#include "daemon/store.h"
#include "daemon/subscriptions.h"
#include "service/heap.h"
#include "service/paths.h"

static const cJSON *hook_of(const struct service *service, const struct root *root)
{
    return json_get(root->watch, "exec") ? root->watch : service->options.hook;
}

/* Each kept root above the model runs its hook, but the same hook runs only once. */
static void run_hooks(struct service *service, const struct watched *model)
{
    const struct roots *roots = &service->roots;
    const struct root *nearest = roots_keeper(roots, model->root);

    for (const struct root *root = nearest; root; root = roots_outer(roots, root)) {
        const struct root *inner = nearest;

        while (inner != root && !hook_equal(hook_of(service, inner), hook_of(service, root)))
            inner = roots_outer(roots, inner);
        if (inner == root)
            hooks_run(service->hooks, hook_of(service, root), model->path, model->verdict->json);
    }
}

static void on_verdict(void *data, const struct watched *model)
{
    struct service *service = data;

    subscribers_tell_verdict(service, model);
    cache_offer(&service->cache, model->verdict);
    log_verdict(model);
    run_hooks(service, model);
}

static void on_removed(void *service, const char *path)
{
    subscribers_tell_removal(service, path);
}

static void on_notice(void *unused, const char *text)
{
    (void)unused;
    log_line("%s", text);
}

static void note_store_problem(struct service *service, const char *text)
{
    log_line("%s", text);
    json_add_text(json_add_object(service->store_problems, NULL), "message", text);
}

/* A directory that is missing is still watched: its disk may not be mounted yet. */
static void restore_watch(struct service *service, struct arena *arena, const cJSON *watch)
{
    const char *path = json_get_text(watch, "path");
    bool is_normal = path[0] == '/' && same_text(path, path_absolute(arena, path));
    char *fault = is_normal ? watch_fault(watch) : heap_printf("the path is not in normal form");

    if (fault) {
        note_store_problem(service, arena_printf(arena, "not watching %s, from %s: %s", path,
                                                 service->options.store, fault));
    } else {
        roots_keep(&service->roots, watch);
        log_line("watching %s", path);
    }
    free(fault);
}

static void restore_watches(struct service *service)
{
    struct arena arena = {0};
    const char *problem = NULL;
    const cJSON *watches = store_read(&arena, service->options.store, &problem);
    const cJSON *watch;

    if (problem)
        note_store_problem(
            service,
            arena_printf(&arena, "%s; changes to the watch list will not outlast this daemon",
                         problem));
    cJSON_ArrayForEach (watch, watches)
        restore_watch(service, &arena, watch);
    arena_free(&arena);
}

struct service *service_new(uv_loop_t *loop, const struct service_options *options)
{
    struct service *service = HEAP_NEW(struct service);
    const struct watcher_options watching = {.settle_ms = options->settle_ms,
                                             .only_polls = options->only_polls,
                                             .on_verdict = on_verdict,
                                             .on_removed = on_removed,
                                             .on_notice = on_notice,
                                             .data = service};

    service->options = *options;
    service->loop = loop;
    service->started_ms = uv_now(loop);
    service->pool = pool_new(loop);
    service->roots.watcher = watcher_new(loop, service->pool, &watching);
    service->hooks = hooks_new(loop, on_notice, NULL);
    service->store_problems = must(cJSON_CreateArray());
    cache_init(&service->cache, options->cache_bytes);
    if (options->store)
        restore_watches(service);
    return service;
}

void service_close(struct service *service)
{
    watcher_close(service->roots.watcher);
    hooks_close(service->hooks);
    roots_free(&service->roots);
}

void service_free(struct service *service)
{
    cache_clear(&service->cache);
    cJSON_Delete(service->store_problems);
    pool_free(service->pool);
    free(service);
}
