/* Shares numbered pieces of work on a file's bytes out among threads. */
#pragma once

#include "base/arena.h"

struct worker {
    struct arena arena; /* Its own: the job's is not to be used. */
    uint8_t *buffer;    /* Its own too, at the start of a cache line. */
    bool is_caller;     /* It runs on the job's thread. */
};

/* Something else to do on the job's thread, with the job's arena. `run` may be NULL. */
struct errand {
    void (*run)(void *data);
    void *data;
};

struct work_list {
    void (*run)(struct worker *worker, size_t index, void *data);
    void *data;
    size_t count;
    uint64_t bytes;      /* To be read in all. A few are not worth a thread. */
    size_t buffer_size;  /* A multiple of 64. */
    int threads;         /* At most; 0 or 1 stays on the calling thread. */
    struct errand first; /* For the calling thread, while the others start on the list. */
};

/* A worker's refusal becomes the job's, once all have stopped. Not for a scratch arena. */
void workers_run(struct arena *arena, const struct work_list *list);
