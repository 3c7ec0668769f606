#pragma once

#include "base/util.h"

/* XXH3: fast, the same on every machine, and not cryptographic. */
uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);
