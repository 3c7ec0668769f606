/* From conditions to sets and constraints, and their words. */
#include "formula.h"
#include "harness.h"
#include "sizes/pinned.h"
#include "sizes/search.h"
#include "sizes/words.h"

enum { MOST_CONDITIONS = 4, H = 1 };

/* Records the formulas as inference would. NULL ends them. */
static struct sizes *solve(struct world *world, const char *const *texts)
{
    static const struct node node;
    struct arena *arena = test_arena();
    struct inference *inference = NEW(arena, struct inference);

    *inference = (struct inference){.arena = arena, .pool = world->pool};
    for (; *texts; texts++) {
        struct dim holds = formula_read(world, *texts).dim;

        *PUSH(arena, inference->conditions, inference->n_conditions) =
            (struct condition){.holds = holds, .node = &node};
        dim_assume(world->pool, holds);
    }
    return sizes_solve(inference);
}

static const struct {
    const char *conditions[MOST_CONDITIONS + 1], *want;
} cases[] = {
    {{"h >= 3", "(h-2)//2 >= 3", "h//32 >= 1"}, "h: at least 32"},
    {{"s <= 1024", "s <= 512"}, "s: 1 to 512"},
    {{"b == 1"}, "b: only 1"},
    {{"can_broadcast((s+1)//2,150)"}, "s: 1, 2, 299 or 300"},
    {{"h%2 == 0", "h//2%2 == 0", "w%4 == 0"}, "h and w: multiples of 4"},
    {{"h%32 == 0", "h >= 50", "h <= 1000"}, "h: multiples of 32, from 64 to 992"},
    {{"h%32 == 0", "h <= 70"}, "h: 32 or 64"},
    {{"h%8 == 1", "h >= 2"}, "h: 1 more than a multiple of 8, from 9"},
    {{"h%2 == 1", "h <= 100"}, "h: odd sizes, up to 99"},
    {{"h%8 == 1 or h%8 == 3"}, "h: 1 or 3 modulo 8"},
    {{"h%2 == 0", "(h+7)//8 == 4*((h+31)//32)"},
     "h: multiples of 32 always work (exactly: 26, 28, 30 or 0 modulo 32, from 26)"},
    {{"can_broadcast((h+3)//4,4*((h+15)//16))"},
     "h: multiples of 16 always work (exactly: 1 to 4; or 13 to 15 or 0 modulo 16, from 13)"},
    {{"h%4096 == 0"}, "h: multiples of 4096"},
    /* No straight lines. */
    {{"(h//16)*(h//16) == 196"}, "h: 224 to 239"},
    {{"s*s <= 1000000"}, "s: 1 to 1000"},
    {{"12%b == 0"}, "b: 1 to 4, 6 or 12"},
    /* What has no simple set stays as it is. */
    {{"h*h%7 == 2", "h >= 9"}, "h: at least 9 | h*h%7 == 2"},
    {{"h%100003 == 0"}, "h%100003 == 0"},
    /* Several symbols. */
    {{"b+s <= 256", "s <= 200", "b+s <= 128"}, "s: 1 to 200 | b+s <= 128"},
    {{"b*s == 8", "b == 1"}, "b: only 1 | s: only 8"},
    {{"can_broadcast(h,b+s)", "h == b+s"}, "b+s == h"},
    {{"h*w == 49*(h//7)*(w//7)"}, "h and w: multiples of 7"},
    {{"n <= 5"}, ""},
    {{"h%2 == 0", "(h+1)%4 == 0"}, "none"},
    {{"h*w == 7", "h%2 == 0", "h != 2 and h != 4 and h != 6"}, "none"},
};

START_TEST(solves)
{
    struct sizes *sizes = solve(world_new(test_arena(), 0), cases[_i].conditions);
    struct buffer text = {.arena = test_arena()};
    size_t count;
    const struct size_rule *rules = sizes_rules(sizes, &count);

    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%s", i ? " | " : "", rules[i].text);
    ck_assert_str_eq(sizes->conflict.count ? "none" : buffer_text(&text), cases[_i].want);
}
END_TEST

static const struct {
    const char *condition;
    bool is_pinned;
} pins[] = {
    {"h == 8", true},    {"can_broadcast(h,2)", true},       {"h//32 == 7", true},
    {"h <= 8", false},   {"h >= 32 and h <= 1024", false},   {"can_broadcast((h+31)//32,3)", true},
    {"h%2 == 0", false}, {"h%32 == 0 and h <= 1024", false},
};

