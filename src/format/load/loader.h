/*
 * What the parts of the loader share. Names, nesting, attributes and payloads are taken straight
 * from the walk; protobuf-c decodes everything else.
 */
#pragma once

#include "base/stamp.h"
#include "format/load/decode.h"
#include "model/model.h"

/* A tensor's external_data entries, as written; NULL where absent. */
struct external_entries {
    const struct name *location, *offset, *length, *checksum;
    const struct name *stray; /* A key that is none of those. */
};

/* A tensor that is external or at fault, which is looked at once the model is linked. */
struct pending_tensor {
    struct tensor *tensor;
    uint64_t entries; /* Numbers or strings in its typed field. */
    bool is_segment;
    struct external_entries external;
};

enum { RECENT_OPERATIONS = 128 };

struct loader {
    struct arena *arena;
    struct model *model;
    struct dependencies *dependencies;
    struct window *window;
    struct decoder decoder;
    struct memo types, attrs, tensor_headers;
    const struct name *empty;
    struct buffer input_stack, output_stack, attr_stack; /* Of the nodes being read. */
    const struct node_op *operations[RECENT_OPERATIONS]; /* By a hash of their names. */
    struct pending_tensor *pending;
    size_t n_pending;
    int depth; /* Of graphs. */
    bool has_long_lists;
};

static inline const struct name *read_name(struct loader *loader, const struct wire_field *field)
{
    return names_intern(&loader->model->names, window_bytes(loader->window, field->body),
                        field->body.length);
}

static inline const struct name *decoded_name(struct loader *loader, ProtobufCBinaryData text)
{
    return names_intern(&loader->model->names, text.data, text.len);
}

static inline struct wire wire_into(struct loader *loader, const struct wire_field *field)
{
    return wire_over(loader->window, field->body);
}

/* Each records one message as it is written. */
void read_model(struct loader *loader);
struct graph *read_graph(struct loader *loader, struct wire message);
struct function *read_function(struct loader *loader, struct wire message);
struct opset_import read_opset(struct loader *loader, struct wire message);
struct property read_property(struct loader *loader, struct wire message);
struct attr read_attr(struct loader *loader, struct wire message);
struct declaration read_declaration(struct loader *loader, struct wire message);
const struct type *read_type(struct loader *loader, struct wire message);
struct tensor *read_tensor(struct loader *loader, struct wire message);
/* Another of the same bytes as a readable one, which lies `shift` bytes further on. */
struct tensor *repeat_tensor(struct loader *loader, const struct tensor *earlier, uint32_t shift);
struct sparse_tensor *read_sparse_tensor(struct loader *loader, struct wire message);
/* For a linked model: reads all but those that attr_is_in_file allows to stay. */
void fetch_long_lists(struct model *model);
/* Refuses the job past LIMIT_RANK. */
int checked_rank(struct loader *loader, size_t rank);

/* How many entries of its typed field `count` elements take; -1 if that cannot be told. */
int64_t storage_entries(enum dtype dtype, int64_t count);
uint64_t storage_count_varints(struct window *window, const struct tensor *tensor);
/* Whether an inline payload is just what the tensor's dims and type call for. */
bool storage_is_sound(const struct tensor *tensor, uint64_t entries);
/* Reports what is wrong with the pending tensors, and finds the external data of the rest. */
void storage_check(struct loader *loader);
/* Reports `found` bytes, or entries of a typed field, where the tensor needs another number. */
void storage_report_size(struct model *model, const struct tensor *tensor, uint64_t found);
void external_resolve(struct loader *loader, const struct pending_tensor *tensors, size_t count);

/* Reports why the file gave no graph. */
void damage_report(struct loader *loader);

/* What a file is, going by its first bytes. */
struct foreign_format {
    const char *what; /* "a gzip archive"; NULL if it is nothing known. */
    const char *help;
    bool is_placeholder; /* It stands where a download should be, rather than holding data. */
};
struct foreign_format sniff_format(struct arena *arena, const struct source *source);
