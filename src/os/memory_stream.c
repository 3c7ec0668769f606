#include "os/memory_stream.h"

#include <stdlib.h>

static ssize_t append(void *data, const char *bytes, size_t length)
{
    struct memory_stream *stream = data;

    if (length >= stream->capacity - stream->length) {
        size_t capacity = MAX(stream->capacity + stream->capacity / 2, stream->length + length + 1);
        char *larger = realloc(stream->bytes, capacity);

        if (!larger)
            return 0;
        stream->bytes = larger;
        stream->capacity = capacity;
    }
    memcpy(stream->bytes + stream->length, bytes, length);
    stream->length += length;
    stream->bytes[stream->length] = '\0';
    return (ssize_t)length;
}

FILE *memory_stream_open(struct arena *arena, struct memory_stream *stream)
{
    memory_stream_free(stream);
    stream->file = fopencookie(stream, "w", (cookie_io_functions_t){.write = append});
    if (!stream->file)
        arena_out_of_memory(arena);
    return stream->file;
}

void memory_stream_finish(struct arena *arena, struct memory_stream *stream)
{
    bool has_failed = ferror(stream->file);

    has_failed |= fclose(stream->file) != 0;
    stream->file = NULL;
    if (has_failed)
        arena_out_of_memory(arena);
}

void memory_stream_free(struct memory_stream *stream)
{
    if (stream->file)
        fclose(stream->file);
    free(stream->bytes);
    *stream = (struct memory_stream){0};
}
