/* One look at one path. It runs on a worker, since any file system call may be slow. */
#pragma once

#include "service/answer.h"
#include "service/pool.h"
#include "service/watch/route.h"

enum sighting {
    SIGHTING_NOTHING, /* Nothing there, or nothing of interest. */
    SIGHTING_DORMANT, /* Excluded, or a link that leads nowhere: worth keeping an eye on. */
    SIGHTING_FOLDER,
    SIGHTING_MODEL,
};

struct visit {
    struct task task;
    struct site *site; /* NULL once the outcome is no longer wanted. */

    const char *path, *root;
    cJSON *params;           /* For `check`. */
    struct answer *previous; /* Used again if it is current; may be NULL. */
    uint64_t settle_ms;

    struct arena arena; /* Of what follows. */
    enum sighting sighting;
    struct route route;    /* Where a change would call for another visit. */
    struct stamp identity; /* Of a folder. */
    const char **entries;  /* Those of a folder that may matter. */
    size_t n_entries;
    int error; /* An errno: why a folder cannot be listed, or a dormant path cannot be reached. */
    struct answer *answer; /* For a model; NULL if `previous` holds. */
    bool awaits_data;      /* A missing data file is being copied in under another name. */
};

/* Copies the strings and `params`, which may be NULL. */
struct visit *visit_new(const char *path, const char *root, const cJSON *params);
void visit_free(struct visit *visit);
