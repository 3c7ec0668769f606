#include "format/source.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct source *source_held(const struct dependencies *dependencies, const char *path)
{
    const struct held_file *file = held_file_at(dependencies->held, path);

    if (!file)
        return NULL;

    struct source source = {.path = path, .fd = -1, .bytes = file->bytes, .size = file->size};
    return arena_copy(dependencies->arena, &source, 1, sizeof source);
}

static int read_fully(int fd, uint64_t offset, char *out, size_t length)
{
    while (length) {
        ssize_t got = pread(fd, out, length, (off_t)offset);

        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return got ? -errno : -ENODATA;
        out += got;
        offset += (uint64_t)got;
        length -= (size_t)got;
    }
    return 0;
}

int source_try_read(const struct source *source, uint64_t offset, void *out, size_t length)
{
    if (offset > source->size || length > source->size - offset)
        return -ENODATA;
    if (!length)
        return 0;
    if (source->read)
        return source->read(source, offset, out, length);
    if (source->bytes) {
        memcpy(out, source->bytes + offset, length);
        return 0;
    }
    if (source->fd >= 0)
        return read_fully(source->fd, offset, out, length);

    int fd = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return -errno;

    int error = read_fully(fd, offset, out, length);
    close(fd);
    return error;
}

void source_refuse(struct arena *arena, int error)
{
    if (error == -ENODATA)
        arena_refuse(arena, REFUSAL_UNREADABLE, "the file changed while it was being read");
    arena_refuse(arena, REFUSAL_UNREADABLE, "reading failed: %s", strerror(-error));
}

void source_read(struct arena *arena, const struct source *source, uint64_t offset, void *out,
                 size_t length)
{
    int error = source_try_read(source, offset, out, length);

    if (error)
        source_refuse(arena, error);
}
