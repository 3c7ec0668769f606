#include "harness.h"

#include "base/files.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void swap_files_forever(void)
{
    for (int i = 0;; i++)
        if (link(i & 1 ? "short" : "long", "next") != 0 || rename("next", "file") != 0)
            _exit(1);
}

START_TEST(a_file_that_is_being_replaced_is_read_whole)
{
    write_text("file", "ab.");
    write_text("short", "ab.");
    write_text("long", "abcdefgh.");

    pid_t writer = fork();
    if (!writer)
        swap_files_forever();

    int n_cut = 0;
    for (int i = 0; i < 20000; i++) {
        struct arena arena = {0};
        const char *text;
        size_t length;

        n_cut += file_read_text(&(struct dependencies){.arena = &arena}, "file", DEPENDENCY_CONFIG,
                                100, &text, &length) != 0 ||
                 !ends_with(text, ".");
        arena_free(&arena);
    }
    kill(writer, SIGKILL);
    waitpid(writer, NULL, 0);
    ck_assert_int_eq(n_cut, 0);
}
END_TEST

SUITE(files)
{
    tcase_add_test(tc, a_file_that_is_being_replaced_is_read_whole);
}
