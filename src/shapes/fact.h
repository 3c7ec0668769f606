/* What inference knows about one value. A zeroed `struct fact` is not valid: use FACT_UNKNOWN. */
#pragma once

#include "dims/dim.h"
#include "model/model.h"
#include "shapes/contents.h"

enum doubt {
    DOUBT_READING = 1 << 0,     /* Tools read an operator upstream in another way. */
    DOUBT_RANK_VARIES = 1 << 1, /* Other input sizes may give it another rank. */
    DOUBT_RANK_LOST = 1 << 2,   /* A rank upstream is one of several. */
    DOUBT_EMPTY_INPUT = 1 << 3, /* An input upstream is declared with a size of 0. */
};

/* What a value inherits from all that it is computed from. The engine passes it on. */
struct lineage {
    uint8_t doubts;    /* Bits of enum doubt. */
    uint8_t free_axes; /* The most that one input upstream declares. */
};

static inline void lineage_add(struct lineage *to, struct lineage from)
{
    to->doubts |= from.doubts;
    to->free_axes = MAX(to->free_axes, from.free_axes);
}

struct fact {
    enum type_kind kind : 4;
    bool is_tainted : 1;  /* It lies downstream of a reported fault. */
    enum dtype dtype : 8; /* Of the elements, or of a map's keys. */
    struct lineage lineage;
    int rank; /* -1 when unknown, and for anything but a tensor. */
    const struct dim *dims;
    const struct contents *contents; /* Of a tensor; NULL when nothing is known of its elements. */
    const struct container *container; /* Of a sequence, an optional or a map; never NULL then. */
};

#define FACT_UNKNOWN ((struct fact){.rank = -1})
extern const struct fact fact_unknown;

struct container {
    struct fact element;      /* True of every item, or of a map's values. */
    struct dim length;        /* Items in a sequence; 0 or 1 for an optional. */
    const struct fact *items; /* Each one, when the length is a small constant; else NULL. */
    /* Of a tensor cut into equal chunks and a remainder. `chunk` is unknown for anything else. */
    struct dim whole, chunk;
    int cut_axis;
};

static inline struct fact fact_of_tensor_type(enum dtype dtype)
{
    return (struct fact){.kind = TYPE_TENSOR, .dtype = dtype, .rank = -1};
}

/* Whether other tools infer another shape, so that none is judged by it or written from it. */
static inline bool fact_is_contested(const struct fact *fact)
{
    return fact->lineage.doubts & DOUBT_READING;
}

/* A sequence, an optional or a map. `items` may be NULL, and is kept. */
struct fact fact_of_container(struct arena *arena, enum type_kind kind, const struct fact *element,
                              struct dim length, const struct fact *items);
/* A declared type with the sizes that it gives as numbers. NULL gives the unknown fact. */
struct fact fact_of_type(struct arena *arena, const struct type *type);
/* The type alone: no shape, length or contents. */
struct fact fact_type(struct arena *arena, const struct fact *fact);
/* Whether the two are known to be of different types. */
bool fact_types_differ(const struct fact *a, const struct fact *b);
/* Whether both are known, and are one at any sizes. */
bool fact_shapes_are_same(const struct fact *a, const struct fact *b);
/* What is true of both. */
struct fact fact_join(struct arena *arena, const struct fact *a, const struct fact *b);
/* The number of elements. */
struct dim fact_count(struct dim_pool *pool, const struct fact *fact);

/* Counts from the end if negative. */
static inline struct dim size_of(const struct fact *fact, int64_t axis)
{
    if (axis < -fact->rank || axis >= fact->rank)
        return DIM_UNKNOWN;
    return fact->dims[axis < 0 ? axis + fact->rank : axis];
}

/* Whether some size of its shape depends on the symbol. */
bool fact_mentions(struct dim_pool *pool, const struct fact *fact, size_t symbol);
/* "float[batch,3,8,8]", "float[...]" for an unknown rank, "seq(float[2])", "?". */
const char *fact_text(struct arena *arena, struct dim_pool *pool, const struct fact *fact);
/* Without shapes: "float", "seq(float)". */
const char *fact_type_text(struct arena *arena, const struct fact *fact);
