/* A real daemon and connections to it, for the tests and the benchmark. Failures end the process.
 */
#pragma once

#include "base/json.h"

#include <stdio.h>
#include <sys/types.h>

/* Between two looks at a state that sends no event. */
enum { POLL_MICROSECONDS = 2000 };

/* Runs a shell command that execs its program, which does not outlive the caller. */
pid_t process_start(const char *command);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t pid);

/* A datagram socket in place of systemd's. */
int manager_open(const char *path);
void manager_await(int manager, const char *state);

/*
 * Starts onnxlintd with the socket `sock`, the directory `state` and the file `log`, all in the
 * working directory, and waits until it is ready.
 */
pid_t daemon_start(const char *options);

struct peer {
    int fd;
    FILE *input;
    char *line;
    size_t capacity;
};

/* Takes the descriptor. */
struct peer peer_of(int fd);
struct peer peer_connect(const char *path);
void peer_close(struct peer *peer);
void peer_write(const struct peer *peer, const char *bytes, size_t length);
/* The next line, with no newline, good until the next call. NULL at the end of the stream. */
const char *peer_line(struct peer *peer);

/* Waits until the last change to a file is old enough for the daemon to trust its stamp. */
void await_trusted_stamp(const char *path);
/* On the monotonic clock. */
double seconds_now(void);
