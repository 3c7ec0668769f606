#include "base/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Wraps around on absurd dates, which still tells two stamps apart. */
static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

struct stamp stamp_from_stat(const struct stat *status)
{
    return (struct stamp){status->st_dev, status->st_ino, status->st_size,
                          nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)};
}

struct stamp stamp_of_path(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? stamp_from_stat(&status) : (struct stamp){0};
}

bool path_is_absent(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool stamp_equal(struct stamp a, struct stamp b)
{
    return a.device == b.device && a.inode == b.inode && a.size == b.size &&
           a.modified_ns == b.modified_ns && a.changed_ns == b.changed_ns;
}

static const char *without_dots(const char *path)
{
    while (starts_with(path, "./"))
        path += 2;
    return path;
}

const struct held_file *held_file_at(const struct held_file *list, const char *path)
{
    while (list && !same_text(without_dots(list->path), without_dots(path)))
        list = list->next;
    return list;
}

void dependencies_add(struct dependencies *list, const char *path, enum dependency_role role,
                      struct stamp stamp)
{
    const char *copy = arena_strdup(list->arena, path);

    *PUSH(list->arena, list->items, list->count) = (struct dependency){copy, role, stamp};
}

static void close_descriptor(void *fd)
{
    close(*(int *)fd);
}

int dependencies_open(struct dependencies *list, const char *path, enum dependency_role role,
                      struct stamp *stamp)
{
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;

    *stamp = error ? (struct stamp){0} : stamp_from_stat(&status);
    dependencies_add(list, path, role, *stamp);
    if (error)
        return -error;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -ENODEV;

    /* O_NONBLOCK, in case a FIFO has taken the file's place since. */
    int *fd = NEW(list->arena, int);
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0)
        return -errno;
    arena_defer(list->arena, close_descriptor, fd);
    /* Another file may have been renamed into its place meanwhile. */
    if (fstat(*fd, &status) != 0)
        return -errno;
    *stamp = list->items[list->count - 1].stamp = stamp_from_stat(&status);
    if (list->opened)
        list->opened(list->opened_data, *fd);
    return *fd;
}

const char *open_failure_text(int error)
{
    return error == -ENODEV ? "Not a regular file" : strerror(-error);
}

const struct dependency *dependencies_changed(const struct dependencies *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct dependency *file = &list->items[i];
        bool was_read = file->role == DEPENDENCY_MODEL || file->role == DEPENDENCY_DATA;

        if (was_read && !stamp_equal(file->stamp, stamp_of_path(file->path)))
            return file;
    }
    return NULL;
}
