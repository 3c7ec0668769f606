/* The command line of onnxlintd. */
#pragma once

#include "daemon/service.h"
#include "service/command_line.h"

extern const char daemon_summary[], daemon_description[];
extern const struct option_spec daemon_option_specs[];

struct daemon_options {
    const char *socket;    /* NULL for the default. */
    const char *state_dir; /* Likewise. */
    cJSON *watches;        /* The parameters of a `watch` for each directory. */
    struct service_options service;
};

/* They last as long as the line's arena. A mistake ends the program. */
struct daemon_options daemon_options_read(const struct command_line *line);

/* The file for the watch list of the daemon on that socket, to be freed; NULL if there is no home.
 */
char *daemon_store_path(const struct daemon_options *options, const char *socket);
