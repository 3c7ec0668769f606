/* The one loop that touches every weight, in the widest vectors that the processor has. */
#pragma once

#include "base/util.h"

enum { EXTREMES = 4 };

/*
 * The least and greatest element, first read as signed integers and then as unsigned, each in the
 * low bits of its entry. Floats order by their bits within each sign, so these four include both
 * ends of their range, and a NaN or an infinity if there is any. `size` is in bytes and not 0;
 * `bits` is 2 to 64.
 */
void find_extremes(const uint8_t *bytes, size_t size, unsigned bits, uint64_t found[EXTREMES]);
