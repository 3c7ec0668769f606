/* A float that is made from sizes, as a fraction. */
#pragma once

#include "dims/formula.h"
#include "ops/dtype.h"

/*
 * Where the ratio is a number that the type holds (an integer above all), the computed value is
 * that number, unless it may drift to one side. Elsewhere it is within a few units of the last
 * place, which no rounding to an integer can notice.
 */
struct ratio {
    struct dim numerator, denominator; /* The denominator is positive. */
    bool may_drift_up, may_drift_down;
    const struct formula *formula; /* May be NULL. With it, the ratio itself may be unknown. */
};

/* The simplest fraction that rounds to the constant, found among its continued fraction's. */
bool fraction_of(double value, enum dtype dtype, struct ratio *out);
