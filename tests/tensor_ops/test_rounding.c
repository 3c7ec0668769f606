/* Whatever is claimed of float arithmetic on a size is what the processor computes. */
#include "harness.h"
#include "shapes/values/real.h"

#include <math.h>
#include <stdlib.h>

enum { FORMULAS = 1500, MOST_STEPS = 3, LARGEST_SIZE = 1500 };
enum step_kind { STEP_ADD, STEP_MUL, STEP_DIV, STEP_DIVIDE_INTO, STEP_FLOOR, STEP_KINDS };

struct step {
    enum step_kind kind;
    float operand; /* 0 stands for the size itself. */
};

static struct step random_step(unsigned short *seed)
{
    float numerator = (float)(nrand48(seed) % 40), denominator = (float)(nrand48(seed) % 12 + 1);
    float sign = nrand48(seed) % 6 ? 1.0F : -1.0F;

    return (struct step){(enum step_kind)(nrand48(seed) % STEP_KINDS),
                         sign * numerator / (nrand48(seed) % 3 ? denominator : 1)};
}

static struct real symbolic_step(const struct calculator *calc, struct step step, struct real size,
                                 struct real a)
{
    struct real b = step.operand == 0 ? size : real_const(step.operand);

    switch (step.kind) {
    case STEP_ADD:
        return real_add(calc, a, b);
    case STEP_MUL:
        return real_mul(calc, a, b);
    case STEP_DIV:
        return real_div(calc, a, b);
    case STEP_DIVIDE_INTO:
        return real_div(calc, b, a);
    default:
        return real_round(calc, a, ROUND_DOWN);
    }
}

static float actual_step(struct step step, float size, float a)
{
    float b = step.operand == 0 ? size : step.operand;
    const float results[STEP_KINDS] = {a + b, a * b, a / b, b / a, floorf(a)};

    return results[step.kind];
}

static void assert_matches(struct dim_pool *pool, struct dim claim, const struct step *steps,
                           int n_steps, enum rounding rounding)
{
    static float (*const round_with[])(float) = {floorf, ceilf, truncf, nearbyintf};

    for (int64_t size = 1, claimed = 0; size <= LARGEST_SIZE; size++) {
        float actual = (float)size, largest = 0;

        for (int i = 0; i < n_steps; i++) {
            actual = actual_step(steps[i], (float)size, actual);
            largest = fmaxf(largest, fabsf(actual));
        }
        actual = round_with[rounding](actual);
        /* The square of a size soon outgrows the significand. */
        if (largest < 1 << 14 &&
            (!dim_evaluate(pool, claim, &size, &claimed) || claimed != (int64_t)actual))
            ck_abort_msg("%s is %" PRId64 " at %" PRId64 ", but the processor gives %g",
                         dim_text(pool, claim), claimed, size, actual);
    }
}

START_TEST(claims_match_the_processor)
{
    unsigned short seed[3] = {3, 1, (unsigned short)_i};
    struct calculator calc = {test_arena(), dim_pool_new(test_arena()), DTYPE_FLOAT};
    struct real size = real_from_dim(
        &calc, dim_new_symbol(calc.pool, "n", SYMBOL_INPUT, dim_const(1), DIM_UNKNOWN));
    int known = 0;

    for (int formula = 0; formula < FORMULAS; formula++) {
        struct step steps[MOST_STEPS];
        struct real value = size;
        int n_steps = 1 + formula % MOST_STEPS;
        enum rounding rounding = (enum rounding)(formula % 4);

        for (int i = 0; i < n_steps; i++) {
            steps[i] = random_step(seed);
            value = symbolic_step(&calc, steps[i], size, value);
        }

        struct dim claim = real_to_dim(calc.pool, value, rounding);
        known += dim_is_known(claim);
        if (dim_is_known(claim))
            assert_matches(calc.pool, claim, steps, n_steps, rounding);
    }
    ck_assert_int_gt(known, FORMULAS / 2);
}
END_TEST

SUITE(rounding)
{
    tcase_add_loop_test(tc, claims_match_the_processor, 0, 8);
}
