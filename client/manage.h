/* What the commands that manage the daemon share. Failing to reach it ends the program. */
#pragma once

#include "client/command.h"
#include "service/remote.h"

/* The connection lasts as long as call->arena. */
struct remote *manage_connect(struct invocation *call);
/* The result, owned by call->arena. NULL after complaining about `subject`, if it was refused. */
const cJSON *manage_call(struct invocation *call, struct remote *remote, const char *method,
                         const cJSON *params, const char *subject);
/* Calls `watch` or `unwatch` for each operand, with a copy of `options`, and reports. */
int manage_roots(struct invocation *call, const char *method, const cJSON *options);
/* The parameters that name a directory of ours to the daemon, owned by call->arena. */
cJSON *manage_params(struct invocation *call, const char *directory, const cJSON *options);
/* Absolute and normal, as the watcher reports it. */
const char *manage_root(struct invocation *call, const char *directory);
