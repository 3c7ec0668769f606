/* What finding external data shares with reporting on it. */
#pragma once

#include "format/load/loader.h"

/* A data file, and what the tensors in it come to. A file gets one finding. */
struct file_use {
    struct data_file *file;
    const struct tensor *first, *first_beyond;
    size_t n_tensors, n_beyond;
    uint64_t size_needed;
    const char *unsafe; /* Why the location may not be opened. */
    const char *path;
    int error;
};

struct resolver {
    struct loader *loader;
    struct arena *arena;
    struct findings *faults;
    const char *directory; /* The model's as it was named: a link to the model is not followed. */
    struct file_use *files;
    uint32_t *file_of_name; /* By name id: an index into `files`, plus one. */
    size_t n_files, n_searched;
};

/* Adds the file's finding, if it has one. */
void external_report(struct resolver *resolver, const struct file_use *use);
/* Adds one finding for each key of external_data that ONNX does not define. */
void external_report_keys(struct resolver *resolver, const struct pending_tensor *tensors,
                          size_t count);
