/* What applies to one model: its configuration file, with the request laid over it. */
#pragma once

#include "lint/contract.h"
#include "ranges/stated.h"
#include "shapes/inference.h"

struct rule_setting {
    const char *rule;
    bool is_off;
    enum severity severity; /* SEVERITY_DEFAULT leaves it. */
};

/* Drops a rule's findings at matching nodes and tensors. A NULL glob matches all. */
struct suppression {
    const char *rule, *node, *tensor;
};

/* An axis of an input shape that has a name among its sizes. Only `fix` takes those. */
struct named_axis {
    const char *input;
    int axis, rank;
    const char *name; /* NULL if the axis is given `size`. */
    int64_t size;
};

struct settings {
    struct named_axis *named_axes;
    size_t n_named_axes;
    struct inference_options sizes;
    struct word_list targets;   /* "NAME" or "NAME@VERSION" */
    struct word_list select;    /* Empty: all. */
    struct rule_setting *rules; /* Later entries win. */
    struct suppression *suppressions;
    size_t n_rules, n_suppressions;
    struct contract contract;
    struct stated stated;
    bool skip_weights;
    bool is_excluded;
};
