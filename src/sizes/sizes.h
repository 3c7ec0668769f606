/*
 * Which input sizes a model accepts: the solution of the conditions that inference recorded.
 *
 * The conditions on one symbol become its exact set. Whatever ties symbols together, or has no
 * periodic solution, stays a constraint. Conditions that rest on the data exclude no size.
 */
#pragma once

#include "sizes/demand.h"
#include "sizes/set.h"

enum { SIZES_EFFORT = 20000000 };

struct size_symbol {
    const char *name, *label;
    struct range domain; /* From 1 up, unless a range was asked for. */
    struct size_set set;
    struct demands because;     /* What makes the set less than the domain; none is redundant. */
    struct demands constraints; /* Those that mention it. */
};

struct sizes {
    struct arena *arena;
    const struct inference *inference;
    struct dim_pool *pool;       /* Its own, with just the input symbols. */
    struct size_symbol *symbols; /* With the indices that they have in the inference's pool. */
    size_t n_symbols;
    struct demands constraints;
    struct demands conflict;          /* If no size works: demands that cannot all be met. */
    const struct node *incomplete_at; /* A node whose demands are not all known; may be NULL. */
    struct simple_rules *simple;      /* See sizes_simple_rules. Copies share it. */
    int64_t *values;                  /* Scratch: one for each symbol. */
    int64_t effort;                   /* The steps left for scanning. */
};

struct sizes *sizes_solve(const struct inference *inference);
/* The same with 0 written for one symbol, which the conditions themselves do not vouch for. */
struct sizes *sizes_solve_at_zero(const struct inference *inference, uint32_t symbol);
/* A copy with the same sets and other constraints. */
struct sizes *sizes_with_constraints(const struct sizes *sizes, struct demands constraints);
