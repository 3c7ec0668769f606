#include "ops/dtype.h"

const struct dtype_info dtype_table[DTYPE_COUNT] = {
    [DTYPE_UNKNOWN] = {"?", 0, 1, CLASS_OTHER, STORAGE_NONE},
    [DTYPE_FLOAT] = {"float", 32, 1, CLASS_FLOAT, STORAGE_FLOAT},
    [DTYPE_UINT8] = {"uint8", 8, 1, CLASS_UNSIGNED, STORAGE_INT32},
    [DTYPE_INT8] = {"int8", 8, 1, CLASS_SIGNED, STORAGE_INT32},
    [DTYPE_UINT16] = {"uint16", 16, 1, CLASS_UNSIGNED, STORAGE_INT32},
    [DTYPE_INT16] = {"int16", 16, 1, CLASS_SIGNED, STORAGE_INT32},
    [DTYPE_INT32] = {"int32", 32, 1, CLASS_SIGNED, STORAGE_INT32},
    [DTYPE_INT64] = {"int64", 64, 1, CLASS_SIGNED, STORAGE_INT64},
    [DTYPE_STRING] = {"string", 0, 1, CLASS_OTHER, STORAGE_STRING},
    [DTYPE_BOOL] = {"bool", 8, 1, CLASS_BOOL, STORAGE_INT32},
    [DTYPE_FLOAT16] = {"float16", 16, 1, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_DOUBLE] = {"double", 64, 1, CLASS_FLOAT, STORAGE_DOUBLE},
    [DTYPE_UINT32] = {"uint32", 32, 1, CLASS_UNSIGNED, STORAGE_UINT64},
    [DTYPE_UINT64] = {"uint64", 64, 1, CLASS_UNSIGNED, STORAGE_UINT64},
    [DTYPE_COMPLEX64] = {"complex64", 64, 1, CLASS_COMPLEX, STORAGE_FLOAT},
    [DTYPE_COMPLEX128] = {"complex128", 128, 1, CLASS_COMPLEX, STORAGE_DOUBLE},
    [DTYPE_BFLOAT16] = {"bfloat16", 16, 4, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_FLOAT8E4M3FN] = {"float8e4m3fn", 8, 9, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", 8, 9, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_FLOAT8E5M2] = {"float8e5m2", 8, 9, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", 8, 9, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_UINT4] = {"uint4", 4, 10, CLASS_UNSIGNED, STORAGE_INT32},
    [DTYPE_INT4] = {"int4", 4, 10, CLASS_SIGNED, STORAGE_INT32},
    [DTYPE_FLOAT4E2M1] = {"float4e2m1", 4, 11, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_FLOAT8E8M0] = {"float8e8m0", 8, 12, CLASS_FLOAT, STORAGE_INT32},
    [DTYPE_UINT2] = {"uint2", 2, 13, CLASS_UNSIGNED, STORAGE_INT32},
    [DTYPE_INT2] = {"int2", 2, 13, CLASS_SIGNED, STORAGE_INT32},
};

enum dtype dtype_from_number(int64_t number)
{
    return number > 0 && number < DTYPE_COUNT ? (enum dtype)number : DTYPE_UNKNOWN;
}

enum dtype dtype_from_name(const char *name)
{
    for (int i = 1; i < DTYPE_COUNT; i++)
        if (same_text(dtype_table[i].name, name))
            return (enum dtype)i;
    return DTYPE_UNKNOWN;
}

bool dtype_int_range(enum dtype dtype, int64_t *lowest, int64_t *highest)
{
    const struct dtype_info *info = &dtype_table[dtype];
    bool is_signed = info->class == CLASS_SIGNED;

    if (!dtype_is_integer(dtype) && dtype != DTYPE_BOOL)
        return false;

    int value_bits = dtype == DTYPE_BOOL ? 1 : info->bits - is_signed;
    *highest = value_bits >= 63 ? INT64_MAX : ((int64_t)1 << value_bits) - 1;
    *lowest = is_signed ? -*highest - 1 : 0;
    return true;
}

int64_t dtype_bytes(enum dtype dtype, int64_t count)
{
    int bits = dtype_table[dtype].bits;
    int64_t bytes;

    if (!bits || count < 0)
        return -1;
    if (bits < 8)
        return count / (8 / bits) + (count % (8 / bits) != 0);
    return checked_mul(count, bits / 8, &bytes) ? bytes : -1;
}

const char *storage_name(enum storage storage)
{
    static const char names[][16] = {"no field",    "raw_data",    "float_data",
                                     "int32_data",  "string_data", "int64_data",
                                     "double_data", "uint64_data", "external_data"};

    return names[storage];
}
