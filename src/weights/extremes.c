#include "weights/extremes.h"

#define INLINE static inline __attribute__((always_inline))

/* The mask and the shift pick out one of several elements in a byte. */
#define DEFINE_EXTREMES(bits)                                                                      \
    INLINE void extremes_##bits(const uint8_t *bytes, size_t size, uint##bits##_t mask,            \
                                unsigned shift, uint64_t found[EXTREMES])                          \
    {                                                                                              \
        int##bits##_t least = INT##bits##_MAX, greatest = INT##bits##_MIN;                         \
        uint##bits##_t lowest = UINT##bits##_MAX, highest = 0, element;                            \
                                                                                                   \
        for (size_t i = 0; i < size / sizeof element; i++) {                                       \
            memcpy(&element, bytes + i * sizeof element, sizeof element);                          \
            element = (uint##bits##_t)((element & mask) << shift);                                 \
            least = (int##bits##_t)MIN(least, (int##bits##_t)element);                             \
            greatest = (int##bits##_t)MAX(greatest, (int##bits##_t)element);                       \
            lowest = MIN(lowest, element);                                                         \
            highest = MAX(highest, element);                                                       \
        }                                                                                          \
        found[0] = (uint##bits##_t)least;                                                          \
        found[1] = (uint##bits##_t)greatest;                                                       \
        found[2] = lowest;                                                                         \
        found[3] = highest;                                                                        \
    }

DEFINE_EXTREMES(8)
DEFINE_EXTREMES(16)
DEFINE_EXTREMES(32)
DEFINE_EXTREMES(64)

/* At the top of a byte, a narrower element orders as the byte does. */
INLINE void extremes_packed(const uint8_t *bytes, size_t size, unsigned bits,
                            uint64_t found[EXTREMES])
{
    uint8_t all[4 * EXTREMES];
    uint8_t mask = (uint8_t)((1 << bits) - 1);
    size_t count = 0;

#pragma GCC unroll 4
    for (unsigned low = 0; low < 8; low += bits) {
        extremes_8(bytes, size, (uint8_t)(mask << low), 8 - bits - low, found);
        for (int i = 0; i < EXTREMES; i++)
            all[count++] = (uint8_t)found[i];
    }
    extremes_8(all, count, UINT8_MAX, 0, found);
    for (int i = 0; i < EXTREMES; i++)
        found[i] >>= 8 - bits;
}

INLINE void extremes(const uint8_t *bytes, size_t size, unsigned bits, uint64_t found[EXTREMES])
{
    if (bits == 2)
        extremes_packed(bytes, size, 2, found);
    else if (bits == 4)
        extremes_packed(bytes, size, 4, found);
    else if (bits == 8)
        extremes_8(bytes, size, UINT8_MAX, 0, found);
    else if (bits == 16)
        extremes_16(bytes, size, UINT16_MAX, 0, found);
    else if (bits == 32)
        extremes_32(bytes, size, UINT32_MAX, 0, found);
    else
        extremes_64(bytes, size, UINT64_MAX, 0, found);
}

#ifdef __x86_64__
__attribute__((target("avx512f,avx512bw,avx512vl"))) static void
extremes_avx512(const uint8_t *bytes, size_t size, unsigned bits, uint64_t found[EXTREMES])
{
    extremes(bytes, size, bits, found);
}

__attribute__((target("avx2"))) static void extremes_avx2(const uint8_t *bytes, size_t size,
                                                          unsigned bits, uint64_t found[EXTREMES])
{
    extremes(bytes, size, bits, found);
}
#endif

void find_extremes(const uint8_t *bytes, size_t size, unsigned bits, uint64_t found[EXTREMES])
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
        extremes_avx512(bytes, size, bits, found);
        return;
    }
    if (__builtin_cpu_supports("avx2")) {
        extremes_avx2(bytes, size, bits, found);
        return;
    }
#endif
    extremes(bytes, size, bits, found);
}
