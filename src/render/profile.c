#include "base/buffer.h"
#include "base/names.h"
#include "base/rows.h"
#include "render/render.h"
#include "render/values.h"
#include "results/words.h"

#include <ctype.h>

enum { UNCOUNTED_KINDS = 20 };

enum view view_named(struct arena *arena, const char *name, const char *format)
{
    if (!name)
        return !format || same_text(format, "text") ? VIEW_OVERVIEW : VIEW_NODE;

    int index = word_index(WORDS("node", "op", "module"), name);
    if (index < 0)
        arena_refuse(arena, REFUSAL_BAD_REQUEST, "--by is '%s', expected node, op or module", name);
    return (enum view)(VIEW_NODE + index);
}

static const char *amount_text(struct arena *arena, const cJSON *object, const char *key)
{
    const cJSON *amount = json_get(object, key);
    int64_t value;

    if (!json_as_int(amount, &value))
        return size_text(arena, amount);
    return (ends_with(key, "bytes") ? text_of_bytes : text_of_count)(arena, (uint64_t)value);
}

static const char *share_text(struct arena *arena, const cJSON *object)
{
    const cJSON *share = json_get(object, "macs_share");

    if (!share || !json_get_int(object, "macs", 1))
        return NULL;
    return arena_printf(arena, "%.1f%%", 100 * cJSON_GetNumberValue(share));
}

/* "1,024 bytes" needs no unit, but an expression does. */
static const char *bytes_text(struct arena *arena, const cJSON *object, const char *key)
{
    return arena_printf(arena, "%s%s", amount_text(arena, object, key),
                        json_get_text(object, key) ? " bytes" : "");
}

static const char *node_name(const cJSON *node)
{
    const char *name = json_get_text(node, "name");

    return *name ? name : json_get_text(node, "output");
}

struct sheet {
    const struct page *page;
    bool is_overview;
    bool is_symbolic;   /* Expressions are too long to line up, so tables end with the MACs. */
    bool has_symbols;   /* Any that could need explaining. */
    struct names words; /* Those shown so far, to tell which symbols need explaining. */
};

static void note_words(struct sheet *sheet, const char *text)
{
    static const char separators[] = " +-*/%(),[]<>=!";

    for (size_t length; text && *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        if (!isdigit((unsigned char)*text))
            names_intern(&sheet->words, text, length);
    }
}

#define SHEET_ROW(sheet, table, ...) add_row(sheet, table, (const char *const[]){__VA_ARGS__})
static void add_row(struct sheet *sheet, struct table *table, const char *const *cells)
{
    for (size_t i = 0; sheet->has_symbols && table->align[i]; i++)
        note_words(sheet, cells[i]);
    table_row(table, cells);
}

static void print_table(struct sheet *sheet, const struct table *table)
{
    if (table->n_rows == 1)
        return;
    table_print(sheet->page->out, table, 0, sheet->page->colour);
    print_line(sheet->page, "");
}

/* An abbreviation is defined in terms of earlier ones only. */
static void print_used_symbols(struct sheet *sheet, const cJSON *symbols)
{
    struct arena *arena = sheet->page->arena;
    const cJSON **latest_first = NULL;
    size_t count = 0;

    for (const cJSON *symbol = symbols->child; symbol;) {
        symbol = symbol->prev; /* That of the first is the last. */
        if (names_find(&sheet->words, json_get_text(symbol, "name"))) {
            note_words(sheet, json_get_text(symbol, "expr"));
            note_words(sheet, json_get_text(symbol, "highest"));
            *PUSH(arena, latest_first, count) = symbol;
        }
        if (symbol == symbols->child)
            break;
    }

    cJSON *used = json_owned(arena, cJSON_CreateArray());
    while (count--)
        json_add(used, NULL, cJSON_Duplicate(latest_first[count], true));
    print_symbols(sheet->page, used);
}

