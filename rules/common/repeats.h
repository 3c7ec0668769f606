/* Finds repeated names in a list, in time linear in the list. */
#pragma once

#include "lint/rule.h"

/* Starts a list. Only one is in progress at a time. */
struct repeats *repeats_start(struct lint *lint);
/* Adds an item's name. Gives the position of the list's first item of that name: its own, if new.
 */
uint32_t repeats_first(struct repeats *repeats, const struct name *name, uint32_t position);
