/* Names, abbreviations, and the limits that keep everything small. */
#include "dims/printer.h"
#include "formula.h"
#include "harness.h"

START_TEST(labels_become_unique_identifiers)
{
    static const char *const names[][2] = {
        {"batch", "batch"},
        {"batch", "batch_2"},
        {"batch_2", "batch_2_2"},
        {"past + sequence", "past_sequence"},
        {"2d", "dim2d"},
        {"max", "max_"},
        {"if", "if_"},
        {"\xe9\xab\x98", "dim"},
        {"", "dim_2"},
        {"\033[2J", "dim2J"},
    };
    struct dim_pool *pool = dim_pool_new(test_arena());

    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        ck_assert_str_eq(dim_text(pool, free_size(pool, names[i][0])), names[i][1]);
        ck_assert_str_eq(dim_symbol_at(pool, i)->label, names[i][0]);
    }
}
END_TEST

/* Written out, it doubles in length with each step. */
static struct dim doubling(struct dim_pool *pool, struct dim a, struct dim b, int steps)
{
    for (int i = 0; i < steps; i++)
        a = dim_mul(pool, dim_add(pool, a, dim_const(1)), dim_add(pool, a, b));
    return a;
}

START_TEST(long_parts_are_abbreviated)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = free_size(pool, "e1");
    struct dim big = doubling(pool, a, free_size(pool, "b"), 8);
    struct dim_printer *printer = dim_printer_new(pool);
    size_t count;

    free_size(pool, "unused");
    ck_assert_uint_lt(strlen(dim_print(printer, big)), 200);
    ck_assert_str_eq(dim_printer_abbreviations(printer, &count)[0].name, "e2");
    ck_assert_uint_le(count, 8);
    ck_assert(dim_printer_used(printer, 0) && dim_printer_used(printer, 1));
    ck_assert(!dim_printer_used(printer, 2));
    ck_assert_ptr_null(dim_print(printer, DIM_UNKNOWN));
    assert_contains(dim_text(pool, big), "...");
}
END_TEST

START_TEST(growth_ends_in_the_unknown)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim a = free_size(pool, "a");
    struct dim wide = a;
    struct dim deep = a;

    for (int i = 0; i < 200; i++) {
        wide = dim_add(pool, wide, free_size(pool, "w"));
        deep = dim_floor_div(pool, dim_mul(pool, deep, dim_const(7)), dim_const(5));
    }
    ck_assert(!dim_is_known(wide) && !dim_is_known(deep));
    ck_assert(!dim_is_known(doubling(pool, a, a, 100)));
}
END_TEST

START_TEST(a_long_chain_of_bounds_is_no_deep_recursion)
{
    struct dim_pool *pool = dim_pool_new(test_arena());
    struct dim last = free_size(pool, "a");

    for (int i = 0; i < 100000; i++)
        last = dim_new_symbol(pool, "n", SYMBOL_DATA, dim_const(0), last);
    ck_assert(dim_is(dim_le(pool, dim_const(0), last), 1));
}
END_TEST

START_TEST(constants_and_repeats_allocate_nothing)
{
    struct world *world = world_new(test_arena(), 0);
    const char *text = "min(b*s*768//(12*b),512)+(h+7)//8 <= w";

    formula_read(world, text);

    const char *next = test_arena()->next;
    formula_read(world, text);
    formula_read(world, "max(ceil_div(224,7)*3%5,trunc_div(-9,2)) if 3 < 4 and 2 != 1 else 0");
    ck_assert_ptr_eq(test_arena()->next, next);
}
END_TEST

SUITE(printer)
{
    tcase_add_test(tc, labels_become_unique_identifiers);
    tcase_add_test(tc, long_parts_are_abbreviated);
    tcase_add_test(tc, growth_ends_in_the_unknown);
    tcase_add_test(tc, a_long_chain_of_bounds_is_no_deep_recursion);
    tcase_add_test(tc, constants_and_repeats_allocate_nothing);
}
