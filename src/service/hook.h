/* Runs the user's command on each failing model: the path is its last argument, the JSON its input.
 */
#pragma once

#include "base/json.h"

#include <uv.h>

/*
 * Adds `exec` and `exec_directory` to an object, from a command line that is split into words as a
 * shell would, though none is run. Returns NULL, or what is wrong.
 */
const char *hook_parse(const char *command, cJSON *hook);
/* NULL if the `exec`, `exec_directory` and `fail_on` of the object are in order, or absent. */
const char *hook_fault(const cJSON *hook);
/* Whether two objects have the same three. */
bool hook_equal(const cJSON *a, const cJSON *b);

struct hooks *hooks_new(uv_loop_t *loop, void (*on_notice)(void *data, const char *text),
                        void *data);
/* Commands that are running carry on; those still waiting never start. */
void hooks_close(struct hooks *hooks);

/* `verdict` is JSON text. Does nothing if `hook` has no `exec`, or the model passes. */
void hooks_run(struct hooks *hooks, const cJSON *hook, const char *path, const char *verdict);
/* Running or waiting. */
size_t hooks_count(const struct hooks *hooks);
/* Adds {message, count, at} for each program that has failed or could not be run. */
void hooks_list_problems(const struct hooks *hooks, cJSON *list);
