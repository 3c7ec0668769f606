/* For tests that talk to a daemon. JSON is written with ' for ", and @ for the test's directory. */
#pragma once

#include "harness.h"
#include "peer.h"
#include "service/protocol.h"
#include "stock.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Before a shell command, whose client then finds the daemon that `serve` starts. */
#define ASKING "ONNXLINT_SOCKET=$PWD/sock; "
#define LENIENT_CONFIGURATION "{\"rules\": {\"undefined-input\": \"off\"}}"

/* In each SUITE: a generous time limit, and every daemon must end cleanly on SIGTERM. */
void use_daemons(TCase *tc);
/* Starts a daemon, as daemon_start does, and connects to it. */
struct peer *serve(const char *options);
pid_t served_pid(void);
/* Sends the signal, which may be 0, and gives the exit status. */
int end_daemon(int signal);

/* These last for the test. */
struct peer *connect_to(const char *path);
struct peer *adopt(int fd);
/* Reads the standard output of a shell command that runs beside the test. */
struct peer *follow(const char *command, pid_t *pid);

/* The real JSON. */
const char *expanded(const char *json);
/* The reverse. */
const char *shortened(const char *json);

PRINTF_LIKE(2) void say(struct peer *peer, const char *format, ...);
void say_request(struct peer *peer, int id, const char *method, const char *params);
const cJSON *hear(struct peer *peer);
/* Sends a request and reads one message. `params` is the members of the object. */
const cJSON *exchange(struct peer *peer, const char *method, const char *params);
/* The same, which must succeed. */
const cJSON *result_of(struct peer *peer, const char *method, const char *params);
int error_code(const cJSON *reply);
/* How many errors the daemon finds in a file. */
int errors_in(struct peer *peer, const char *name);

/* A figure of `status`. `group` may be NULL. */
int64_t figure(struct peer *peer, const char *group, const char *key);
void await_figure(struct peer *peer, const char *group, const char *key, int64_t value);
/* Asks until the answer about a file comes from the cache. */
void await_cached(struct peer *peer, const char *name);

/* "a.onnx: ok", "a.onnx: " and the rule of the first error, or "a.onnx: failure". */
const char *verdict_line(const cJSON *file);
/* The next notification: a verdict_line, or "a.onnx: removed". */
const char *next_news(struct peer *peer);
/* The next few, which may come in any order, sorted and joined by "; ". */
const char *next_several(struct peer *peer, size_t count);
