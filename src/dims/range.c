#include "dims/range.h"

__extension__ typedef __int128 wide;

/* Beyond any product of two bounds, and safe to add to itself. */
#define ENDLESS ((wide)1 << 100)

int64_t gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = floor_mod(a, b);

        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

static wide low_end(struct range a)
{
    return a.lowest == INT64_MIN ? -ENDLESS : a.lowest;
}

static wide high_end(struct range a)
{
    return a.highest == INT64_MAX ? ENDLESS : a.highest;
}

static bool is_endless(wide end)
{
    return end >= ENDLESS || end <= -ENDLESS;
}

static struct range narrowed(wide lowest, wide highest)
{
    return (struct range){(int64_t)MAX(MIN(lowest, INT64_MAX - 1), INT64_MIN),
                          (int64_t)MIN(MAX(highest, INT64_MIN + 1), INT64_MAX)};
}

struct range range_add(struct range a, struct range b)
{
    return narrowed(low_end(a) + low_end(b), high_end(a) + high_end(b));
}

static wide multiply_ends(wide a, wide b)
{
    if (a == 0 || b == 0)
        return 0;
    if (is_endless(a) || is_endless(b))
        return (a < 0) == (b < 0) ? ENDLESS : -ENDLESS;
    return a * b;
}

/* Rounds down. An endless end stays far outside 64 bits. */
static wide divide_ends(wide a, wide b)
{
    if (is_endless(a))
        return (a < 0) == (b < 0) ? ENDLESS : -ENDLESS;
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static struct range over_corners(wide (*operation)(wide, wide), struct range a, struct range b)
{
    wide lowest = operation(low_end(a), low_end(b));
    wide highest = lowest;

    for (int corner = 1; corner < 4; corner++) {
        wide value =
            operation(corner & 1 ? high_end(a) : low_end(a), corner & 2 ? high_end(b) : low_end(b));

        lowest = MIN(lowest, value);
        highest = MAX(highest, value);
    }
    return narrowed(lowest, highest);
}

struct range range_mul(struct range a, struct range b)
{
    return over_corners(multiply_ends, a, b);
}

struct range range_floor_div(struct range a, struct range divisor)
{
    if (divisor.lowest < 0 || divisor.highest < 1)
        return RANGE_ALL;
    divisor.lowest = MAX(divisor.lowest, 1);
    return over_corners(divide_ends, a, divisor);
}

struct range range_mod(struct range a, struct range divisor)
{
    if (divisor.lowest < 0 || divisor.highest < 1)
        return RANGE_ALL;
    if (a.lowest >= 0 && a.highest < divisor.lowest)
        return a;
    return narrowed(0, MIN(high_end(divisor) - 1, a.lowest >= 0 ? high_end(a) : ENDLESS));
}

struct range range_min(struct range a, struct range b)
{
    return (struct range){MIN(a.lowest, b.lowest), MIN(a.highest, b.highest)};
}

struct range range_max(struct range a, struct range b)
{
    return (struct range){MAX(a.lowest, b.lowest), MAX(a.highest, b.highest)};
}

struct range range_hull(struct range a, struct range b)
{
    return (struct range){MIN(a.lowest, b.lowest), MAX(a.highest, b.highest)};
}

struct range range_meet(struct range a, struct range b)
{
    return (struct range){MAX(a.lowest, b.lowest), MIN(a.highest, b.highest)};
}

struct range range_unscale(struct range a, int64_t times)
{
    wide first = times > 0 ? low_end(a) : high_end(a);
    wide last = times > 0 ? high_end(a) : low_end(a);

    return narrowed(-divide_ends(-first, times), divide_ends(last, times));
}
