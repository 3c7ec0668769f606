#include "weights/extremes.h"

#define INLINE static inline __attribute__((always_inline))

/*
 * The mask and the shift pick out one of several elements in a byte. It takes an element from each
 * half at once, which halves the chain of steps that wait for one another.
 */
#define DEFINE_EXTREMES(bits)                                                                      \
    INLINE void extremes_##bits(const uint8_t *bytes, size_t size, uint##bits##_t mask,            \
                                unsigned shift, uint64_t found[EXTREMES])                          \
    {                                                                                              \
        int##bits##_t least = INT##bits##_MAX, greatest = INT##bits##_MIN;                         \
        uint##bits##_t lowest = UINT##bits##_MAX, highest = 0, a, b;                               \
        size_t count = size / sizeof a, half = count / 2;                                          \
                                                                                                   \
        for (size_t i = 0; i < count - half; i++) {                                                \
            memcpy(&a, bytes + i * sizeof a, sizeof a);                                            \
            memcpy(&b, bytes + (half + i) * sizeof b, sizeof b);                                   \
            a = (uint##bits##_t)((a & mask) << shift);                                             \
            b = (uint##bits##_t)((b & mask) << shift);                                             \
            least = (int##bits##_t)MIN(least, MIN((int##bits##_t)a, (int##bits##_t)b));            \
            greatest = (int##bits##_t)MAX(greatest, MAX((int##bits##_t)a, (int##bits##_t)b));      \
            lowest = (uint##bits##_t)MIN(lowest, MIN(a, b));                                       \
            highest = (uint##bits##_t)MAX(highest, MAX(a, b));                                     \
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
