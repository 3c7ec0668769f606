#include "daemon/control.h"

#include "daemon/analysis.h"
#include "daemon/log.h"
#include "daemon/store.h"
#include "daemon/subscriptions.h"
#include "service/heap.h"
#include "service/paths.h"

#include <unistd.h>

/* False after failing the call. `key` is NULL for a method with no parameter. */
static bool takes_only(struct call *call, const cJSON *params, const char *key)
{
    const cJSON *param;

    cJSON_ArrayForEach (param, params) {
        if (!key || !same_text(param->string, key)) {
            call_fail(call, ONNXLINT_INVALID_PARAMS, "unknown parameter '%s'", param->string);
            return false;
        }
    }
    return true;
}

static cJSON *identity(void)
{
    cJSON *result = cJSON_CreateObject();

    json_add_text(result, "version", ONNXLINT_VERSION);
    json_add_int(result, "pid", getpid());
    return result;
}

static void ping(struct call *call, cJSON *params)
{
    if (!takes_only(call, params, NULL))
        return;

    cJSON *result = identity();
    analyses_add_progress(call->session, result);
    call_return(call, result);
}

static void shut_down(struct call *call, cJSON *params)
{
    const struct service_options *options = &call->session->service->options;

    if (!takes_only(call, params, NULL))
        return;
    call_return(call, identity());
    if (options->on_shutdown)
        options->on_shutdown(options->data);
}

static void cancel(struct call *call, cJSON *params)
{
    if (!takes_only(call, params, "id"))
        return;

    char *id = rpc_id_text(json_get(params, "id"));
    if (id) {
        cJSON *result = cJSON_CreateObject();

        json_add_bool(result, "cancelled", analyses_cancel(call->session, id));
        call_return(call, result);
    } else {
        call_fail(call, ONNXLINT_INVALID_PARAMS, "'id' must be that of an earlier request");
    }
    free(id);
}

static void add_model(void *list, const struct watched *model)
{
    const struct answer *verdict = model->verdict;
    cJSON *entry = json_add_object(list, NULL);

    json_add_text(entry, "path", model->path);
    json_add_bool(entry, "settled", verdict && !model->is_changing);
    if (!verdict)
        return;
    json_add_int(entry, "checked_at", model->verdict_time);
    json_add_text(entry, "failure", verdict->message);
    if (!verdict->error) {
        json_add_int(entry, "errors", verdict->errors);
        json_add_int(entry, "warnings", verdict->warnings);
        json_add_int(entry, "notes", verdict->notes);
    }
}

static void add_figures(cJSON *result, const struct service *service)
{
    const struct pool_load *load = pool_load(service->pool);
    struct watcher_load watching = watcher_load(service->roots.watcher);
    cJSON *cache = json_add_object(result, "cache");
    cJSON *queue = json_add_object(result, "queue");

    json_add_int(cache, "entries", (int64_t)service->cache.entries.count);
    json_add_int(cache, "bytes", (int64_t)service->cache.bytes);
    json_add_int(cache, "capacity", (int64_t)service->cache.capacity);
    json_add_int(cache, "hits", (int64_t)service->cache.hits);
    json_add_int(cache, "misses", (int64_t)service->cache.misses);
    json_add_int(queue, "workers", (int64_t)load->workers);
    json_add_int(queue, "running", (int64_t)load->running);
    json_add_int(queue, "requests", (int64_t)load->waiting[PRIORITY_REQUEST]);
    json_add_int(queue, "paths", (int64_t)watching.pending);
    json_add_int(queue, "hooks", (int64_t)hooks_count(service->hooks));
    json_add_int(result, "polled_paths", (int64_t)watching.polled);
}

static void add_problems(cJSON *result, const struct service *service)
{
    cJSON *list = json_add(result, "problems", cJSON_Duplicate(service->store_problems, true));

    watcher_list_problems(service->roots.watcher, list);
    hooks_list_problems(service->hooks, list);
}

static void status(struct call *call, cJSON *params)
{
    const struct service *service = call->session->service;

    if (!takes_only(call, params, NULL))
        return;

    cJSON *result = identity();
    json_add_int(result, "uptime", (int64_t)(uv_now(service->loop) - service->started_ms) / 1000);
    json_add_int(result, "connections", (int64_t)service->n_sessions);
    roots_list(&service->roots, result);
    watcher_each(service->roots.watcher, add_model, json_add_array(result, "models"));
    add_problems(result, service);
    add_figures(result, service);
    call_return(call, result);
}

