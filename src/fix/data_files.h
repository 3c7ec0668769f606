/* Where the result's large tensors go: into the model, or into data files of its own. */
#pragma once

#include "fix/fixer.h"
#include "format/splice.h"

/* A file to create beside the output. */
struct data_copy {
    const char *path;
    size_t directory_length; /* Folders after that may have to be made. */
    const struct source *source;
    const char *template; /* The file whose permissions limit its own. */
};

struct data_plan {
    struct splice *splice; /* What that changes in the model. */
    struct data_copy *copies;
    size_t n_copies;
};

/* No file is replaced: if a name is taken, another is chosen. Writes nothing. */
struct data_plan plan_data_files(struct fixer *fixer, const struct model *original);
