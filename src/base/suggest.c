#include "base/suggest.h"

#include <ctype.h>

enum { LONGEST = 128 };

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == 'a' - 'A' && isalpha((unsigned char)a));
}

/*
 * Edits from one to the other, ignoring case. Swapping two neighbours is one edit. Any number above
 * `most` stands for all that are.
 */
static size_t edit_distance(const char *a, size_t n, const char *b, size_t m, size_t most)
{
    size_t rows[3][LONGEST + 1];

    while (n && m && a[n - 1] == b[m - 1]) {
        n--;
        m--;
    }
    for (size_t j = 0; j <= m; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= n; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *above_that = rows[(i + 1) % 3];

        size_t least = row[0] = i;
        for (size_t j = 1; j <= m; j++) {
            size_t replaced = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);

            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], above_that[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least > most)
            return least;
    }
    return rows[n % 3][m];
}

void suggest_offer(struct suggestion *suggestion, const char *candidate)
{
    const char *word = suggestion->word;
    size_t n = strlen(word), m = strlen(candidate);

    /* Generated names share long prefixes, which say nothing about nearness. */
    size_t shared = 0;
    while (shared < MIN(n, m) && same_letter(word[shared], candidate[shared]))
        shared++;

    size_t distance = MAX(n, m) - MIN(n, m);
    size_t allowed = MIN(MAX(n, m) / 3, 6);
    bool only_a_suffix_differs = shared == MIN(n, m) && shared >= distance;

    if (!shared && !MIN(n, m))
        return;
    if (!only_a_suffix_differs) {
        if (distance > allowed || MAX(n, m) - shared > LONGEST)
            return;
        if (suggestion->best && distance >= suggestion->distance)
            return;
        distance =
            edit_distance(word + shared, n - shared, candidate + shared, m - shared, allowed);
        if (distance > allowed)
            return;
    }
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggest_among(const char *word, const char *const *candidates)
{
    struct suggestion suggestion = {.word = word};

    for (; *candidates; candidates++)
        suggest_offer(&suggestion, *candidates);
    return suggestion.best;
}
