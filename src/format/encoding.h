/* The forms in which a model can be saved, and telling which one a file has. */
#pragma once

#include "base/util.h"

enum encoding {
    ENCODING_BINARY,
    ENCODING_TEXT,  /* ONNX's own text syntax. */
    ENCODING_PBTXT, /* Protobuf's text format. */
    ENCODING_JSON,
};

/* By the ending, in any case, as onnx.load and onnx.save go. */
enum encoding encoding_of_name(const char *path);

/* So much of a file's start tells its encoding. */
enum { ENCODING_HEAD_BYTES = 4096 };
/* By how the bytes start. ENCODING_BINARY for all that is not a model written as text. */
enum encoding encoding_of_head(const void *bytes, size_t length);
/* By the name, or for an ending that other programs use as well, by both. */
enum encoding encoding_of_file(const char *path, const void *head, size_t length);

/* Whether a directory walk has reason to look at a file of that name. */
bool path_may_be_model(const char *path);
