#include "ops/attr_type.h"

const char *const attr_type_words[] = {
    [ATTR_NONE] = "undefined",
    [ATTR_FLOAT] = "float",
    [ATTR_INT] = "int",
    [ATTR_STRING] = "string",
    [ATTR_TENSOR] = "tensor",
    [ATTR_GRAPH] = "graph",
    [ATTR_FLOATS] = "floats",
    [ATTR_INTS] = "ints",
    [ATTR_STRINGS] = "strings",
    [ATTR_TENSORS] = "tensors",
    [ATTR_GRAPHS] = "graphs",
    [ATTR_SPARSE_TENSOR] = "sparse_tensor",
    [ATTR_SPARSE_TENSORS] = "sparse_tensors",
    [ATTR_TYPE] = "type_proto",
    [ATTR_TYPES] = "type_protos",
    NULL,
};
