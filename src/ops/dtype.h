/* Element types, numbered as in TensorProto.DataType. */
#pragma once

#include "base/util.h"

enum dtype {
    DTYPE_UNKNOWN,
    DTYPE_FLOAT,
    DTYPE_UINT8,
    DTYPE_INT8,
    DTYPE_UINT16,
    DTYPE_INT16,
    DTYPE_INT32,
    DTYPE_INT64,
    DTYPE_STRING,
    DTYPE_BOOL,
    DTYPE_FLOAT16,
    DTYPE_DOUBLE,
    DTYPE_UINT32,
    DTYPE_UINT64,
    DTYPE_COMPLEX64,
    DTYPE_COMPLEX128,
    DTYPE_BFLOAT16,
    DTYPE_FLOAT8E4M3FN,
    DTYPE_FLOAT8E4M3FNUZ,
    DTYPE_FLOAT8E5M2,
    DTYPE_FLOAT8E5M2FNUZ,
    DTYPE_UINT4,
    DTYPE_INT4,
    DTYPE_FLOAT4E2M1,
    DTYPE_FLOAT8E8M0,
    DTYPE_UINT2,
    DTYPE_INT2,
    DTYPE_COUNT,
};

/* The fields of TensorProto that can hold a payload. */
enum storage {
    STORAGE_NONE,
    STORAGE_RAW,
    STORAGE_FLOAT,
    STORAGE_INT32,
    STORAGE_STRING,
    STORAGE_INT64,
    STORAGE_DOUBLE,
    STORAGE_UINT64,
    STORAGE_EXTERNAL,
};

enum dtype_class {
    CLASS_OTHER,
    CLASS_FLOAT,
    CLASS_SIGNED,
    CLASS_UNSIGNED,
    CLASS_BOOL,
    CLASS_COMPLEX
};

struct dtype_info {
    char name[16];
    uint8_t bits; /* 0 for strings. */
    uint8_t since_ir;
    enum dtype_class class;
    enum storage typed_field; /* Where it is stored when not in raw_data. */
};

extern const struct dtype_info dtype_table[DTYPE_COUNT];

/* DTYPE_UNKNOWN for a number or name that means no type. */
enum dtype dtype_from_number(int64_t number);
enum dtype dtype_from_name(const char *name);
/* The values of an integer or boolean type; uint64 stops at INT64_MAX. False for other types. */
bool dtype_int_range(enum dtype dtype, int64_t *lowest, int64_t *highest);
/* The size of `count` packed elements, or -1 for strings, unknown types and overflow. */
int64_t dtype_bytes(enum dtype dtype, int64_t count);
/* "raw_data", "float_data" and so on. */
const char *storage_name(enum storage storage);

static inline const char *dtype_name(enum dtype dtype)
{
    return dtype_table[dtype].name;
}

static inline bool dtype_is_float(enum dtype dtype)
{
    return dtype_table[dtype].class == CLASS_FLOAT;
}

static inline bool dtype_is_integer(enum dtype dtype)
{
    return dtype_table[dtype].class == CLASS_SIGNED || dtype_table[dtype].class == CLASS_UNSIGNED;
}
