/* The files that `check` is to read, one at a time, however many there are. */
#pragma once

#include "base/json.h"
#include "lint/settings.h"

#include <stdio.h>

/* Set the first two fields. */
struct paths {
    struct word_list operands;
    FILE *list; /* More paths, separated by newlines or by NULs; may be NULL. */

    const cJSON *params; /* They may name the configuration. */
    size_t n_taken;
    struct directory *directory; /* The innermost one being walked. */
    int separator;
    bool list_has_begun;
    struct arena arena;
};

struct path {
    char *text;    /* The caller frees it. */
    int error;     /* An errno, for a directory that could not be listed. */
    bool is_found; /* By walking a directory, so the configuration may exclude it. */
};

/* Directories give their models in name order. False at the end. */
bool paths_next(struct paths *paths, struct path *path);
/* Whether there may be more, which it tells without waiting for input. */
bool paths_may_go_on(const struct paths *paths);
void paths_close(struct paths *paths);
