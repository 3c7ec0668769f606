/*
 * Reading stored elements, wherever and however they are stored. A read that fails or falls short
 * refuses the job.
 */
#pragma once

#include "format/element.h"
#include "format/source.h"
#include "model/model.h"

/* In bytes: shapes, axes and scalars. These are kept in memory, and never skipped as weights. */
enum { SMALL_PAYLOAD = 1024 };

static inline bool payload_is_small(const struct tensor *tensor)
{
    return tensor->bytes || tensor->length <= SMALL_PAYLOAD;
}

/*
 * All `tensor->count` elements, or NULL if the tensor is not readable, has more than `most`
 * elements or is of the wrong class. Integers take integer and boolean types (NULL if a uint64 does
 * not fit); reals take those and the floating types.
 */
const int64_t *payload_ints(struct arena *arena, const struct tensor *tensor, int64_t most);
const double *payload_reals(struct arena *arena, const struct tensor *tensor, int64_t most);

/* Streams a readable, non-string tensor in constant memory, laid out as raw_data would be. */
struct payload_reader *payload_open(struct arena *arena, const struct tensor *tensor);
/* Goes to that byte. A tensor with `runs` can only be read from the start. */
void payload_seek(struct payload_reader *reader, uint64_t offset);
/* Fills `out`, whose size is a multiple of 16, unless the payload ends first. Returns the bytes. */
size_t payload_next(struct payload_reader *reader, void *out, size_t size);

/* Lays out a tensor that has `runs` as raw_data would be. False if they hold too few elements. */
bool payload_unpack(struct window *window, const struct tensor *tensor, void *out);

/* The bytes of one entry of float_data or double_data; 0 for the other fields. */
static inline uint32_t storage_width(enum storage storage)
{
    return storage == STORAGE_FLOAT ? 4 : storage == STORAGE_DOUBLE ? 8 : 0;
}

/* For messages: "initializer 'w'", or "the value of Constant 'c'". */
const char *tensor_label(struct arena *arena, const struct tensor *tensor);
/* "float[3,4]". */
const char *tensor_type_text(struct arena *arena, const struct tensor *tensor);
