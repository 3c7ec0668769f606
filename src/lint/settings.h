/* What applies to one model: its configuration file, with the request laid over it. */
#pragma once

#include "shapes/inference.h"

struct word_list {
    const char **items;
    size_t count;
};

struct rule_setting {
    const char *rule;
    bool is_off;
    enum severity severity; /* SEVERITY_DEFAULT leaves it. */
};

/* Drops a rule's findings at matching nodes and tensors. A NULL glob matches all. */
struct suppression {
    const char *rule, *node, *tensor;
};

/* One axis as callers use it: every size from lowest to highest. */
struct contract_dim {
    bool is_any;
    int64_t lowest, highest;
};

struct contract_tensor {
    const char *name;
    enum dtype dtype; /* DTYPE_UNKNOWN: any. */
    int rank;         /* -1: any. */
    const struct contract_dim *dims;
};

/* The interface that the serving code expects. */
struct contract {
    bool lists_inputs;
    struct contract_tensor *inputs, *outputs;
    size_t n_inputs, n_outputs;
};

struct settings {
    struct inference_options sizes;
    struct word_list targets;   /* "NAME" or "NAME@VERSION" */
    struct word_list select;    /* Empty: all. */
    struct rule_setting *rules; /* Later entries win. */
    struct suppression *suppressions;
    size_t n_rules, n_suppressions;
    struct contract contract;
    bool skip_weights;
    bool is_excluded;
};
