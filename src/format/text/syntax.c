#include "format/text/syntax.h"

const char *const attr_type_words[] = {
    UNDEFINED_WORD,   "float",      "int",         "string",  "tensor", "graph",
    "floats",         "ints",       "strings",     "tensors", "graphs", "sparse_tensor",
    "sparse_tensors", "type_proto", "type_protos", NULL,
};

const char *const type_kind_words[] = {"", "", "seq", "map", "optional", "sparse_tensor", NULL};
