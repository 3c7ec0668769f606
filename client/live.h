/* `watch` in the foreground: verdicts as they come, from our own watcher or from a daemon's. */
#pragma once

#include "client/command.h"
#include "service/watch/watcher.h"

/* `watching` needs no callbacks. Returns the exit status. */
int live_run(struct invocation *call, const struct watcher_options *watching, const cJSON *hook);
