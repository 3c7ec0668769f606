#pragma once

#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

/* malloc, in huge pages as far as they go. */
void *pages_allocate(size_t size);
