/* This program's own malloc, which can be made to fail. The C library and cJSON use it too. */
#pragma once

#include <stdbool.h>

/* Lets `count` allocations succeed, and fails the next; with `stays`, all that follow too. */
void fail_allocation(long count, bool stays);
/* Ends that. Returns whether one did fail. */
bool stop_failing(void);
