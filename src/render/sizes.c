#include "base/buffer.h"
#include "render/render.h"
#include "render/values.h"

enum { MOST_NODES = 2, MOST_ALIKE = 4, INDENT = 2 };

/* "/neck/Concat, /head/Add and 3 more". */
static const char *nodes_text(struct arena *arena, const cJSON *item)
{
    const cJSON *because = json_get(item, "because");
    struct buffer text = {.arena = arena};
    int count = cJSON_GetArraySize(because);
    int shown = count > MOST_NODES + 1 ? MOST_NODES : count;

    for (int i = 0; i < shown; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "",
                      cJSON_GetStringValue(cJSON_GetArrayItem(because, i)));
    if (shown < count)
        buffer_printf(&text, " and %d more", count - shown);
    return buffer_text(&text);
}

/* Rules of their own for a run that gives empty outputs would only distract. */
static bool has_idle_zero(const cJSON *symbol)
{
    return json_get_bool(json_get(symbol, "at_zero"), "empty_output");
}

static void add_symbol(struct table *table, const cJSON *symbol, int width, bool is_complete)
{
    struct arena *arena = table->arena;
    const char *name = json_get_text(symbol, "name");
    const cJSON *enough = json_get(symbol, "enough");
    const char *rule = json_get_text(enough ? enough : symbol, "rule");
    const char *exactly = json_get_text(symbol, "exactly");
    const char *more =
        rule && !enough && json_get_bool(symbol, "constrained") ? ", and as below" : "";
    bool is_free = !rule && !json_get_bool(symbol, "constrained");
    bool has_zero = json_get_bool(symbol, "zero") && !has_idle_zero(symbol);
    const char *zero = !has_zero ? "" : is_free ? ", even 0" : "; may be 0";

    if (!rule)
        rule = !is_free ? "as below" : is_complete ? "any size" : "no limit found";
    TABLE_ROW(table, arena_printf(arena, "%-*s  %s%s%s", width, name, rule, more, zero),
              nodes_text(arena, symbol));
    if (exactly)
        TABLE_ROW(table, arena_printf(arena, "%*s  exactly: %s", width, "", exactly), NULL);
}

static void add_constraint(struct table *table, const cJSON *constraint)
{
    const char *expr = json_get_text(constraint, "expr");
    const char *rule = json_get_text(constraint, "rule");

    TABLE_ROW(table, rule ? rule : expr, nodes_text(table->arena, constraint));
    if (rule)
        TABLE_ROW(table, arena_printf(table->arena, "  exactly: %s", expr), NULL);
}

static bool has_simple_rules(const cJSON *solution)
{
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, json_get(solution, "symbols"))
        if (json_get(symbol, "enough"))
            return true;
    return false;
}

/* Leaves to the JSON what nobody could read. Gives how many that is. */
static int add_constraints(struct table *table, const cJSON *solution)
{
    const cJSON *constraints = json_get(solution, "constraints"), *item;
    int count = cJSON_GetArraySize(constraints), n_left = 0;

    if (has_simple_rules(solution))
        return count;
    cJSON_ArrayForEach (item, constraints) {
        if (json_get_bool(item, "long"))
            n_left++;
        else
            add_constraint(table, item);
    }
    return n_left;
}

static void print_rules(const struct page *page, const cJSON *solution, bool is_complete,
                        int indent)
{
    struct table table = {.arena = page->arena, .align = "ll"};
    const cJSON *symbols = json_get(solution, "symbols");
    const cJSON *item;
    int width = 0;

    cJSON_ArrayForEach (item, symbols)
        width = MAX(width, (int)strlen(json_get_text(item, "name")));
    cJSON_ArrayForEach (item, symbols)
        if (!json_get(item, "expr"))
            add_symbol(&table, item, width, is_complete);

    int n_left = add_constraints(&table, solution);
    table_print(page->out, &table, indent, false);
    if (has_simple_rules(solution))
        fprintf(page->out, "%*sSome other sizes may work too: --format json has the exact rules.\n",
                indent, "");
    else if (n_left)
        fprintf(page->out, "%*sand %d long constraint%s, which --format json spells out\n", indent,
                "", n_left, plural((uint64_t)n_left));
}

