/*
 * The inside of dims, for src/dims and the size solver.
 *
 * An expression is a sum of atoms with integer coefficients, or one atom. Products stay factored:
 * they print as people write them, cancel without polynomial division, and cannot blow up.
 */
#pragma once

#include "base/names.h"
#include "dims/dim.h"
#include "dims/range.h"

enum {
    MAX_OPERANDS = 64, /* Terms of a sum, factors of a product. */
    MAX_DEPTH = 48,
    MAX_WEIGHT = 4096,
    MAX_RECALLED = 16, /* The latest assumptions, from which comparisons are deduced. */
};

enum expr_kind {
    KIND_NONE, /* What expr_kind gives for anything but an expression with no constant added. */
    KIND_SYMBOL,
    KIND_SUM,     /* Each operand is an atom, with its coefficient in `constant`. */
    KIND_PRODUCT, /* Of two or more primitive factors, sorted. */
    KIND_DIV,     /* Rounds down. A constant divisor is at least 2. */
    KIND_MOD,     /* The divisor is symbolic: by a constant, it is x - c*(x//c). */
    /* Choices: the value is one of the first two operands. */
    KIND_MIN,
    KIND_MAX,
    KIND_BROADCAST,
    KIND_SELECT, /* The first if the third holds. */
    /* Truth values. The first three compare one operand with 0. */
    KIND_GE,
    KIND_EQ,
    KIND_NE,
    KIND_AND,
    KIND_OR,
};

struct expr {
    enum expr_kind kind;
    int count;
    const struct dim *operands;
    uint32_t symbol;
    uint16_t depth, weight; /* The weight is the size it has when written out. */
    uint8_t symbol_kinds;   /* A bit for each enum symbol_kind that it mentions. */
    uint64_t symbol_bits; /* Bit i % 64 for each symbol i that it, or a symbol's bound, mentions. */
    struct range assumed;
    struct dim replacement; /* What it was assumed to equal. */
    /* Each of these stands while its stamp does: see pool_holds. */
    struct range range;
    struct dim resolved;
    int64_t value;
    uint32_t range_epoch, resolved_epoch;
    uint64_t value_round;
};

struct dim_pool {
    struct arena *arena;
    struct names keys; /* Expression i has the key with id i - FIRST_EXPR. */
    struct expr **exprs;
    uint32_t n_exprs;
    struct dim_symbol **symbols;
    size_t n_symbols;
    struct names symbol_names;
    uint32_t *name_uses; /* By name id. */
    struct names formula_keys;
    struct dim *formula_symbols; /* By id in `formula_keys`. */
    struct memo *memos;
    struct dim recalled[MAX_RECALLED];
    size_t n_assumptions;
    uint32_t epoch;          /* Changes whenever what is assumed does. */
    uint32_t changed_at[64]; /* By symbol bit: the epoch of the latest news of that symbol. */
    uint64_t related;        /* Bits of the symbols that an assumption ties to others. */
    uint64_t intricate;      /* Those of which more than a bound is assumed. */
    uint64_t round;          /* Of evaluation. */
    int nesting;
    int64_t fuel, fuel_left; /* For the operation at hand, and for all. */
};

enum { FIRST_EXPR = EXPR_CONSTANT + 1 };

static inline bool dim_is_symbolic(struct dim a)
{
    return a.expr >= FIRST_EXPR;
}

/* Its constant is not one of those near the limits of int64, which stand for "to the end". */
static inline bool dim_is_ordinary(struct dim a)
{
    return a.constant > INT32_MIN && a.constant < INT32_MAX;
}

static inline struct dim dim_of(uint32_t expr)
{
    return (struct dim){expr, 0};
}

static inline struct expr *expr_at(const struct dim_pool *pool, uint32_t expr)
{
    return pool->exprs[expr - FIRST_EXPR];
}

static inline enum expr_kind expr_kind(const struct dim_pool *pool, struct dim a)
{
    return dim_is_symbolic(a) && !a.constant ? expr_at(pool, a.expr)->kind : KIND_NONE;
}

static inline bool expr_is_choice(const struct expr *expr)
{
    return expr->kind >= KIND_MIN && expr->kind <= KIND_SELECT;
}

