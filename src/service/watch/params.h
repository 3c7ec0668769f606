/* The parameters of a `watch`: a path, a hook, and options for `check`. */
#pragma once

#include "base/json.h"

/*
 * What is wrong with the options in the parameters of a `watch`, for the caller to free; or NULL.
 */
char *watch_fault(const cJSON *watch);
/* Those of its parameters that are for `check`. The caller deletes them. */
cJSON *watch_check_params(const cJSON *watch);
bool watch_checks_alike(const cJSON *a, const cJSON *b);
