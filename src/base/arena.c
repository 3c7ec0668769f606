#include "base/arena.h"

#include "os/pages.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CHUNK = 64 << 10,
    SMALL_JOB = 192 << 10,          /* Beyond this, one huge page costs less than the small ones. */
    LARGEST_CHUNK = HUGE_PAGE - 16, /* With its header, one huge page. */
    KEPT_BYTES = 16 << 20,
    SMALLEST_HOLE = 2 << 10,
    MOST_HOLES_TRIED = 32,
};

/* A gap after each allocation lets AddressSanitizer see an overrun. */
#if HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

struct arena_chunk {
    struct arena_chunk *next;
    size_t size;
    char bytes[];
};

/* Memory within a chunk that is free again, or was passed over. */
struct arena_hole {
    struct arena_hole *next;
    size_t size;
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*run)(void *);
    void *data;
};

static struct arena *root_of(struct arena *arena)
{
    while (arena->parent)
        arena = arena->parent;
    return arena;
}

void arena_refuse(struct arena *arena, enum refusal refusal, const char *format, ...)
{
    va_list arguments;

    arena = root_of(arena);
    va_start(arguments, format);
    vsnprintf(arena->reason, sizeof arena->reason, format, arguments);
    va_end(arguments);
    arena->refusal = refusal;
    arena_leave(arena);
}

void arena_leave(struct arena *arena)
{
    if (arena->escape)
        longjmp(*arena->escape, 1);
    fprintf(stderr, "onnxlint: %s\n", arena->reason);
    _Exit(2);
}

void arena_out_of_memory(struct arena *arena)
{
    arena_refuse(arena, REFUSAL_LIMIT, "out of memory");
}

void arena_poll(struct arena *arena)
{
    const struct arena *root = root_of(arena);

    if ((root->cancel && atomic_load_explicit(root->cancel, memory_order_relaxed)) ||
        (root->poller.should_stop && root->poller.should_stop(root->poller.data)))
        arena_refuse(arena, REFUSAL_CANCELLED, "cancelled");
}

