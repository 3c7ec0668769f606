#include "base/number.h"

#include "base/util.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

locale_t c_locale_enter(void)
{
    locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    return c ? uselocale(c) : c;
}

void c_locale_leave(locale_t previous)
{
    freelocale(uselocale(previous));
}

const char *int_text(char digits[static INT_TEXT_BYTES], int64_t value)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    char *start = digits + INT_TEXT_BYTES - 1;

    *start = '\0';
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--start = '-';
    return start;
}

/* As "%.*g" lays out a whole number times 10^-scale. */
static void lay_out(char *out, int64_t whole, int scale)
{
    char room[INT_TEXT_BYTES] = "";
    const char *figures = int_text(room, whole);
    int length = (int)strlen(figures), exponent = length - 1 - scale;
    int n_before = exponent < -4 ? 1 : exponent + 1;

    while (length > MAX(n_before, 1) && figures[length - 1] == '0')
        length--;
    if (n_before <= 0)
        out = mempcpy(out, "0.000", (size_t)(2 - n_before));
    for (int i = 0; i < length; i++) {
        if (i && i == n_before)
            *out++ = '.';
        *out++ = figures[i];
    }
    if (exponent < -4)
        out = mempcpy(out, (char[]){'e', '-', '0', (char)('0' - exponent)}, 4);
    *out = '\0';
}

/*
 * Most floats without printf and strtof, which take twenty times as long. A float times a power of
 * ten up to 10^12 is exact in a double, so rounding that gives printf's digits.
 */
static bool write_usual_float(char *out, float value)
{
    enum { MOST_SCALE = 12 };
    double size = fabsf(value), power = 1;
    int scale = 0;

    if (!(size < 999999))
        return false;
    for (; size * power < 100000 && scale <= MOST_SCALE; scale++)
        power *= 10;
    for (; scale <= MOST_SCALE; scale++, power *= 10) {
        int64_t whole = llrint(size * power);
        double read = (double)whole / power;
        uint64_t bits;

        /* Just between two floats, rounding twice could go the other way than strtof. */
        memcpy(&bits, &read, sizeof bits);
        if ((bits & 0x1fffffff) == 0x10000000)
            return false;
        if ((float)read == size) {
            *out = '-';
            lay_out(out + (value < 0), whole, scale);
            return true;
        }
    }
    return false;
}

const char *real_text(char digits[static REAL_TEXT_BYTES], double value, bool is_single)
{
    int enough = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    double read;

    if (is_single)
        value = (float)value;
    if (value == 0)
        return memcpy(digits, signbit(value) ? "-0" : "0\0", 3);
    if (is_single && write_usual_float(digits, (float)value))
        return digits;
    for (int count = is_single ? FLT_DIG : DBL_DIG;; count++) {
        snprintf(digits, REAL_TEXT_BYTES, "%.*g", count, value);
        if (count == enough || (real_parse(digits, is_single, &read) && read == value))
            return digits;
    }
}

size_t real_parse(const char *text, bool is_single, double *value)
{
    char *end;

    errno = 0;
    *value = is_single ? strtof(text, &end) : strtod(text, &end);
    return errno && isinf(*value) ? 0 : (size_t)(end - text);
}
