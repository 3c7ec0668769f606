#include "daemons.h"

#define UNITS "'" PROGRAM_DIR "/systemd'"
#define ANALYZE "XDG_RUNTIME_DIR=$PWD systemd-analyze "

START_TEST(the_units_pass_verification_and_are_hardened)
{
    /* Only with --recursive-errors does a misspelt key change the exit status. */
    shell(ANALYZE "verify --user --recursive-errors=no " UNITS "/user/*");
    shell("for type in service socket; do cp " UNITS "/system/onnxlintd@.$type .; done");
    shell(ANALYZE "verify --recursive-errors=no ./onnxlintd@root.service ./onnxlintd@root.socket");
    shell(ANALYZE "security --user --offline=true --threshold=70 " UNITS "/user/*.service");
    shell(ANALYZE "security --offline=true --threshold=30 ./onnxlintd@root.service");
}
END_TEST

START_TEST(installed_units_name_the_installed_daemon)
{
    shell("DESTDIR=$PWD cmake --install " UNITS " --prefix /opt/lint");
    assert_contains(read_file("opt/lint/share/systemd/user/onnxlintd.service", NULL),
                    "ExecStart=\"/opt/lint/bin/onnxlintd\"\n");
    assert_contains(read_file("opt/lint/lib/systemd/system/onnxlintd@.service", NULL),
                    "ExecStart=\"/opt/lint/bin/onnxlintd\" ");
}
END_TEST

START_TEST(the_first_request_activates_it)
{
    int manager = manager_open("notify");
    pid_t pid;
    struct peer *log = follow(formatted("sh -c 'exec systemd-socket-activate -l \"$PWD/sock\" "
                                        "-E NOTIFY_SOCKET=\"$PWD/notify\" "
                                        "onnxlintd --socket unused --state-dir state 2>&1'"),
                              &pid);

    assert_contains(peer_line(log), "Listening on");
    write_model("m.onnx", BROKEN);

    struct peer *peer = connect_to("sock");
    ck_assert_int_eq(errors_in(peer, "m.onnx"), 1);
    manager_await(manager, "READY=1");
    ck_assert_int_eq(run_shell("onnxlint-client check --socket sock m.onnx").status, 1);
    ck_assert_int_eq(json_get_int(result_of(peer, "shutdown", ""), "pid", 0), pid);
    manager_await(manager, "STOPPING=1");
    ck_assert_int_eq(process_wait(pid), 0);
    shell("test -S sock && ! test -e unused");
}
END_TEST

SUITE(systemd)
{
    use_daemons(tc);
    tcase_add_test(tc, installed_units_name_the_installed_daemon);
    if (HAS_SYSTEMD) {
        tcase_add_test(tc, the_units_pass_verification_and_are_hardened);
        tcase_add_test(tc, the_first_request_activates_it);
    }
}
