/* The identity of a file at one moment, for noticing that an answer has gone stale. */
#pragma once

#include "base/arena.h"

struct stat;

/* All zero for a path at which there is no file. Links are followed. */
struct stamp {
    uint64_t device, inode;
    int64_t size, modified_ns, changed_ns;
};

struct stamp stamp_from_stat(const struct stat *status);
struct stamp stamp_of_path(const char *path);
/* False too if that cannot be told. */
bool path_is_absent(const char *path);
bool stamp_equal(struct stamp a, struct stamp b);

/* In the order of enum onnxlint_role. */
enum dependency_role { DEPENDENCY_MODEL, DEPENDENCY_DATA, DEPENDENCY_CONFIG, DEPENDENCY_OTHER };

/* A path that an answer rests on, with its stamp from before it was read or found missing. */
struct dependency {
    const char *path;
    enum dependency_role role;
    struct stamp stamp;
};

/* Bytes in memory that stand for a file. */
struct held_file {
    const char *path;
    const void *bytes;
    size_t size;
    const struct held_file *next;
};

/* The first in the list that is spelt so, apart from a leading "./"; else NULL. */
const struct held_file *held_file_at(const struct held_file *list, const char *path);

struct dependencies {
    struct arena *arena;
    struct dependency *items;
    size_t count;
    void (*opened)(void *data, int fd); /* Optional: sees each file before it is read. */
    void *opened_data;
    const struct held_file *held; /* A model and its data are sought here first. */
};

/* Copies the path. */
void dependencies_add(struct dependencies *list, const char *path, enum dependency_role role,
                      struct stamp stamp);
/*
 * Records the path and opens it for reading; the descriptor closes when the list's arena is reset.
 * Returns a negative errno on failure: -EISDIR for a directory, -ENODEV for a FIFO, socket or
 * device, which is never opened.
 */
int dependencies_open(struct dependencies *list, const char *path, enum dependency_role role,
                      struct stamp *stamp);
/* Words for a failure of dependencies_open. */
const char *open_failure_text(int error);
/* The first model or data file that is no longer as it was read; else NULL. */
const struct dependency *dependencies_changed(const struct dependencies *list);
