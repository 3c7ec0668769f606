#include "harness.h"

static const struct {
    const char *text, *want; /* NULL when it is refused. */
} cases[] = {
    {"[5000000000000001, -9223372036854775808, 1.5, 7]",
     "[5000000000000001,-9223372036854775808,1.5,7]"},
    {"{\"-1\\\"2\": [\"3\", 9007199254740993]}\r\n", "{\"-1\\\"2\":[\"3\",9007199254740993]}"},
    {"\"\\u009b ##[x]\"", "\"\\u009b \\u0023#[x]\""},
    {"\"a\\\\u0000\"", "\"a\\\\u0000\""},
    {"\"a\\u0000b\"", NULL},
    {"{} x", NULL},
    {"", NULL},
};

START_TEST(documents_survive_or_are_refused)
{
    cJSON *tree =
        json_owned(test_arena(), json_parse(cases[_i].text, strlen(cases[_i].text), NULL));

    ck_assert_pstr_eq(tree ? json_print(test_arena(), tree) : NULL, cases[_i].want);
}
END_TEST

START_TEST(strings_become_valid_utf8)
{
    cJSON *object = json_owned(test_arena(), cJSON_CreateObject());

    json_add_text(object, "a", "x\xff\xe5\xb1y");
    json_add_named(object, "\x80", json_int(INT64_MAX));
    ck_assert_str_eq(json_line(object), "{'a':'x���y','�':9223372036854775807}");
}
END_TEST

SUITE(json)
{
    ADD_TABLE(documents_survive_or_are_refused, cases);
    tcase_add_test(tc, strings_become_valid_utf8);
}
