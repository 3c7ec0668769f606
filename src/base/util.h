/* Small macros and overflow-checked arithmetic. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h> /* MIN, MAX */

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Each returns false on overflow. */
static inline bool checked_add(int64_t a, int64_t b, int64_t *sum)
{
    return !__builtin_add_overflow(a, b, sum);
}

static inline bool checked_sub(int64_t a, int64_t b, int64_t *difference)
{
    return !__builtin_sub_overflow(a, b, difference);
}

static inline bool checked_mul(int64_t a, int64_t b, int64_t *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

static inline bool same_text(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0; /* Most differ at once, which spares the call. */
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);

    return length >= strlen(suffix) && same_text(text + length - strlen(suffix), suffix);
}

struct word_list {
    const char **items;
    size_t count;
};

/* The position of `word` in a list that NULL ends, or -1. */
static inline int word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (same_text(words[i], word))
            return i;
    return -1;
}

/* A list for word_index and the like. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline size_t word_count(const char *const *words)
{
    size_t count = 0;

    while (words[count])
        count++;
    return count;
}

/* The ending of a regular noun: "%zu node%s". */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}
