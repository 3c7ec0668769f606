/* What applies to one model: its configuration file, with the request laid over it. */
#pragma once

#include "lint/contract.h"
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
