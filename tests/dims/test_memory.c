/* What a pool remembers of one size must not outlast what it was told of another. */
#include "dims/expr.h"
#include "formula.h"
#include "harness.h"

static bool is_within(struct dim_pool *pool, struct dim a, int64_t highest)
{
    return dim_is(dim_le(pool, a, dim_const(highest)), 1);
}

/* Symbols that are 64 apart share a bit. */
static struct dim size_after(struct dim_pool *pool, int n_between)
{
    while (n_between--)
        free_size(pool, "other");
    return free_size(pool, "b");
}

START_TEST(news_of_one_size_reaches_those_tied_to_it)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = free_size(pool, "a"), b = size_after(pool, _i), c = free_size(pool, "c");

    dim_assume(pool, dim_eq(pool, a, b));
    dim_assume(pool, dim_eq(pool, b, c));
    ck_assert(!is_within(pool, c, 8));
    dim_assume(pool, dim_le(pool, a, dim_const(8)));
    ck_assert(is_within(pool, c, 8));
    dim_forget_assumptions(pool);
    ck_assert(!is_within(pool, c, 8) && !is_within(pool, a, 8));
    ck_assert(!dim_is_const(dim_eq(pool, a, b)));
}
END_TEST

START_TEST(a_confinement_ends_for_all_that_rested_on_it)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = free_size(pool, "a"), b = size_after(pool, _i);
    struct dim count = dim_new_symbol(pool, "n", SYMBOL_DATA, dim_const(0), a);

    dim_assume(pool, dim_eq(pool, a, b));
    ck_assert(!is_within(pool, b, 8) && !is_within(pool, count, 8));
    dim_confine(pool, 0, (struct range){1, 8});
    ck_assert(is_within(pool, b, 8) && is_within(pool, count, 8));
    ck_assert(dim_same(dim_min(pool, a, dim_const(8)), a));
    dim_confine(pool, 0, RANGE_ALL);
    ck_assert(!is_within(pool, b, 8) && !is_within(pool, count, 8));
    ck_assert(!dim_same(dim_min(pool, a, dim_const(8)), a));
}
END_TEST

START_TEST(a_limit_is_decided_by_more_than_bounds_once_more_is_known)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = free_size(pool, "a"), b = free_size(pool, "b");

    ck_assert(!dim_same(dim_min(pool, b, dim_const(8)), b));
    dim_assume(pool, dim_eq(pool, a, b));
    dim_assume(pool, dim_le(pool, a, dim_const(8)));
    ck_assert(dim_same(dim_min(pool, b, dim_const(8)), b));
}
END_TEST

SUITE(memory)
{
    tcase_add_loop_test(tc, news_of_one_size_reaches_those_tied_to_it, 61, 65);
    tcase_add_loop_test(tc, a_confinement_ends_for_all_that_rested_on_it, 61, 65);
    tcase_add_test(tc, a_limit_is_decided_by_more_than_bounds_once_more_is_known);
}
