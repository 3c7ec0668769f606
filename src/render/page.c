#include "render/page.h"

#include "base/unicode.h"

#include <errno.h>

const char *paint(const struct page *page, enum colour colour, const char *text)
{
    return painted(page->arena, page->colour, colour, text);
}

void print_line(const struct page *page, const char *text)
{
    fputs(text, page->out);
    putc('\n', page->out);
}

void print_heading(const struct page *page, const char *text)
{
    print_line(page, paint(page, BOLD, text));
}

struct page page_aside(const struct page *page)
{
    struct page aside = *page;

    if (page->aside) {
        if (fflush(page->out) != 0)
            *page->out_error = errno;
        aside.out = page->aside;
        aside.colour = page->aside_colour;
    }
    return aside;
}

void print_remark(const struct page *page, const char *text)
{
    struct page aside = page_aside(page);

    fprintf(aside.out, "%s%s\n", page->remark_prefix ? page->remark_prefix : "",
            text_inert(page->arena, text));
}