static void subscribe(struct call *call, cJSON *params)
{
    if (!takes_only(call, params, "path"))
        return;

    const char *given = params->child ? call_path(call, params) : "/";
    if (given) {
        char *path = path_normalised(given);

        subscription_start(call, path);
        free(path);
    }
}

/* Frees `unsaved`, which says why the change will not outlast the daemon. */
static cJSON *roots_result(const struct call *call, char *unsaved)
{
    cJSON *result = cJSON_CreateObject();

    roots_list(&call->session->service->roots, result);
    json_add_text(result, "unsaved", unsaved);
    if (unsaved)
        log_line("the watch list was not saved: %s", unsaved);
    free(unsaved);
    return result;
}

static char *save(const struct service *service, const char *path, const cJSON *watch)
{
    return service->options.store ? store_update(service->options.store, path, watch) : NULL;
}

static void keep_root(struct call *call, const cJSON *watch)
{
    struct service *service = call->session->service;
    struct root *root = map_find(&service->roots.by_path, json_get_text(watch, "path"));
    bool replaces = root && root->is_kept && !cJSON_Compare(root->watch, watch, true);

    root = roots_keep(&service->roots, watch);
    log_line("watching %s", root->path);

    cJSON *result = roots_result(call, save(service, root->path, watch));
    if (replaces)
        json_add_bool(result, "replaced", true);

    const struct root *rival = roots_rival(&service->roots, root);
    json_add_text(result, "overlaps", rival ? rival->path : NULL);
    call_return(call, result);
}

static void hold_root(struct call *call, const cJSON *watch)
{
    struct session *session = call->session;
    struct roots *roots = &session->service->roots;
    const struct root *root = map_find(&roots->by_path, json_get_text(watch, "path"));
    const struct root *keeper = roots_keeper(roots, json_get_text(watch, "path"));
    const struct root *covering = keeper ? keeper : root;

    if (session->n_held_roots == LIMIT_SUBSCRIPTIONS) {
        call_fail(call, ONNXLINT_LIMIT, "a connection may have at most %d temporary watches",
                  LIMIT_SUBSCRIPTIONS);
    } else if (json_get(watch, "exec")) {
        call_fail(call, ONNXLINT_INVALID_PARAMS, "a temporary watch takes no 'exec'");
    } else if (covering && !watch_checks_alike(covering->watch, watch)) {
        call_fail(call, ONNXLINT_INVALID_PARAMS,
                  "the daemon already watches it, with other options");
    } else {
        session->held_roots[session->n_held_roots++] = roots_hold(roots, watch);
        call_return(call, roots_result(call, NULL));
    }
}

static void watch(struct call *call, cJSON *params)
{
    bool is_temporary;

    if (!call_take_flag(call, params, "temporary", false, &is_temporary) ||
        !call_path(call, params))
        return;

    char *path = path_normalised(json_get_text(params, "path"));
    char *fault = watch_fault(params);
    int error = directory_error(path);
    cJSON_ReplaceItemInObjectCaseSensitive(params, "path", must(cJSON_CreateString(path)));
    if (fault)
        call_fail(call, ONNXLINT_INVALID_PARAMS, "%s", fault);
    else if (error)
        call_fail(call, ONNXLINT_UNREADABLE, "%s", strerror(-error));
    else if (call->session->service->options.never_watches)
        call_return(call, roots_result(call, NULL));
    else if (is_temporary)
        hold_root(call, params);
    else
        keep_root(call, params);
    free(fault);
    free(path);
}

static void unwatch(struct call *call, cJSON *params)
{
    struct service *service = call->session->service;

    if (!takes_only(call, params, "path") || !call_path(call, params))
        return;

    char *path = path_normalised(json_get_text(params, "path"));
    struct root *root = map_find(&service->roots.by_path, path);
    if (root && root->is_kept) {
        char *unsaved = save(service, root->path, NULL);

        log_line("no longer watching %s", root->path);
        roots_unkeep(&service->roots, root);
        call_return(call, roots_result(call, unsaved));
    } else {
        call_fail(call, ONNXLINT_INVALID_PARAMS, "that directory is not on the watch list");
    }
    free(path);
}

control_method *control_find(const char *name)
{
    static const struct {
        const char *name;
        control_method *run;
    } methods[] = {
        {"cancel", cancel},       {"ping", ping},       {"shutdown", shut_down}, {"status", status},
        {"subscribe", subscribe}, {"unwatch", unwatch}, {"watch", watch},
    };

    for (size_t i = 0; i < ARRAY_LEN(methods); i++)
        if (same_text(methods[i].name, name))
            return methods[i].run;
    return NULL;
}
