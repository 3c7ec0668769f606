#include "measure.h"

#include "peer.h"
#include "process.h"

#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct cost cost_best(struct cost a, struct cost b)
{
    if (a.wall_ms == 0)
        return b;
    return (struct cost){MIN(a.wall_ms, b.wall_ms), MIN(a.cpu_ms, b.cpu_ms),
                         MIN(a.peak_mb, b.peak_mb)};
}

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

struct cost measure_client(struct arena *arena, const char *arguments, int highest_status)
{
    char *rest = arena_printf(arena, "onnxlint-client %s", arguments), **argv = NULL;
    size_t argc = 0;
    posix_spawn_file_actions_t actions;
    struct rusage usage;
    int status = 0;
    pid_t pid;

    do
        *PUSH(arena, argv, argc) = strtok_r(NULL, " ", &rest);
    while (argv[argc - 1]);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

    double start = seconds_now();
    if (posix_spawn(&pid, PROGRAM_DIR "/onnxlint-client", &actions, NULL, argv, environ) != 0 ||
        wait4(pid, &status, 0, &usage) != pid)
        errx(1, "cannot run the client");

    double seconds = seconds_now() - start;
    posix_spawn_file_actions_destroy(&actions);
    if (!WIFEXITED(status) || WEXITSTATUS(status) > highest_status)
        errx(1, "onnxlint-client %s failed", arguments);
    return (struct cost){seconds * 1e3, milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
                         (double)usage.ru_maxrss * 1024 / 1e6};
}

/* In pieces: a child's peak memory is counted from its parent's, so this process stays small. */
static void read_result(int fd)
{
    enum { ENVELOPE = 40 };
    static char piece[64 << 10];
    ssize_t got = read(fd, piece, sizeof piece);

    if (got <= 0 || !memmem(piece, (size_t)MIN(got, ENVELOPE), "\"result\"", strlen("\"result\"")))
        errx(1, "the daemon answered: %.*s", (int)MIN(MAX(got, 0), 300), piece);
    while (piece[got - 1] != '\n')
        if ((got = read(fd, piece, sizeof piece)) <= 0)
            errx(1, "the daemon left in the middle of an answer");
}

struct cost measure_requests(pid_t daemon, const char *requests)
{
    struct peer peer = peer_connect("sock");
    double cpu = process_cpu_seconds(daemon), start = seconds_now();

    for (size_t length; *requests; requests += length) {
        length = strcspn(requests, "\n") + 1;
        peer_write(&peer, requests, length);
        read_result(peer.fd);
    }

    double seconds = seconds_now() - start;
    peer_close(&peer);
    return (struct cost){seconds * 1e3, (process_cpu_seconds(daemon) - cpu) * 1e3,
                         process_megabytes(daemon, "VmHWM:")};
}
