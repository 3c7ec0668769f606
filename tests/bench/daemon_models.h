/* The files that the daemon's benchmark works on. */
#pragma once

#include "base/util.h"

/* A chain of nodes in the text syntax. The broken one has the same length, and one error. */
void write_chain(const char *name, int n_nodes, bool is_broken);
/* A model with that many bytes of weights in the file `data`. */
void write_heavy(const char *name, const char *data, int64_t bytes);
