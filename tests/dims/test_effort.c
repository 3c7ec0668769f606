#include "dims/dim.h"
#include "harness.h"

START_TEST(a_pool_that_has_given_up_still_gives_true_sizes)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = dim_new_symbol(pool, "a", SYMBOL_INPUT, dim_const(0), DIM_UNKNOWN);
    struct dim b = dim_new_symbol(pool, "b", SYMBOL_INPUT, dim_const(0), DIM_UNKNOWN);

    dim_limit_effort(pool, 0);

    struct dim entry = dim_floor_div(pool, a, dim_const(2));
    struct dim size = dim_select(pool, dim_eq(pool, entry, dim_const(0)), b, entry);
    struct dim least = dim_min(pool, size, dim_add(pool, a, b));
    for (int64_t i = 0; i < 36; i++) {
        int64_t values[] = {i / 6, i % 6}, got;

        ck_assert(dim_evaluate(pool, least, values, &got));
        ck_assert_int_eq(got, values[0] < 2 ? values[1] : values[0] / 2);
    }
}
END_TEST

SUITE(effort)
{
    tcase_add_test(tc, a_pool_that_has_given_up_still_gives_true_sizes);
}
