/* Coming to own the socket, by ourselves or from systemd. */
#pragma once

#include "service/address.h"

struct listener {
    int fd;   /* Bound. */
    int lock; /* -1 if the socket is systemd's, which is then never unlinked. */
    char path[PATH_MAX];
};

/*
 * Takes the socket that systemd passed, else binds `path`, or with NULL the default one. Returns
 * NULL, or a problem for the caller to free. Call it before any thread starts.
 */
char *listener_open(struct listener *listener, const char *path);
/* Lets another daemon have the path. The descriptor is the caller's to close. */
void listener_release(struct listener *listener);

/* Tells systemd, if it asked to be told: "READY=1" or "STOPPING=1". */
void notify_manager(const char *state);
