/* The main graph as a tree of modules, with the copies of a repeated layer known as such. */
#pragma once

#include "picture/picture.h"

struct module {
    const char *name; /* Its whole path. NULL for a run of nodes that only follow each other. */
    struct module *parent;
    struct module **children;
    const struct node **nodes; /* All that lie within it, in order. */
    uint32_t n_children, n_nodes;
    uint32_t id;
    uint32_t n_copies; /* Itself and those like it that follow; 0 for one of those. */
    const struct module *last_copy;
    bool is_open;
};

struct modules {
    struct module *root;
    uint32_t count;
    /* By node id. */
    struct module **home;      /* The innermost; NULL for a node that is left out. */
    const struct node **first; /* In a later copy, its like in the first; else NULL. */
};

/* Leaves out what the inputs' values do not reach: shape arithmetic, and work on weights. */
struct modules modules_of(const struct picture *picture);