static inline bool expr_is_comparison(enum expr_kind kind)
{
    return kind >= KIND_GE && kind <= KIND_NE;
}

/* The divisor of a division by a constant, else 0. */
static inline int64_t expr_divisor(const struct expr *expr)
{
    return expr->kind == KIND_DIV && dim_is_const(expr->operands[1]) ? expr->operands[1].constant
                                                                     : 0;
}

static inline int dim_weight(const struct dim_pool *pool, struct dim a)
{
    return dim_is_symbolic(a) ? expr_at(pool, a.expr)->weight : 0;
}

static inline uint64_t dim_symbol_bits(const struct dim_pool *pool, struct dim a)
{
    return dim_is_symbolic(a) ? expr_at(pool, a.expr)->symbol_bits : 0;
}

static inline struct dim dim_plus(struct dim a, int64_t amount)
{
    return dim_is_known(a) && checked_add(a.constant, amount, &a.constant) ? a : DIM_UNKNOWN;
}

/* Whether what was worked out at that epoch, from those symbols, is still the best known. */
static inline bool pool_holds(const struct dim_pool *pool, uint32_t epoch, uint64_t symbol_bits)
{
    for (uint64_t rest = epoch == pool->epoch ? 0 : symbol_bits; rest; rest &= rest - 1)
        if (pool->changed_at[__builtin_ctzll(rest)] > epoch)
            return false;
    return epoch;
}

/* pool.c */

/* As given, with no simplification. Unknown if an operand is, or past a limit. */
struct dim expr_intern(struct dim_pool *pool, enum expr_kind kind, const struct dim *operands,
                       int count);
struct dim expr_pair(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b);
bool expr_mentions(const struct dim_pool *pool, struct dim a, uint32_t atom);
/* Whether any part is of a kind from `first` to `last`. */
bool dim_has_kind(const struct dim_pool *pool, struct dim a, enum expr_kind first,
                  enum expr_kind last);
/* The canonical order: by expression, then by constant. */
void dims_sort(struct dim *dims, int count);

typedef struct dim dim_operation(struct dim_pool *pool, struct dim a, struct dim b);
/* Runs an operation on known operands, or recalls its result. */
struct dim pool_apply(struct dim_pool *pool, dim_operation *operation, struct dim a, struct dim b);
/* Work that may recurse lies between these two, and does what is optional only if pool_may_try. */
void pool_enter(struct dim_pool *pool);
void pool_leave(struct dim_pool *pool);
bool pool_may_try(const struct dim_pool *pool);

/* sum.c: a sum being worked on. */

struct term {
    uint32_t atom;
    int64_t times;
};

struct sum {
    bool is_unknown;
    int count;
    int64_t constant;
    struct term terms[MAX_OPERANDS]; /* Sorted by atom; no coefficient is 0 or INT64_MIN. */
};

/* Plain assignment would copy all the room for terms. */
void sum_copy(struct sum *to, const struct sum *from);
void sum_start(const struct dim_pool *pool, struct sum *sum, struct dim a);
void sum_add(const struct dim_pool *pool, struct sum *sum, struct dim a, int64_t times);
struct dim sum_finish(struct dim_pool *pool, const struct sum *sum);
/* The same, with no common factor taken out. */
struct dim sum_list(struct dim_pool *pool, const struct sum *sum);
/* The coefficient of an atom; 0 if it is absent. */
int64_t sum_times(const struct sum *sum, uint32_t atom);
/* The greatest common divisor of the coefficients; 0 if there are none. */
int64_t sum_gcd(const struct sum *sum);
/* The same with the sign of the first; 1 if there are none. */
int64_t sum_content(const struct sum *sum);
/* Not by 0. */
void sum_scale(struct sum *sum, int64_t times);
/* The coefficients must be multiples of the divisor; the constant is rounded down. */
void sum_divide(struct sum *sum, int64_t divisor);
/* With the atom of one term replaced. */
struct dim sum_with(struct dim_pool *pool, const struct sum *sum, int index, struct dim value);
/* Rewrites x//c + y as (x + c*y)//c if there is just one such term: leaves the top, returns c. */
int64_t sum_as_quotient(const struct dim_pool *pool, struct sum *sum);
/* a + b*times, with no rewriting. */
struct dim dim_add_scaled(struct dim_pool *pool, struct dim a, struct dim b, int64_t times);
/* For symbolic a = scale*p + a.constant: p, whose coefficients are coprime and start positive. */
struct dim dim_primitive(struct dim_pool *pool, struct dim a, int64_t *scale);

