/* The language server's connection to a daemon, which watches the workspace for it. */
#pragma once

#include "base/json.h"

#include <uv.h>

/* The callbacks run on the loop. Only `on_lost` may close the link, and it must. */
struct link_events {
    /* The daemon sees the same files and has taken every root. Its verdicts follow. */
    void (*on_ready)(void *data);
    void (*on_notification)(void *data, const char *method, const cJSON *params);
    /* Takes the result, which is NULL if the work is to be done here. */
    void (*on_reply)(void *data, int id, cJSON *result);
    void (*on_lost)(void *data, const char *why);
    void *data;
};

/* NULL if no daemon of ours listens there. `roots` is a list of paths, and must outlast the link.
 */
struct link *link_open(uv_loop_t *loop, const char *socket, const cJSON *roots, const cJSON *params,
                       const struct link_events *events);
void link_close(struct link *link);

/* Returns the request's id. If the connection is broken, `on_lost` follows. */
int link_send(struct link *link, const char *method, const cJSON *params);
/* Call it every second: it finds out a daemon that hangs. */
void link_tick(struct link *link);
