/* The interface that the serving code expects of a model. */
#pragma once

#include "dims/dim.h"
#include "ops/dtype.h"

/* One axis as callers use it: every size from lowest to highest, or else a formula. */
struct contract_dim {
    bool is_any;
    int64_t lowest, highest;
    const char *formula; /* A name, or an expression of names, for dim_parse. */
};

struct contract_name {
    const char *name;
    int64_t lowest, highest;
};

struct contract_property {
    const char *key, *value; /* A NULL value is any. */
};

struct contract_tensor {
    const char *name; /* Or a glob. */
    enum dtype dtype; /* DTYPE_UNKNOWN: any. */
    int rank;         /* -1: any. */
    const struct contract_dim *dims;
    bool has_range; /* Of an input: its elements lie from `lo` to `hi`. */
    double lo, hi;
};

struct contract {
    bool lists_inputs;
    struct contract_tensor *inputs, *outputs;
    struct contract_name *names;
    struct contract_property *metadata;
    size_t n_inputs, n_outputs, n_names, n_metadata;
};

/* Whether the entry is that name, or a glob that matches it. */
bool contract_matches(const struct contract_tensor *entry, const char *name);
/* The entry of that very name, else the last glob that matches it, else NULL. */
const struct contract_tensor *contract_find(const struct contract_tensor *entries, size_t count,
                                            const char *name);
/* The range of a name in `dims`, or NULL. */
const struct contract_name *contract_name(const struct contract *contract, const char *name);
