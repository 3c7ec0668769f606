#include "client/render/rule_reference.h"

#include "client/render/terminal.h"
#include "config/config.h"
#include "rules/table.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const struct rule *const *)a)->name, (*(const struct rule *const *)b)->name);
}

const struct rule **rules_by_name(struct arena *arena)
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

static void print_indented(const char *text)
{
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        printf("%s%.*s\n", length ? "    " : "", (int)length, text);
    }
}

static void print_section(struct arena *arena, bool colour, const char *title, const char *prose)
{
    enum { INDENT = 4 };

    printf("\n%s\n", painted(arena, colour, BOLD, title));
    if (prose)
        print_wrapped(prose, printf("%*s", INDENT, ""), INDENT);
}

void rule_print_text(struct arena *arena, const struct rule *rule, bool colour)
{
    printf("%s (%s)\n", painted(arena, colour, BOLD, rule->name), severity_name(rule->severity));
    print_section(arena, colour, "What it finds:", rule->summary);
    print_section(arena, colour, "Why it matters:", rule->why);
    print_section(arena, colour, example_title(arena, rule, ""), rule->example_in_words);
    if (rule->example)
        print_indented(rule->example);
    print_section(arena, colour, "Remedy:", rule->help);
}

void rule_print_markdown(struct arena *arena, const struct rule *rule)
{
    printf("\n## %s\n\nSeverity: %s. %s %s\n\n%s", rule->name, severity_name(rule->severity),
           rule->summary, rule->why, example_title(arena, rule, "`"));
    if (rule->example_in_words)
        printf(" %s", rule->example_in_words);
    fputs(rule->example ? "\n\n" : "\n", stdout);
    if (rule->example)
        print_indented(rule->example);
    printf("\nRemedy: %s\n", rule->help);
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
