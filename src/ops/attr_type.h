/* The types of attributes. */
#pragma once

#include "base/util.h"

/* Numbered as in AttributeProto.AttributeType. */
enum attr_type {
    ATTR_NONE,
    ATTR_FLOAT,
    ATTR_INT,
    ATTR_STRING,
    ATTR_TENSOR,
    ATTR_GRAPH,
    ATTR_FLOATS,
    ATTR_INTS,
    ATTR_STRINGS,
    ATTR_TENSORS,
    ATTR_GRAPHS,
    ATTR_SPARSE_TENSOR,
    ATTR_SPARSE_TENSORS,
    ATTR_TYPE,
    ATTR_TYPES,
};

/* "int", "floats" and so on, by type. NULL ends it. */
extern const char *const attr_type_words[];

static inline const char *attr_type_name(enum attr_type type)
{
    return attr_type_words[type];
}

/* ATTR_INT for ATTR_INTS and for itself. */
static inline enum attr_type attr_type_single(enum attr_type type)
{
    if (type >= ATTR_FLOATS && type <= ATTR_GRAPHS)
        return (enum attr_type)(type - (ATTR_FLOATS - ATTR_FLOAT));
    return type == ATTR_SPARSE_TENSORS || type == ATTR_TYPES ? (enum attr_type)(type - 1) : type;
}

/* The way back. */
static inline enum attr_type attr_type_list(enum attr_type single)
{
    bool is_plain = single <= ATTR_GRAPH;

    return (enum attr_type)(single + (is_plain ? ATTR_FLOATS - ATTR_FLOAT : 1));
}

static inline bool attr_type_is_list(enum attr_type type)
{
    return attr_type_single(type) != type;
}
