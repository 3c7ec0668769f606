/*
 * Numbers to and from text, whatever the host's locale.
 *
 * The programs never leave the C locale, and the library enters it for the length of each call.
 * So within the engine "%g", isalpha and cJSON's numbers are the same everywhere too.
 */
#pragma once

#include "base/util.h"

#include <locale.h>

/* Puts this thread in the C locale. Returns what c_locale_leave needs, or 0 if out of memory. */
locale_t c_locale_enter(void);
void c_locale_leave(locale_t previous);

/* In decimal, somewhere within `digits`. Several times faster than printf. */
enum { INT_TEXT_BYTES = 21 };
const char *int_text(char digits[static INT_TEXT_BYTES], int64_t value);

/* As by "%g", with as many digits as it takes to read back as the same float or double. */
enum { REAL_TEXT_BYTES = 32 };
const char *real_text(char digits[static REAL_TEXT_BYTES], double value, bool is_single);

/*
 * Reads the number that `text` starts with, "inf" and "nan" included, rounded once to a float or a
 * double. Returns its length, which is 0 if there is none or if it is too large for the type.
 */
size_t real_parse(const char *text, bool is_single, double *value);
