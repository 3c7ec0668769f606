#include "base/number.h"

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

const char *real_text(char digits[static REAL_TEXT_BYTES], double value, bool is_single)
{
    int enough = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    double read;

    if (is_single)
        value = (float)value;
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
