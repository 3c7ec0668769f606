#include "render/rules.h"

#include "base/buffer.h"
#include "config/config.h"
#include "rules/table.h"
#include "targets/registry.h"

#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const struct rule *const *)a)->name, (*(const struct rule *const *)b)->name);
}

/* NULL ends the list. */
static const struct rule **rules_by_name(struct arena *arena)
{
    size_t count = 0;

    while (rule_table[count])
        count++;

    const struct rule **sorted = arena_copy(arena, rule_table, count + 1, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_names);
    return sorted;
}

/* `quote` goes around what is typed. */
static const char *example_title(struct arena *arena, const struct rule *rule, const char *quote)
{
    if (rule->example_options)
        return arena_printf(arena, "Example, with %s%s%s:", quote, rule->example_options, quote);
    if (rule->example_config)
        return arena_printf(arena, "Example, with %s%s%s in " CONFIG_NAME ":", quote,
                            rule->example_config, quote);
    return "Example:";
}

static void print_indented(const struct page *page, const char *text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        fprintf(page->out, "%s%.*s\n", length ? "    " : "", (int)length, text);
    }
}

static void print_section(const struct page *page, const char *title, const char *prose)
{
    enum { INDENT = 4 };

    fprintf(page->out, "\n%s\n", paint(page, BOLD, title));
    if (prose)
        print_wrapped(page->out, prose, fprintf(page->out, "%*s", INDENT, ""), INDENT);
}

void rule_print_text(const struct page *page, const struct rule *rule)
{
    fprintf(page->out, "%s (%s)\n", paint(page, BOLD, rule->name), severity_name(rule->severity));
    print_section(page, "What it finds:", rule->summary);
    print_section(page, "Why it matters:", rule->why);
    print_section(page, example_title(page->arena, rule, ""), rule->example_in_words);
    if (rule->example)
        print_indented(page, rule->example);
    print_section(page, "Remedy:", rule->help);
}

static void rule_print_markdown(const struct page *page, const struct rule *rule)
{
    fprintf(page->out, "\n## %s\n\nSeverity: %s. %s %s\n\n%s", rule->name,
            severity_name(rule->severity), rule->summary, rule->why,
            example_title(page->arena, rule, "`"));
    if (rule->example_in_words)
        fprintf(page->out, " %s", rule->example_in_words);
    fputs(rule->example ? "\n\n" : "\n", page->out);
    if (rule->example)
        print_indented(page, rule->example);
    fprintf(page->out, "\nRemedy: %s\n", rule->help);
}

void rule_fill_json(cJSON *object, const struct rule *rule)
{
    json_add_text(object, "rule", rule->name);
    json_add_text(object, "severity", severity_name(rule->severity));
    json_add_text(object, "summary", rule->summary);
    json_add_text(object, "why", rule->why);
    json_add_text(object, "help", rule->help);
    json_add_text(object, "example", rule->example);
    json_add_text(object, "example_options", rule->example_options);
    json_add_text(object, "example_config", rule->example_config);
    json_add_text(object, "example_in_words", rule->example_in_words);
}

void rules_fill_json(struct arena *arena, cJSON *result)
{
    cJSON *rules = json_add_array(result, "rules");

    for (const struct rule **rule = rules_by_name(arena); *rule; rule++)
        rule_fill_json(json_add_object(rules, NULL), *rule);
}

void targets_fill_json(struct arena *arena, cJSON *result)
{
    size_t count;
    const struct target *all = target_list(arena, &count);
    cJSON *targets = json_add_array(result, "targets");

    for (const struct target *target = all; target < all + count; target++) {
        cJSON *object = json_add_object(targets, NULL);

        json_add_text(object, "name", target->name);
        json_add_text(object, "description", target->description);
        if (!target->n_versions)
            continue;
        json_add_text(object, "default_version", target->versions[target->default_index]);

        cJSON *versions = json_add_array(object, "versions");
        for (size_t i = 0; i < target->n_versions; i++)
            json_add_text(versions, NULL, target->versions[i]);
    }
}

void render_rules(const struct page *page)
{
    struct table table = {.arena = page->arena, .align = "lll"};

    TABLE_ROW(&table, "Rule", "Severity", "Finds");
    for (const struct rule **rule = rules_by_name(page->arena); *rule; rule++)
        TABLE_ROW(&table, (*rule)->name, severity_name((*rule)->severity), (*rule)->summary);
    table_print(page->out, &table, 0, page->colour);
}

void render_targets(const struct page *page)
{
    enum { INDENT = 4 };
    size_t count;
    const struct target *all = target_list(page->arena, &count);

    for (const struct target *target = all; target < all + count; target++) {
        struct buffer text = {.arena = page->arena};

        buffer_puts(&text, target->description);
        for (size_t i = 0; i < target->n_versions; i++)
            buffer_printf(&text, "%s%s%s", i ? ", " : "\nVersions: ", target->versions[i],
                          i == target->default_index ? " (default)" : "");
        print_line(page, paint(page, BOLD, target->name));
        print_wrapped(page->out, buffer_text(&text), fprintf(page->out, "%*s", INDENT, ""), INDENT);
    }
}

void render_rules_markdown(const struct page *page)
{
    const struct rule **rules = rules_by_name(page->arena);

    print_line(
        page,
        "# Rules\n\n"
        "`onnxlint-client rules --format markdown` writes this page from the rule files, and\n"
        "`onnxlint-client explain RULE` prints one entry. Examples are in ONNX's text syntax.\n\n"
        "| Rule | Severity | Finds |\n| --- | --- | --- |");
    for (const struct rule **rule = rules; *rule; rule++)
        fprintf(page->out, "| [%s](#%s) | %s | %s |\n", (*rule)->name, (*rule)->name,
                severity_name((*rule)->severity), (*rule)->summary);
    for (; *rules; rules++)
        rule_print_markdown(page, *rules);
}
