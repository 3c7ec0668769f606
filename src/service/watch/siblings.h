/* The other files in a directory, which each of its many models may ask about. */
#pragma once

#include "base/arena.h"

/*
 * The names that contain `part` or that rsync could have given a temporary file, ended by NULL.
 * Any thread may call it.
 */
const char *const *siblings_like(struct arena *arena, const char *directory, const char *part);
