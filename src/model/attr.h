/* An attribute as the file has it, and its value where that is of the type asked for. */
#pragma once

#include "model/tensor.h"
#include "model/type.h"
#include "ops/signature.h"

struct attr {
    const struct name *name;
    const struct name *reference;     /* ref_attr_name; NULL when absent. */
    enum attr_type declared_type : 8; /* The `type` field; ATTR_NONE when absent or out of range. */
    enum attr_type type : 8; /* What the union holds: declared_type, else the field present. */
    uint16_t fields;         /* Bit 1 << type for each value field that is present. */
    uint32_t count;          /* Entries below: 1 for a single value, unless a message is absent. */
    union { /* A single value is a list of one. NULL for a long one: see attr_is_in_file. */
        const int64_t *ints;
        const float *floats;
        const struct name *const *strings;
        struct tensor **tensors;
        struct sparse_tensor **sparse_tensors;
        struct graph **graphs;
        const struct type **types;
    };
    struct span span;
};

/*
 * The long lists of an ai.onnx.ml operator are its weights, and like those they stay in the file.
 * format/entries.h reads them. No other node has such an attribute, nor does one that is a misfit.
 */
static inline bool attr_is_in_file(const struct attr *attr)
{
    return attr->count && !attr->ints;
}

/* Whether it is present, of that type, and has a value that is its own and in memory. */
static inline bool attr_holds(const struct attr *attr, enum attr_type type)
{
    return attr && attr->type == type && attr->count && attr->ints && !attr->reference;
}

/* The fallback stands in for NULL, for an attribute of another type and for a reference. */
static inline int64_t attr_as_int(const struct attr *attr, int64_t fallback)
{
    return attr_holds(attr, ATTR_INT) ? attr->ints[0] : fallback;
}

static inline float attr_as_float(const struct attr *attr, float fallback)
{
    return attr_holds(attr, ATTR_FLOAT) ? attr->floats[0] : fallback;
}

static inline const char *attr_as_text(const struct attr *attr, const char *fallback)
{
    return attr_holds(attr, ATTR_STRING) ? attr->strings[0]->text : fallback;
}
