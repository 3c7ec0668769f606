#include "daemons.h"

#include "service/watch/siblings.h"

static const char *like(const char *directory, const char *part)
{
    struct buffer text = {.arena = test_arena()};

    for (const char *const *name = siblings_like(test_arena(), test_path(directory), part); *name;
         name++)
        buffer_printf(&text, "%s%s", text.length ? " " : "", *name);
    return buffer_text(&text);
}

START_TEST(downloads_are_found_by_part_of_their_names)
{
    shell("mkdir a b; touch a/tmp-w.bin-w.bin.part a/other b/.v.bin.x1Yz9q");
    ck_assert_str_eq(like("a", "w.bin"), "tmp-w.bin-w.bin.part");
    ck_assert_str_eq(like("a", "v.bin"), "");
    ck_assert_str_eq(like("b", "w.bin"), ".v.bin.x1Yz9q");
    ck_assert_str_eq(like("absent", "w.bin"), "");
}
END_TEST

START_TEST(a_kept_listing_is_never_stale)
{
    shell("mkdir a");
    await_trusted_stamp("a");
    ck_assert_str_eq(like("a", "w.bin"), "");
    write_text("a/w.bin.part", "");
    ck_assert_str_eq(like("a", "w.bin"), "w.bin.part");
    ck_assert(remove(test_path("a/w.bin.part")) == 0);
    ck_assert_str_eq(like("a", "w.bin"), "");
}
END_TEST

SUITE(siblings)
{
    tcase_add_test(tc, downloads_are_found_by_part_of_their_names);
    tcase_add_test(tc, a_kept_listing_is_never_stale);
}
