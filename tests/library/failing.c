#include "failing.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define REAL(name) __interceptor_##name
#else
#define REAL(name) __libc_##name
#endif

/* The sanitizer allocates before it is ready to check. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define REPLACES UNCHECKED __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void *REAL(memalign)(size_t alignment, size_t size);

static atomic_long left;
static atomic_bool is_armed, stays_failing;

void fail_allocation(long count, bool stays)
{
    left = count;
    stays_failing = stays;
    is_armed = true;
}

bool stop_failing(void)
{
    is_armed = false;
    return left < 0;
}

UNCHECKED static bool fails(void)
{
    long before = is_armed ? left-- : 1;

    if (before > 0 || (before < 0 && !stays_failing))
        return false;
    errno = ENOMEM;
    return true;
}

REPLACES void *malloc(size_t size)
{
    return fails() ? NULL : REAL(malloc)(size);
}

REPLACES void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : REAL(calloc)(count, size);
}

REPLACES void *realloc(void *block, size_t size)
{
    return fails() ? NULL : REAL(realloc)(block, size);
}

REPLACES int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = fails() ? NULL : REAL(memalign)(alignment, size);
    return *block ? 0 : ENOMEM;
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
