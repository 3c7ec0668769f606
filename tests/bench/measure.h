/* What one command or request costs. A failure, or a wrong exit status, ends the process. */
#pragma once

#include "base/buffer.h"

#include <sys/types.h>

/* All zero if it was not measured. */
struct cost {
    double wall_ms, cpu_ms, peak_mb;
};

/* The least of each figure, since noise only ever adds. */
struct cost cost_best(struct cost a, struct cost b);

/* Runs the client with these arguments, which spaces separate, and discards its output. */
struct cost measure_client(struct arena *arena, const char *arguments, int highest_status);

/*
 * Sends each line of `requests` to the daemon on `sock`, and reads its answer before the next. The
 * CPU time and the memory are the daemon's.
 */
struct cost measure_requests(pid_t daemon, const char *requests);
