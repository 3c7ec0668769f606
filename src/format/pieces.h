/*
 * A file that exists only as a list: bytes in memory, with ranges of other sources set between
 * them. It is a source itself, so it can be loaded, and weights are not copied until it is written.
 */
#pragma once

#include "format/encode.h"
#include "format/wire.h"

struct pieces {
    struct source source; /* Not to be copied: reading it needs the rest. */
    struct buffer bytes;  /* Append to it freely, then call pieces_source. */
    struct piece *ranges;
    size_t n_ranges;
};

struct pieces *pieces_new(struct arena *arena);
/* All that has been added so far. */
struct source *pieces_source(struct pieces *pieces);

/* `from` must outlast the list. If it is a list itself, only the sources under it must. */
void pieces_add_range(struct pieces *pieces, const struct source *from, uint64_t offset,
                      uint64_t length);
/* The same through a window, which copies what is too short to be a weight. */
void pieces_add_span(struct pieces *pieces, struct window *window, struct span span);

/* A field whose length is not known yet, and which may hold ranges. */
struct opening {
    size_t start, n_ranges;
};
struct opening pieces_open(struct pieces *pieces, uint32_t field);
void pieces_close(struct pieces *pieces, struct opening opening);
