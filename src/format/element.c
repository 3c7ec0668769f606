/* Payloads are little-endian, and so must the machine be. */
#include "format/element.h"

#include "base/buffer.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "big-endian machines are not supported");

static uint64_t element_bits(enum dtype dtype, const uint8_t *bytes, size_t index)
{
    unsigned bits = dtype_table[dtype].bits;
    uint64_t value = 0;

    if (bits < 8)
        return (uint64_t)(bytes[index * bits / 8] >> (index * bits % 8)) & ((1u << bits) - 1);
    /* Constant sizes make each copy one load. */
    if (bits == 8)
        value = bytes[index];
    else if (bits == 16)
        memcpy(&value, bytes + index * 2, 2);
    else if (bits == 32)
        memcpy(&value, bytes + index * 4, 4);
    else
        memcpy(&value, bytes + index * 8, 8);
    return value;
}

/* For the exponents of normal doubles, and several times faster than ldexp. */
static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;

    return *(double *)memcpy(&power, &bits, sizeof power);
}

/* A sign, an exponent and a mantissa, with subnormals and without special values. */
static double small_float(uint64_t bits, int exponent_bits, int mantissa_bits, int bias)
{
    uint64_t one = (uint64_t)1 << mantissa_bits, mantissa = bits & (one - 1);
    int exponent = (int)(bits >> mantissa_bits) & ((1 << exponent_bits) - 1);
    double magnitude = (double)(exponent ? one + mantissa : mantissa) *
                       power_of_two(MAX(exponent, 1) - bias - mantissa_bits);

    /* The signs of weights are random, so a branch would be mispredicted half the time. */
    return copysign(magnitude, -(int)(bits >> (exponent_bits + mantissa_bits)));
}

static double half_value(uint64_t bits)
{
    if ((bits & 0x7fff) > 0x7c00)
        return NAN;
    if ((bits & 0x7fff) == 0x7c00)
        return bits >> 15 ? -INFINITY : INFINITY;
    return small_float(bits, 5, 10, 15);
}

double real_from_bits(enum dtype dtype, uint64_t bits)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)(dtype == DTYPE_BFLOAT16 ? bits << 16 : bits)};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};

    switch (dtype) {
    case DTYPE_FLOAT:
    case DTYPE_BFLOAT16:
        return single.value;
    case DTYPE_FLOAT16:
        return half_value(bits);
    case DTYPE_FLOAT8E5M2:
        return half_value(bits << 8);
    case DTYPE_FLOAT8E4M3FN:
        return (bits & 0x7f) == 0x7f ? NAN : small_float(bits, 4, 3, 7);
    case DTYPE_FLOAT8E4M3FNUZ:
        return bits == 0x80 ? NAN : small_float(bits, 4, 3, 8);
    case DTYPE_FLOAT8E5M2FNUZ:
        return bits == 0x80 ? NAN : small_float(bits, 5, 2, 16);
    case DTYPE_FLOAT4E2M1:
        return small_float(bits, 2, 1, 1);
    case DTYPE_FLOAT8E8M0:
        return bits == 0xff ? NAN : power_of_two((int)bits - 127);
    default:
        return wide.value;
    }
}

double element_real(enum dtype dtype, const void *bytes, size_t index)
{
    if (dtype_is_float(dtype))
        return real_from_bits(dtype, element_bits(dtype, bytes, index));
    if (dtype == DTYPE_UINT64)
        return (double)element_bits(dtype, bytes, index);
    return (double)element_int(dtype, bytes, index);
}

int64_t element_int(enum dtype dtype, const void *bytes, size_t index)
{
    uint64_t bits = element_bits(dtype, bytes, index);

    if (dtype == DTYPE_BOOL)
        return bits != 0;
    if (dtype_table[dtype].class != CLASS_SIGNED)
        return (int64_t)bits;

    uint64_t sign = (uint64_t)1 << (dtype_table[dtype].bits - 1);
    return (int64_t)((bits ^ sign) - sign);
}

/* Flattened, each case is a loop without a call. These are the types that large weights have. */
static inline void convert_all(enum dtype dtype, unsigned width, const uint8_t *bytes, size_t count,
                               double *out)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;

        memcpy(&bits, bytes + i * width, width);
        out[i] = real_from_bits(dtype, bits);
    }
}

__attribute__((flatten)) void elements_as_reals(enum dtype dtype, const void *bytes, size_t count,
                                                double *out)
{
    if (dtype == DTYPE_FLOAT)
        convert_all(DTYPE_FLOAT, 4, bytes, count, out);
    else if (dtype == DTYPE_FLOAT16)
        convert_all(DTYPE_FLOAT16, 2, bytes, count, out);
    else if (dtype == DTYPE_BFLOAT16)
        convert_all(DTYPE_BFLOAT16, 2, bytes, count, out);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = element_real(dtype, bytes, i);
}

enum dtype dtype_of_parts(enum dtype dtype)
{
    return dtype == DTYPE_COMPLEX64    ? DTYPE_FLOAT
           : dtype == DTYPE_COMPLEX128 ? DTYPE_DOUBLE
                                       : dtype;
}

static uint64_t parts_of(enum dtype dtype)
{
    return dtype_table[dtype].class == CLASS_COMPLEX ? 2 : 1;
}

uint64_t tensor_part_count(const struct tensor *tensor)
{
    return (uint64_t)tensor->count * parts_of(tensor->dtype);
}

const int64_t *tensor_position(struct arena *arena, const struct tensor *tensor, uint64_t index)
{
    int64_t *position = NEW_ARRAY(arena, int64_t, tensor->rank);

    index /= parts_of(tensor->dtype);
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        position[axis] = (int64_t)(index % (uint64_t)tensor->dims[axis]);
        index /= (uint64_t)tensor->dims[axis];
    }
    return position;
}

const char *position_text(struct arena *arena, const struct tensor *tensor, uint64_t index)
{
    return text_of_ints(arena, tensor_position(arena, tensor, index), (size_t)tensor->rank);
}
