/* Sets of sizes that are periodic piece by piece. */
#pragma once

#include "base/arena.h"
#include "dims/range.h"

/* The sizes in `range` for which has[size % period] is true. */
struct stretch {
    struct range range;
    int64_t period;
    const bool *has;
};

/* In ascending order. Each stretch starts and, unless it is endless, ends at a member. */
struct size_set {
    struct stretch *stretches;
    size_t count;
};

/*
 * The set with the fewest and plainest stretches, from adjoining pieces of any form. Each piece's
 * period divides the next one's. Changes the pieces.
 */
struct size_set set_from_pieces(struct arena *arena, struct stretch *pieces, size_t count);

bool set_has(const struct size_set *set, int64_t size);
/* Of the same form. */
bool set_equals(const struct size_set *a, const struct size_set *b);
/* The nearest member at or above, and at or below; -1 if there is none. */
int64_t set_above(const struct size_set *set, int64_t size);
int64_t set_below(const struct size_set *set, int64_t size);
/* The least size in the range that is no member; -1 if there is none. */
int64_t set_first_gap(const struct size_set *set, struct range range);
/* The least step above 1 whose multiples in the last stretch are all members; 0 if none is. */
int64_t set_multiple(const struct size_set *set);
/* The least such multiple from which on they all are. */
int64_t set_multiple_from(const struct size_set *set, int64_t step);
/* A member near that size which a person would choose; -1 if the set is empty. */
int64_t set_choose(const struct size_set *set, int64_t size);
/* Whether it is a few sizes, or a narrow band, rather than everything up to a limit. */
bool set_is_pinned(const struct size_set *set);
