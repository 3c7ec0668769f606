/* An orderly and prompt end for a program that runs a loop, on a signal or on request. */
#pragma once

#include <stdbool.h>
#include <uv.h>

struct stopper {
    /* Runs once, straight from the loop, and closes whatever keeps the loop running. */
    void (*on_stop)(void *data);
    void *data;
    uv_signal_t signals[3];
    uv_timer_t timer;
    bool is_stopping;
};

/* Handles the first SIGINT, SIGTERM or SIGHUP, so that a second one kills. Ignores SIGPIPE. */
void stopper_start(struct stopper *stopper, uv_loop_t *loop);
void stopper_request(struct stopper *stopper);
/* Runs the loop until it has been stopped and is dry, then closes it. */
void stopper_run(struct stopper *stopper);
