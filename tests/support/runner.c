/* main, and the assertions. */
#include "directory.h"
#include "harness.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_SUITES = 256, TIMEOUT_S = 120 };

static struct {
    const char *name;
    void (*add_tests)(TCase *);
} suites[MOST_SUITES];
static size_t n_suites;
static struct arena arena;
static char root[] = "/tmp/onnxlint-test-XXXXXX";

void harness_register(const char *name, void (*add_tests)(TCase *))
{
    if (n_suites == MOST_SUITES)
        abort();
    suites[n_suites].name = name;
    suites[n_suites++].add_tests = add_tests;
}

struct arena *test_arena(void)
{
    return &arena;
}

/* Check dies on a long message, so texts are cut short. */
void harness_contains(const char *file, int line, const char *text, const char *part, bool wanted)
{
    ck_assert_msg(text && (strstr(text, part) != NULL) == wanted,
                  "%s:%d: %s \"%.500s\" in:\n%.3000s", file, line, wanted ? "no" : "unwanted", part,
                  text ? text : "(null)");
}

void harness_starts(const char *file, int line, const char *text, const char *start)
{
    ck_assert_msg(*start ? starts_with(text, start) : !*text, "%s:%d:\n got: %.3000s\nwant: %.500s",
                  file, line, text, start);
}

void harness_same_lines(const char *file, int line, const char *got, const char *want)
{
    for (int number = 1; *got || *want; number++) {
        size_t n_got = strcspn(got, "\n"), n_want = strcspn(want, "\n");

        ck_assert_msg(n_got == n_want && memcmp(got, want, n_got + 1) == 0,
                      "%s:%d: line %d differs\n got: %.*s\nwant: %.*s", file, line, number,
                      (int)MIN(n_got, 1500), got, (int)MIN(n_want, 1500), want);
        got += n_got + (got[n_got] != '\0');
        want += n_want + (want[n_want] != '\0');
    }
}

/* The user's own daemon, watch list and colour settings stay out of reach. */
static void set_up(void)
{
    char *directory = mkdtemp(arena_printf(&arena, "%s/XXXXXX", root));

    ck_assert(directory && chdir(directory) == 0);
    setenv("ONNXLINT_SOCKET", formatted("%s.run/sock", directory), 1);
    setenv("XDG_RUNTIME_DIR", formatted("%s.run", directory), 1);
    setenv("XDG_STATE_HOME", formatted("%s.state", directory), 1);
    unsetenv("NO_COLOR");
}

static void tear_down(void)
{
    arena_free(&arena);
}

int main(void)
{
    SRunner *runner = srunner_create(NULL);

    if (!mkdtemp(root))
        return 2;
    setenv("PATH", formatted("%s:%s", PROGRAM_DIR, getenv("PATH")), 1);
    for (size_t i = 0; i < n_suites; i++) {
        Suite *suite = suite_create(suites[i].name);
        TCase *tc = tcase_create(suites[i].name);

        tcase_add_checked_fixture(tc, set_up, tear_down);
        tcase_set_timeout(tc, TIMEOUT_S);
        suites[i].add_tests(tc);
        suite_add_tcase(suite, tc);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);

    int n_failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    directory_remove(root);
    return n_failed ? 1 : 0;
}
