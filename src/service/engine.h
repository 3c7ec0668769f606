/* onnxlint.h, for programs that keep their JSON as trees. */
#pragma once

#include "base/json.h"
#include "onnxlint.h"

/* Running out of memory ends the process. */
onnxlint *engine_new(void);
/* One that is freed when the arena is reset. */
onnxlint *engine_owned(struct arena *arena);

/* `path` may be NULL if the parameters have it, and so may they. */
enum onnxlint_status engine_call(onnxlint *lint, const char *method, const char *path,
                                 const cJSON *params);
/* The caller deletes these two. NULL if onnxlint_error has a reason. */
cJSON *engine_result(onnxlint *lint);
/* The result's numbers, flags and texts, with each list as its length. */
cJSON *engine_outline(onnxlint *lint);

/* The result of `settings`, by the `config` alone of `params`, which may be NULL. NULL on failure.
 */
cJSON *engine_settings(onnxlint *lint, const cJSON *params, const char *path);
/*
 * Whether the configuration leaves the path out of directory walks and watching. One that cannot
 * be read excludes nothing: checking the model reports it.
 */
bool engine_excludes(onnxlint *lint, const cJSON *params, const char *path);

/* What stands for the result of `check` on a file that could not be checked. */
cJSON *failed_check(const char *path, const char *failure);
