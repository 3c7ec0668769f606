#pragma once

#include "base/arena.h"

/* Percent-encoded: "file:///a%20b" for an absolute path, and a relative reference otherwise. */
const char *uri_of_path(struct arena *arena, const char *path);
/* The path of a file URI on this machine, in normal form. NULL for any other URI, and for NULL. */
const char *uri_to_path(struct arena *arena, const char *uri);
