#include "diff/gaps.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 4 };

typedef uint16_t halves __attribute__((vector_size(2 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));
typedef double doubles __attribute__((vector_size(8 * LANES)));
typedef int64_t truths __attribute__((vector_size(8 * LANES))); /* -1 for true. */

INLINE floats load(struct numbers from, size_t index)
{
    floats singles;
    halves narrow;

    if (from.dtype == DTYPE_FLOAT) {
        memcpy(&singles, from.bytes + index * sizeof(float), sizeof singles);
        return singles;
    }
    memcpy(&narrow, from.bytes + index * sizeof(uint16_t), sizeof narrow);

    words bits = __builtin_convertvector(narrow, words);
    if (from.dtype == DTYPE_BFLOAT16)
        return (floats)(bits << 16);

    /* In a float's places, the exponent and mantissa lack only the difference of the biases. */
    words magnitude = (words)((floats)((bits & 0x7fff) << 13) * 0x1p112F);
    words special = (words)((bits & 0x7c00) == 0x7c00) & 0x7f800000;
    return (floats)(magnitude | special | (bits & 0x8000) << 16);
}

INLINE bool sum(struct numbers a, struct numbers b, size_t count, double bound, struct gaps *gaps)
{
    doubles difference = {0}, norm = {0};
    truths is_beyond = {0};
    words changed = {0};

    for (size_t i = 0; i < count; i += LANES) {
        floats first = load(a, i), second = load(b, i);
        doubles x = {first[0], first[1], first[2], first[3]};
        doubles gap = x - (doubles){second[0], second[1], second[2], second[3]};

        changed -= (words)(first != second);
        is_beyond |= (doubles)((truths)gap & INT64_MAX) > bound;
        difference += gap * gap;
        norm += x * x;
    }
    *gaps = (struct gaps){0};
    for (int lane = 0; lane < LANES; lane++) {
        if (is_beyond[lane])
            return false;
        gaps->difference += difference[lane];
        gaps->norm += norm[lane];
        gaps->changed += changed[lane];
    }
    return isfinite(gaps->difference);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static bool sum_avx2(struct numbers a, struct numbers b,
                                                     size_t count, double bound, struct gaps *gaps)
{
    return sum(a, b, count, bound, gaps);
}
#endif

static bool is_loadable(enum dtype dtype)
{
    return dtype == DTYPE_FLOAT || dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16;
}

bool sum_gaps(struct numbers a, struct numbers b, size_t count, double bound, struct gaps *gaps)
{
    if (!is_loadable(a.dtype) || !is_loadable(b.dtype) || count % LANES)
        return false;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return sum_avx2(a, b, count, bound, gaps);
#endif
    return sum(a, b, count, bound, gaps);
}
