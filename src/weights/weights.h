/* What the elements of each stored tensor come to. Payloads are streamed once, for all rules. */
#pragma once

#include "base/workers.h"
#include "model/model.h"

/* For reading the weights. */
struct scan_options {
    int threads; /* For a large file; 0 or 1 stays on the calling thread. */
    void (*progress)(void *data, uint64_t done, uint64_t total);
    void *progress_data;
};

/* Some of a tensor's elements. */
struct tally {
    uint64_t count, first; /* `first` is an index into the flattened tensor. */
};

/* Shorter runs of zero bytes are not recorded. */
enum { ZERO_RUN_BYTES = 4096 };

struct zero_runs {
    uint64_t count, bytes;   /* Of all the runs. */
    uint64_t offset, length; /* Of the longest, in bytes. */
};

struct tensor_stats {
    bool is_known;  /* False, and all else zero, for strings and what is unreadable or skipped. */
    bool has_range; /* Some element is finite. */
    double lowest, highest;          /* Of the finite elements. */
    int64_t int_lowest, int_highest; /* Exact, for integer types. uint64 is held at INT64_MAX. */
    struct tally nans, infinities;
    bool has_positive_infinity, has_negative_infinity;
    struct zero_runs zeros;
};

/* Takes a finite element into the range. `integer` is 0 for floating types. */
void stats_widen(struct tensor_stats *stats, double real, int64_t integer);

/* Reads nothing yet. With `skips_large`, only small payloads are ever read. */
struct weights *weights_open(struct arena *arena, const struct model *model,
                             struct scan_options options, bool skips_large);

/* Scans them all now, on other threads while this one does something that needs none of them. */
void weights_scan(struct weights *weights, struct errand meanwhile);
/* Without that, the first call for a large tensor scans them all. */
struct tensor_stats weights_stats(struct weights *weights, const struct tensor *tensor);
/* Whether that was ever asked of a tensor whose data cannot be read. */
bool weights_were_missed(const struct weights *weights);

/*
 * A second look at a tensor whose statistics are known, an element at a time: the elements from
 * `from` to `to`, or with `by_magnitude` those whose magnitude is. NaN is never among them.
 */
struct interval {
    double from, to;
    bool by_magnitude;
};
struct tally weights_find(struct weights *weights, const struct tensor *tensor,
                          struct interval interval, double *first_value);
/* Elements from `first` on, which exist, of a readable tensor of 16-bit or 32-bit floats. */
void weights_read(struct weights *weights, const struct tensor *tensor, uint64_t first,
                  size_t count, float *out);
