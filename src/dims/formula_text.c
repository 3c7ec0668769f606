/*
 * To be spelled out, a float is held as a whole number of units of 2^-48. That is exact from 2^-23
 * to 2^29, and needs integers of 128 bits.
 */
#include "dims/formula_text.h"

#include "base/buffer.h"

#include <float.h>
#include <math.h>

enum { FLOAT16_BITS = 11, NEWTON_STEPS = 7 };

#define ONE "281474976710656"

static const char *operand_text(struct arena *arena, struct dim_printer *printer,
                                const struct formula *a)
{
    const char *text = formula_text(arena, printer, a);
    bool is_compound = a->op == FORMULA_SIZE ? strpbrk(text, "+-*/% ") != NULL
                                             : a->op >= FORMULA_ADD && a->op <= FORMULA_DIV;

    return is_compound ? arena_printf(arena, "(%s)", text) : text;
}

const char *formula_text(struct arena *arena, struct dim_printer *printer,
                         const struct formula *formula)
{
    static const char *const words[] = {
        [FORMULA_ADD] = "+",           [FORMULA_MUL] = "*",       [FORMULA_DIV] = "/",
        [FORMULA_SQRT] = "sqrt",       [FORMULA_MIN] = "min",     [FORMULA_MAX] = "max",
        [FORMULA_FLOAT16] = "float16", [FORMULA_FLOOR] = "floor", [FORMULA_CEIL] = "ceil",
        [FORMULA_ROUND] = "round",
    };

    if (formula->op == FORMULA_SIZE)
        return dim_print(printer, formula->size);
    if (formula->op == FORMULA_CONSTANT)
        return text_of_real(arena, formula->lowest, true);
    if (formula->op <= FORMULA_DIV) {
        const char *left = operand_text(arena, printer, formula->a);

        return arena_printf(arena, "%s%s%s", left, words[formula->op],
                            operand_text(arena, printer, formula->b));
    }

    const char *first = formula_text(arena, printer, formula->a);
    return arena_printf(arena, "%s(%s%s%s)", words[formula->op], first, formula->b ? "," : "",
                        formula->b ? formula_text(arena, printer, formula->b) : "");
}

struct speller {
    struct arena *arena;
    struct dim_printer *printer;
};

#define STEP(speller, ...)                                                                         \
    dim_printer_step((speller)->printer, arena_printf((speller)->arena, __VA_ARGS__))

/* The largest power of two up to `a`, from 1 to 2^63, by bisecting its exponent. */
static const char *leading_bit(const struct speller *s, const char *a)
{
    const char *power = "1";

    for (int places = 32; places; places /= 2) {
        uint64_t factor = (uint64_t)1 << places;

        power = STEP(s, "%s*(%" PRIu64 " if %s//%s >= %" PRIu64 " else 1)", power, factor, a, power,
                     factor);
    }
    return power;
}

/* a/unit to the nearest integer, ties to even. */
static const char *nearest(const struct speller *s, const char *a, const char *unit)
{
    return arena_printf(s->arena, "(2*%s+%s-1+%s//%s%%2)//(2*%s)", a, unit, a, unit, unit);
}

/* Rounds to a significand of that many bits. `rest` is not 0 if part of a unit was cut off. */
static const char *to_bits(const struct speller *s, const char *units, const char *rest, int bits)
{
    const char *halves = STEP(s, "2*(%s)+(0 if %s == 0 else 1)", units, rest);
    const char *last_place =
        leading_bit(s, STEP(s, "max(%s,-%s)//%d", halves, halves, 1 << (bits - 1)));

    return STEP(s, "%s*%s//2", nearest(s, halves, last_place), last_place);
}

static const char *quotient(const struct speller *s, const char *a, const char *b)
{
    return to_bits(s, arena_printf(s->arena, "%s//%s", a, b),
                   arena_printf(s->arena, "%s%%%s", a, b), FLT_MANT_DIG);
}

static const char *square_root(const struct speller *s, const char *a)
{
    const char *square = STEP(s, "%s*" ONE, a), *root = "16777216";

    /* Within a factor of two, from where each of Newton's steps doubles the digits. */
    for (int places = 32; places; places /= 2)
        root = STEP(s, "%s*(%" PRIu64 " if %s//%s//%s >= %.0f else 1)", root, (uint64_t)1 << places,
                    square, root, root, ldexp(1, 2 * places));
    for (int i = 0; i < NEWTON_STEPS; i++)
        root = STEP(s, "(%s+%s//%s)//2", root, square, root);
    root = STEP(s, "min(%s,%s//%s)", root, square, root);
    return to_bits(s, root, arena_printf(s->arena, "%s-%s*%s", square, root, root), FLT_MANT_DIG);
}

static const char *spell(const struct speller *s, const struct formula *formula)
{
    const char *a = formula->a ? spell(s, formula->a) : "";
    const char *b = formula->b ? spell(s, formula->b) : "";

    switch (formula->op) {
    case FORMULA_SIZE:
        return STEP(s, "(%s)*" ONE, dim_print(s->printer, formula->size));
    case FORMULA_CONSTANT:
        return STEP(s, "%.0f", formula->lowest * 0x1p48);
    case FORMULA_ADD:
        return to_bits(s, arena_printf(s->arena, "%s+%s", a, b), "0", FLT_MANT_DIG);
    case FORMULA_MUL:
        return quotient(s, STEP(s, "%s*%s", a, b), ONE);
    case FORMULA_DIV:
        return quotient(s, STEP(s, "%s*" ONE, a), b);
    case FORMULA_SQRT:
        return square_root(s, a);
    case FORMULA_MIN:
        return STEP(s, "min(%s,%s)", a, b);
    case FORMULA_MAX:
        return STEP(s, "max(%s,%s)", a, b);
    case FORMULA_FLOAT16:
        return to_bits(s, a, "0", FLOAT16_BITS);
    case FORMULA_FLOOR:
        return arena_printf(s->arena, "%s//" ONE, a);
    case FORMULA_CEIL:
        return arena_printf(s->arena, "(%s-1)//" ONE "+1", a);
    default:
        return nearest(s, a, ONE);
    }
}

const char *formula_spell_out(struct arena *arena, struct dim_printer *printer,
                              const struct formula *formula)
{
    return spell(&(struct speller){arena, printer}, formula);
}
