#include "base/sha1.h"

#include <stdio.h>

static inline uint32_t rotate(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

/* The round's function and its constant. */
static inline uint32_t mix(size_t round, uint32_t b, uint32_t c, uint32_t d)
{
    if (round < 20)
        return ((b & c) | (~b & d)) + 0x5a827999;
    if (round < 40)
        return (b ^ c ^ d) + 0x6ed9eba1;
    if (round < 60)
        return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    return (b ^ c ^ d) + 0xca62c1d6;
}

static void add_block(uint32_t state[5], const uint8_t *block)
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], words[16];

    for (size_t i = 0; i < 16; i++, block += 4)
        words[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
                   block[3];
#pragma GCC unroll 80
    for (size_t i = 0; i < 80; i++) {
        uint32_t *word = &words[i % 16];

        if (i >= 16)
            *word =
                rotate(words[(i - 3) % 16] ^ words[(i - 8) % 16] ^ words[(i - 14) % 16] ^ *word, 1);

        uint32_t next = rotate(a, 5) + mix(i, b, c, d) + e + *word;
        e = d;
        d = c;
        c = rotate(b, 30);
        b = a;
        a = next;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
}

struct sha1 sha1_start(void)
{
    return (struct sha1){{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}, 0};
}

void sha1_add(struct sha1 *sum, const uint8_t *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += SHA1_BLOCK)
        add_block(sum->state, bytes + at);
    sum->length += length;
}

void sha1_finish(struct sha1 *sum, const uint8_t *bytes, size_t length,
                 char digest[SHA1_DIGITS + 1])
{
    uint8_t tail[2 * SHA1_BLOCK] = {0};
    uint64_t bits = 8 * (sum->length + length);
    size_t rest = length % SHA1_BLOCK,
           size = rest + 1 + sizeof bits > SHA1_BLOCK ? sizeof tail : SHA1_BLOCK;

    sha1_add(sum, bytes, length - rest);
    memcpy(tail, bytes + length - rest, rest);
    tail[rest] = 0x80;
    for (size_t i = 0; i < sizeof bits; i++)
        tail[size - 1 - i] = (uint8_t)(bits >> 8 * i);
    sha1_add(sum, tail, size);
    for (size_t i = 0; i < ARRAY_LEN(sum->state); i++)
        snprintf(digest + 8 * i, 9, "%08" PRIx32, sum->state[i]);
}
