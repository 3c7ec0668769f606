#include "render/diagnostics.h"

#include "base/buffer.h"
#include "base/files.h"
#include "base/unicode.h"
#include "render/fold.h"
#include "results/severity.h"
#include "results/source_file.h"
#include "results/words.h"

static void print_field(const struct page *page, enum colour colour, const char *label,
                        const char *text)
{
    enum { LABEL_WIDTH = 8 };

    fprintf(page->out, "%*s%s %s\n", LABEL_WIDTH + 1 - (int)strlen(label), "",
            paint(page, colour, label), paint(page, PLAIN, text));
}

static enum colour colour_of(const cJSON *diagnostic)
{
    static const enum colour colours[] = {PLAIN, CYAN, YELLOW, RED};

    return colours[severity_from_name(json_get_text(diagnostic, "severity"))];
}

/* At most that many characters from the start, fit to show. */
static const char *characters(struct arena *arena, const char **text, int64_t count)
{
    const char *start = *text;

    for (int32_t code; **text && count > 0; count--)
        *text += unicode_next(*text, &code);

    char *copy = arena_strndup(arena, start, (size_t)(*text - start));
    for (char *at = copy; (at = strchr(at, '\t'));)
        *at = ' ';
    return copy;
}

/* Shows a line, or the part of a long one around `column`, and marks `n_marked` characters. */
static void print_excerpt(const struct page *page, enum colour colour, const char *line,
                          int64_t number, int64_t column, int64_t n_marked)
{
    enum { MOST_BEFORE = 60, MOST_SHOWN = 160 };
    struct arena *arena = page->arena;
    int64_t n_before = MIN(column - 1, MOST_BEFORE);
    const char *cut = *characters(arena, &line, column - 1 - n_before) ? "..." : "";
    const char *before = arena_printf(arena, "%s%s", cut, characters(arena, &line, n_before));
    const char *marked = characters(arena, &line, MIN(n_marked, MOST_SHOWN - n_before));
    const char *after = characters(arena, &line, MOST_SHOWN - n_before - n_marked);

    print_field(page, FAINT, arena_printf(arena, "%" PRId64 " |", number),
                arena_printf(arena, "%s%s%s%s", before, marked, after, *line ? "..." : ""));
    if (!n_marked)
        return;

    size_t width = MAX(text_width(text_inert(arena, marked)), 1);
    char *marks = memset(arena_alloc(arena, width + 1, 1), '^', width);
    fprintf(page->out, "        %s %*s%s\n", paint(page, FAINT, "|"),
            (int)text_width(text_inert(arena, before)), "", paint(page, colour, marks));
}

static void print_range(const struct page *page, struct source_files *sources,
                        const cJSON *diagnostic)
{
    const cJSON *range = json_get(diagnostic, "range");
    int64_t number = json_get_int(range, "line", 0), column = json_get_int(range, "column", 1);
    const char *line = range ? source_line(sources, page->path, number) : NULL;
    int64_t end = json_get_int(range, "end_line", 0) == number
                      ? json_get_int(range, "end_column", 0)
                      : INT32_MAX;

    if (line)
        print_excerpt(page, colour_of(diagnostic), line, number, column, MAX(end - column, 1));
}

static void print_source(const struct page *page, struct source_files *sources, const cJSON *source)
{
    const char *found = source_find(sources, source, page->path, ".");
    const char *file = json_get_text(source, "file"), *module = json_get_text(source, "module");
    int64_t number = json_get_int(source, "line", 0);
    bool matches = found && source_matches(sources, source, found, page->path);

    if (matches) {
        const char *near = path_within(path_absolute(page->arena, "."), found);

        file = near ? near : found;
    }
    print_field(page, CYAN, "source:",
                arena_printf(page->arena, "%s:%" PRId64 "%s%s", file, number, module ? " in " : "",
                             module ? module : ""));
    if (matches)
        print_excerpt(page, PLAIN, source_line(sources, found, number), number, 1, 0);
}

