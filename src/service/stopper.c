#include "service/stopper.h"

#include "base/util.h"

#include <stdlib.h>

enum { GRACE_MS = 3000 };

/* A worker stuck on a dead file server cannot be cancelled, and exit() would wait for it. */
static void give_up(uv_timer_t *timer)
{
    (void)timer;
    fflush(NULL);
    _Exit(0);
}

static void stop(uv_timer_t *timer)
{
    struct stopper *stopper = timer->data;

    stopper->on_stop(stopper->data);
    uv_timer_start(timer, give_up, GRACE_MS, 0);
    uv_unref((uv_handle_t *)timer);
    for (size_t i = 0; i < ARRAY_LEN(stopper->signals); i++)
        uv_unref((uv_handle_t *)&stopper->signals[i]);
}

void stopper_request(struct stopper *stopper)
{
    if (!stopper->is_stopping)
        uv_timer_start(&stopper->timer, stop, 0, 0);
    stopper->is_stopping = true;
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    stopper_request(handle->data);
}

void stopper_start(struct stopper *stopper, uv_loop_t *loop)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction hangup;

    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGHUP, NULL, &hangup);
    stopper->timer.data = stopper;
    uv_timer_init(loop, &stopper->timer);
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++) {
        stopper->signals[i].data = stopper;
        uv_signal_init(loop, &stopper->signals[i]);
        if (numbers[i] != SIGHUP || hangup.sa_handler != SIG_IGN) /* Under nohup. */
            uv_signal_start_oneshot(&stopper->signals[i], on_signal, numbers[i]);
    }
}

void stopper_run(struct stopper *stopper)
{
    uv_loop_t *loop = stopper->timer.loop;

    uv_run(loop, UV_RUN_DEFAULT);
    uv_close((uv_handle_t *)&stopper->timer, NULL);
    for (size_t i = 0; i < ARRAY_LEN(stopper->signals); i++)
        uv_close((uv_handle_t *)&stopper->signals[i], NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}
