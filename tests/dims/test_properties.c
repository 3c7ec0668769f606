/* Random expressions keep their value through simplification, assumptions and printing. */
#include "dims/printer.h"
#include "formula.h"
#include "harness.h"

enum { SEEDS = 8, WORLDS = 150, FORMULAS = 8 };

#define PICK(world, list) (list)[world_pick(world, ARRAY_LEN(list))]

static const char *random_number(struct world *world, int depth);

static const char *random_truth(struct world *world, int depth)
{
    static const char *const comparisons[] = {"==", "==", "!=", "<=", "<", ">="};
    bool is_compound = depth > 1 && world_pick(world, 4) == 0;
    const char *a = (is_compound ? random_truth : random_number)(world, depth - 1);
    const char *b = (is_compound ? random_truth : random_number)(world, depth - 1);

    if (is_compound)
        return formatted("(%s %s %s)", a, world_pick(world, 2) ? "and" : "or", b);
    if (world_pick(world, 6) == 0)
        return formatted("can_broadcast(%s,%s)", a, b);
    return formatted("(%s %s %s)", a, PICK(world, comparisons), b);
}

static const char *random_number(struct world *world, int depth)
{
    static const char *const leaves[] = {"h", "h", "h", "h", "w", "w",
                                         "s", "b", "n", "1", "2", "3"};
    static const char *const constants[] = {"1", "2", "2", "2",  "3", "4",
                                            "6", "7", "8", "-1", "-2"};
    static const char *const infixes[] = {"+", "+", "-", "-", "*", "*", "//", "//", "%"};
    static const char *const calls[] = {"min",       "max",      "min",      "max",
                                        "broadcast", "ceil_div", "trunc_div"};

    if (depth <= 0 || world_pick(world, 8) == 0)
        return PICK(world, leaves);

    int form = world_pick(world, 16);
    const char *a = random_number(world, depth - 1);
    const char *b = world_pick(world, 2) ? PICK(world, constants) : random_number(world, depth - 1);
    if (form == 0)
        return random_truth(world, depth);
    if (form == 1)
        return formatted("(%s if %s else %s)", a, random_truth(world, depth - 1), b);
    if (form < 6)
        return formatted("%s(%s,%s)", PICK(world, calls), a, b);
    return formatted("(%s%s%s)", a, PICK(world, infixes), b);
}

struct trial {
    struct world *world;
    const char *assumed;
    bool is_excluded[N_POINTS];
};

/* NULL if it has abbreviations, which the reader does not know. */
static const char *whole_text(struct dim_pool *pool, struct dim a)
{
    struct dim_printer *printer = dim_printer_new(pool);
    const char *text = dim_print(printer, a);
    size_t count;

    dim_printer_abbreviations(printer, &count);
    return count ? NULL : text;
}

static void check_formula(struct trial *trial, const char *text, const struct formula *formula)
{
    struct dim_pool *pool = trial->world->pool;
    const char *printed = whole_text(pool, formula->dim);
    struct formula again = printed ? formula_read(trial->world, printed) : *formula;
    int64_t lowest;
    int64_t highest;

    dim_bounds(pool, formula->dim, &lowest, &highest);
    for (int p = 0; p < N_POINTS && dim_is_known(formula->dim); p++) {
        const int64_t *point = trial->world->points[p];
        int64_t want = formula->values[p];
        int64_t got = 0;

        if (trial->is_excluded[p] || formula->is_undefined[p])
            continue;
        if (!dim_evaluate(pool, formula->dim, point, &got) || got != want || want < lowest ||
            want > highest || (!again.is_undefined[p] && again.values[p] != want))
            ck_abort_msg("given%s, %s became %s (%" PRId64 " to %" PRId64 "): at %s, %" PRId64
                         " for %" PRId64,
                         trial->assumed, text, dim_text(pool, formula->dim), lowest, highest,
                         text_of_ints(test_arena(), point, N_SYMBOLS), got, want);
    }
}

static void assume_something(struct trial *trial)
{
    const char *text = random_truth(trial->world, 2 + world_pick(trial->world, 2));
    struct formula condition = formula_read(trial->world, text);

    check_formula(trial, text, &condition);
    dim_assume(trial->world->pool, condition.dim);
    trial->assumed = formatted("%s %s", trial->assumed, text);
    for (int p = 0; p < N_POINTS; p++)
        trial->is_excluded[p] |= condition.is_undefined[p] || !condition.values[p];
}

START_TEST(values_survive)
{
    for (int round = 0; round < WORLDS; round++) {
        struct arena arena = {0};
        struct trial trial = {.world = world_new(&arena, (uint64_t)_i * WORLDS + (uint64_t)round),
                              .assumed = ""};

        for (int i = 0; i < FORMULAS; i++) {
            const char *text = random_number(trial.world, 2 + world_pick(trial.world, 4));
            struct formula formula = formula_read(trial.world, text);

            check_formula(&trial, text, &formula);
            if (round % 2 && i % 3 == 0)
                assume_something(&trial);
        }
        arena_free(&arena);
    }
}
END_TEST

SUITE(properties)
{
    tcase_add_loop_test(tc, values_survive, 0, SEEDS);
}