static const char *subject_of(struct arena *arena, const cJSON *diagnostic)
{
    const cJSON *node = json_get(diagnostic, "node"), *range = json_get(diagnostic, "range");
    const char *name = json_get_text(node, "name");
    const char *tensor =
        cJSON_GetStringValue(cJSON_GetArrayItem(json_get(diagnostic, "tensors"), 0));

    if (range)
        return arena_printf(arena, "line %" PRId64, json_get_int(range, "line", 0));
    if ((name && *name) || tensor)
        return arena_printf(arena, "'%s'", name && *name ? name : tensor);
    return node ? node_text(arena, node) : json_get_text(diagnostic, "message");
}

static void print_repeats(const struct page *page, const struct fold *fold)
{
    enum { MOST_NAMED = 4 };
    struct names named = {.arena = page->arena};
    size_t next = 0;
    struct buffer text = {.arena = page->arena};

    buffer_printf(&text, "%s more %s: ", text_of_count(page->arena, fold->n_repeats),
                  fold->repeats_differ ? "of this rule" : "like this");
    for (; next < fold->n_repeats && named.count < MOST_NAMED; next++) {
        const char *subject = subject_of(page->arena, fold->repeats[next]);
        uint32_t before = named.count;

        /* One node can have the finding several times. */
        if (names_intern_text(&named, subject)->id == before)
            buffer_printf(&text, "%s%s", before ? ", " : "", subject);
    }
    if (next < fold->n_repeats)
        buffer_puts(&text, ", ... (`check --all` shows each)");
    print_field(page, CYAN, "also:", buffer_text(&text));
}

static void print_headline(const struct page *page, const cJSON *diagnostic)
{
    const cJSON *range = json_get(diagnostic, "range");
    const char *place = page->path;

    if (range)
        place = arena_printf(page->arena, "%s:%" PRId64 ":%" PRId64, place,
                             json_get_int(range, "line", 0), json_get_int(range, "column", 0));
    fprintf(page->out, "%s: %s: %s\n", paint(page, BOLD, place),
            paint(page, colour_of(diagnostic),
                  arena_printf(page->arena, "%s[%s]", json_get_text(diagnostic, "severity"),
                               json_get_text(diagnostic, "rule"))),
            paint(page, BOLD, json_get_text(diagnostic, "message")));
}

static void print_fold(const struct page *page, struct source_files *sources,
                       const struct fold *fold)
{
    const cJSON *diagnostic = fold->first, *item;
    const cJSON *calls = json_get(diagnostic, "called_from"),
                *notes = json_get(diagnostic, "notes");

    print_headline(page, diagnostic);
    print_range(page, sources, diagnostic);
    if ((item = json_get(diagnostic, "node")) && !json_get(diagnostic, "range"))
        print_field(page, CYAN, "node:", node_text(page->arena, item));
    cJSON_ArrayForEach (item, calls)
        print_field(page, CYAN, "caller:", node_text(page->arena, item));
    if ((item = json_get(diagnostic, "source")))
        print_source(page, sources, item);
    cJSON_ArrayForEach (item, notes)
        print_field(page, CYAN, "note:", item->valuestring);
    if (fold->n_repeats)
        print_repeats(page, fold);
    if (json_get(diagnostic, "help"))
        print_field(page, GREEN, "help:", json_get_text(diagnostic, "help"));
    if (json_get_bool(diagnostic, "fixable"))
        print_field(page, GREEN, "fix:", "`onnxlint-client fix` mends this.");
    if (json_get_bool(diagnostic, "unsafe_fix"))
        print_field(page, YELLOW,
                    "fix:", "`onnxlint-client fix --unsafe` mends this; compare the results.");
    fputc('\n', page->out);
}

void render_diagnostics(const struct page *page, const cJSON *result)
{
    struct source_files sources = {.paths.arena = page->arena, .held = page->held};
    const cJSON *diagnostics = json_get(result, "diagnostics"), *item;
    size_t count;

    if (page->shows_all) {
        cJSON_ArrayForEach (item, diagnostics)
            print_fold(page, &sources, &(struct fold){.first = item});
        return;
    }

    const struct fold *folds = fold_diagnostics(page->arena, diagnostics, &count);
    for (size_t i = 0; i < count; i++)
        print_fold(page, &sources, &folds[i]);
}

void render_faults(const struct page *page, const cJSON *result)
{
    struct page aside = page_aside(page);

    aside.shows_all = false;
    render_diagnostics(&aside, result);
}
