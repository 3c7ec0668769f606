/* SHA-1 (FIPS 180-4), which ONNX prescribes for the checksums of external data. */
#pragma once

#include "base/util.h"

enum { SHA1_BLOCK = 64, SHA1_DIGITS = 40 };

struct sha1 {
    uint32_t state[5];
    uint64_t length;
};

struct sha1 sha1_start(void);
/* `length` is a multiple of SHA1_BLOCK. */
void sha1_add(struct sha1 *sum, const uint8_t *bytes, size_t length);
/* Takes the last bytes, any number of them, and writes the digest in hexadecimal. */
void sha1_finish(struct sha1 *sum, const uint8_t *bytes, size_t length,
                 char digest[SHA1_DIGITS + 1]);
