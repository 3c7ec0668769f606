/* Finding, on this machine, the Python line that a diagnostic's `source` names. */
#pragma once

#include "base/json.h"
#include "base/names.h"
#include "base/stamp.h"

/* Remembers each file that it reads. Start with `{.paths.arena = arena}`. */
struct source_files {
    struct names paths;
    struct source_file *files; /* By the path's id. */
    size_t n_files;
    const struct held_file *held; /* Optional: read in place of the files of those names. */
};

/* A line of a text file, from 1, without its ending. NULL if there is no such line or file. */
const char *source_line(struct source_files *files, const char *path, int64_t line);

/*
 * The absolute path of the recorded file, or else of the one under `root` (which may be NULL), the
 * model's directory or one above it that shares the longest ending with it. NULL if there is none.
 */
const char *source_find(struct source_files *files, const cJSON *source, const char *model_path,
                        const char *root);
/* Whether a line, which may go on past its ending, is `code` with any space around it. */
bool source_reads_as(const char *line, const char *code);
/*
 * Whether the line in that file is still the one that made the node: it reads as recorded or, where
 * no code was recorded, the file is no newer than the model.
 */
bool source_matches(struct source_files *files, const cJSON *source, const char *path,
                    const char *model_path);
