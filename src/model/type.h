/* Types as a file declares them. */
#pragma once

#include "base/names.h"
#include "ops/dtype.h"

enum type_kind {
    TYPE_UNKNOWN,
    TYPE_TENSOR,
    TYPE_SEQUENCE,
    TYPE_MAP,
    TYPE_OPTIONAL,
    TYPE_SPARSE,
    TYPE_OPAQUE
};

struct declared_dim {
    bool has_value;
    int64_t value;            /* As written, so it may be negative. */
    const struct name *param; /* Empty when there is none. */
};

static inline bool declared_is_fixed(const struct declared_dim *declared)
{
    return declared->has_value && declared->value >= 0;
}

/* A TypeProto. */
struct type {
    enum type_kind kind;
    enum dtype dtype;     /* Of the elements, or of a map's keys. */
    int32_t dtype_number; /* As written. */
    int rank;             /* -1 without a shape. */
    const struct declared_dim *dims;
    const struct type *element; /* In a sequence or an optional, or a map's values; may be NULL. */
    const struct name *domain, *name; /* Of an opaque type; else NULL. */
};
