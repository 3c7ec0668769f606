#include "base/replace.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void discard(void *data)
{
    struct replacement *file = data;

    if (file->fd >= 0)
        close(file->fd);
    if (file->temporary)
        unlink(file->temporary);
}

/* Links the open file under a hidden name, or creates one of that name if none is open. */
static int give_name(struct replacement *file)
{
    const char *open_file = arena_printf(file->arena, "/proc/self/fd/%d", file->fd);
    const char *directory = path_directory(file->arena, file->target);

    for (unsigned attempt = 0; !file->temporary; attempt++) {
        const char *name =
            arena_printf(file->arena, "%s/.onnxlint-%d-%u.tmp", directory, getpid(), attempt);
        int result = file->fd >= 0
                         ? linkat(AT_FDCWD, open_file, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                         : (file->fd = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));

        if (result >= 0)
            file->temporary = name;
        else if (errno != EEXIST)
            return -errno;
    }
    return 0;
}

struct replacement *replacement_open(struct arena *arena, const char *target)
{
    struct replacement *file = NEW(arena, struct replacement);

    *file = (struct replacement){.arena = arena, .target = target, .fd = -1};
    arena_defer(arena, discard, file);
    /* A file with no name leaves nothing behind after a kill. Network file systems have none. */
    file->fd = open(path_directory(arena, target), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);

    int error = file->fd < 0 ? give_name(file) : 0;
    if (error)
        file->fd = error;
    return file;
}

int replacement_publish(struct replacement *file)
{
    struct stat old;

    if (stat(file->target, &old) == 0) {
        /* Only a privileged user can give a file away, and then the mode still applies. */
        if (fchown(file->fd, old.st_uid, old.st_gid) != 0 && errno != EPERM && errno != EINVAL)
            return -errno;
        if (fchmod(file->fd, old.st_mode & 0777) != 0)
            return -errno;
    }

    int error = fsync(file->fd) == 0 ? give_name(file) : -errno;
    if (error || rename(file->temporary, file->target) != 0)
        return error ? error : -errno;
    file->temporary = NULL;
    return 0;
}

int file_replace(struct arena *arena, const char *path, const void *bytes, size_t length)
{
    char target[PATH_MAX];
    struct replacement *file =
        replacement_open(arena, realpath(path, target) ? arena_printf(arena, "%s", target) : path);

    int error = file->fd < 0 ? file->fd : file_write_all(file->fd, bytes, length);
    return error ? error : replacement_publish(file);
}
