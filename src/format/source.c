#include "format/source.h"

#include "os/reading.h"

#include <errno.h>

struct source *source_held(const struct dependencies *dependencies, const char *path)
{
    const struct held_file *file = held_file_at(dependencies->held, path);

    if (!file)
        return NULL;

    struct source source = {.path = path, .fd = -1, .bytes = file->bytes, .size = file->size};
    return arena_copy(dependencies->arena, &source, 1, sizeof source);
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
    return source->fd >= 0 ? read_at(source->fd, offset, out, length)
                           : read_path_at(source->path, offset, out, length);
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
