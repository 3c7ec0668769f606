#include "harness.h"

#define INSTALL "cmake --install '" PROGRAM_DIR "' --prefix \"$PWD/usr\" >/dev/null && "

static void assert_whole_and_working(const char *const *own)
{
    for (const char *const *file =
             WORDS("bin/onnxlintd", "share/bash-completion/completions/onnxlintd",
                   "share/bash-completion/completions/onnxlint-client",
                   "share/fish/vendor_completions.d/onnxlint-client.fish",
                   "share/systemd/user/onnxlintd.socket", "lib/systemd/system/onnxlintd@.service");
         *file; file++)
        ck_assert_msg(stamp_of_path(formatted("usr/%s", *file)).size > 0, "no %s", *file);
    for (; *own; own++)
        ck_assert_msg(stamp_of_path(formatted("usr/share/%s", *own)).size > 0, "no %s", *own);
    assert_contains(run_shell("usr/bin/onnxlint-client check usr/share/doc").out,
                    "1 file: 2 errors");
}

START_TEST(an_installed_copy_checks_a_model)
{
    shell(INSTALL "true");
    assert_whole_and_working(WORDS("man/man1/onnxlintd.1", "zsh/site-functions/_onnxlint-client",
                                   "doc/onnxlint/LICENSE"));
    assert_contains(read_file("usr/share/systemd/user/onnxlintd.service", NULL),
                    test_path("usr/bin/onnxlintd"));
}
END_TEST

START_TEST(the_package_checks_a_model)
{
    struct run run =
        run_shell("cpack --config '" PROGRAM_DIR "/CPackConfig.cmake' >/dev/null && "
                  "dpkg-deb -x onnxlint_*.deb . && dpkg-deb -f onnxlint_*.deb Depends");

    assert_contains(formatted("%s%s", run.out, run.err), "libcjson1");
    assert_whole_and_working(WORDS("man/man1/onnxlintd.1.gz",
                                   "zsh/vendor-completions/_onnxlint-client",
                                   "doc/onnxlint/copyright", "doc/onnxlint/changelog.gz"));
    assert_contains(read_file("usr/share/systemd/user/onnxlintd.service", NULL),
                    "=\"/usr/bin/onnxlintd\"");
}
END_TEST

START_TEST(the_manual_pages_have_every_option)
{
    struct run run = run_shell(
        INSTALL
        "export LC_ALL=C MANWIDTH=200; for program in 'onnxlint-client check' onnxlintd; do "
        "man --warnings -l usr/share/man/man1/${program%%%% *}.1 > page; "
        "$program --help | grep -o -e '--[a-z-]*' | while read -r option; do "
        "grep -q -e $option page && echo found || echo lacks $option; done; done | uniq");

    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, "found\n");
}
END_TEST

static const struct {
    const char *typed, *want;
} completions[] = {
    {"ex", "explain"},
    {"explain dead-n", "dead-node"},
    {"check --skip", "--skip-weights"},
    {"check --format sa", "sarif"},
    {"graph --target tens", "tensorrt"},
    {"profile --by mod", "module"},
    {"check --select broadcast,dead-n", "broadcast,dead-node"},
};

START_TEST(the_shells_complete)
{
    const char *typed = completions[_i].typed, *want = formatted("%s\n", completions[_i].want);

    ck_assert_str_eq(run_shell(INSTALL "bash -c '. usr/share/bash-completion/completions/*-client; "
                                       "COMP_WORDS=(onnxlint-client %s); "
                                       "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _onnxlint_client; "
                                       "echo \"${COMPREPLY[@]}\"'",
                               typed)
                         .out,
                     want);
    ck_assert_str_eq(run_shell("HOME=$PWD fish -N -c 'source usr/share/fish/*/*-client.fish; "
                               "complete -C \"onnxlint-client %s\"' | cut -f1",
                               typed)
                         .out,
                     want);
    shell("zsh -n usr/share/zsh/*/_onnxlint-client");
}
END_TEST

START_TEST(bash_completes_after_an_equals_sign)
{
    ck_assert_str_eq(run_shell(INSTALL
                               "bash -c '. usr/share/bash-completion/completions/onnxlintd; "
                               "COMP_WORDS=(onnxlintd --fail-on =); COMP_CWORD=2; _onnxlintd; "
                               "echo \"${COMPREPLY[@]}\"'")
                         .out,
                     "error warning note\n");
}
END_TEST

SUITE(install)
{
    tcase_add_test(tc, bash_completes_after_an_equals_sign);
    tcase_add_test(tc, an_installed_copy_checks_a_model);
    tcase_add_test(tc, the_package_checks_a_model);
    tcase_add_test(tc, the_manual_pages_have_every_option);
    ADD_TABLE(the_shells_complete, completions);
}
