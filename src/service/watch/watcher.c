#include "service/watch/watcher.h"

#include "service/heap.h"
#include "service/paths.h"
#include "service/watch/mounts.h"
#include "service/watch/site.h"

#include <errno.h>

static void notice(const struct watcher *watcher, char *text)
{
    watcher->options.on_notice(watcher->options.data, text);
    free(text);
}

static struct watched describe(const struct site *site)
{
    bool is_changing =
        site->is_stirred || site->must_read || site->settling.latest != site->verdict;

    return (struct watched){site->path, site_root(site)->path, site->verdict, site->verdict_time,
                            is_changing};
}

/* Events */

static void on_event(void *owner, const char *entry, uint32_t mask)
{
    struct site *site = owner;

    if (entry) {
        bool appeared = (mask & (IN_CREATE | IN_MOVED_TO)) && entry[0] != '.';

        site = site_child(site, entry, appeared || entry_may_be_model(entry));
        if (!site)
            return;
    }
    if (mask & (IN_CREATE | IN_MODIFY))
        site->settling.last_event = EVENT_WRITE;
    if (mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        site->settling.last_event = EVENT_FINISH;
    /* A write through a mapping may leave the times as they were. */
    site->must_read |= (mask & IN_CLOSE_WRITE) != 0;
    site->is_stirred = true;
    site->settling.retry_ms = 0;
    site_schedule(site, mask & IN_ISDIR ? 0 : QUIET_MS, PRIORITY_CHANGE);
}

static void rescan(void *site, void *unused)
{
    (void)unused;
    site_schedule(site, 0, PRIORITY_SCAN);
}

static void on_overflow(void *data)
{
    struct watcher *watcher = data;

    notice(watcher, heap_printf("changes came faster than inotify could report them; rescanning"));
    map_each(&watcher->sites, rescan, NULL);
}

/* A model that is being read is not started again: a busy host mounts all the time. */
static void look_again(void *item, void *unused)
{
    struct site *site = item;

    if (site->sighting == SIGHTING_FOLDER || !site_is_pending(site))
        rescan(site, unused);
}

static void on_mount(void *watcher)
{
    map_each(&((struct watcher *)watcher)->sites, look_again, NULL);
}

/* The outcome of a visit */

static void tell_of_exhaustion(struct watcher *watcher, const char *directory, int error)
{
    if (watcher->has_told_of_exhaustion)
        return;
    watcher->has_told_of_exhaustion = true;
    notice(watcher, heap_printf("cannot add an inotify watch for %s, so polling instead; raise "
                                "fs.inotify.max_user_%s for prompt results",
                                directory, error == -ENOSPC ? "watches" : "instances"));
}

/* True if something may have changed between the visit and now without an event. */
static bool set_triggers(struct site *site, const struct route *route)
{
    struct watcher *watcher = site->watcher;
    struct triggers old = site->triggers;
    bool is_polled = route->is_remote || watcher->options.only_polls;
    bool has_vanished = false;

    site->triggers = (struct triggers){0};
    for (size_t i = 0; i < route->count && !watcher->options.only_polls; i++) {
        const struct waypoint *at = &route->waypoints[i];
        int error = notifier_add(watcher->notifier, &site->triggers, site, at->directory, at->name);

        if (error == -ENOSPC || error == -EMFILE || error == -ENOMEM || error == -ENFILE) {
            tell_of_exhaustion(watcher, at->directory, error);
            is_polled = true;
        }
        has_vanished |= error == -ENOENT || error == -ENOTDIR;
    }
    site_set_polled(site, is_polled);

    bool is_new = site->triggers.digest != old.digest;
    notifier_clear(watcher->notifier, &old);
    return is_new || has_vanished;
}

static void update_folder(struct site *site, const struct visit *visit, bool has_new_triggers)
{
    int error = visit->error;

    if (error && error != site->error && error != ENOENT && error != ENOTDIR)
        notice(site->watcher, heap_printf("cannot read %s: %s", site->path, strerror(error)));
    /* It may be another directory of the same name, which can even have the same inode. */
    if (has_new_triggers || error != site->error || visit->identity.inode != site->identity.inode)
        for (struct site *child = LIST_FIRST(&site->children); child;
             child = LIST_NEXT(child, siblings))
            if (!site_is_pending(child))
                site_schedule(child, 0, site->priority);
    site->identity = visit->identity;
    for (size_t i = 0; i < visit->n_entries; i++)
        site_child(site, visit->entries[i], true);
}

/* Returns how long to wait before looking again, or 0 if the model has settled. */
static uint64_t update_model(struct site *site, const struct visit *visit)
{
    const struct watcher_options *options = &site->watcher->options;
    int64_t now = (int64_t)uv_now(site->watcher->loop);

    if (visit->answer)
        settling_record(&site->settling, visit->answer, site->verdict, now);

    uint64_t delay = settling_delay(&site->settling, now);
    if (delay || visit->awaits_data)
        return delay ? delay : MAX(options->settle_ms, QUIET_MS);

    struct answer *old = site->verdict;
    site->verdict = answer_hold(site->settling.latest);
    if (is_news(site->verdict, old)) {
        site->verdict_time = time(NULL);

        struct watched model = describe(site);
        options->on_verdict(options->data, &model);
    }
    answer_release(old);
    return 0;
}

static void update(struct site *site, const struct visit *visit)
{
    bool must_confirm = set_triggers(site, &visit->route);
    uint64_t delay = 0;

    site->sighting = visit->sighting;
    site->must_read = site->is_stirred = false;
    if (visit->sighting == SIGHTING_FOLDER)
        update_folder(site, visit, must_confirm);
    else
        site_drop_children(site);
    site->error = visit->error;
    if (visit->sighting == SIGHTING_MODEL)
        delay = update_model(site, visit);
    else
        site_forget_verdict(site);

    if (must_confirm && visit->sighting != SIGHTING_MODEL)
        site_schedule(site, 0, site->priority);
    else if (must_confirm)
        site_schedule(site, QUIET_MS, delay ? PRIORITY_CHANGE : PRIORITY_SCAN);
    else if (delay)
        site_schedule(site, site->is_polled ? MIN(delay, POLL_MS) : delay, PRIORITY_CHANGE);
}

static void after_visit(struct task *task)
{
    struct visit *visit = CONTAINER_OF(task, struct visit, task);
    struct site *site = visit->site;

    if (site) {
        site->visit = NULL;
        if (visit->sighting == SIGHTING_NOTHING)
            site_drop(site);
        else
            update(site, visit);
    }
    visit_free(visit);
}

/* The interface */

struct watcher *watcher_new(uv_loop_t *loop, struct pool *pool,
                            const struct watcher_options *options)
{
    struct watcher *watcher = HEAP_NEW(struct watcher);

    watcher->loop = loop;
    watcher->pool = pool;
    watcher->options = *options;
    watcher->notifier =
        notifier_new(loop, &(struct notifier_events){on_event, on_overflow, watcher});
    watcher->after_visit = after_visit;
    watcher->mounts = mounts_follow(loop, on_mount, watcher);
    watcher->poll_timer.data = watcher;
    uv_timer_init(loop, &watcher->poll_timer);
    return watcher;
}

static void free_watcher(uv_handle_t *timer)
{
    free(timer->data);
}

void watcher_close(struct watcher *watcher)
{
    watcher->is_closing = true;
    for (struct site *site; (site = map_any(&watcher->sites));) {
        cJSON_Delete(site->params);
        site->params = NULL;
        site_drop(site);
    }
    mounts_close(watcher->mounts);
    notifier_close(watcher->notifier);
    uv_close((uv_handle_t *)&watcher->poll_timer, free_watcher);
}

void watcher_add(struct watcher *watcher, const char *root, const cJSON *params)
{
    struct site *site = map_find(&watcher->sites, root);
    cJSON *copy = must(params ? cJSON_Duplicate(params, true) : cJSON_CreateObject());

    if (!site)
        site = site_new(watcher, root);
    if (!cJSON_Compare(site->params, copy, true))
        site_reread(site);
    cJSON_Delete(site->params);
    site->params = copy;
}

void watcher_remove(struct watcher *watcher, const char *root)
{
    struct site *site = map_find(&watcher->sites, root);

    if (!site || !site->params)
        return;
    cJSON_Delete(site->params);
    site->params = NULL;
    if (site->parent)
        site_reread(site);
    else
        site_drop(site);
}

struct listing {
    void (*visit)(void *data, const struct watched *);
    void *data;
};

static void list_model(void *item, void *data)
{
    const struct site *site = item;
    const struct listing *listing = data;

    if (site->sighting == SIGHTING_MODEL ||
        (!site->sighting && entry_may_be_model(basename(site->path)))) {
        struct watched model = describe(site);

        listing->visit(listing->data, &model);
    }
}

void watcher_each(const struct watcher *watcher, void (*visit)(void *data, const struct watched *),
                  void *data)
{
    map_each(&watcher->sites, list_model, &(struct listing){visit, data});
}

static void list_problem(void *item, void *list)
{
    const struct site *site = item;

    if (!site->error)
        return;

    char *text = heap_printf("cannot watch %s: %s", site->path, strerror(site->error));
    json_add_text(json_add_object(list, NULL), "message", text);
    free(text);
}

void watcher_list_problems(const struct watcher *watcher, cJSON *list)
{
    map_each(&watcher->sites, list_problem, list);
}

static void count_pending(void *site, void *count)
{
    *(size_t *)count += site_is_pending(site);
}

struct watcher_load watcher_load(const struct watcher *watcher)
{
    struct watcher_load load = {.polled = watcher->n_polled};

    map_each(&watcher->sites, count_pending, &load.pending);
    return load;
}
