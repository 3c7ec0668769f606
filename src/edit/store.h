/*
 * The tensors that edits make. A small one is held in memory. A large one is a recipe, which is
 * followed whenever its elements are read, so memory does not grow with the weights.
 *
 * A store outlasts the rounds, but the structs that it returns last only as long as `arena`.
 */
#pragma once

#include "format/pieces.h"
#include "model/model.h"

struct store {
    struct arena *arena;  /* For what a recipe needs. */
    struct pieces *large; /* The payloads, which drafts refer to as external data. */
};

/* Where a draft says that they are. */
#define STORE_LOCATION "(computed)"

struct store *store_open(struct arena *arena);

/* The element type and shape of a new tensor. */
struct layout {
    enum dtype dtype;
    int rank;
    const int64_t *dims;
};

static inline struct layout layout_as(const struct tensor *tensor, enum dtype dtype)
{
    return (struct layout){dtype, tensor->rank, tensor->dims};
}

/* From a copy of bytes that are laid out as raw_data. */
const struct tensor *store_bytes(struct store *store, struct arena *arena, struct layout layout,
                                 const void *bytes);
/*
 * Numbers as an integer or boolean type of 8 bits or more, or rounded to float16, bfloat16, float
 * or double. NULL for another type, and if an integer type cannot hold one exactly.
 */
const struct tensor *store_reals(struct store *store, struct arena *arena, struct layout layout,
                                 const double *values);
/* A readable tensor of reals as float16, bfloat16, float or double. */
const struct tensor *store_rounded(struct store *store, struct arena *arena,
                                   const struct tensor *from, enum dtype dtype);
/* The same bytes as a readable tensor that is not of strings, in another shape. */
const struct tensor *store_view(struct store *store, struct arena *arena, struct layout layout,
                                const struct tensor *from);

/*
 * The two below take types of 8 bits or more. Their callbacks may run at any time until the store
 * is gone, in any order, on any thread and more than once for an element. So `data` is constant,
 * and is in the store's arena or static. `first` is the index of the first of `count` elements.
 */
typedef void convert_function(const void *data, uint64_t first, size_t count, const void *in,
                              void *out);
/* Each element from the one at the same index of a readable tensor. */
const struct tensor *store_convert(struct store *store, struct arena *arena, struct layout layout,
                                   const struct tensor *from, convert_function *convert,
                                   const void *data);

/* Returns 0 or the error of source_try_read. */
typedef int fill_function(const void *data, uint64_t first, size_t count, void *out);
const struct tensor *store_compute(struct store *store, struct arena *arena, struct layout layout,
                                   fill_function *fill, const void *data);
/* A readable tensor's payload as raw_data, for a fill_function to read with source_try_read. */
const struct source *store_payload(struct store *store, const struct tensor *tensor);
