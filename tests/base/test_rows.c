#include "harness.h"

#include "base/json_text.h"
#include "base/rows.h"
#include "os/memory_stream.h"

static const char *const names[] = {
    "",
    "x",
    "exactly 16 bytes",
    "a name of more than two blocks, with a \" late",
    "back\\",
    "] [{\"a\":",
    "\x1b[2J\n",
    "##[error]",
    "::warning",
    "\x7f",
    "caf\xc3\xa9",
    "\xff invalid",
    "\xe2\x80\xa8",
};

/* The first step makes no row, the second two and the third one. */
static bool fill(void *name, size_t step, cJSON *array)
{
    for (int i = 0; step && i < 3 - (int)step; i++) {
        cJSON *row = json_add_object(array, NULL);

        json_add_text(row, "name", name);
        json_add_text(row, "absent", NULL);
        json_add_array(row, "empty");

        cJSON *list = json_add_array(json_add_object(row, "inner"), "list");
        json_add_int(list, NULL, INT64_MIN);
        json_add_int(list, NULL, -i);
        json_add_int(list, NULL, (INT64_C(1) << 53) + 1);
        json_add_real(list, NULL, i * 1e-6);
        json_add_null(list, NULL);
        json_add_bool(row, "flag", i);
    }
    return step < 3;
}

enum form { TREE, TEXT, LAZY };

static cJSON *result_with(const char *name, enum form form)
{
    cJSON *result = json_owned(test_arena(), cJSON_CreateObject());
    cJSON *holder = json_add_object(json_add_array(result, "parts"), NULL);
    cJSON *array = form == TREE ? json_add_array(holder, "rows") : NULL;

    for (size_t step = 0; array && fill((char *)name, step, array);)
        step++;
    if (!array)
        rows_add(test_arena(), holder, "rows", fill, (char *)name, form == LAZY);
    json_add_text(result, "after", name);
    return result;
}

static char *written(const cJSON *item)
{
    struct memory_stream stream = {0};

    json_write(test_arena(), memory_stream_open(test_arena(), &stream), item);
    memory_stream_finish(test_arena(), &stream);

    char *text = arena_strdup(test_arena(), stream.bytes);
    memory_stream_free(&stream);
    return text;
}

START_TEST(rows_print_as_their_tree_would)
{
    ck_assert_str_eq(written(result_with(names[_i], TEXT)),
                     json_print(test_arena(), result_with(names[_i], TREE)));
}
END_TEST

START_TEST(rows_read_back_after_a_trip)
{
    const cJSON *tree = result_with(names[_i], TREE);
    const cJSON *sent = json_text_parse(test_arena(), written(tree), WORDS("rows"));
    const cJSON *array = json_at(sent, "parts.0.rows");
    struct rows rows = rows_of(test_arena(), array);

    ck_assert(cJSON_IsRaw(array));
    ck_assert_str_eq(written(sent), written(tree));
    for (const cJSON *want = json_at(tree, "parts.0.rows")->child; want; want = want->next)
        ck_assert_str_eq(written(rows_next(&rows)), written(want));
    ck_assert_ptr_null(rows_next(&rows));
    ck_assert_uint_eq(rows_count(array), 3);
    ck_assert_uint_eq(rows_count(json_at(tree, "parts.0.rows")), 3);
}
END_TEST

START_TEST(lazy_rows_are_the_same_each_time)
{
    const cJSON *tree = result_with(names[_i], TREE), *lazy = result_with(names[_i], LAZY);

    ck_assert_uint_eq(rows_count(json_at(lazy, "parts.0.rows")), 3);
    for (int time = 0; time < 2; time++) {
        struct rows rows = rows_of(test_arena(), json_at(lazy, "parts.0.rows"));

        for (const cJSON *want = json_at(tree, "parts.0.rows")->child; want; want = want->next)
            ck_assert_str_eq(written(rows_next(&rows)), written(want));
        ck_assert_ptr_null(rows_next(&rows));
        ck_assert_str_eq(written(lazy), written(tree));
    }
}
END_TEST

START_TEST(a_reply_that_is_cut_short_is_not_taken)
{
    const char *whole = written(result_with(names[_i], TEXT));

    for (size_t length = 0; whole[length]; length++) {
        ck_assert_ptr_null(json_text_parse(test_arena(), arena_strndup(test_arena(), whole, length),
                                           WORDS("rows")));
        ck_assert_ptr_null(json_text_parse(test_arena(), arena_strndup(test_arena(), whole, length),
                                           WORDS("other")));
    }
}
END_TEST

START_TEST(deep_nesting_is_not_followed)
{
    ck_assert_ptr_null(json_text_parse(
        test_arena(), memset(arena_alloc(test_arena(), 1000001, 1), '[', 1000000), NULL));
}
END_TEST

SUITE(rows)
{
    ADD_TABLE(rows_print_as_their_tree_would, names);
    ADD_TABLE(rows_read_back_after_a_trip, names);
    tcase_add_loop_test(tc, a_reply_that_is_cut_short_is_not_taken, 3, 6);
    ADD_TABLE(lazy_rows_are_the_same_each_time, names);
    tcase_add_test(tc, deep_nesting_is_not_followed);
}
