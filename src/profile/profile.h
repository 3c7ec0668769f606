/* What a model costs to run: work, parameters and memory, node by node. */
#pragma once

#include "format/origin.h"
#include "profile/amounts.h"
#include "shapes/inference.h"

enum metric {
    METRIC_MACS,
    METRIC_ELEMENT_OPS,
    METRIC_PARAMETERS,
    METRIC_PARAMETER_BYTES,
    METRIC_ACTIVATION_BYTES,
    METRIC_COUNT,
};

/* Why a node's work is missing from the totals, in whole or in part. */
enum omission {
    OMISSION_NONE,
    OMISSION_UNKNOWN_OPERATOR,
    OMISSION_NO_MODEL,
    OMISSION_UNKNOWN_SHAPE,
    OMISSION_FAULT,
    OMISSION_UNKNOWN_TRIPS,
    OMISSION_LIGHTER_BRANCH,
    OMISSION_COUNT,
};

/* A node. One in a function has a row for each call, before the row of the call itself. */
struct profile_row {
    const struct node *node;
    const struct call_site *called_from;
    const struct dim *dims;            /* Of the first output. */
    struct amount costs[METRIC_COUNT]; /* Work is for all its runs; unknown if it is not counted. */
    struct amount live_bytes;          /* Of all activations that are held while it runs. */
    int rank;
    enum omission omission : 8;
    int16_t depth;  /* Of nested graphs and calls. */
    bool is_folded; /* Its inputs are all constant, so it need not run with the model. */
};

struct profile {
    struct arena *arena;
    struct dim_pool *pool;
    struct inference *inference;
    struct profile_row *rows; /* In an order in which they can run. */
    size_t n_rows, room;
    struct memory *memory;
    struct amounts amounts;
    const int64_t *values; /* Of the symbols, where the amounts are those of an example. */
    struct dim peak_bytes;
    const struct profile_row *peak_row; /* At the probe sizes; NULL if there are no rows. */
    bool is_peak_exact;                 /* Otherwise it is a lower bound. */
    int64_t *probe;                     /* See profile_gauge. */
    size_t n_probed;
    int last_boosted;
    uint64_t round;
};

struct profile *profile_run(struct model *model, const struct inference_options *options);
/* One of the inference's dims, at `values` if there are any. */
struct dim profile_dim(const struct profile *profile, struct dim dim);
/* Fills in `live_bytes` and the peak. */
void profile_find_peak(struct profile *profile);
/* Frees the rows. The inference stays. */
void profile_release(struct profile *profile);

/*
 * For ranking symbolic amounts: the value with each symbol at the same moderate size, or -1. The
 * symbol `boosted`, unless negative, is much larger.
 */
double profile_gauge(struct profile *profile, struct dim amount, int boosted);
enum { PROFILE_BOOSTED_SYMBOLS = 8 };
/* How many symbols are worth trying so. */
int profile_boosted_count(const struct profile *profile);

/* The rows of one operator type or module, or all of them. */
struct profile_group {
    const char *name;
    int64_t n_nodes;
    int depth; /* Of a module, from 1. */
    struct dim costs[METRIC_COUNT];
    bool is_partial; /* Some work is missing from it. */
};

struct profile_group profile_total(struct profile *profile);
struct profile_group *profile_operators(struct profile *profile, size_t *count);
/* Each module is followed by those within it, and includes them. "" holds the nodes of none. */
struct profile_group *profile_modules(struct profile *profile, int most_depth, size_t *count);
/* NULL if unknown. See node_likely_module. */
const char *profile_module_of(struct module_finder *finder, struct arena *scratch,
                              const struct profile_row *row);
