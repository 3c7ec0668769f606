/*
 * Symbolic integers. A dim is unknown, a constant, or an interned canonical expression plus a
 * constant. Truth values are dims too: 0, 1, or an expression that is one of the two.
 *
 * Every operation is exact or gives the unknown dim: on an unknown operand (unless the other
 * decides the result), on overflow, and on division by zero. Constants never allocate.
 */
#pragma once

#include "base/arena.h"

enum { EXPR_UNKNOWN, EXPR_CONSTANT };

/* Zeroed, it is unknown. */
struct dim {
    uint32_t expr; /* One of the above, or an index into the pool. */
    int64_t constant;
};

struct dim_pool;
struct dim_pool *dim_pool_new(struct arena *arena);
/* Lowers the steps after which it seeks proofs and short forms only briefly. Results stay true. */
void dim_limit_effort(struct dim_pool *pool, int64_t steps);

#define DIM_UNKNOWN ((struct dim){0})

static inline struct dim dim_const(int64_t value)
{
    return (struct dim){EXPR_CONSTANT, value};
}

static inline bool dim_is_known(struct dim a)
{
    return a.expr != EXPR_UNKNOWN;
}

static inline bool dim_is_const(struct dim a)
{
    return a.expr == EXPR_CONSTANT;
}

/* Whether it is that constant. A truth value is proved when it is 1, refuted when it is 0. */
static inline bool dim_is(struct dim a, int64_t value)
{
    return dim_is_const(a) && a.constant == value;
}

/* Known and of identical form. Different forms may still be equal: ask dim_eq. */
static inline bool dim_same(struct dim a, struct dim b)
{
    return dim_is_known(a) && a.expr == b.expr && a.constant == b.constant;
}

enum symbol_kind {
    SYMBOL_INPUT, /* A free axis of a graph input. */
    SYMBOL_DATA,  /* A size that depends on the data, or that could not be worked out. */
};

struct dim_symbol {
    const char *name;  /* A unique identifier, and no reserved word. */
    const char *label; /* The text it was made from. */
    enum symbol_kind kind;
    struct dim lowest, highest;    /* Inclusive; unknown for no bound. */
    struct dim dim;                /* The symbol itself. */
    const struct formula *formula; /* If float arithmetic on sizes decides it; else NULL. */
};

/* A new symbol, even if the label was used before. */
struct dim dim_new_symbol(struct dim_pool *pool, const char *label, enum symbol_kind kind,
                          struct dim lowest, struct dim highest);
size_t dim_symbol_count(const struct dim_pool *pool);
const struct dim_symbol *dim_symbol_at(const struct dim_pool *pool, size_t index);
/* The symbol's index if `a` is just a symbol, else -1. */
int dim_as_symbol(const struct dim_pool *pool, struct dim a);
bool dim_mentions(const struct dim_pool *pool, struct dim a, size_t symbol);
/* Whether it mentions a symbol of that kind. */
bool dim_depends_on(const struct dim_pool *pool, struct dim a, enum symbol_kind kind);

struct dim dim_add(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_sub(struct dim_pool *pool, struct dim a, struct dim b);
/*
 * total + times*amount for a running total. Its terms stay apart, so that what was added cancels
 * when it is taken away; dim_tidy gives it the usual form.
 */
struct dim dim_tally(struct dim_pool *pool, struct dim total, struct dim amount, int64_t times);
struct dim dim_tidy(struct dim_pool *pool, struct dim total);
struct dim dim_mul(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_product(struct dim_pool *pool, const struct dim *dims, int count);
/* As Python's // and %. A symbolic divisor is taken not to be 0; common factors cancel. */
struct dim dim_floor_div(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_mod(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_ceil_div(struct dim_pool *pool, struct dim a, struct dim b);
/* As C's /. */
struct dim dim_trunc_div(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_min(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_max(struct dim_pool *pool, struct dim a, struct dim b);
/* `a if condition else b`. */
struct dim dim_select(struct dim_pool *pool, struct dim condition, struct dim a, struct dim b);
/* The size that two broadcast to, given that they can; and whether they can. */
struct dim dim_broadcast(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_can_broadcast(struct dim_pool *pool, struct dim a, struct dim b);

/*
 * Truth values. They come out as 0 or 1 whenever that can be proved from the symbols' bounds. No
 * expression is taken to reach 2^62 either way, so min(n, INT64_MAX) is n.
 */
struct dim dim_eq(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_ne(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_le(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_lt(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_divides(struct dim_pool *pool, struct dim divisor, struct dim a);
struct dim dim_and(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_or(struct dim_pool *pool, struct dim a, struct dim b);
struct dim dim_not(struct dim_pool *pool, struct dim a);

/*
 * Tells the pool that a truth value holds on every run that gets this far. Later results may use it
 * (h >= 32 drops a max; a == b settles a broadcast), and then hold only on such runs.
 */
void dim_assume(struct dim_pool *pool, struct dim condition);
/* Later results rest on the symbols' own bounds alone. */
void dim_forget_assumptions(struct dim_pool *pool);

/* Inclusive bounds, INT64_MIN and INT64_MAX standing for none. */
void dim_bounds(struct dim_pool *pool, struct dim a, int64_t *lowest, int64_t *highest);
/* With one value for each symbol, by index. False if unknown, on overflow or on division by 0. */
bool dim_evaluate(struct dim_pool *pool, struct dim a, const int64_t *values, int64_t *result);
/* The same, with shared parts computed once over many calls. Zero `*round` when values change. */
bool dim_evaluate_more(struct dim_pool *pool, struct dim a, const int64_t *values, uint64_t *round,
                       int64_t *result);

/* For messages: Python syntax, "?" when unknown, cut short when very long. */
const char *dim_text(struct dim_pool *pool, struct dim a);
/* NULL where that would be cut short. */
const char *dim_whole_text(struct dim_pool *pool, struct dim a);
/* "[batch,3,224,224]". */
const char *dims_text(struct dim_pool *pool, const struct dim *dims, int count);
