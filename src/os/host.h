/* Working within another program, whatever it has made of the calling thread. */
#pragma once

#include "base/util.h"

/*
 * Runs `work` in the C locale and the default floating-point mode, with stack enough for a model
 * at the limits: on a thread of its own if the caller's is short of that. False if that cannot be
 * had, for want of memory.
 */
bool host_run(void (*work)(void *data), void *data);
