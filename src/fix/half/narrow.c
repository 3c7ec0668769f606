#include "fix/half/narrow.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_OF_HALF_MAX = 0x477fe000,
    FLOAT_OF_LEAST_NORMAL = 0x38800000,
    FLOAT_ONE_HALF = 0x3f000000,
};

static uint16_t narrow_one(uint32_t bits)
{
    uint32_t size = bits & 0x7fffffff, sign = bits >> 16 & 0x8000;
    float value;

    if (size >= FLOAT_INFINITY)
        return (uint16_t)(sign | (size > FLOAT_INFINITY ? 0x7e00 : 0x7c00));
    size = MIN(size, FLOAT_OF_HALF_MAX);
    if (size >= FLOAT_OF_LEAST_NORMAL) /* A new exponent bias, and a tie goes to the even one. */
        return (uint16_t)(sign | (size - ((127 - 15) << 23) + 0xfff + (size >> 13 & 1)) >> 13);

    /* Beside 0.5, a float has the step of float16's subnormals, so adding that does the rounding.
     */
    memcpy(&value, &size, sizeof value);
    value += 0.5f;
    memcpy(&size, &value, sizeof size);
    return (uint16_t)(sign | (size - FLOAT_ONE_HALF));
}

static void narrow_each(const uint8_t *in, uint8_t *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;

        memcpy(&bits, in + i * sizeof bits, sizeof bits);
        memcpy(out + i * sizeof(uint16_t), &(uint16_t){narrow_one(bits)}, sizeof(uint16_t));
    }
}

#ifdef __x86_64__
/* Returns how many it has done. */
__attribute__((target("avx,f16c"))) static size_t narrow_f16c(const uint8_t *in, uint8_t *out,
                                                              size_t count)
{
    size_t at = 0;

    for (; at + 8 <= count; at += 8) {
        __m256 floats = _mm256_loadu_ps((const void *)(in + at * sizeof(float)));
        __m256 sizes = _mm256_andnot_ps(_mm256_set1_ps(-0.0f), floats);

        if (_mm256_movemask_ps(_mm256_cmp_ps(sizes, _mm256_set1_ps(65504), _CMP_NLE_UQ)))
            narrow_each(in + at * sizeof(float), out + at * sizeof(uint16_t), 8);
        else
            _mm_storeu_si128((void *)(out + at * sizeof(uint16_t)),
                             _mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
    }
    return at;
}
#endif

void narrow_floats(const void *data, uint64_t first, size_t count, const void *in, void *out)
{
    size_t done = 0;

    (void)data;
    (void)first;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) /* Each such processor has F16C, which clang cannot ask. */
        done = narrow_f16c(in, out, count);
#endif
    narrow_each((const uint8_t *)in + done * sizeof(float),
                (uint8_t *)out + done * sizeof(uint16_t), count - done);
}