/* add.c: sum_finish, after looking for a shorter form. */
struct dim sum_simplify(struct dim_pool *pool, struct sum *sum);

/* stairs.c: makes one term of several quotients of one dividend. False if it finds none. */
bool sum_merge_quotients(struct dim_pool *pool, struct sum *sum);

/* product.c: a product being worked on. */

struct product {
    bool is_unknown;
    int count;
    int64_t times;
    struct dim factors[MAX_OPERANDS];
};

void product_start(struct dim_pool *pool, struct product *product, struct dim a);
void product_multiply(struct dim_pool *pool, struct product *product, struct dim a);
struct dim product_finish(struct dim_pool *pool, struct product *product);
/* False if it is not there. */
bool product_remove(struct product *product, struct dim factor);
/* Moves the symbolic factors that both have into `common`. */
void product_cancel(struct product *a, struct product *b, struct product *common);
/* a/b if b is plainly a factor of a, else unknown. */
struct dim dim_exact_quotient(struct dim_pool *pool, struct dim a, struct dim b);
/* Adds times*atom, with a product's first factor that is a sum multiplied out. False for none. */
bool sum_add_distributed(struct dim_pool *pool, struct sum *sum, struct dim atom, int64_t times);

/* chain.c: the associative, commutative and idempotent kinds, kept as sorted chains of pairs. */

struct chain {
    int count;
    struct dim items[2 * MAX_DEPTH + 2];
};

/* Appends the operands of a chain of that kind; anything else is a chain of one. */
void chain_gather(const struct dim_pool *pool, enum expr_kind kind, struct dim a,
                  struct chain *chain);
/* Whether `b` adds nothing beside `a`. */
typedef bool chain_absorbs(struct dim_pool *pool, struct dim a, struct dim b);
void chain_merge(struct dim_pool *pool, enum expr_kind kind, struct dim a, struct dim b,
                 chain_absorbs *absorbs, struct chain *chain);
struct dim chain_finish(struct dim_pool *pool, enum expr_kind kind, struct chain *chain);

/* choice.c: the truth value under which a choice is its first operand. */
struct dim choice_condition(struct dim_pool *pool, const struct expr *choice);

/* logic.c */

/* Any dim as a truth value: whether it is not 0. */
struct dim truth_of(struct dim_pool *pool, struct dim a);
/* True only if that is proved. */
bool truth_implies(struct dim_pool *pool, struct dim a, struct dim b);
/* 0 or 1 if the assumptions decide it; else itself. */
struct dim truth_recall(struct dim_pool *pool, struct dim a);

/* bounds.c */

struct range dim_range(struct dim_pool *pool, struct dim a);
/* A constant if its bounds meet; else itself. */
struct dim dim_settle(struct dim_pool *pool, struct dim a);

/* assume.c */

/* Built again with all that has been assumed since, so that equal things look alike. */
struct dim dim_resolve(struct dim_pool *pool, struct dim a);
/* Until it is called again with RANGE_ALL, bounds hold only while the symbol is in this range. */
void dim_confine(struct dim_pool *pool, uint32_t symbol, struct range range);

/* copy.c */

/* The expression's own operation, applied to what `map` makes of each operand. */
typedef struct dim dim_mapping(struct dim_pool *pool, struct dim a, void *data);
struct dim expr_rebuild(struct dim_pool *pool, const struct expr *expr, dim_mapping *map,
                        void *data);

struct copier {
    const struct dim_pool *from;
    const struct dim *symbols; /* What each symbol becomes, by index. */
    struct dim *copies;
};

/* For the expressions that `from` holds now. */
struct copier copier_start(const struct dim_pool *from, const struct dim *symbols);
struct dim dim_copy(struct dim_pool *pool, struct dim a, void *copier);
