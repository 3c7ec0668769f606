/*
 * A stream that writes to memory. open_memstream drops what it has no room for without setting
 * the error flag, and copies all that it holds each time it grows.
 */
#pragma once

#include "base/arena.h"

#include <stdio.h>

/* A zeroed one is closed and empty. It must not move while open. */
struct memory_stream {
    FILE *file;
    char *bytes; /* With a NUL after them; NULL if there are none. */
    size_t length, capacity;
};

/* Discards what it held. This and the next refuse the arena's job if memory runs out. */
FILE *memory_stream_open(struct arena *arena, struct memory_stream *stream);
/* Closes the file, and leaves the bytes. */
void memory_stream_finish(struct arena *arena, struct memory_stream *stream);
void memory_stream_free(struct memory_stream *stream);
