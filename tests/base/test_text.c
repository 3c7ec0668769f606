#include "harness.h"

#include "base/files.h"
#include "base/suggest.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *text, *want;
} inert_cases[] = {
    {"onnx::Conv_3 größe 层", "onnx::Conv_3 größe 层"},
    {"a\x1b[2Jb\r\n", "a\\x1b[2Jb\\x0d\\x0a"},
    {"\xff\xc0\x80", "\\xff\\xc0\\x80"},
    {"\xc2\x9b"
     "1m \xe2\x80\xa8",
     "\\u009b1m \\u2028"},
    {"x ##[error]y", "x \\x23#[error]y"},
    {"  ::stop-commands::x", "  \\x3a:stop-commands::x"},
};

START_TEST(active_characters_are_escaped)
{
    ck_assert_str_eq(text_inert(test_arena(), inert_cases[_i].text), inert_cases[_i].want);
}
END_TEST

START_TEST(wide_characters_take_two_columns)
{
    ck_assert_uint_eq(text_width("aö层"), 4);
}
END_TEST

static const struct {
    const char *directory, *path, *want;
} relative_cases[] = {
    {"/a/b", "/a/b/c/m.onnx", "c/m.onnx"},
    {"/a/b", "/a/bc/m.onnx", "../bc/m.onnx"},
    {"/a/b", "//a/./x/../../m.onnx", "../../m.onnx"},
    {"/", "/../m.onnx", "m.onnx"},
};

START_TEST(paths_are_related_by_spelling)
{
    const char *path = path_absolute(test_arena(), relative_cases[_i].path);

    ck_assert_str_eq(path_relative(test_arena(), relative_cases[_i].directory, path),
                     relative_cases[_i].want);
}
END_TEST

START_TEST(only_near_spellings_are_suggested)
{
    ck_assert_str_eq(suggest_among("images:0", WORDS("masks", "images")), "images");
    ck_assert_str_eq(suggest_among("Sofmtax", WORDS("Softplus", "Softmax")), "Softmax");
    ck_assert_str_eq(suggest_among("a/CONV_output", WORDS("b/relu_output", "b/conv_output")),
                     "b/conv_output");
    ck_assert_ptr_null(suggest_among("width", WORDS("batch", "height")));
}
END_TEST

START_TEST(numbers_are_worded)
{
    char digits[INT_TEXT_BYTES];

    ck_assert_str_eq(int_text(digits, INT64_MIN), "-9223372036854775808");
    ck_assert_str_eq(int_text(digits, 0), "0");
    ck_assert_str_eq(text_of_count(test_arena(), 1000050), "1,000,050");
    ck_assert_str_eq(text_of_bytes(test_arena(), 999999), "1.0 MB");
    ck_assert_str_eq(text_of_bytes(test_arena(), 1), "1 byte");
    for (uint64_t bytes = 1000; bytes < 999950; bytes += 1 + bytes / 300)
        ck_assert_str_eq(text_of_bytes(test_arena(), bytes),
                         formatted("%.1f kB", (double)bytes / 1000));
}
END_TEST

START_TEST(a_float_has_the_fewest_digits_as_printf_gives_them)
{
    for (uint32_t i = 0; i < 200000; i++) {
        uint32_t bits = 0x30000000 + i * 2654435761U % 0x1c000000;
        float value = (float)(i % 4000) / 64 - 5;
        char got[REAL_TEXT_BYTES], want[REAL_TEXT_BYTES];

        if (i % 3 == 1)
            memcpy(&value, &bits, sizeof value);
        if (i % 3 == 2)
            value = (float)((i % 1201) * pow(10, (int)(i % 17) - 11));
        for (int count = 6; count == 6 || strtof(want, NULL) != value; count++)
            snprintf(want, sizeof want, "%.*g", count, value);
        if (!same_text(real_text(got, value, true), want))
            ck_abort_msg("%s, not %s", got, want);
    }
}
END_TEST

START_TEST(an_active_character_is_seen_at_any_place)
{
    for (size_t length = 1; length < 40; length++) {
        char *text = memset(arena_alloc(test_arena(), length + 1, 1), 'a', length);

        ck_assert(text_is_plain(text, length));
        for (size_t at = 0; at < length; text[at++] = 'a') {
            text[at] = '\x1b';
            ck_assert(!text_is_plain(text, length));
        }
    }
}
END_TEST

SUITE(text)
{
    ADD_TABLE(active_characters_are_escaped, inert_cases);
    tcase_add_test(tc, wide_characters_take_two_columns);
    ADD_TABLE(paths_are_related_by_spelling, relative_cases);
    tcase_add_test(tc, only_near_spellings_are_suggested);
    tcase_add_test(tc, numbers_are_worded);
    tcase_add_test(tc, a_float_has_the_fewest_digits_as_printf_gives_them);
    tcase_add_test(tc, an_active_character_is_seen_at_any_place);
}
