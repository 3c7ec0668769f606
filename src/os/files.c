#include "base/files.h"

#include "base/buffer.h"
#include "base/unicode.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

const char *path_absolute(struct arena *arena, const char *path)
{
    struct buffer out = {.arena = arena};
    char here[PATH_MAX] = "/";

    if (*path != '/' && !getcwd(here, sizeof here))
        arena_refuse(arena, REFUSAL_UNREADABLE, "cannot find the working directory: %s",
                     strerror(errno));
    buffer_puts(&out, same_text(here, "/") ? "" : here);
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && starts_with(path, "..")) {
            while (out.length && out.data[--out.length] != '/')
                continue;
        } else if (length > 1 || (length == 1 && *path != '.')) {
            buffer_puts(&out, "/");
            buffer_append(&out, path, length);
        }
    }
    return out.length ? buffer_text(&out) : "/";
}

const char *path_directory(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? arena_strndup(arena, path, MAX((size_t)(slash - path), 1)) : ".";
}

const char *path_join(struct arena *arena, const char *directory, const char *name)
{
    struct buffer path = {.arena = arena};

    buffer_puts(&path, directory);
    if (path.length && path.data[path.length - 1] != '/')
        buffer_puts(&path, "/");
    buffer_puts(&path, name);
    return buffer_text(&path);
}

const char *path_within(const char *directory, const char *path)
{
    size_t length = same_text(directory, "/") ? 0 : strlen(directory);

    if (strncmp(path, directory, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_relative(struct arena *arena, const char *directory, const char *path)
{
    struct buffer way = {.arena = arena};
    const char *rest;

    while (!(rest = path_within(directory, path))) {
        directory = path_directory(arena, directory);
        buffer_puts(&way, "../");
    }
    buffer_puts(&way, rest);
    return buffer_text(&way);
}

int file_read_text(struct dependencies *list, const char *path, enum dependency_role role,
                   size_t most, const char **text, size_t *length)
{
    struct stamp stamp;
    int fd = dependencies_open(list, path, role, &stamp);

    if (fd < 0)
        return fd;
    if ((uint64_t)stamp.size > most)
        return -EFBIG;

    char *bytes = arena_take(list->arena, (size_t)stamp.size + 1);
    ssize_t got = read(fd, bytes, (size_t)stamp.size);
    if (got < 0)
        return -errno;
    bytes[got] = '\0';
    *length = (size_t)got;
    *text = text_decode(list->arena, bytes, length);
    return *text ? 0 : -EILSEQ;
}

int file_write_all(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);

        if (written < 0 && errno != EINTR)
            return -errno;
        done += (size_t)MAX(written, 0);
    }
    return 0;
}
