/* Where the daemon's socket is, and who is at the other end. Both programs use this. */
#pragma once

#include "base/util.h"

#include <limits.h>
#include <sys/socket.h>
#include <sys/un.h>

/* The user's own socket, whatever $ONNXLINT_SOCKET says. Returns `path`. */
const char *socket_standard_path(char path[PATH_MAX]);
/* $ONNXLINT_SOCKET, or else the standard one, in `path`. */
const char *socket_default_path(char path[PATH_MAX]);

/* False if the path is too long for a socket. */
bool socket_address(const char *path, struct sockaddr_un *address);
enum { LONGEST_SOCKET_PATH = sizeof((struct sockaddr_un *)0)->sun_path - 1 };

/* A connected, non-blocking descriptor, or a negative errno: -EAGAIN if the backlog is full. */
int socket_connect(const char *path);
/* The uid is -1 if it cannot be had. */
struct ucred socket_peer(int fd);

/* While SOCKET.idle exists, systemd listens with no daemon behind it, and connecting starts one. */
#define SOCKET_IDLE_SUFFIX ".idle"
