#include "sizes/words.h"

#include "base/buffer.h"
#include "sizes/simple.h"

enum { MOST_LISTED = 12 };

struct list {
    struct arena *arena;
    const char **items;
    size_t count;
};

PRINTF_LIKE(2) static void list_add(struct list *list, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    *PUSH(list->arena, list->items, list->count) = arena_vprintf(list->arena, format, arguments);
    va_end(arguments);
}

/* A long list loses its middle. */
static const char *list_text(const struct list *list, const char *last)
{
    struct buffer text = {.arena = list->arena};

    for (size_t i = 0; i < list->count; i++) {
        if (list->count > MOST_LISTED && i == MOST_LISTED - 2) {
            buffer_puts(&text, ", ...");
            i = list->count - 1;
        }
        buffer_separate(&text, i, list->count, last);
        buffer_puts(&text, list->items[i]);
    }
    return buffer_text(&text);
}

static void add_run(struct list *list, struct range run)
{
    if (run.highest == INT64_MAX) {
        list_add(list, "at least %" PRId64, run.lowest);
    } else if (run.highest - run.lowest > 1) {
        list_add(list, "%" PRId64 " to %" PRId64, run.lowest, run.highest);
    } else {
        list_add(list, "%" PRId64, run.lowest);
        if (run.highest > run.lowest)
            list_add(list, "%" PRId64, run.highest);
    }
}

/* ", from 64 to 1024"; a start that goes without saying is left out. */
static const char *limits_text(struct arena *arena, struct range range, int64_t usual_start)
{
    if (range.highest == INT64_MAX)
        return range.lowest == usual_start ? ""
                                           : arena_printf(arena, ", from %" PRId64, range.lowest);
    if (range.lowest == usual_start)
        return arena_printf(arena, ", up to %" PRId64, range.highest);
    return arena_printf(arena, ", from %" PRId64 " to %" PRId64, range.lowest, range.highest);
}

/* In the order in which they come up from the first member. */
static struct list residue_list(struct arena *arena, const struct stretch *stretch)
{
    struct list list = {.arena = arena};
    int64_t period = stretch->period;
    int64_t first = stretch->range.lowest % period;

    for (int64_t i = 0; i < period; i++) {
        struct range run = range_of((first + i) % period);

        if (!stretch->has[run.lowest])
            continue;
        for (; i + 1 < period && run.highest + 1 < period && stretch->has[run.highest + 1]; i++)
            run.highest++;
        add_run(&list, run);
    }
    return list;
}

/* The step between members if it never varies, else 0. */
static int64_t even_step(const struct stretch *stretch)
{
    int64_t count = 0;

    for (int64_t i = 0; i < stretch->period; i++)
        count += stretch->has[i];
    return count == 1 ? stretch->period : 0;
}

static const char *periodic_text(struct arena *arena, const struct stretch *stretch)
{
    int64_t period = stretch->period;
    int64_t rest = stretch->range.lowest % period;
    struct list residues = residue_list(arena, stretch);

    if (!even_step(stretch))
        return arena_printf(arena, "%s modulo %" PRId64 "%s", list_text(&residues, " or "), period,
                            limits_text(arena, stretch->range, 1));
    if (period == 2 && rest == 1)
        return arena_printf(arena, "odd sizes%s", limits_text(arena, stretch->range, rest));
    if (rest == 0)
        return arena_printf(arena, "multiples of %" PRId64 "%s", period,
                            limits_text(arena, stretch->range, period));
    return arena_printf(arena, "%" PRId64 " more than a multiple of %" PRId64 "%s", rest, period,
                        limits_text(arena, stretch->range, rest));
}

const char *set_members_text(struct arena *arena, const struct size_set *set)
{
    struct list groups = {.arena = arena};
    struct list runs = {.arena = arena};

    for (size_t i = 0; i < set->count; i++) {
        const struct stretch *stretch = &set->stretches[i];

        if (stretch->period == 1)
            add_run(&runs, stretch->range);
        if (runs.count && (stretch->period > 1 || i + 1 == set->count)) {
            list_add(&groups, "%s", list_text(&runs, " or "));
            runs.count = 0;
        }
        if (stretch->period > 1)
            list_add(&groups, "%s", periodic_text(arena, stretch));
    }
    return set->count ? list_text(&groups, "; or ") : "no size";
}

static const char *multiples_text(struct arena *arena, struct simple_rule rule, bool is_enough)
{
    return arena_printf(arena, "multiples of %" PRId64 "%s%s", rule.step,
                        is_enough ? " always work" : "", limits_text(arena, rule.range, rule.step));
}

static struct set_words set_words(struct arena *arena, const struct size_set *set, bool is_enough)
{
    const char *members = set_members_text(arena, set);
    int64_t step = set_multiple(set);

    if (set->count == 1 && range_is_point(set->stretches[0].range))
        return (struct set_words){arena_printf(arena, "only %s", members), NULL};
    if (!step || (set->count == 1 && even_step(&set->stretches[0])))
        return (struct set_words){members, NULL};

