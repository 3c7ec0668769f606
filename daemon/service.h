/* Starting and ending the service, and passing on what its watcher finds. */
#pragma once

#include "daemon/state.h"

/* Starts on the stored watch list. What `options` points to must outlast the service. */
struct service *service_new(uv_loop_t *loop, const struct service_options *options);
/* Stops watching. Every session must have been freed. */
void service_close(struct service *service);
/* After service_close, once the loop has run dry. */
void service_free(struct service *service);
