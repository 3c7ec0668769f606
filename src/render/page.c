#include "render/page.h"

#include "base/buffer.h"
#include "base/unicode.h"

const char *painted(struct arena *arena, bool is_on, enum colour colour, const char *text)
{
    static const char *const codes[] = {[BOLD] = "1",      [FAINT] = "2",    [RED] = "1;31",
                                        [YELLOW] = "1;33", [GREEN] = "1;32", [CYAN] = "1;36"};

    text = text_inert(arena, text ? text : "");
    return is_on && colour ? arena_printf(arena, "\x1b[%sm%s\x1b[0m", codes[colour], text) : text;
}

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
        page->flush();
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

void print_wrapped(FILE *out, const char *text, int column, int indent)
{
    enum { WIDTH = 80 };

    for (bool starts_line = true; *text;) {
        int spaces = (int)strspn(text, " "), length = (int)strcspn(text + spaces, " \n");

        if (!starts_line && column + spaces + length > WIDTH) {
            column = fprintf(out, "\n%*s", indent, "") - 1;
            text += spaces;
            spaces = 0;
        }
        column += fprintf(out, "%.*s", spaces + length, text);
        text += spaces + length;
        starts_line = *text == '\n';
        if (starts_line && *++text)
            column = fprintf(out, "\n%*s", indent, "") - 1;
    }
    putc('\n', out);
}

void table_row(struct table *table, const char *const *cells)
{
    for (size_t i = 0; table->align[i]; i++)
        *PUSH(table->arena, table->cells, table->n_cells) =
            text_inert(table->arena, cells[i] ? cells[i] : "");
}

/* Nothing lines up with the end of a row, and the long names that go there need no measuring. */
static size_t cell_width(const struct table *table, size_t column, const char *cell)
{
    return table->align[column + 1] || table->align[column] == 'r' ? text_width(cell) : 0;
}

/* One very long cell pushes its own row along, and does not widen the rest. */
static size_t *column_widths(const struct table *table, size_t n_columns)
{
    enum { WIDEST = 72 };
    size_t *widths = NEW_ARRAY(table->arena, size_t, n_columns);

    for (size_t i = 0; i < table->n_cells; i++) {
        size_t width = cell_width(table, i % n_columns, table->cells[i]);

        if (width <= WIDEST)
            widths[i % n_columns] = MAX(widths[i % n_columns], width);
    }
    return widths;
}

static void add_spaces(struct buffer *line, size_t count)
{
    static const char spaces[] = "                                ";

    for (size_t step; count; count -= step) {
        step = MIN(count, sizeof spaces - 1);
        buffer_append(line, spaces, step);
    }
}

void table_print(FILE *out, const struct table *table, int indent, bool bold_heading)
{
    size_t n_columns = strlen(table->align);
    const size_t *widths = column_widths(table, n_columns);
    struct buffer line = {.arena = table->arena};

    for (size_t row = 0; row < table->n_cells; row += n_columns) {
        size_t owed = (size_t)indent; /* Spaces are written only if something follows them. */

        line.length = 0;
        for (size_t i = 0; i < n_columns; i++) {
            const char *cell = table->cells[row + i];
            size_t slack = widths[i] - MIN(cell_width(table, i, cell), widths[i]);
            size_t before = table->align[i] == 'r' ? slack : 0;

            owed += before;
            if (*cell) {
                add_spaces(&line, owed);
                buffer_puts(&line, cell);
                owed = 0;
            }
            owed += slack - before + 2;
        }
        fputs(bold_heading && !row ? painted(table->arena, true, BOLD, buffer_text(&line))
                                   : buffer_text(&line),
              out);
        putc('\n', out);
    }
}
