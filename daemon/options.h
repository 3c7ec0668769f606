/* The command line of onnxlintd. */
#pragma once

#include "daemon/service.h"

struct daemon_options {
    const char *socket;    /* NULL for the default. */
    const char *state_dir; /* Likewise. */
    cJSON *watches;        /* The parameters of a `watch` for each directory. */
    cJSON *hook;
    struct service_options service;
};

/* Returns -1 to go on, or else the exit status. Free the options either way. */
int daemon_options_parse(struct daemon_options *options, int argc, char **argv);
void daemon_options_free(struct daemon_options *options);

/* The file for the watch list of the daemon on that socket, to be freed; NULL if there is no home.
 */
char *daemon_store_path(const struct daemon_options *options, const char *socket);
