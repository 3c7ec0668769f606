/*
 * Several quotients of one dividend often add up to a single one: x//2 + (x+1)//2 is x, and
 * x//4 - x//8 is (x+4)//8. Their sum is a periodic staircase, so one period shows whether they do.
 */
#include "dims/expr.h"

enum { LONGEST_PERIOD = 2048, LARGEST_STEP = 1 << 30 };

/* slope*x + the sum of times*((x + offset)//divisor). */
struct stairs {
    int64_t slope, period;
    int count;
    struct {
        int64_t times, offset, divisor;
    } steps[MAX_OPERANDS];
};

static bool is_small(int64_t value)
{
    return value > -LARGEST_STEP && value < LARGEST_STEP;
}

/* Takes the multiples of `base` out of the sum, if every term of it is there in proportion. */
static int64_t take_base(const struct dim_pool *pool, struct sum *sum, struct dim base)
{
    struct sum terms;
    struct sum rest;

    sum_copy(&rest, sum);
    sum_start(pool, &terms, base);

    int64_t times = sum_times(sum, terms.terms[0].atom) / terms.terms[0].times;
    sum_add(pool, &rest, base, -times);
    if (rest.is_unknown || rest.count != sum->count - terms.count || !is_small(times))
        return 0;
    *sum = rest;
    return times;
}

static void take_stairs(const struct dim_pool *pool, struct sum *sum, struct dim base,
                        struct stairs *stairs)
{
    stairs->count = 0;
    stairs->period = 1;
    for (int i = sum->count - 1; i >= 0; i--) {
        struct term term = sum->terms[i];
        const struct expr *quotient = expr_at(pool, term.atom);
        int64_t divisor = expr_divisor(quotient);

        if (!divisor || divisor > LONGEST_PERIOD || quotient->operands[0].expr != base.expr ||
            !is_small(term.times))
            continue;

        int64_t period = stairs->period / gcd(stairs->period, divisor) * divisor;
        if (period > LONGEST_PERIOD)
            continue;
        stairs->period = period;
        stairs->steps[stairs->count].times = term.times;
        stairs->steps[stairs->count].offset = quotient->operands[0].constant;
        stairs->steps[stairs->count++].divisor = divisor;
        sum_add(pool, sum, dim_of(term.atom), -term.times);
    }
    stairs->slope = take_base(pool, sum, base);
}

/* The value at x, less the value at x-1. */
static int64_t rise_at(const struct stairs *stairs, int64_t x)
{
    int64_t rise = stairs->slope;

    for (int i = 0; i < stairs->count; i++)
        if ((x + stairs->steps[i].offset) % stairs->steps[i].divisor == 0)
            rise += stairs->steps[i].times;
    return rise;
}

/* Adds them as one term if they rise evenly. They are 0 at 0: each offset is below its divisor. */
static bool add_even_stairs(struct dim_pool *pool, struct sum *sum, struct dim base,
                            const struct stairs *stairs)
{
    int64_t height = 0;
    int64_t first = 0;
    int64_t width = stairs->period;
    int64_t count = 0;

    for (int64_t x = 1; x <= stairs->period; x++) {
        int64_t rise = rise_at(stairs, x);

        if (!rise)
            continue;
        if (count == 0) {
            height = rise;
            first = x;
        } else if (count == 1) {
            width = x - first;
        }
        if (rise != height || x != first + count++ * width)
            return false;
    }
    if (count && count * width != stairs->period)
        return false;
    sum_add(pool, sum, dim_floor_div(pool, dim_plus(base, width - first), dim_const(width)),
            height);
    return !sum->is_unknown;
}

bool sum_merge_quotients(struct dim_pool *pool, struct sum *sum)
{
    for (int i = sum->count - 1; i > 0 && !sum->is_unknown && pool_may_try(pool); i--) {
        const struct expr *quotient = expr_at(pool, sum->terms[i].atom);

        if (!expr_divisor(quotient))
            continue;

        struct dim base = dim_of(quotient->operands[0].expr);
        struct sum rest;
        struct stairs stairs;

        sum_copy(&rest, sum);
        take_stairs(pool, &rest, base, &stairs);
        if (stairs.count + (stairs.slope != 0) < 2)
            continue;
        pool_enter(pool);
        bool is_even = add_even_stairs(pool, &rest, base, &stairs);
        pool_leave(pool);
        if (is_even) {
            *sum = rest;
            return true;
        }
    }
    return false;
}