/* How many inputs from this one on have its shape. */
static int count_alike(const cJSON *input)
{
    const cJSON *shape = json_get(input, "shape");
    int count = 1;

    while ((input = input->next) && cJSON_Compare(json_get(input, "shape"), shape, true))
        count++;
    return count;
}

/* The example lists the inputs in their order, without those that have no shape. */
static void print_inputs(const struct page *page, const cJSON *result, bool is_dynamic)
{
    struct arena *arena = page->arena;
    struct table table = {.arena = arena, .align = "lll"};
    const cJSON *example = is_dynamic ? json_get(result, "example") : NULL;
    const cJSON *sized = example ? example->child : NULL;
    const char *heading = json_get_bool(result, "complete") || has_simple_rules(result)
                              ? "example that works"
                              : "example to try";
    const cJSON *input;
    int n_folded = 0;

    TABLE_ROW(&table, "input", "shape", sized ? heading : NULL);
    cJSON_ArrayForEach (input, json_get(result, "inputs")) {
        const char *name = json_get_text(input, "name");
        const cJSON *own = sized && same_text(sized->string, name) ? sized : NULL;

        sized = own ? sized->next : sized;
        if (n_folded-- > 0)
            continue;
        TABLE_ROW(&table, name, shape_text(arena, json_get(input, "shape")),
                  own ? shape_text(arena, own) : NULL);
        n_folded = count_alike(input) > MOST_ALIKE ? count_alike(input) - 1 : 0;
        if (n_folded)
            TABLE_ROW(&table, arena_printf(arena, "  and %d more like it", n_folded), NULL, NULL);
    }
    print_line(page, "");
    table_print(page->out, &table, 0, page->colour);
}

static void print_conflict(const struct page *page, const cJSON *conflict)
{
    struct table table = {.arena = page->arena, .align = "ll"};
    const cJSON *demand;

    print_heading(page, "No size works, because these cannot all hold:");
    cJSON_ArrayForEach (demand, conflict)
        add_constraint(&table, demand);
    table_print(page->out, &table, INDENT, false);
}

void render_sizes(const struct page *page, const cJSON *result)
{
    struct arena *arena = page->arena;
    const cJSON *symbols = json_get(result, "symbols");
    bool is_complete = json_get_bool(result, "complete");
    bool is_satisfiable = json_get_bool(result, "satisfiable");
    const cJSON *symbol;

    if (json_get(result, "conflict"))
        print_conflict(page, json_get(result, "conflict"));
    else if (!is_satisfiable)
        print_heading(page, symbols->child
                                ? "No size works, because of an error. The other nodes accept:"
                                : "The model cannot run, because of an error.");
    else if (!symbols->child)
        print_line(page, "No input has a dynamic dimension.");
    if (!json_get(result, "conflict"))
        print_rules(page, result, (is_complete || has_simple_rules(result)) && is_satisfiable,
                    is_satisfiable ? 0 : INDENT);
    cJSON_ArrayForEach (symbol, symbols) {
        if (!json_get(symbol, "at_zero") || has_idle_zero(symbol))
            continue;
        print_line(page, "");
        print_heading(page, arena_printf(arena, "When %s is 0, these apply instead:",
                                         json_get_text(symbol, "name")));
        print_rules(page, json_get(symbol, "at_zero"), true, INDENT);
    }
    print_inputs(page, result, symbols->child != NULL);
    if (!is_complete && !has_simple_rules(result))
        fprintf(page->out,
                "\n%s: what %s asks of the sizes could not be worked out.\n"
                "Sizes outside these rules fail; some within them may fail too.\n",
                paint(page, YELLOW, "Incomplete"),
                painted(arena, false, PLAIN, json_get_text(result, "incomplete_at")));
}
