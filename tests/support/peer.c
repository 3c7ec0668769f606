#include "peer.h"

#include "service/address.h"
#include "service/heap.h"
#include "service/probe.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

pid_t process_start(const char *command)
{
    pid_t pid = fork();

    if (pid < 0)
        err(1, "fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    return pid;
}

int process_wait(pid_t pid)
{
    int status = 0;

    if (waitpid(pid, &status, 0) != pid)
        err(1, "waitpid");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int manager_open(const char *path)
{
    const struct timeval patience = {.tv_sec = 60};
    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct sockaddr_un address;

    unlink(path);
    if (!socket_address(path, &address) || bind(fd, (struct sockaddr *)&address, sizeof address))
        err(1, "%s", path);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return fd;
}

void manager_await(int manager, const char *state)
{
    char heard[64] = "";

    if (recv(manager, heard, sizeof heard - 1, 0) < 0 || !same_text(heard, state))
        errx(1, "expected %s from the daemon, and heard '%s'", state, heard);
}

pid_t daemon_start(const char *options)
{
    int manager = manager_open("notify");
    char *command = heap_printf("NOTIFY_SOCKET=notify exec '" PROGRAM_DIR "/onnxlintd' "
                                "--socket sock --state-dir state 2>>log %s",
                                options);
    pid_t pid = process_start(command);

    manager_await(manager, "READY=1");
    close(manager);
    free(command);
    return pid;
}

struct peer peer_of(int fd)
{
    fcntl(fd, F_SETFL, 0);
    return (struct peer){.fd = fd, .input = must(fdopen(fd, "r"))};
}

struct peer peer_connect(const char *path)
{
    int fd = socket_connect(path);

    if (fd < 0)
        errx(1, "cannot connect to %s: %s", path, strerror(-fd));
    return peer_of(fd);
}

void peer_close(struct peer *peer)
{
    fclose(peer->input);
    free(peer->line);
    *peer = (struct peer){.fd = -1};
}

void peer_write(const struct peer *peer, const char *bytes, size_t length)
{
    if (send(peer->fd, bytes, length, MSG_NOSIGNAL) != (ssize_t)length)
        err(1, "send");
}

const char *peer_line(struct peer *peer)
{
    ssize_t length = getline(&peer->line, &peer->capacity, peer->input);

    if (length <= 0)
        return NULL;
    peer->line[length - 1] = '\0';
    return peer->line;
}

void await_trusted_stamp(const char *path)
{
    while (stamp_is_racy(stamp_of_path(path), wall_clock_ns()))
        usleep(POLL_MICROSECONDS);
}

double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
