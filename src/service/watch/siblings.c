#include "service/watch/siblings.h"

#include "base/buffer.h"
#include "base/stamp.h"
#include "service/heap.h"
#include "service/probe.h"

#include <dirent.h>
#include <pthread.h>

struct listing {
    struct arena arena;
    struct stamp stamp;
    bool is_reusable;
    struct buffer names; /* Each between two NULs, to be searched in one go. */
    const char **temporaries;
    size_t n_temporaries;
};

/* The models of a directory are mostly visited one after another. */
static struct listing *latest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_temporary_of_rsync(const char *name)
{
    const char *dot = strrchr(name, '.');

    return name[0] == '.' && dot != name && strlen(dot) == strlen(".XXXXXX");
}

static struct listing *list(const char *directory)
{
    struct listing *listing = HEAP_NEW(struct listing);
    struct arena *arena = &listing->arena;
    int64_t started_ns = wall_clock_ns();

    listing->stamp = stamp_of_path(directory);

    DIR *folder = opendir(directory);
    listing->is_reusable = folder && !stamp_is_racy(listing->stamp, started_ns);
    listing->names.arena = arena;
    buffer_append(&listing->names, "", 1);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (is_temporary_of_rsync(entry->d_name))
            *PUSH(arena, listing->temporaries, listing->n_temporaries) =
                arena_strdup(arena, entry->d_name);
        else
            buffer_append(&listing->names, entry->d_name, strlen(entry->d_name) + 1);
    }
    if (folder)
        closedir(folder);
    return listing;
}

static const char *const *search(struct arena *arena, const struct listing *listing,
                                 const char *part)
{
    const char *at = listing->names.data, *end = at + listing->names.length;
    const char **found = NULL;
    size_t count = 0;

    for (size_t i = 0; i < listing->n_temporaries; i++)
        *PUSH(arena, found, count) = arena_strdup(arena, listing->temporaries[i]);
    for (; *part && (at = memmem(at, (size_t)(end - at), part, strlen(part))); at += strlen(at)) {
        while (at[-1])
            at--;
        *PUSH(arena, found, count) = arena_strdup(arena, at);
    }
    *PUSH(arena, found, count) = NULL;
    return found;
}

/* No file is touched under the lock, so that a stalled mount holds up no other worker. */
const char *const *siblings_like(struct arena *arena, const char *directory, const char *part)
{
    struct stamp stamp = stamp_of_path(directory);

    pthread_mutex_lock(&lock);
    if (!latest || !latest->is_reusable || !stamp_equal(stamp, latest->stamp)) {
        pthread_mutex_unlock(&lock);

        struct listing *fresh = list(directory);
        pthread_mutex_lock(&lock);
        if (latest)
            arena_free(&latest->arena);
        free(latest);
        latest = fresh;
    }

    const char *const *found = search(arena, latest, part);
    pthread_mutex_unlock(&lock);
    return found;
}
