/* A list of paths, separated by newlines or by NULs, read as it comes. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

/* Set `file` in a zeroed one. */
struct path_list {
    FILE *file;
    const char *fault; /* Why it could not be read to its end; NULL otherwise. */

    unsigned char head[8]; /* Read ahead, to tell the encoding. */
    size_t n_head, n_head_taken;
    int separator;
    bool has_begun;
};

/* The next path, which may be empty. NULL at the end, or with a fault. */
const char *list_next(struct path_list *list, struct arena *arena);
/* Tells without waiting for input. */
bool list_may_go_on(const struct path_list *list);
