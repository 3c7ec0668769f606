#include "shapes/values/ratio.h"

#include <float.h>
#include <math.h>

/* The ratios that a constant such as 0.7f is taken to stand for. */
enum { MOST_NUMERATOR = 255, MOST_DENOMINATOR = 1 << 16 };

bool fraction_of(double value, enum dtype dtype, struct ratio *out)
{
    double epsilon = dtype == DTYPE_DOUBLE ? DBL_EPSILON : FLT_EPSILON;
    double size = fabs(value), rest = size;
    double p = 1, q = 0, previous_p = 0, previous_q = 1;

    while (isfinite(rest)) {
        double term = floor(rest), next_p = term * p + previous_p, next_q = term * q + previous_q;

        previous_p = p;
        previous_q = q;
        p = next_p;
        q = next_q;
        if (p > (double)MOST_NUMERATOR || q > (double)MOST_DENOMINATOR)
            return false;

        double excess = fma(size, q, -p);
        if (fabs(excess) <= p * epsilon / 2) {
            /* A product's own rounding always undoes an error of up to a quarter of epsilon. */
            bool shows = fabs(excess) > p * epsilon / 4, is_above = (excess > 0) == (value > 0);

            *out = (struct ratio){dim_const((int64_t)copysign(p, value)), dim_const((int64_t)q),
                                  shows && is_above, shows && !is_above, NULL};
            return true;
        }
        rest = 1 / (rest - term);
    }
    return false;
}
