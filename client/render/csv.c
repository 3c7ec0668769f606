#include "client/render/csv.h"

#include "base/unicode.h"

#include <stdio.h>

static void print_cell(const char *text)
{
    /* Some spreadsheets split at semicolons too. */
    bool is_quoted = strpbrk(text, ",;\"");
    char first = text[strspn(text, " ")];

    if (is_quoted)
        putchar('"');
    if (first && strchr("=+-@", first)) /* A spreadsheet would run it as a formula. */
        putchar('\'');
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    if (is_quoted)
        putchar('"');
}

void csv_row(struct arena *arena, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (cells[i])
            print_cell(text_inert(arena, cells[i]));
        putchar(i + 1 < count ? ',' : '\n');
    }
}
