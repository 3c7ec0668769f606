/* The files that `check` is to read, one at a time, however many there are. */
#pragma once

#include "base/json.h"
#include "client/check/list.h"
#include "onnxlint.h"

/* Set the first three fields. */
struct paths {
    struct word_list operands;
    struct path_list list; /* More paths, if it has a file. */
    const cJSON *params;   /* They may name the configuration. */

    size_t n_taken;
    struct directory *directory; /* The innermost one being walked. */
    struct arena arena;
    onnxlint *lint; /* For asking what is excluded. */
};

struct path {
    char *text;          /* The caller frees it. */
    const char *failure; /* For a directory that could not be listed. */
    bool is_regular;     /* Known to be neither a pipe nor "-". */
    bool is_found;       /* By walking a directory, so the configuration may exclude it. */
};

/* Directories give their models in name order. False at the end. */
bool paths_next(struct paths *paths, struct path *path);
/* Whether there may be more, which it tells without waiting for input. */
bool paths_may_go_on(const struct paths *paths);
void paths_close(struct paths *paths);
