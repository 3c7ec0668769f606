#include "harness.h"

static void count_call(void *calls)
{
    ++*(int *)calls;
}

START_TEST(a_scratch_arena_spends_its_parents_budget)
{
    static struct arena arena = {.budget = 1 << 20};
    static int n_cleanups;
    jmp_buf escape;

    arena.escape = &escape;
    if (!setjmp(escape)) {
        struct arena *scratch = arena_scratch(&arena);

        arena_defer(scratch, count_call, &n_cleanups);
        arena_take(scratch, 600000);
        arena_take(&arena, 600000);
    }
    ck_assert_int_eq(arena.refusal, REFUSAL_LIMIT);
    ck_assert_str_eq(arena.reason, "the analysis needs more than the limit of 1 MB");
    arena_free(&arena);
    ck_assert_int_eq(n_cleanups, 1);
}
END_TEST

START_TEST(interned_names_keep_their_ids_as_the_table_grows)
{
    struct names names = {.arena = test_arena()};

    for (uint32_t i = 0; i < 10000; i++) {
        uint32_t key = i % 5000;

        ck_assert_uint_eq(names_intern(&names, &key, sizeof key)->id, key);
    }
    ck_assert_ptr_null(names_find(&names, "absent"));
}
END_TEST

START_TEST(memory_that_was_given_back_is_used_again)
{
    struct arena arena = {0};

    arena_give_back(&arena, arena_take(&arena, 1000000), 1000000);

    size_t used = arena.used;
    for (int i = 0; i < 5000; i++)
        arena_alloc(&arena, 1, 100);
    ck_assert_uint_eq(arena.used, used);
    arena_free(&arena);
}
END_TEST

SUITE(arena)
{
    tcase_add_test(tc, memory_that_was_given_back_is_used_again);
    tcase_add_test(tc, a_scratch_arena_spends_its_parents_budget);
    tcase_add_test(tc, interned_names_keep_their_ids_as_the_table_grows);
}
