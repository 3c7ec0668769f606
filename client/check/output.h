/* The formats of `check`. Each writes a file's result as soon as it comes. */
#pragma once

#include "client/command.h"
#include "results/totals.h"

struct output {
    const struct invocation *call;
    struct arena arena;    /* Reset after each file. */
    struct totals totals;  /* Of the files before this one; at the end, of all. */
    size_t n_written;      /* For the format's own use. */
    cJSON *kept;           /* Likewise. */
    const char *only_path; /* The file, when there was just one. */
};

struct output_format {
    const char *name;
    void (*begin)(struct output *output); /* Optional. */
    /* `file` is an element of `files`. `path` has the bytes that the user gave. */
    void (*add)(struct output *output, const char *path, const cJSON *file);
    void (*end)(struct output *output); /* Optional. */
};

extern const struct output_format output_text, output_json, output_jsonl, output_sarif,
    output_github;

/* Where a code host should show a diagnostic: its Python line, or else the model. */
struct location {
    const char *path; /* From the working directory, with links resolved. */
    int64_t line, column, end_line, end_column;
    bool is_source, is_binary; /* A binary model has no lines, and is given line 1. */
};

struct source_files;
struct location location_of(struct source_files *sources, const char *path,
                            const cJSON *diagnostic);
