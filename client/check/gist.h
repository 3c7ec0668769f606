/* Telling from their messages whether two findings at one place are the same fault. */
#pragma once

#include "base/arena.h"

/* The same words and axes. Sizes, counts, shapes and quoted names may differ. */
bool gist_is_same(struct arena *arena, const char *a, const char *b);

/* For messages of different releases, whose words cannot be compared. */

/* Whether each is first about another axis. */
bool gist_axes_differ(const char *a, const char *b);
/* Whether each number and quoted name of the old message is in the new one. */
bool gist_keeps_facts(struct arena *arena, const char *old, const char *new);
