/* What a handle of onnxlint.h holds. */
#pragma once

#include "api/api.h"
#include "os/memory_stream.h"

struct onnxlint {
    struct api_request request; /* Holds the settings and the buffers. */
    FILE *stream;
    atomic_bool is_cancelled;
    int (*should_stop)(void *data);
    void *stop_data;
    int64_t polled_ms;
    unsigned n_polls;

    struct arena lasting;  /* Until a reset. */
    struct arena analysis; /* For the length of a call, or for as long as its rows are lazy. */
    struct arena answer;   /* Until the next call. */
    const char *method, *path;
    cJSON *params, *result;
    const char *json;
    struct onnxlint_file *files;
    size_t n_files;
    struct dependencies *awaited; /* With lazy rows: the files that they are made from. */
    struct memory_stream output, text, printed;

    enum onnxlint_status status;
    const char *error;
};

void handle_forget_result(onnxlint *lint);
