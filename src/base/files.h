/* Paths, and reading or writing a file whole. */
#pragma once

#include "base/stamp.h"

/* From the working directory, with ".", ".." and repeated slashes resolved by spelling alone. */
const char *path_absolute(struct arena *arena, const char *path);
/* "." for a bare name. */
const char *path_directory(struct arena *arena, const char *path);
const char *path_join(struct arena *arena, const char *directory, const char *name);
/* What follows `directory` in `path`: "" if they are the same, NULL if it lies elsewhere. */
const char *path_within(const char *directory, const char *path);
/* The way from `directory` to `path`, which are both as path_absolute gives them. */
const char *path_relative(struct arena *arena, const char *directory, const char *path);

/*
 * Reads a text file of at most `most` bytes, as text_decode leaves it and with a NUL after it.
 * Returns 0 or an error for open_failure_text.
 */
int file_read_text(struct dependencies *list, const char *path, enum dependency_role role,
                   size_t most, const char **text, size_t *length);
/* Carries on after a short or interrupted write. Returns 0 or a negative errno. */
int file_write_all(int fd, const void *bytes, size_t length);
