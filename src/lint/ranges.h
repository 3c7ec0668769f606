#pragma once

#include "lint/settings.h"
#include "ranges/ranges.h"

/* The analysis, with all that the settings say of values: a contract's ranges too. */
struct ranges *settings_open_ranges(const struct settings *settings,
                                    const struct inference *inference, struct weights *weights,
                                    bool is_thorough);
