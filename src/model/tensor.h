/* Stored tensors. A payload stays in its file; format/payload.h reads it. */
#pragma once

#include "base/names.h"
#include "findings/finding.h"
#include "ops/dtype.h"

/* Bytes to read: memory, an open file, or else a file that is opened for each read. */
struct source {
    const char *path;
    int fd;               /* -1 unless open. */
    const uint8_t *bytes; /* Memory only. */
    uint64_t size;
    /* For bytes that are put together on demand. Called as source_try_read is, within range. */
    int (*read)(const struct source *source, uint64_t offset, void *out, size_t length);
    /* External data that comes with a model's source, and is not looked for on the disk. */
    const struct attachment *attachments;
    size_t n_attachments;
};

struct attachment {
    const char *location;
    struct source *source;
};

/* One file of external data, however many tensors name it. */
struct data_file {
    const struct name *location; /* As written. */
    uint32_t index;              /* In model->data_files. */
    struct source *source;       /* NULL when it is missing, unsafe to open or unreadable. */
    const char *path;            /* Set only if it was opened on the disk. */
    const struct name *checksum; /* The first that a tensor gives, and that tensor; or NULL. */
    const struct tensor *summed;
};

struct tensor {
    const struct name *name;
    const int64_t *dims;
    int rank;
    enum dtype dtype;
    int32_t dtype_number; /* As written. */
    uint32_t id;          /* In model->tensors. */
    int64_t count;        /* Elements; -1 if a dimension is negative or the product overflows. */
    struct span span;

    enum storage storage; /* The field that the payload is in. */
    uint16_t fields;      /* Bit 1 << storage for each payload field that is present. */
    bool is_readable;     /* The payload is at hand, and is just what dims and dtype call for. */
    bool is_uncounted;    /* Readable as far as its size tells: see model_count_payloads. */
    uint32_t n_runs;
    uint64_t offset, length; /* Of the payload, in `source`; with `runs`, only `length` holds. */
    /* NULL if the payload lies in `source` as raw_data would; else its fields, tags included. */
    const struct span *runs;
    const struct source *source;
    struct data_file *data_file; /* NULL unless external. */
    const uint8_t *bytes;        /* A small inline payload, laid out as raw_data; else NULL. */

    /* Linked: the value it is the initializer of, or else the node it is an attribute of. */
    struct value *value;
    struct node *node;
};

struct sparse_tensor {
    struct tensor *values, *indices; /* Either may be NULL. Its name is that of `values`. */
    const int64_t *dims;
    int rank;
    struct span span;
};
