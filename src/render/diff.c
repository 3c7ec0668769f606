#include "base/buffer.h"
#include "base/unicode.h"
#include "render/render.h"
#include "results/amounts.h"

#include <stdlib.h>

enum { SHOWN_CHANGES = 20, SHOWN_CHARACTERS = 100, LONGEST_LIST = 40 };

static const struct {
    const char *section, *heading;
} headings[] = {
    {"model", "Model"},
    {"opset", "Opsets"},
    {"metadata", "Metadata"},
    {"input", "Inputs"},
    {"output", "Outputs"},
    {"function", "Functions"},
    {"operator", "Operator counts"},
    {"node", "Nodes"},
    {"weight", "Weights"},
    {"value_info", "Declared types"},
};

static bool is(const cJSON *change, const char *key, const char *text)
{
    const char *value = json_get_text(change, key);

    return value && same_text(value, text);
}

static const char *value_text(struct arena *arena, const cJSON *change, const char *key)
{
    const char *text = json_get_text(change, key);

    if (!text || !*text)
        return text ? "\"\"" : "(none)";
    return text_shortened(arena, text, SHOWN_CHARACTERS);
}

static double real_of(const cJSON *change, const char *key)
{
    return json_as_real(json_get(change, key), 0);
}

static void describe_elements(struct buffer *text, const cJSON *change)
{
    struct arena *arena = text->arena;
    int64_t nans = json_get_int(change, "new_nans", 0);
    int64_t infinities = json_get_int(change, "new_infinities", 0);

    buffer_printf(text, "%s of %s elements differ", count_at(arena, change, "changed"),
                  count_at(arena, change, "elements"));
    if (json_get(change, "largest"))
        buffer_printf(text, ", by up to %.3g at %s, relative %.3g", real_of(change, "largest"),
                      json_print(arena, json_get(change, "largest_at")),
                      real_of(change, "relative"));
    if (nans)
        buffer_printf(text, ", %s new NaN", text_of_count(arena, (uint64_t)nans));
    if (infinities)
        buffer_printf(text, ", %s newly infinite", text_of_count(arena, (uint64_t)infinities));
}

static bool has_short_lists(const cJSON *change)
{
    const char *before = json_get_text(change, "before"), *after = json_get_text(change, "after");

    return is(change, "what", "elements") && before && after &&
           MAX(strlen(before), strlen(after)) <= LONGEST_LIST;
}

static const char *describe(struct arena *arena, const cJSON *change)
{
    struct buffer text = {.arena = arena};
    const char *op = json_get_text(change, "op"), *graph = json_get_text(change, "graph");
    const char *what = json_get_text(change, "what");
    const char *only = is(change, "change", "added") ? "after" : "before";

    buffer_printf(&text, "%s%s%s", op ? op : "", op ? " " : "", json_get_text(change, "name"));
    if (graph)
        buffer_printf(&text, " (in %s)", graph);
    if (json_get(change, "elements") && !has_short_lists(change)) {
        buffer_puts(&text, ": ");
        describe_elements(&text, change);
    } else if (is(change, "change", "changed")) {
        buffer_printf(&text, ": %s%s%s -> %s", what ? what : "", what ? " " : "",
                      value_text(arena, change, "before"), value_text(arena, change, "after"));
    } else if (json_get(change, only)) {
        buffer_printf(&text, ": %s", value_text(arena, change, only));
    }
    return buffer_text(&text);
}

struct ranked {
    const cJSON *change;
    double weight;
    size_t position;
};

/* What a reader must not miss when the list is cut short: new NaNs first, and new names last. */
static double weight_of(const cJSON *change)
{
    const char *what = json_get_text(change, "what");

    if (json_get(change, "new_nans") || json_get(change, "new_infinities"))
        return 4;
    if (json_get(change, "elements"))
        return 2 - 1 / (1 + real_of(change, "relative"));
    if (what && starts_with(what, "name"))
        return 0;
    return is(change, "section", "weight") && is(change, "what", "type") ? 0.5 : 3;
}

