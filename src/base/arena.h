/*
 * The memory of one job, and the way out of it.
 *
 * Allocation never returns NULL. When the budget runs out, another limit is passed or the job is
 * cancelled, control jumps to `escape`. Whatever must be released then (descriptors, cJSON trees)
 * is registered with arena_defer. An arena belongs to one thread.
 */
#pragma once

#include "base/util.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#ifdef __has_feature
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER 1
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

enum refusal {
    REFUSAL_NONE,
    REFUSAL_BAD_REQUEST, /* An option, a parameter or the configuration is wrong. */
    REFUSAL_UNREADABLE,  /* A system call failed, or a file changed under the reader. */
    REFUSAL_LIMIT,
    REFUSAL_CANCELLED,
};

/* Asked by arena_poll whether to cancel the job. */
struct poller {
    bool (*should_stop)(void *data);
    void *data;
};

/* A zeroed arena is ready for use. With no `escape`, a refusal ends the process. */
struct arena {
    char *next, *end;
    struct arena_chunk *chunks, *spare;
    struct arena_hole *holes;
    struct arena_cleanup *cleanups;
    size_t used;
    size_t budget; /* In bytes; 0 is unlimited. */
    const atomic_bool *cancel;
    struct poller poller;
    jmp_buf *escape;
    struct arena *parent; /* Of a scratch arena: budget and refusals are the parent's. */
    enum refusal refusal;
    char reason[1024];
};

/* Zeroed, and aligned to 8 bytes. */
__attribute__((returns_nonnull, malloc)) void *arena_alloc(struct arena *arena, size_t count,
                                                           size_t size);
__attribute__((returns_nonnull, malloc)) void *arena_take_slowly(struct arena *arena, size_t size);

/* The same, not zeroed. Inline, for what is made once a node. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    char *block = arena->next;

    /* The room is a multiple of 8, and a size of 0 wraps round. */
    if (HAS_ADDRESS_SANITIZER || size - 1 >= (uintptr_t)arena->end - (uintptr_t)block)
        return arena_take_slowly(arena, size);
    arena->next += (size + 7) & ~(size_t)7;
    return block;
}

__attribute__((returns_nonnull)) void *arena_copy(struct arena *arena, const void *data,
                                                  size_t count, size_t size);
#define NEW(arena, type) ((type *)arena_alloc(arena, 1, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc(arena, (size_t)(count), sizeof(type)))

/*
 * Appends a zeroed element to an array that only PUSH has grown, and yields a pointer to it. The
 * capacity follows from the count, so `items` may move and `count` may shrink.
 */
#define PUSH(arena, items, count)                                                                  \
    ((items) = arena_grow(arena, items, (size_t)(count), sizeof *(items), false),                  \
     &(items)[(count)++])
/* PUSH that gives the outgrown array back, so no other pointer into it may be in use. */
#define PUSH_ALONE(arena, items, count)                                                            \
    ((items) = arena_grow(arena, items, (size_t)(count), sizeof *(items), true),                   \
     &(items)[(count)++])

enum { FIRST_PUSH_CAPACITY = 4 };
__attribute__((returns_nonnull)) void *arena_enlarge(struct arena *arena, void *items, size_t count,
                                                     size_t size, bool gives_back);

static inline void *arena_grow(struct arena *arena, void *items, size_t count, size_t size,
                               bool gives_back)
{
    if (!items || (count >= FIRST_PUSH_CAPACITY && (count & (count - 1)) == 0))
        items = arena_enlarge(arena, items, count, size, gives_back);
    memset((char *)items + count * size, 0, size);
    return items;
}

/* Gives back the spare capacity of an array that PUSH will not grow again. */
void arena_trim(struct arena *arena, void *items, size_t count, size_t size);
/* Lets later allocations use a block of this arena that nothing refers to any more. */
void arena_give_back(struct arena *arena, void *block, size_t size);

char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_strdup(struct arena *arena, const char *text);
PRINTF_LIKE(2) char *arena_printf(struct arena *arena, const char *format, ...);
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments);

/* Runs at the next reset, the latest first; or at once, if there is no memory to note it. */
void arena_defer(struct arena *arena, void (*cleanup)(void *), void *data);
/* An arena that can be reset on its own, and is released with its parent. */
struct arena *arena_scratch(struct arena *parent);

PRINTF_LIKE(3)
_Noreturn void arena_refuse(struct arena *arena, enum refusal refusal, const char *format, ...);
/* Goes on with a refusal that was caught on its way out. Not for a scratch arena. */
_Noreturn void arena_leave(struct arena *arena);
_Noreturn void arena_out_of_memory(struct arena *arena);
/* Leaves the job if it was cancelled. Long loops call this. */
void arena_poll(struct arena *arena);

/* Forgets every allocation, and keeps some memory for the next job. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
