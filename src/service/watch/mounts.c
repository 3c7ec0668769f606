#include "service/watch/mounts.h"

#include "service/heap.h"

#include <fcntl.h>
#include <unistd.h>

/* Starting a container makes dozens of mounts. */
enum { GATHER_MS = 250 };

struct mounts {
    int fd;
    uv_poll_t poll;
    uv_timer_t gathering;
    void (*on_change)(void *data);
    void *data;
};

static void announce(uv_timer_t *timer)
{
    const struct mounts *mounts = timer->data;

    mounts->on_change(mounts->data);
}

static void on_event(uv_poll_t *poll, int status, int events)
{
    struct mounts *mounts = poll->data;

    (void)status;
    (void)events;
    if (!uv_is_active((uv_handle_t *)&mounts->gathering))
        uv_timer_start(&mounts->gathering, announce, GATHER_MS, 0);
}

struct mounts *mounts_follow(uv_loop_t *loop, void (*on_change)(void *data), void *data)
{
    struct mounts *mounts = HEAP_NEW(struct mounts);

    mounts->fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    if (mounts->fd < 0 || uv_poll_init(loop, &mounts->poll, mounts->fd) != 0) {
        if (mounts->fd >= 0)
            close(mounts->fd);
        free(mounts);
        return NULL;
    }
    mounts->on_change = on_change;
    mounts->data = data;
    uv_timer_init(loop, &mounts->gathering);
    mounts->poll.data = mounts->gathering.data = mounts;
    uv_poll_start(&mounts->poll, UV_PRIORITIZED, on_event);
    return mounts;
}

static void free_mounts(uv_handle_t *timer)
{
    free(timer->data);
}

static void close_timer(uv_handle_t *poll)
{
    struct mounts *mounts = poll->data;

    close(mounts->fd);
    uv_close((uv_handle_t *)&mounts->gathering, free_mounts);
}

void mounts_close(struct mounts *mounts)
{
    if (!mounts)
        return;
    uv_timer_stop(&mounts->gathering);
    uv_close((uv_handle_t *)&mounts->poll, close_timer);
}
