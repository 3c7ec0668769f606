/* What is known of a model in the workspace. */
#pragma once

#include "client/lsp/state.h"

/* A model's diagnostics on one file. */
struct share {
    struct target *target;
    cJSON *diagnostics;
};

struct known_model {
    char *path;
    struct lsp *lsp;
    struct stamp stamp; /* When its verdict came. */
    bool is_confirmed;  /* By whoever watches now. */

    cJSON *findings; /* See findings_of_verdict. */
    bool names_python;
    bool needs_placing;
    struct share *shares;
    size_t n_shares;
    char *stand_in; /* Its path, while there is one. */

    /* For shapes on Python lines, and only on demand. */
    struct question *survey;
    cJSON *python_files; /* A `source` for each file that it records; NULL until surveyed. */
    cJSON *python_lines; /* The `lines` of `origins`; dropped when nothing wants them. */
};
