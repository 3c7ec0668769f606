#include "render/csv.h"

#include "base/unicode.h"

static void print_cell(struct arena *arena, FILE *out, const char *text)
{
    /* Most cells are counts. */
    for (const char *at = text; *at >= '0' && *at <= '9';) {
        if (!*++at) {
            fwrite_unlocked(text, 1, (size_t)(at - text), out);
            return;
        }
    }
    text = text_inert(arena, text);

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
            print_cell(page->arena, page->out, cells[i]);
        putc_unlocked(i + 1 < count ? ',' : '\n', page->out);
    }
}
