/* Reading files by position. Each function returns 0 or a negative errno. */
#pragma once

#include "base/util.h"

/* -ENODATA if the file ends too soon. */
int read_at(int fd, uint64_t offset, void *out, size_t length);
/* The same, for a file that is not kept open. */
int read_path_at(const char *path, uint64_t offset, void *out, size_t length);
/* At most `*length` bytes from the start; sets how many there were. */
int read_start(const char *path, void *out, size_t *length);
