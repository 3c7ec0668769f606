/* Starting, and who may have the socket. */
#include "daemons.h"

#include "service/address.h"

#define DAEMON "onnxlintd --state-dir state "

static int mode_of(const char *path)
{
    struct stat status;

    ck_assert_int_eq(lstat(path, &status), 0);
    return (int)(status.st_mode & 0777);
}

/* With the environment and no options, so that it finds its own way. */
static pid_t start_by_default(const char *environment)
{
    int manager = manager_open("notify");
    pid_t pid = process_start(formatted("umask 0; exec env -u ONNXLINT_SOCKET -u XDG_STATE_HOME "
                                        "HOME=$PWD XDG_RUNTIME_DIR=$PWD NOTIFY_SOCKET=notify %s "
                                        "'%s/onnxlintd' 2>>log",
                                        environment, PROGRAM_DIR));

    manager_await(manager, "READY=1");
    close(manager);
    return pid;
}

START_TEST(the_default_socket_is_private_and_each_socket_has_its_own_list)
{
    pid_t standard = start_by_default("");

    ck_assert_int_eq(mode_of("onnxlint"), 0700);
    ck_assert_int_eq(mode_of("onnxlint/sock"), 0600);
    shell("mkdir w; XDG_RUNTIME_DIR=$PWD ONNXLINT_SOCKET= onnxlint-client watch --detach w");
    assert_contains(read_file(".local/state/onnxlint/watches.json", NULL), test_path("w"));

    pid_t other = start_by_default("ONNXLINT_SOCKET=other");
    ck_assert_str_eq(json_line(json_get(result_of(connect_to("other"), "status", ""), "roots")),
                     "[]");
    kill(standard, SIGTERM);
    kill(other, SIGHUP);
    ck_assert_int_eq(process_wait(standard), 0);
    ck_assert_int_eq(process_wait(other), 0);
}
END_TEST

static const char *const refusals[][2] = {
    {"mkdir -m 755 onnxlint; XDG_RUNTIME_DIR=$PWD ONNXLINT_SOCKET= " DAEMON, "mode 0700"},
    {"mkdir -m 700 d; ln -s d onnxlint; XDG_RUNTIME_DIR=$PWD ONNXLINT_SOCKET= " DAEMON, "your own"},
    {DAEMON "--socket $(printf %0108d 0)", "is 108 bytes long; the limit is 107"},
    {DAEMON "--socket precious", "exists and is not a socket"},
    {DAEMON "--socket precious/sock", "Not a directory"},
    {DAEMON "--socket ''", "empty"},
    {DAEMON "--socket sock --watch absent", "--watch 'absent': No such file"},
    {DAEMON "--socket sock --settle soon", "number of seconds"},
    {DAEMON "--socket sock --cache-size -1", "whole number"},
    {DAEMON "--socket sock --fail-on all", "error, warning or note"},
    {DAEMON "--socket sock --exec 'a | b'", "not run by a shell"},
    {DAEMON "--socket sock --colour", "--help"},
    {DAEMON "--socket sock runs", "use --watch"},
};

START_TEST(it_refuses_to_start)
{
    write_text("precious", "data");

    struct run run = run_shell("%s", refusals[_i][0]);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, refusals[_i][1]);
    ck_assert_str_eq(read_file("precious", NULL), "data");
}
END_TEST

START_TEST(help_and_version)
{
    assert_contains(run_shell("onnxlintd --help").out, "--watch DIR");
    ck_assert_str_eq(run_shell("onnxlintd --version").out, "onnxlintd " ONNXLINT_VERSION "\n");
}
END_TEST

START_TEST(one_daemon_owns_a_socket_and_a_stale_one_is_recovered)
{
    serve("");
    assert_contains(run_shell(DAEMON "--socket sock").err, "another daemon is already listening");
    assert_contains(run_shell("rm sock.lock; " DAEMON "--socket sock").err, "already listening");
    result_of(connect_to("sock"), "ping", "");

    ck_assert_int_eq(end_daemon(SIGKILL), 128 + SIGKILL);
    ck_assert_int_eq(mode_of("sock"), 0600);
    result_of(serve(""), "ping", "");
}
END_TEST

enum { NOBODY = 65534 };

START_TEST(another_user_is_turned_away)
{
    serve("");
    shell("chmod 755 .; chmod 666 sock");
    ck_assert_int_eq(seteuid(NOBODY), 0);

    int fd = socket_connect("sock");
    ck_assert_int_eq(seteuid(0), 0);
    ck_assert_ptr_null(peer_line(adopt(fd)));
    assert_contains(read_file("log", NULL), "refused a connection from user 65534");
}
END_TEST

START_TEST(another_users_daemon_is_not_asked)
{
    struct sockaddr_un address;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    write_model("m.onnx", BROKEN);
    socket_address("sock", &address);
    ck_assert_int_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(seteuid(NOBODY), 0);
    ck_assert_int_eq(listen(fd, 8), 0);
    ck_assert_int_eq(seteuid(0), 0);

    assert_contains(run_shell("ONNXLINT_SOCKET=sock onnxlint-client check m.onnx").out,
                    "undefined-input");
    ck_assert_ptr_null(peer_line(adopt(accept(fd, NULL, NULL))));
    assert_contains(run_shell("onnxlint-client status --socket sock").err, "belongs to user 65534");
}
END_TEST

SUITE(socket)
{
    use_daemons(tc);
    tcase_add_test(tc, the_default_socket_is_private_and_each_socket_has_its_own_list);
    ADD_TABLE(it_refuses_to_start, refusals);
    tcase_add_test(tc, help_and_version);
    tcase_add_test(tc, one_daemon_owns_a_socket_and_a_stale_one_is_recovered);
    if (geteuid() == 0) { /* No one else can act as two users. */
        tcase_add_test(tc, another_user_is_turned_away);
        tcase_add_test(tc, another_users_daemon_is_not_asked);
    }
}