START_TEST(tells_a_traced_size_from_a_limit)
{
    struct sizes *sizes = solve(world_new(test_arena(), 0), WORDS(pins[_i].condition));

    ck_assert_int_eq(sizes_pin(sizes, H) != NULL, pins[_i].is_pinned);
}
END_TEST

static const struct {
    const char *condition;
    int64_t h, w;
} repairs[] = {
    {"(h+7)//8%4 == 0 and w <= 64", 128, 64},
    {"(h//16)*(w//16) == 196", 224, 224},
    {"(h//8)*(w//8) == 143", 88, 104},
    {"h == 2*w", 100, 50},
};

START_TEST(finds_sizes_that_work)
{
    struct sizes *sizes = solve(world_new(test_arena(), 0), WORDS(repairs[_i].condition));
    int64_t values[] = {1, 100, 100, 1};

    ck_assert(sizes_repair(sizes, values));
    ck_assert_int_eq(values[H], repairs[_i].h);
    ck_assert_int_eq(values[H + 1], repairs[_i].w);
}
END_TEST

static const char *random_size(struct world *world, int depth)
{
    static const char *const forms[] = {"(%s+%d)", "(%s-%d)",  "(%s//%d)",     "(%s//%d)",
                                        "(%s*%d)", "(%s%%%d)", "min(%s,9*%d)", "max(%s,5*%d)"};
    static const char *const pairs[] = {"(%s+%s)", "(%s-%s)", "(%s*%s)", "min(%s,%s)",
                                        "(%s//(%s*0+h))"};

    if (depth == 0)
        return world_pick(world, 12) ? "h" : "w";

    const char *first = random_size(world, depth - 1);
    if (world_pick(world, 5) == 0)
        return formatted(pairs[world_pick(world, ARRAY_LEN(pairs))], first,
                         random_size(world, depth - 1));
    return formatted(forms[world_pick(world, ARRAY_LEN(forms))], first, 2 + world_pick(world, 7));
}

static bool is_allowed(struct sizes *sizes, const int64_t *point)
{
    bool allowed = !sizes->conflict.count;

    for (size_t i = 0; i < sizes->n_symbols; i++)
        allowed &= set_has(&sizes->symbols[i].set, point[i]);
    for (size_t i = 0; i < sizes->constraints.count; i++)
        allowed &= demand_is_met(sizes->pool, sizes->constraints.items[i], point);
    return allowed;
}

static void check_random_conditions(struct world *world)
{
    static const char *const comparisons[] = {"==", "!=", "!=", "<=", ">="};
    const char *texts[MOST_CONDITIONS] = {0};
    const char *all = "1";

    for (int p = 0; p < N_POINTS; p += 4)
        world->points[p][H] = 1 + world_pick(world, p % 8 ? 300 : 100000);
    for (int i = world_pick(world, MOST_CONDITIONS - 1); i >= 0; i--) {
        const char *left = random_size(world, 1 + world_pick(world, 3));
        const char *comparison = comparisons[world_pick(world, ARRAY_LEN(comparisons))];

        texts[i] =
            formatted("%s %s %s", left, comparison, random_size(world, world_pick(world, 4)));
        all = formatted("%s and %s", texts[i], all);
    }

    struct formula truth = formula_read(world, all);
    struct sizes *sizes = solve(world, texts);
    for (int p = 0; p < N_POINTS; p++)
        if (!truth.is_undefined[p] && is_allowed(sizes, world->points[p]) != truth.values[p])
            ck_abort_msg("%s is %" PRId64 " at %s", all, truth.values[p],
                         text_of_ints(test_arena(), world->points[p], N_SYMBOLS));
}

START_TEST(solutions_are_exact)
{
    enum { ROUNDS = 100 };

    for (int round = 0; round < ROUNDS; round++)
        check_random_conditions(world_new(test_arena(), (uint64_t)_i * ROUNDS + (uint64_t)round));
}
END_TEST

SUITE(solver)
{
    ADD_TABLE(solves, cases);
    ADD_TABLE(tells_a_traced_size_from_a_limit, pins);
    ADD_TABLE(finds_sizes_that_work, repairs);
    tcase_add_loop_test(tc, solutions_are_exact, 0, 6);
}
