#include "os/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

/*
 * Faulting in fresh pages is a third of a large job's time, unless they come 2 MB at once. A large
 * table gains twice, as looking something up in it then seldom misses the TLB.
 */
void *pages_allocate(size_t size)
{
    void *pages;

    if (size < HUGE_PAGE)
        return malloc(size);
    if (posix_memalign(&pages, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(pages, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return pages;
}