static int by_weight(const void *first, const void *second)
{
    const struct ranked *a = first, *b = second;

    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void print_change(const struct page *page, const cJSON *change)
{
    bool is_added = is(change, "change", "added"), is_removed = is(change, "change", "removed");
    const char *line = arena_printf(page->arena, "%c %s",
                                    is_added     ? '+'
                                    : is_removed ? '-'
                                                 : '~',
                                    describe(page->arena, change));

    fprintf(page->out, "  %s\n", paint(page, is_added ? GREEN : is_removed ? RED : PLAIN, line));
}

static bool is_folded(const struct page *page, const cJSON *change)
{
    return !page->shows_all && json_get_bool(change, "of_precision");
}

static const char *error_text(struct arena *arena, const cJSON *change)
{
    if (json_get(change, "new_nans") || json_get(change, "new_infinities"))
        return "not finite";
    return arena_printf(arena, "%.3g%%", 100 * real_of(change, "relative"));
}

/* What a conversion cost, the worst first. */
static void print_errors(const struct page *page, const struct ranked *list, size_t count,
                         size_t shown)
{
    struct table table = {.arena = page->arena, .align = "rrl"};

    TABLE_ROW(&table, "error", "at most", "weight");
    for (size_t i = 0; i < shown; i++)
        TABLE_ROW(&table, error_text(page->arena, list[i].change),
                  arena_printf(page->arena, "%.3g", real_of(list[i].change, "largest")),
                  json_get_text(list[i].change, "name"));
    print_heading(page, arena_printf(page->arena, "Error of %s weight%s",
                                     text_of_count(page->arena, count), plural(count)));
    table_print(page->out, &table, 2, false);
}

/* With no `section`, the errors of a conversion. */
static void print_section(const struct page *page, const cJSON *result, const char *section,
                          const char *heading)
{
    const cJSON *changes = json_get(result, "changes");
    bool is_conversion = json_get_bool(result, "conversion");
    struct ranked *list = NULL;
    size_t count = 0;
    const cJSON *change;

    cJSON_ArrayForEach (change, changes) {
        struct ranked entry = {change, 0, count};

        if (is_conversion && json_get(change, "elements")
                ? !section
                : section && is(change, "section", section) && !is_folded(page, change))
            *PUSH(page->arena, list, count) = entry;
    }
    if (!count)
        return;

    size_t shown = page->shows_all || count <= SHOWN_CHANGES + 1 ? count : SHOWN_CHANGES;
    if (shown < count || !section) {
        for (size_t i = 0; i < count; i++)
            list[i].weight = weight_of(list[i].change);
        qsort(list, count, sizeof *list, by_weight);
    }
    if (section)
        print_heading(page, heading);
    else
        print_errors(page, list, count, shown);
    for (size_t i = 0; section && i < shown; i++)
        print_change(page, list[i].change);
    if (shown < count)
        fprintf(page->out, "  and %s more (--all lists them)\n",
                text_of_count(page->arena, count - shown));
}

void render_diff(const struct page *page, const cJSON *result)
{
    const cJSON *changes = json_get(result, "changes"), *tensors = json_get(result, "tensors");
    const cJSON *change;
    uint64_t count = 0, n_folded = 0;
    uint64_t compared = (uint64_t)json_get_int(tensors, "compared", 0);
    uint64_t skipped = (uint64_t)json_get_int(tensors, "skipped", 0);

    for (size_t i = 0; i < ARRAY_LEN(headings); i++)
        print_section(page, result, headings[i].section, headings[i].heading);
    print_section(page, result, NULL, NULL);
    cJSON_ArrayForEach (change, changes)
        *(is_folded(page, change) ? &n_folded : &count) += 1;
    if (!count && !n_folded)
        return;
    fprintf(page->out, "\n%s difference%s; %s stored tensor%s compared",
            text_of_count(page->arena, count), plural(count), text_of_count(page->arena, compared),
            plural(compared));
    if (skipped)
        fprintf(page->out, ", %s skipped", text_of_count(page->arena, skipped));
    print_line(page, ".");
    if (n_folded)
        fprintf(page->out, "%s more only follow from the change of precision (--all lists them).\n",
                text_of_count(page->arena, n_folded));
}
