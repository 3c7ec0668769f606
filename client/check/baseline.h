/* Findings that are accepted for now. docs/ci.md gives the file's format. */
#pragma once

#include "base/json.h"
#include "onnxlint.h"

/* With `is_written`, the file need not exist yet. A mistake in it refuses the arena's job. */
struct baseline *baseline_open(struct arena *arena, const char *path, bool is_written);
/*
 * Takes the accepted findings out of an element of `files`, and returns how many there were. When
 * the baseline is being written, the file's findings first replace those that it had.
 */
int64_t baseline_apply(struct baseline *baseline, const char *path, cJSON *file);
/*
 * Saves it, with what the file holds by now about other models, and about the rules that `params`
 * left out. Returns by how many entries it has shrunk.
 */
size_t baseline_write(struct baseline *baseline, onnxlint *lint, const cJSON *params);
