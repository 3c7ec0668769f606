#include "render/csv.h"

#include "base/unicode.h"

static void print_cell(FILE *out, const char *text)
{
    /* Some spreadsheets split at semicolons too. */
    bool is_quoted = strpbrk(text, ",;\"");
    char first = text[strspn(text, " ")];

    if (is_quoted)
        putc('"', out);
    if (first && strchr("=+-@", first)) /* A spreadsheet would run it as a formula. */
        putc('\'', out);
    for (const char *quote; is_quoted && (quote = strchr(text, '"')); text = quote + 1) {
        fwrite(text, 1, (size_t)(quote + 1 - text), out);
        putc('"', out);
    }
    fputs_unlocked(text, out);
    if (is_quoted)
        putc('"', out);
}

void csv_row(const struct page *page, const char *const *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (cells[i])
            print_cell(page->out, text_inert(page->arena, cells[i]));
        putc_unlocked(i + 1 < count ? ',' : '\n', page->out);
    }
}