/* With the formula that gives it at any size, if there is a short one. */
static const char *with_formula(struct arena *arena, const char *amount, const cJSON *result,
                                const char *key)
{
    const char *formula = json_get_text(json_get(result, "example"), key);

    return formula ? arena_printf(arena, "%s  = %s", amount, formula) : amount;
}

static void print_example(const struct page *page, const cJSON *example)
{
    const cJSON *dims = json_get(example, "dims"), *dim;
    struct buffer text = {.arena = page->arena};

    cJSON_ArrayForEach (dim, dims)
        buffer_printf(&text, "%s%s=%s", text.length ? ", " : "", dim->string,
                      size_text(page->arena, dim));
    fprintf(page->out, "At %s, which works. --dim and --input-shape choose other sizes.\n\n",
            paint(page, BOLD, buffer_text(&text)));
}

static struct table totals_table(struct sheet *sheet, const cJSON *result)
{
    struct arena *arena = sheet->page->arena;
    struct table table = {.arena = arena, .align = "ll"};
    const cJSON *total = json_get(result, "total"), *peak = json_get(result, "peak");
    const char *partial = json_get_bool(total, "partial") ? " (not all nodes are counted)" : "";

    SHEET_ROW(sheet, &table, "Nodes", amount_text(arena, total, "nodes"));
    SHEET_ROW(sheet, &table, "MACs",
              arena_printf(arena, "%s%s",
                           with_formula(arena, amount_text(arena, total, "macs"), result, "macs"),
                           partial));
    SHEET_ROW(sheet, &table, "Element ops",
              with_formula(arena, amount_text(arena, total, "element_ops"), result, "element_ops"));
    SHEET_ROW(sheet, &table, "Parameters",
              arena_printf(arena, "%s in %s", amount_text(arena, total, "parameters"),
                           bytes_text(arena, total, "parameter_bytes")));
    SHEET_ROW(sheet, &table, "Activations",
              with_formula(arena, bytes_text(arena, total, "activation_bytes"), result,
                           "activation_bytes"));
    if (json_get(peak, "node"))
        SHEET_ROW(sheet, &table, "Peak live",
                  arena_printf(
                      arena, "%s%s, at %s", json_get_bool(peak, "exact") ? "" : "at least ",
                      bytes_text(arena, peak, "bytes"), node_text(arena, json_get(peak, "node"))));
    return table;
}

static const char *group_name(struct arena *arena, const cJSON *group)
{
    const char *name = json_get_text(group, "name");
    int indent = 2 * ((int)json_get_int(group, "depth", 1) - 1);

    return arena_printf(arena, "%*s%s%s", indent, "", *name ? name : "(none)",
                        json_get_bool(group, "partial") ? " *" : "");
}

/* The overview leaves out the operators that only move data, and the modules without weights. */
static bool is_minor(const cJSON *group)
{
    return !json_get_int(group, "macs", 1) && !json_get_int(group, "parameters", 1) &&
           !json_get_bool(group, "partial") &&
           (json_get(group, "depth") || !json_get_int(group, "element_ops", 1));
}

static void print_groups(struct sheet *sheet, const cJSON *groups, const char *heading)
{
    struct arena *arena = sheet->page->arena;
    struct table table = {.arena = arena, .align = sheet->is_symbolic ? "lrrrl" : "lrrrrrr"};
    const cJSON *group;

    TABLE_ROW(&table, heading, "nodes", "parameters", "share", "MACs", "element ops",
              "activations");
    cJSON_ArrayForEach (group, groups)
        if (!sheet->is_overview || !is_minor(group))
            SHEET_ROW(sheet, &table, group_name(arena, group), amount_text(arena, group, "nodes"),
                      amount_text(arena, group, "parameters"), share_text(arena, group),
                      amount_text(arena, group, "macs"), amount_text(arena, group, "element_ops"),
                      amount_text(arena, group, "activation_bytes"));
    print_table(sheet, &table);
}

