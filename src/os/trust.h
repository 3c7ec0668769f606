/* Whether a file that was found, and not asked for, may be believed. */
#pragma once

#include <stdbool.h>

/*
 * Whether `file` is in a `directory` to which anyone may write, such as /tmp, and belongs to none
 * of this user, root, the directory's owner and the owner of `subject`, the path that it would
 * govern.
 */
bool file_is_planted(const char *file, const char *directory, const char *subject);
