/* Checks many files at once, and hands the results over in order. */
#pragma once

#include "client/check/paths.h"
#include "client/command.h"

/*
 * `deliver` gets each element of `files`, one call at a time, and may change it. It returns false
 * to stop the run. Memory does not grow with the number of files. 0 threads is one a processor.
 */
void batch_run(const struct invocation *call, struct paths *paths, int n_threads,
               bool (*deliver)(void *data, const char *path, cJSON *file), void *data);
