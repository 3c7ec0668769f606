#include "service/watch/site.h"

#include "service/heap.h"

const struct site *site_root(const struct site *site)
{
    while (!site->params)
        site = site->parent;
    return site;
}

bool site_is_pending(const struct site *site)
{
    return site->visit || uv_is_active((const uv_handle_t *)&site->timer);
}

static void abandon_visit(struct site *site)
{
    if (!site->visit)
        return;
    site->visit->site = NULL;
    if (pool_cancel(site->watcher->pool, &site->visit->task))
        visit_free(site->visit);
    site->visit = NULL;
}

static void start_visit(uv_timer_t *timer)
{
    struct site *site = timer->data;
    const struct site *root = site_root(site);

    site->visit = visit_new(site->path, root->path, root->params);
    site->visit->site = site;
    site->visit->previous = site->must_read ? NULL : answer_hold(site->settling.latest);
    site->visit->settle_ms = site->watcher->options.settle_ms;
    site->visit->task.priority = site->priority;
    site->visit->task.done = site->watcher->after_visit;
    pool_submit(site->watcher->pool, &site->visit->task);
}

void site_schedule(struct site *site, uint64_t delay_ms, enum priority priority)
{
    abandon_visit(site);
    site->priority = priority;
    uv_timer_start(&site->timer, start_visit, delay_ms, 0);
}

void site_reread(struct site *site)
{
    site->must_read = true;
    site_schedule(site, 0, PRIORITY_SCAN);
    for (struct site *child = LIST_FIRST(&site->children); child;
         child = LIST_NEXT(child, siblings))
        site_reread(child);
}

static void poll_site(void *item, void *unused)
{
    struct site *site = item;

    (void)unused;
    if (site->is_polled && !site_is_pending(site))
        site_schedule(site, 0, PRIORITY_SCAN);
}

static void poll_sites(uv_timer_t *timer)
{
    struct watcher *watcher = timer->data;

    map_each(&watcher->sites, poll_site, NULL);
    /* About a thousand paths a second at most, to spare the file server. */
    if (watcher->n_polled > 0)
        uv_timer_start(timer, poll_sites, MAX(POLL_MS, watcher->n_polled), 0);
}

void site_set_polled(struct site *site, bool is_polled)
{
    struct watcher *watcher = site->watcher;

    watcher->n_polled = watcher->n_polled + is_polled - site->is_polled;
    site->is_polled = is_polled;
    if (is_polled && !uv_is_active((uv_handle_t *)&watcher->poll_timer))
        uv_timer_start(&watcher->poll_timer, poll_sites, POLL_MS, 0);
}

struct site *site_new(struct watcher *watcher, const char *path)
{
    struct site *site = HEAP_NEW(struct site);

    site->path = must(strdup(path));
    site->watcher = watcher;
    site->settling.settle_ms = watcher->options.settle_ms;
    site->timer.data = site;
    uv_timer_init(watcher->loop, &site->timer);
    map_add(&watcher->sites, site);
    return site;
}

struct site *site_child(struct site *folder, const char *name, bool creates)
{
    char *path = heap_printf("%s/%s", same_text(folder->path, "/") ? "" : folder->path, name);
    struct site *child = map_find(&folder->watcher->sites, path);

    if (!child && creates) {
        child = site_new(folder->watcher, path);
        site_schedule(child, 0, folder->priority);
    }
    if (child && !child->parent && creates) {
        child->parent = folder;
        LIST_INSERT_HEAD(&folder->children, child, siblings);
    }
    free(path);
    return child;
}

void site_forget_verdict(struct site *site)
{
    const struct watcher *watcher = site->watcher;

    if (site->verdict && !watcher->is_closing)
        watcher->options.on_removed(watcher->options.data, site->path);
    answer_release(site->verdict);
    answer_release(site->settling.latest);
    site->verdict = site->settling.latest = NULL;
}

void site_drop_children(struct site *site)
{
    while (!LIST_EMPTY(&site->children))
        site_drop(LIST_FIRST(&site->children));
}

static void free_site(uv_handle_t *timer)
{
    struct site *site = timer->data;

    free(site->path);
    free(site);
}

void site_drop(struct site *site)
{
    if (site->parent)
        LIST_REMOVE(site, siblings);
    site->parent = NULL;
    if (site->params)
        return;
    site_drop_children(site);
    site_forget_verdict(site);
    abandon_visit(site);
    site_set_polled(site, false);
    notifier_clear(site->watcher->notifier, &site->triggers);
    map_remove(&site->watcher->sites, site);
    uv_close((uv_handle_t *)&site->timer, free_site);
}
