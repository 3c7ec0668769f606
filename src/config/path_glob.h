#pragma once

#include "base/arena.h"

/*
 * As in .gitignore: a pattern with a slash before its end starts at the top of the relative path,
 * and one without matches at any depth. `*` stays within a name, `**` spans directories, and a
 * directory that matches brings all that is in it.
 */
bool path_glob_matches(struct arena *arena, const char *pattern, const char *path);
