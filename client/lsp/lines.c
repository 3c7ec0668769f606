#include "client/lsp/lines.h"

#include "service/heap.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_line_end(char byte)
{
    return !byte || byte == '\n' || byte == '\r';
}

/* The units of the character that a byte starts; 0 within a character. */
static int units_of(char byte)
{
    return (uint8_t)byte >= 0xf0 ? 2 : ((uint8_t)byte & 0xc0) != 0x80;
}

/* A position past the end of its line, or of the text, stands for that end. */
static size_t offset_of(const struct lines *lines, struct lsp_position position)
{
    const char *at = lines_at(lines, position.line);

    if (!at)
        return lines->length;
    for (int64_t units = 0; !is_line_end(*at); at++)
        if ((units += units_of(*at)) > position.character)
            break;
    return (size_t)(at - lines->text);
}

static void find_starts(struct lines *lines)
{
    size_t capacity = 0;

    lines->count = 0;
    for (const char *at = lines->text;; at += 1 + (at[0] == '\r' && at[1] == '\n')) {
        if (lines->count == capacity) {
            capacity = 2 * capacity + 1024;
            lines->starts = must(reallocarray(lines->starts, capacity, sizeof *lines->starts));
        }
        lines->starts[lines->count++] = (size_t)(at - lines->text);
        at += strcspn(at, "\r\n");
        if (!*at)
            return;
    }
}

void lines_edit(struct lines *lines, const cJSON *range, const char *text)
{
    size_t start = range ? offset_of(lines, position_from_json(json_get(range, "start"))) : 0;
    size_t end =
        range ? offset_of(lines, position_from_json(json_get(range, "end"))) : lines->length;
    size_t n_added = strlen(text), n_after = lines->length - MAX(start, end);
    size_t length = start + n_added + n_after;

    lines->text = must(realloc(lines->text, MAX(length, lines->length) + 1));
    memmove(lines->text + start + n_added, lines->text + MAX(start, end), n_after);
    lines->has_pairs &= range != NULL;
    for (size_t i = 0; i < n_added; i++) {
        lines->text[start + i] = text[i];
        lines->has_pairs |= units_of(text[i]) == 2;
    }
    lines->text[length] = '\0';
    lines->length = length;
    find_starts(lines);
}

void lines_free(struct lines *lines)
{
    free(lines->text);
    free(lines->starts);
    *lines = (struct lines){0};
}

const char *lines_at(const struct lines *lines, int64_t line)
{
    return line >= 0 && (uint64_t)line < lines->count ? lines->text + lines->starts[line] : NULL;
}

/* The units in the first `n_characters` of a line, which may be NULL, or in all of a shorter one.
 */
static int64_t line_units(const char *line, int64_t n_characters)
{
    int64_t units = 0;

    for (; line && !is_line_end(*line); line++) {
        if (units_of(*line) && n_characters-- <= 0)
            break;
        units += units_of(*line);
    }
    return units;
}

static int64_t coordinate(const cJSON *object, const char *key, int64_t first)
{
    int64_t value = json_get_int(object, key, first);

    return MIN(MAX(value, first), INT32_MAX) - first;
}

struct lsp_position position_from_json(const cJSON *position)
{
    return (struct lsp_position){coordinate(position, "line", 0),
                                 coordinate(position, "character", 0)};
}

bool position_precedes(struct lsp_position a, struct lsp_position b)
{
    return a.line < b.line || (a.line == b.line && a.character < b.character);
}

void json_add_position(cJSON *parent, const char *key, struct lsp_position position)
{
    cJSON *object = json_add_object(parent, key);

    json_add_int(object, "line", position.line);
    json_add_int(object, "character", position.character);
}

void json_add_lsp_range(cJSON *parent, const char *key, struct lsp_range range)
{
    cJSON *object = json_add_object(parent, key);

    json_add_position(object, "start", range.start);
    json_add_position(object, "end", range.end);
}

/* Without pairs, no line has to be read, which matters where a whole model is on one. */
static struct lsp_position convert(const struct lines *lines, int64_t line, int64_t column)
{
    const char *text = lines_at(lines, line);

    /* The engine does not count it. */
    column += line == 0 && text && starts_with(text, BYTE_ORDER_MARK);
    return (struct lsp_position){line, lines->has_pairs ? line_units(text, column) : column};
}

struct lsp_range lines_range(const struct lines *lines, const cJSON *range)
{
    return (struct lsp_range){
        convert(lines, coordinate(range, "line", 1), coordinate(range, "column", 1)),
        convert(lines, coordinate(range, "end_line", 1), coordinate(range, "end_column", 1))};
}

struct lsp_range line_range(const char *line, int64_t number)
{
    return (struct lsp_range){{number, (int64_t)strspn(line, " \t")},
                              {number, line_units(line, INT64_MAX)}};
}