static void print_nodes(struct sheet *sheet, const cJSON *nodes, const char *heading)
{
    struct table table = {.arena = sheet->page->arena,
                          .align = sheet->is_symbolic ? "llrrl" : "llrrrrrrl"};
    struct rows rows = rows_of(sheet->page->arena, nodes);
    struct arena *arena = rows.scratch;

    TABLE_ROW(&table, heading, "operator", "parameters", "share", "MACs", "element ops",
              "activations", "live", "shape");
    for (const cJSON *node; (node = rows_next(&rows));)
        SHEET_ROW(sheet, &table, node_name(node), json_get_text(node, "op"),
                  amount_text(arena, node, "parameters"), share_text(arena, node),
                  amount_text(arena, node, "macs"), amount_text(arena, node, "element_ops"),
                  amount_text(arena, node, "activation_bytes"),
                  amount_text(arena, node, "live_bytes"),
                  shape_text(arena, json_get(node, "shape")));
    print_table(sheet, &table);
}

/* The nodes of one operator that are left out for one reason. */
struct omitted {
    const cJSON *first;
    uint64_t count;
};

static bool is_alike(const cJSON *a, const cJSON *b)
{
    return same_text(json_get_text(a, "op"), json_get_text(b, "op")) &&
           same_text(json_get_text(a, "reason"), json_get_text(b, "reason"));
}

static void print_uncounted(const struct page *page, const cJSON *nodes)
{
    struct table table = {.arena = page->arena, .align = "ll"};
    struct omitted kinds[UNCOUNTED_KINDS];
    size_t n_kinds = 0, n_others = 0;
    const cJSON *node;

    cJSON_ArrayForEach (node, nodes) {
        size_t i = 0;

        while (i < n_kinds && !is_alike(kinds[i].first, node))
            i++;
        if (i < n_kinds)
            kinds[i].count++;
        else if (i < UNCOUNTED_KINDS)
            kinds[n_kinds++] = (struct omitted){node, 1};
        else
            n_others++;
    }
    if (!n_kinds)
        return;
    for (size_t i = 0; i < n_kinds; i++) {
        const char *label = node_text(page->arena, kinds[i].first);

        if (kinds[i].count > 1)
            label = arena_printf(page->arena, "%s and %" PRIu64 " more", label, kinds[i].count - 1);
        TABLE_ROW(&table, label, json_get_text(kinds[i].first, "reason"));
    }
    if (n_others)
        TABLE_ROW(&table, arena_printf(page->arena, "and %zu more", n_others),
                  "--format json lists them all");
    print_heading(page, "Not counted (*)");
    table_print(page->out, &table, 2, false);
    print_line(page, "");
}

void render_profile(const struct page *page, const cJSON *result)
{
    enum view view = page->view;
    const cJSON *modules = json_get(result, "modules");
    struct sheet sheet = {page,
                          view == VIEW_OVERVIEW,
                          json_get_text(json_get(result, "total"), "macs"),
                          symbols_need_words(page->arena, json_get(result, "symbols")),
                          {.arena = page->arena}};
    struct table totals = totals_table(&sheet, result);

    if (json_get(result, "example"))
        print_example(page, json_get(result, "example"));
    table_print(page->out, &totals, 0, false);
    print_line(page, "");
    if (sheet.is_overview || view == VIEW_OP)
        print_groups(&sheet, json_get(result, "operators"), "operator");
    if (sheet.is_overview || view == VIEW_MODULE)
        print_groups(&sheet, modules, "module");
    if (view == VIEW_MODULE && !modules->child)
        fprintf(page->out, "The model records no modules.\n\n");
    print_nodes(&sheet, json_get(result, "nodes"),
                json_get(page->params, "top") ? "heaviest nodes" : "node");
    print_uncounted(page, json_get(result, "uncounted"));
    print_used_symbols(&sheet, json_get(result, "symbols"));
    if (sheet.is_symbolic)
        fprintf(page->out,
                "Some sizes are dynamic. For numbers, fix them with --dim or --input-shape.\n");
}
