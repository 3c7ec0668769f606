#pragma once

#include "base/arena.h"

/* Percent-encoded: "file:///a%20b" for an absolute path, and a relative reference otherwise. */
const char *uri_of_path(struct arena *arena, const char *path);