    struct range range = {set_multiple_from(set, step),
                          set->stretches[set->count - 1].range.highest};
    if (range.highest < INT64_MAX)
        range.highest -= range.highest % step;
    return (struct set_words){multiples_text(arena, (struct simple_rule){step, range}, is_enough),
                              members};
}

struct set_words symbol_words(struct sizes *sizes, uint32_t index)
{
    const struct size_symbol *symbol = &sizes->symbols[index];
    const struct simple_rule *simple = sizes_simple_rules(sizes);
    struct list run = {.arena = sizes->arena};

    if (!simple || !simple[index].step)
        return set_words(sizes->arena, &symbol->set,
                         simple || (!symbol->constraints.count && !sizes->incomplete_at &&
                                    !inference_first_failure(sizes->inference)));
    if (simple[index].step > 1)
        return (struct set_words){multiples_text(sizes->arena, simple[index], true), NULL};
    if (simple[index].range.lowest == 1 && simple[index].range.highest == INT64_MAX)
        return (struct set_words){"any size", NULL};
    add_run(&run, simple[index].range);
    return (struct set_words){
        arena_printf(sizes->arena, "%s always works", list_text(&run, " or ")), NULL};
}

struct set_words constraint_words(const struct sizes *sizes, const struct demand *constraint)
{
    const struct demand *usual = demand_usual(sizes->pool, constraint);
    const char *rule = dim_whole_text(sizes->pool, usual->holds);
    const char *exactly = dim_whole_text(sizes->pool, constraint->holds);

    if (!rule)
        rule = arena_printf(sizes->arena, "a long constraint on %s",
                            sizes_symbols_text(sizes, constraint));
    return (struct set_words){rule, usual == constraint ? NULL : exactly};
}

const char *words_text(struct arena *arena, struct set_words words)
{
    return words.exactly ? arena_printf(arena, "%s (exactly: %s)", words.rule, words.exactly)
                         : words.rule;
}

static const char *rule_text(struct sizes *sizes, uint32_t symbol)
{
    return words_text(sizes->arena, symbol_words(sizes, symbol));
}

const char *sizes_symbol_rule(struct sizes *sizes, uint32_t symbol)
{
    return arena_printf(sizes->arena, "%s: %s", sizes->symbols[symbol].name,
                        rule_text(sizes, symbol));
}

/* The last demand behind the symbol's rule; NULL if that leaves out no size. */
static const struct demand *last_cause(struct sizes *sizes, uint32_t index)
{
    const struct size_symbol *symbol = &sizes->symbols[index];
    const struct simple_rule *simple = sizes_simple_rules(sizes);

    if (symbol->because.count)
        return symbol->because.items[symbol->because.count - 1];
    if (!simple || !symbol->constraints.count ||
        (simple[index].step == 1 && simple[index].range.lowest == symbol->domain.lowest &&
         simple[index].range.highest == symbol->domain.highest))
        return NULL;
    return symbol->constraints.items[symbol->constraints.count - 1];
}

const struct size_rule *sizes_rules(struct sizes *sizes, size_t *count)
{
    struct arena *arena = sizes->arena;
    struct size_rule *rules = NULL;

    *count = 0;
    for (uint32_t i = 0; i < sizes->n_symbols;) {
        uint32_t first = i++;
        const struct demand *cause = last_cause(sizes, first);
        struct list names = {.arena = arena};

        if (!cause)
            continue;

        const char *rule = rule_text(sizes, first);
        list_add(&names, "%s", sizes->symbols[first].name);
        for (; i < sizes->n_symbols && same_text(rule_text(sizes, i), rule); i++)
            list_add(&names, "%s", sizes->symbols[i].name);
        *PUSH(arena, rules, *count) = (struct size_rule){
            arena_printf(arena, "%s: %s", list_text(&names, " and "), rule), cause, (int)first};
    }
    for (size_t i = 0; i < sizes->constraints.count && !sizes_simple_rules(sizes); i++) {
        const struct demand *tie = sizes->constraints.items[i];
        const char *text = words_text(arena, constraint_words(sizes, tie));

        if (!*count || !same_text(rules[*count - 1].text, text))
            *PUSH(arena, rules, *count) = (struct size_rule){text, tie, -1};
    }
    return rules;
}

const char *sizes_values_text(const struct sizes *sizes, const int64_t *values)
{
    struct list list = {.arena = sizes->arena};

    for (size_t i = 0; i < sizes->n_symbols; i++)
        if (values[i] >= 0)
            list_add(&list, "%s %" PRId64, sizes->symbols[i].name, values[i]);
    return list_text(&list, " and ");
}

const char *sizes_symbols_text(const struct sizes *sizes, const struct demand *demand)
{
    struct list list = {.arena = sizes->arena};

    for (size_t i = 0; i < demand->n_symbols; i++)
        list_add(&list, "%s", sizes->symbols[demand->symbols[i]].name);
    return list_text(&list, " and ");
}
