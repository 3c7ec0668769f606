/*
 * What values a tensor's elements take. Each is worked out when first asked for, and kept.
 *
 * An extent serves in one of two ways. An enclosure holds every element, up to the rounding within
 * a runtime's kernels, wherever no tensor is empty and no NaN has arisen. A witness holds some
 * element in some real run. An enclosure is a witness too, but a wide one says nothing.
 */
#pragma once

#include "ranges/calls.h"
#include "ranges/stated.h"
#include "shapes/inference.h"
#include "weights/weights.h"

enum extent_kind {
    /* Enclosures: for all inputs in range, and then for particular runs. */
    FOR_ALL,
    FOR_LOWEST, /* Each input that has a range is at its low end throughout. */
    FOR_HIGHEST,
    FOR_NEAREST_ZERO,
    FOR_OBSERVED,
    FOR_BLANK, /* As FOR_NEAREST_ZERO, and the inputs that have no range are 0: a guess. */
    /* Witnesses for any one element that is named. */
    EACH_LOW,
    EACH_HIGH,
    /* Witnesses for some element. */
    SOME_LOW,
    SOME_HIGH,
    SOME_SMALL,
    EXTENT_KINDS,
    ENCLOSURES = EACH_LOW,
};

/* How each element compares with that of an earlier tensor, `base`, broadcast as operands are. */
struct relation {
    enum { UNRELATED, AT_LEAST, AT_LEAST_SQUARE, AT_MOST_INVERSE, IS_MAXIMUM } kind;
    const struct range *base;
    double
        factor; /* It is at least factor * |base| or factor * base^2, or at most factor / |base|. */
};

/* The first elements, in one run in which inputs vary as much as they can. */
struct sample {
    const float *elements;
    uint32_t count;
    bool is_column; /* They go down the first column of the last two axes. */
};

struct range {
    struct extent extents[EXTENT_KINDS];
    /* A witness's finite value nearest 0, before rounding, if float16 cannot hold it; else 0. */
    double beyond_half;
    enum extent_kind beyond_kind;
    bool is_fixed; /* It rests on no input. */
    bool is_free;  /* Its elements can be at EACH_LOW or EACH_HIGH in any combination. */
    bool is_whole;
    bool is_normalised; /* It is a tensor divided by a measure of its own size. */
    /* The constant or the input whose elements these are, each of them, perhaps: */
    bool is_cast, is_rearranged;
    const struct value *source;
    const struct tensor *stored;
    const struct range
        *same; /* An earlier one with the same elements in the same places; or NULL. */
    struct relation relation;
    struct sample sample;
};

enum range_view {
    VIEW_LOCAL, /* Cheap: unless ranges were stated, nothing is known after a layer of weights. */
    VIEW_WHOLE,
    VIEW_HALF, /* As if float were float16. */
    VIEWS,
};

/*
 * With `is_thorough`, or if anything is stated, weights are read again for the sums of their
 * channels.
 */
struct ranges *ranges_open(const struct inference *inference, struct weights *weights,
                           const struct stated *stated, bool is_thorough);
/* Never NULL. */
const struct range *range_at(struct ranges *ranges, enum range_view view, struct site site);
/* False if the whole view can have no witness that far from 0. It works out no range. */
bool range_may_reach(struct ranges *ranges, const struct value *value, double magnitude);
/* The enclosure over all frames. */
struct extent range_enclosure(struct ranges *ranges, enum range_view view,
                              const struct value *value);

struct calls *ranges_calls(const struct ranges *ranges);
const struct inference *ranges_inference(const struct ranges *ranges);
const struct stated *ranges_stated(const struct ranges *ranges);
/* NULL if the value was not observed. */
const struct observed_tensor *ranges_observed(const struct ranges *ranges,
                                              const struct value *value);

/* The indices that every table takes which an integer input looks up; false if there is none. */
bool ranges_valid_indices(struct ranges *ranges, const struct value *input, struct extent *valid);
/* Whether the node runs whatever its operands hold, so that their witnesses apply to it. */
bool ranges_reach_node(struct ranges *ranges, const struct frame *frame, const struct node *node);

/* The witness within `wanted` that is farthest from 0, or -1. A guess counts only on request. */
int range_witness(const struct range *range, struct extent wanted, bool takes_guess);
/* The enclosure for the observed runs if there are any, else for all. */
static inline struct extent range_known(const struct range *range)
{
    return range->extents[FOR_OBSERVED];
}
