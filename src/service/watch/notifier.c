#include "service/watch/notifier.h"

#include "base/hash.h"
#include "service/heap.h"
#include "service/map.h"

#include <errno.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    /* A trainer's log may be written thousands of times a second; the kernel folds repeats. */
    REST_MS = 5,
    ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_ATTRIB,
    SELF_EVENTS = IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT,
    FILE_EVENTS = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB,
};

/* The spot of a file that is followed itself. No entry has this name. */
#define ITSELF "/"

struct directory {
    char *key; /* The watch descriptor, in decimal. */
    int descriptor;
    struct map spots;
};

/* One name in a directory, or "" for all. */
struct spot {
    char *name;
    struct directory *directory;
    LIST_HEAD(, trigger) triggers;
};

struct trigger {
    void *owner;
    struct spot *spot;
    struct trigger *next; /* Of the same owner. */
    LIST_ENTRY(trigger) link;
};

struct notifier {
    int fd; /* Or the negative errno of failing to get one. */
    uv_poll_t poll;
    uv_timer_t rest;
    struct notifier_events events;
    struct map directories;
};

static struct directory *find_directory(const struct notifier *notifier, int descriptor)
{
    char key[16];

    snprintf(key, sizeof key, "%d", descriptor);
    return map_find(&notifier->directories, key);
}

static void fire(const struct notifier *notifier, const struct spot *spot, const char *entry,
                 uint32_t mask)
{
    if (spot)
        for (const struct trigger *trigger = LIST_FIRST(&spot->triggers); trigger;
             trigger = LIST_NEXT(trigger, link))
            notifier->events.on_event(trigger->owner, entry, mask);
}

static void fire_gone(void *spot, void *notifier)
{
    fire(notifier, spot, NULL, IN_DELETE_SELF);
}

static void deliver(struct notifier *notifier, const struct inotify_event *event)
{
    const struct directory *directory = find_directory(notifier, event->wd);

    if (event->mask & IN_Q_OVERFLOW) {
        notifier->events.on_overflow(notifier->events.data);
    } else if (directory && event->len > 0) {
        fire(notifier, map_find(&directory->spots, ""), event->name, event->mask);
        fire(notifier, map_find(&directory->spots, event->name), NULL, event->mask);
    } else if (directory && (event->mask & SELF_EVENTS)) {
        map_each(&directory->spots, fire_gone, notifier);
    } else if (directory && (event->mask & FILE_EVENTS)) {
        fire(notifier, map_find(&directory->spots, ITSELF), NULL, event->mask);
    }
}

static void on_readable(uv_poll_t *poll, int status, int events);

static void listen_again(uv_timer_t *rest)
{
    struct notifier *notifier = rest->data;

    uv_poll_start(&notifier->poll, UV_READABLE, on_readable);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    struct notifier *notifier = poll->data;
    _Alignas(struct inotify_event) char bytes[32 << 10];
    ssize_t length = read(notifier->fd, bytes, sizeof bytes);

    (void)status;
    (void)events;
    for (ssize_t at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + at);

        deliver(notifier, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    if (length < (ssize_t)sizeof bytes / 2) {
        uv_poll_stop(poll);
        uv_timer_start(&notifier->rest, listen_again, REST_MS, 0);
    }
}

struct notifier *notifier_new(uv_loop_t *loop, const struct notifier_events *events)
{
    struct notifier *notifier = HEAP_NEW(struct notifier);
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);

    notifier->fd = fd < 0 ? -errno : fd;
    notifier->events = *events;
    notifier->poll.data = notifier->rest.data = notifier;
    uv_timer_init(loop, &notifier->rest);
    if (fd >= 0) {
        uv_poll_init(loop, &notifier->poll, fd);
        listen_again(&notifier->rest);
    }
    return notifier;
}

static void free_notifier(uv_handle_t *handle)
{
    free(handle->data);
}

static void close_rest(uv_handle_t *poll)
{
    struct notifier *notifier = poll->data;

    uv_close((uv_handle_t *)&notifier->rest, free_notifier);
}

void notifier_close(struct notifier *notifier)
{
    uv_timer_stop(&notifier->rest);
    if (notifier->fd < 0) {
        close_rest((uv_handle_t *)&notifier->poll);
        return;
    }
    uv_close((uv_handle_t *)&notifier->poll, close_rest);
    close(notifier->fd);
}

static struct spot *get_spot(struct notifier *notifier, int descriptor, const char *name)
{
    struct directory *directory = find_directory(notifier, descriptor);

    if (!directory) {
        directory = HEAP_NEW(struct directory);
        directory->key = heap_printf("%d", descriptor);
        directory->descriptor = descriptor;
        map_add(&notifier->directories, directory);
    }

    struct spot *spot = map_find(&directory->spots, name);
    if (!spot) {
        spot = HEAP_NEW(struct spot);
        spot->name = must(strdup(name));
        spot->directory = directory;
        map_add(&directory->spots, spot);
    }
    return spot;
}

int notifier_add(struct notifier *notifier, struct triggers *triggers, void *owner,
                 const char *directory, const char *name)
{
    /* Single names are mostly in busy places such as /tmp, where each write would wake us. */
    uint32_t mask =
        name ? ENTRY_EVENTS | SELF_EVENTS | IN_ONLYDIR | IN_EXCL_UNLINK | (*name ? 0 : IN_MODIFY)
             : FILE_EVENTS;

    name = name ? name : ITSELF;
    if (notifier->fd < 0)
        return notifier->fd;

    int descriptor = inotify_add_watch(notifier->fd, directory, mask | IN_MASK_ADD);
    if (descriptor < 0)
        return -errno;

    struct trigger *trigger = HEAP_NEW(struct trigger);
    trigger->owner = owner;
    trigger->spot = get_spot(notifier, descriptor, name);
    trigger->next = triggers->first;
    LIST_INSERT_HEAD(&trigger->spot->triggers, trigger, link);
    triggers->first = trigger;
    triggers->digest += hash_bytes(name, strlen(name), (uint64_t)descriptor);
    return 0;
}

static void drop_spot(struct notifier *notifier, struct spot *spot)
{
    struct directory *directory = spot->directory;

    map_remove(&directory->spots, spot);
    free(spot->name);
    free(spot);
    if (directory->spots.count > 0)
        return;
    inotify_rm_watch(notifier->fd, directory->descriptor);
    map_remove(&notifier->directories, directory);
    free(directory->key);
    free(directory);
}

void notifier_clear(struct notifier *notifier, struct triggers *triggers)
{
    for (struct trigger *trigger; (trigger = triggers->first);) {
        triggers->first = trigger->next;
        LIST_REMOVE(trigger, link);
        if (LIST_EMPTY(&trigger->spot->triggers))
            drop_spot(notifier, trigger->spot);
        free(trigger);
    }
    triggers->digest = 0;
}
