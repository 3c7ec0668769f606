/* The options that `watch` and the daemon share. */
#pragma once

#include "service/command_line.h"
#include "service/watch/watcher.h"

/* Rows for a table of options. */
// clang-format off
#define WATCH_OPTIONS                                                                              \
    {"exec", "COMMAND", "Run it on each failing model, with the path added and JSON as input", 0}, \
    {"fail-on", "error|warning|note", "What is failing, for --exec; error by default", 0},         \
    {"settle", "SECONDS", "Wait so long before reporting what looks half-written (default 3)", 0}, \
    {"poll", NULL, "Poll for changes, as on a network file system", 0}
// clang-format on

/* With no callbacks. A mistake ends the program. */
struct watcher_options watch_options_read(const struct command_line *line);
/* Adds the hook, if one is given, as the parameters of `watch` have it. */
void watch_options_add_hook(const struct command_line *line, cJSON *hook);
