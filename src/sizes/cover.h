/* Whether a model works at every size in some ranges. */
#pragma once

#include "sizes/sizes.h"

enum cover {
    COVER_PROVED, /* By all the demands that are known. */
    COVER_FAILS,
    COVER_OPEN,
};

/*
 * The marked symbols take every size in their domains, and the others whatever size suits. Sets
 * `blamed` to the demand that fails or stays open. For a failure it fills in the values that
 * matter: start with none.
 */
enum cover sizes_cover(struct sizes *sizes, const bool *is_marked, int64_t *values,
                       const struct demand **blamed);
/* One of four sizes at the ends of the range: the two ends come first. */
int64_t range_near_end(struct range range, unsigned which);
