/* Memory for bookkeeping that outlives a job. It is small, so running out ends the process. */
#pragma once

#include "base/util.h"

#include <stdlib.h>

/* Passes on what an allocating call returned. */
__attribute__((returns_nonnull)) void *must(void *allocated);
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *heap_printf(const char *format, ...);

#define HEAP_NEW(type) ((type *)must(calloc(1, sizeof(type))))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
