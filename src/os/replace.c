#include "base/replace.h"

#include "base/files.h"
#include "os/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char acl_key[] = "system.posix_acl_access";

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

void replacement_limit_access(struct replacement *file, const char *template)
{
    struct stat from, to;

    if (stat(template, &from) != 0 || fstat(file->fd, &to) != 0)
        return;

    /* With an ACL, the group's bits are only a mask; and another group is anyone else. */
    mode_t allowed = from.st_mode;
    if (getxattr(template, acl_key, NULL, 0) > 0 || from.st_gid != to.st_gid)
        allowed = (allowed & ~(mode_t)S_IRWXG) | (allowed & S_IRWXO) << 3;
    /* This fails only on a file system that has no permissions. */
    (void)fchmod(file->fd, to.st_mode & (allowed | S_IRWXU) & 0777);
}

bool replacement_clone(struct replacement *file, int from)
{
    return ioctl(file->fd, FICLONE, from) == 0;
}

int replacement_append(struct replacement *file, const uint8_t *bytes, size_t length)
{
    if (!length || bytes[0] || memcmp(bytes, bytes + 1, length - 1) != 0)
        return file_write_all(file->fd, bytes, length);

    off_t end = lseek(file->fd, (off_t)length, SEEK_CUR);
    return end >= 0 && ftruncate(file->fd, end) == 0 ? 0 : -errno;
}

/* Only the ACL must carry over. Others may be for the system alone to set. */
static int copy_attributes(struct replacement *file)
{
    char *keys = arena_take(file->arena, XATTR_LIST_MAX);
    char *value = arena_take(file->arena, XATTR_SIZE_MAX);
    ssize_t length = listxattr(file->target, keys, XATTR_LIST_MAX);

    (void)fremovexattr(file->fd, acl_key); /* The directory's default. */
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(keys + at) + 1) {
        ssize_t size = getxattr(file->target, keys + at, value, XATTR_SIZE_MAX);

        if ((size < 0 || fsetxattr(file->fd, keys + at, value, (size_t)size, 0) != 0) &&
            same_text(keys + at, acl_key))
            return -errno;
    }
    return 0;
}

static int copy_access(struct replacement *file, const struct stat *old)
{
    mode_t mode = old->st_mode & 0777;
    int error = copy_attributes(file);

    /* Only a privileged user can give a file away, but any member can give it to the group. */
    if (fchown(file->fd, old->st_uid, old->st_gid) != 0 &&
        fchown(file->fd, (uid_t)-1, old->st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & (mode & S_IRWXO) << 3);
    return error ? error : fchmod(file->fd, mode) == 0 ? 0 : -errno;
}

int replacement_publish_new(struct replacement *file)
{
    int error = fsync(file->fd) == 0 ? give_name(file) : -errno;
    /* Creating the name claims it, on file systems with no links too. */
    int fd = error ? -1 : open(file->target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return error ? error : -errno;
    close(fd);
    if (rename(file->temporary, file->target) != 0)
        return -errno;
    file->temporary = NULL;
    return 0;
}

int replacement_publish(struct replacement *file)
{
    struct stat old;

    if (stat(file->target, &old) == 0) {
        int error = S_ISREG(old.st_mode) ? copy_access(file, &old) : -EEXIST;

        if (error)
            return error;
    }

    int error = fsync(file->fd) == 0 ? give_name(file) : -errno;
    if (error || rename(file->temporary, file->target) != 0)
        return error ? error : -errno;
    file->temporary = NULL;
    return 0;
}

int file_replace(struct arena *arena, const char *path, const void *bytes, size_t length)
{
    const char *target = path_resolved(arena, path);
    struct replacement *file = replacement_open(arena, target ? target : path);

    int error = file->fd < 0 ? file->fd : file_write_all(file->fd, bytes, length);
    return error ? error : replacement_publish(file);
}