static struct arena_chunk *take_spare(struct arena *arena, size_t size)
{
    for (struct arena_chunk **link = &arena->spare; *link; link = &(*link)->next) {
        struct arena_chunk *chunk = *link;

        if (chunk->size == size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena *root = root_of(arena);

    if (root->budget && size > root->budget - MIN(root->used, root->budget))
        arena_refuse(arena, REFUSAL_LIMIT, "the analysis needs more than the limit of %zu MB",
                     root->budget >> 20);

    struct arena_chunk *chunk = take_spare(arena, size);
    if (!chunk)
        chunk = pages_allocate(sizeof *chunk + size);
    if (!chunk)
        arena_out_of_memory(arena);
    *chunk = (struct arena_chunk){.next = arena->chunks, .size = size};
    arena->chunks = chunk;
    arena->used += size;
    if (root != arena)
        root->used += size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk->bytes;
}

void arena_give_back(struct arena *arena, void *block, size_t size)
{
    ASAN_POISON_MEMORY_REGION(block, size);
    if (size < SMALLEST_HOLE)
        return;

    struct arena_hole *hole = block;
    ASAN_UNPOISON_MEMORY_REGION(hole, sizeof *hole);
    *hole = (struct arena_hole){arena->holes, size & ~(size_t)7};
    arena->holes = hole;
}

static struct arena_hole *take_hole(struct arena *arena, size_t size)
{
    struct arena_hole **link = &arena->holes;

    for (int tried = 0; *link && tried < MOST_HOLES_TRIED; tried++, link = &(*link)->next) {
        struct arena_hole *hole = *link;

        if (hole->size >= size) {
            *link = hole->next;
            return hole;
        }
    }
    return NULL;
}

static size_t step_for(size_t size)
{
    return (MAX(size, 1) + GAP + 7) & ~(size_t)7;
}

/* When what is left of the memory in use is too little: from a hole, or else a new chunk. */
__attribute__((noinline)) static char *take_elsewhere(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4)
        arena_refuse(arena, REFUSAL_LIMIT, "the analysis needs more memory than can be addressed");

    size_t step = step_for(size), room = arena->used < SMALL_JOB ? FIRST_CHUNK : LARGEST_CHUNK;
    struct arena_hole *hole = take_hole(arena, step);

    if (!hole && step > room / 2)
        return add_chunk(arena, step);
    room = hole ? hole->size : room;

    char *block = hole ? (char *)hole : add_chunk(arena, room);
    if (arena->next)
        arena_give_back(arena, arena->next, (size_t)(arena->end - arena->next));
    arena->next = block + step;
    arena->end = block + room;
    return block;
}

void *arena_take_slowly(struct arena *arena, size_t size)
{
    char *block = arena->next;

    if (size <= SIZE_MAX / 4 && step_for(size) <= (uintptr_t)arena->end - (uintptr_t)block)
        arena->next += step_for(size);
    else
        block = take_elsewhere(arena, size);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static size_t total_size(size_t count, size_t size)
{
    size_t total;

    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t total = total_size(count, size);

    return memset(arena_take(arena, total), 0, total);
}

void *arena_copy(struct arena *arena, const void *data, size_t count, size_t size)
{
    size_t total = total_size(count, size);
    void *copy = arena_take(arena, total);

    return total ? memcpy(copy, data, total) : copy;
}

void *arena_enlarge(struct arena *arena, void *items, size_t count, size_t size, bool gives_back)
{
    void *larger = arena_take(arena, total_size(MAX(2 * count, FIRST_PUSH_CAPACITY), size));

    if (!items)
        return larger;
    memcpy(larger, items, count * size);
    if (gives_back)
        arena_give_back(arena, items, count * size);
    return larger;
}

void arena_trim(struct arena *arena, void *items, size_t count, size_t size)
{
    size_t capacity = FIRST_PUSH_CAPACITY;

    while (capacity < count)
        capacity *= 2;
    if (items && size % 8 == 0)
        arena_give_back(arena, (char *)items + count * size, (capacity - count) * size);
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1);

    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char start[256];
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(start, sizeof start, format, again);
    va_end(again);
    if (length < 0)
        arena_refuse(arena, REFUSAL_LIMIT, "a message would be longer than 2 GB");
    if ((size_t)length < sizeof start)
        return arena_strndup(arena, start, (size_t)length);

    char *text = arena_take(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_defer(struct arena *arena, void (*cleanup)(void *), void *data)
{
    /* Not from the arena, whose refusal would leave the resource unreleased. */
    struct arena_cleanup *entry = malloc(sizeof *entry);

    if (!entry) {
        cleanup(data);
        arena_out_of_memory(arena);
    }
    *entry = (struct arena_cleanup){arena->cleanups, cleanup, data};
    arena->cleanups = entry;
}

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

struct arena *arena_scratch(struct arena *parent)
{
    struct arena *scratch = NEW(parent, struct arena);

    scratch->parent = parent;
    arena_defer(parent, free_scratch, scratch);
    return scratch;
}

/* Moves the chunks of the usual sizes to the spares while they fit in `*room`; frees the rest. */
static void recycle(struct arena *arena, struct arena_chunk *chunk, size_t *room)
{
    for (struct arena_chunk *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size <= *room && (chunk->size == FIRST_CHUNK || chunk->size == LARGEST_CHUNK)) {
            *room -= chunk->size;
            ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
            chunk->next = arena->spare;
            arena->spare = chunk;
        } else {
            ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->size);
            free(chunk);
        }
    }
}

static void release(struct arena *arena, size_t room)
{
    for (struct arena_cleanup *entry; (entry = arena->cleanups); free(entry)) {
        arena->cleanups = entry->next;
        entry->run(entry->data);
    }

    struct arena_chunk *spare = arena->spare;
    arena->spare = NULL;
    recycle(arena, spare, &room);
    recycle(arena, arena->chunks, &room);
    if (arena->parent)
        root_of(arena)->used -= arena->used;
    arena->chunks = NULL;
    arena->holes = NULL;
    arena->next = arena->end = NULL;
    arena->used = 0;
}

void arena_reset(struct arena *arena)
{
    release(arena, KEPT_BYTES);
}

void arena_free(struct arena *arena)
{
    release(arena, 0);
}
