#include "formula.h"

#include <check.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static const char symbol_names[] = "bhwsn";

enum op {
    OR,
    AND,
    EQ,
    NE,
    LE,
    GE,
    LT,
    ADD,
    SUB,
    MUL,
    DIV,
    MOD,
    LEAST,
    MOST,
    BROADCAST,
    CAN,
    CEIL,
    TRUNC
};

static struct dim dim_ge(struct dim_pool *pool, struct dim a, struct dim b)
{
    return dim_le(pool, b, a);
}

enum { SIGN_LEVEL = 6 };

/* A level of 0 is a function. */
static const struct {
    const char *text;
    int level;
    struct dim (*build)(struct dim_pool *, struct dim, struct dim);
} operators[] = {
    [OR] = {"or", 1, dim_or},
    [AND] = {"and", 2, dim_and},
    [EQ] = {"==", 3, dim_eq},
    [NE] = {"!=", 3, dim_ne},
    [LE] = {"<=", 3, dim_le},
    [GE] = {">=", 3, dim_ge},
    [LT] = {"<", 3, dim_lt},
    [ADD] = {"+", 4, dim_add},
    [SUB] = {"-", 4, dim_sub},
    [MUL] = {"*", 5, dim_mul},
    [DIV] = {"//", 5, dim_floor_div},
    [MOD] = {"%", 5, dim_mod},
    [LEAST] = {"min(", 0, dim_min},
    [MOST] = {"max(", 0, dim_max},
    [BROADCAST] = {"broadcast(", 0, dim_broadcast},
    [CAN] = {"can_broadcast(", 0, dim_can_broadcast},
    [CEIL] = {"ceil_div(", 0, dim_ceil_div},
    [TRUNC] = {"trunc_div(", 0, dim_trunc_div},
};

int world_pick(struct world *world, int count)
{
    world->random = world->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((world->random >> 33) % (uint64_t)count);
}

struct dim free_size(struct dim_pool *pool, const char *label)
{
    return dim_new_symbol(pool, label, SYMBOL_INPUT, dim_const(1), DIM_UNKNOWN);
}

struct world *world_new(struct arena *arena, uint64_t seed)
{
    struct world *world = NEW(arena, struct world);
    struct dim last = DIM_UNKNOWN;

    world->pool = dim_pool_new(arena);
    world->random = seed;
    for (int i = 0; i < N_SYMBOLS - 1; i++)
        last = dim_new_symbol(world->pool, (char[]){symbol_names[i], 0}, SYMBOL_INPUT, dim_const(1),
                              DIM_UNKNOWN);
    dim_new_symbol(world->pool, "n", SYMBOL_DATA, dim_const(0), last);
    for (int p = 0; p < N_POINTS; p++) {
        int64_t *point = world->points[p];

        for (int i = 0; i < N_SYMBOLS - 1; i++)
            point[i] = 1 + world_pick(world, p % 3 == 0 ? 3 : p % 3 == 1 ? 9 : 70);
        point[N_SYMBOLS - 1] = world_pick(world, (int)point[N_SYMBOLS - 2] + 1);
    }
    return world;
}

/* In floating point, to share nothing with the code under test. NAN where there is no value. */
static double calculate(enum op op, double a, double b)
{
    const double results[] = {
        [OR] = a != 0 || b != 0,
        [AND] = a != 0 && b != 0,
        [EQ] = a == b,
        [NE] = a != b,
        [LE] = a <= b,
        [GE] = a >= b,
        [LT] = a < b,
        [ADD] = a + b,
        [SUB] = a - b,
        [MUL] = a * b,
        [DIV] = b != 0 ? floor(a / b) : NAN,
        [MOD] = b != 0 ? a - b * floor(a / b) : NAN,
        [LEAST] = fmin(a, b),
        [MOST] = fmax(a, b),
        [BROADCAST] = a == 1 || a == b ? b
                      : b == 1         ? a
                                       : NAN,
        [CAN] = a == b || a == 1 || b == 1,
        [CEIL] = b != 0 ? ceil(a / b) : NAN,
        [TRUNC] = b != 0 ? trunc(a / b) : NAN,
    };

    return results[op];
}

static void apply(struct world *world, enum op op, struct formula *a, const struct formula *b)
{
    a->dim = operators[op].build(world->pool, a->dim, b->dim);
    for (int p = 0; p < N_POINTS; p++) {
        double value = calculate(op, (double)a->values[p], (double)b->values[p]);

        a->is_undefined[p] |= b->is_undefined[p] || isnan(value) || fabs(value) > 1e12;
        a->values[p] = a->is_undefined[p] ? 0 : (int64_t)value;
    }
}

static bool accept(const char **text, const char *token)
{
    *text += strspn(*text, " ");
    if (!starts_with(*text, token))
        return false;
    *text += strlen(token);
    return true;
}

static struct formula number(int64_t value)
{
    struct formula result = {.dim = dim_const(value)};

    for (int p = 0; p < N_POINTS; p++)
        result.values[p] = value;
    return result;
}

static struct formula read_select(struct world *world, const char **text);

static struct formula read_operand(struct world *world, const char **text)
{
    struct formula result = number(0);
    struct formula next;

    for (enum op op = LEAST; op <= TRUNC; op++) {
        if (!accept(text, operators[op].text))
            continue;
        for (result = read_select(world, text); accept(text, ","); apply(world, op, &result, &next))
            next = read_select(world, text);
        ck_assert(accept(text, ")"));
        return result;
    }
    if (accept(text, "(")) {
        result = read_select(world, text);
        ck_assert(accept(text, ")"));
    } else if (accept(text, "-")) {
        next = read_operand(world, text);
        apply(world, SUB, &result, &next);
    } else if (accept(text, "?")) {
        result.dim = DIM_UNKNOWN;
    } else if (isdigit(**text)) {
        result = number(strtoll(*text, (char **)text, 10));
    } else {
        size_t symbol = strcspn(symbol_names, (char[]){*(*text)++, 0});

        if (symbol >= N_SYMBOLS)
            ck_abort_msg("no symbol at %s", *text - 1);
        result.dim = dim_symbol_at(world->pool, symbol)->dim;
        for (int p = 0; p < N_POINTS; p++)
            result.values[p] = world->points[p][symbol % N_SYMBOLS];
    }
    return result;
}

static struct formula read_level(struct world *world, const char **text, int level)
{
    if (level == SIGN_LEVEL)
        return read_operand(world, text);

    struct formula result = read_level(world, text, level + 1);
    for (enum op op = OR; op < LEAST;) {
        if (operators[op].level == level && accept(text, operators[op].text)) {
            struct formula next = read_level(world, text, level + 1);

            apply(world, op, &result, &next);
            op = OR;
        } else {
            op++;
        }
    }
    return result;
}

static struct formula read_select(struct world *world, const char **text)
{
    struct formula result = read_level(world, text, 1);

    if (!accept(text, "if"))
        return result;

    struct formula condition = read_level(world, text, 1);
    ck_assert(accept(text, "else"));
    struct formula other = read_select(world, text);
    result.dim = dim_select(world->pool, condition.dim, result.dim, other.dim);
    for (int p = 0; p < N_POINTS; p++) {
        const struct formula *taken = condition.values[p] ? &result : &other;

        result.values[p] = taken->values[p];
        result.is_undefined[p] = taken->is_undefined[p] || condition.is_undefined[p];
    }
    return result;
}

struct formula formula_read(struct world *world, const char *text)
{
    struct formula result = read_select(world, &text);

    ck_assert_str_eq(text, "");
    return result;
}
