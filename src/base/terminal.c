#include "base/terminal.h"

#include "base/buffer.h"
#include "base/unicode.h"

const char *painted(struct arena *arena, bool is_on, enum colour colour, const char *text)
{
    static const char *const codes[] = {[BOLD] = "1",      [FAINT] = "2",    [RED] = "1;31",
                                        [YELLOW] = "1;33", [GREEN] = "1;32", [CYAN] = "1;36"};

    text = text_inert(arena, text ? text : "");
    return is_on && colour ? arena_printf(arena, "\x1b[%sm%s\x1b[0m", codes[colour], text) : text;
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

/* Each cell is a byte for its width, and its text with a NUL. */
struct table_line {
    struct table_line *next;
    char cells[];
};

enum { WIDEST = 72 }; /* A longer cell pushes its own row along, and does not widen the rest. */

void table_row(struct table *table, const char *const *texts)
{
    struct {
        const char *text;
        size_t length, width;
    } cells[TABLE_MOST_COLUMNS];
    size_t count = 0, bytes = 0;

    for (; table->align[count]; count++) {
        const char *text = texts[count] ? texts[count] : "";
        size_t length = strlen(text), width = length;

        if (!text_is_plain(text, length)) {
            text = text_inert(table->arena, text);
            length = strlen(text);
            width = text_width(text);
        }
        cells[count].text = text;
        cells[count].length = length;
        cells[count].width = MIN(width, WIDEST);
        bytes += length + 2;
        if (width <= WIDEST)
            table->widths[count] = MAX(table->widths[count], width);
    }

    struct table_line *line = arena_take(table->arena, sizeof *line + bytes);
    char *at = line->cells;
    for (size_t i = 0; i < count; i++) {
        *at++ = (char)cells[i].width;
        at = mempcpy(at, cells[i].text, cells[i].length + 1);
    }
    line->next = NULL;
    *(table->last ? &table->last->next : &table->first) = line;
    table->last = line;
    table->n_rows++;
}

static void lay_out(struct buffer *out, const struct table *table, const struct table_line *line,
                    size_t indent)
{
    const char *text = line->cells;
    size_t owed = indent; /* Spaces are written only if something follows them. */

    for (size_t i = 0; table->align[i]; i++) {
        size_t width = (unsigned char)*text++, length = strlen(text);
        size_t slack = table->widths[i] - MIN(width, table->widths[i]);
        size_t before = table->align[i] == 'r' ? slack : 0;

        owed += before;
        if (length) {
            buffer_reserve(out, owed + length);
            memset(out->data + out->length, ' ', owed);
            memcpy(out->data + out->length + owed, text, length);
            out->length += owed + length;
            owed = 0;
        }
        text += length + 1;
        owed += slack - before + 2;
    }
}

void table_print(FILE *out, const struct table *table, int indent, bool bold_heading)
{
    struct buffer text = {.arena = table->arena};

    for (const struct table_line *line = table->first; line; line = line->next) {
        lay_out(&text, table, line, (size_t)indent);
        fputs_unlocked(bold_heading && line == table->first
                           ? painted(table->arena, true, BOLD, buffer_text(&text))
                           : buffer_text(&text),
                       out);
        putc_unlocked('\n', out);
        text.length = 0;
    }
}
