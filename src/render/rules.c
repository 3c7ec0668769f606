/* What rules and targets say of themselves, for `rules` and `explain`. */
#include "base/buffer.h"
#include "onnxlint.h"
#include "render/render.h"

/* `quote` goes around what is typed. */
static const char *example_title(struct arena *arena, const cJSON *rule, const char *quote)
{
    if (json_get_text(rule, "example_options"))
        return arena_printf(arena, "Example, with %s%s%s:", quote,
                            json_get_text(rule, "example_options"), quote);
    if (json_get_text(rule, "example_config"))
        return arena_printf(arena, "Example, with %s%s%s in " ONNXLINT_CONFIG_NAME ":", quote,
                            json_get_text(rule, "example_config"), quote);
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

void render_explain(const struct page *page, const cJSON *rule)
{
    fprintf(page->out, "%s (%s)\n", paint(page, BOLD, json_get_text(rule, "rule")),
            json_get_text(rule, "severity"));
    print_section(page, "What it finds:", json_get_text(rule, "summary"));
    print_section(page, "Why it matters:", json_get_text(rule, "why"));
    print_section(page, example_title(page->arena, rule, ""),
                  json_get_text(rule, "example_in_words"));
    if (json_get_text(rule, "example"))
        print_indented(page, json_get_text(rule, "example"));
    print_section(page, "Remedy:", json_get_text(rule, "help"));
}

static void print_markdown(const struct page *page, const cJSON *rule)
{
    fprintf(page->out, "\n## %s\n\nSeverity: %s. %s %s\n\n%s", json_get_text(rule, "rule"),
            json_get_text(rule, "severity"), json_get_text(rule, "summary"),
            json_get_text(rule, "why"), example_title(page->arena, rule, "`"));
    if (json_get_text(rule, "example_in_words"))
        fprintf(page->out, " %s", json_get_text(rule, "example_in_words"));
    fputs(json_get_text(rule, "example") ? "\n\n" : "\n", page->out);
    if (json_get_text(rule, "example"))
        print_indented(page, json_get_text(rule, "example"));
    fprintf(page->out, "\nRemedy: %s\n", json_get_text(rule, "help"));
}

static void print_target(const struct page *page, const cJSON *target)
{
    enum { INDENT = 4 };
    const cJSON *versions = json_get(target, "versions"), *version;
    struct buffer text = {.arena = page->arena};

    buffer_puts(&text, json_get_text(target, "description"));
    cJSON_ArrayForEach (version, versions) {
        bool is_default = same_text(version->valuestring, json_get_text(target, "default_version"));

        buffer_printf(&text, "%s%s%s", version == versions->child ? "\nVersions: " : ", ",
                      version->valuestring, is_default ? " (default)" : "");
    }
    print_heading(page, json_get_text(target, "name"));
    print_wrapped(page->out, buffer_text(&text), fprintf(page->out, "%*s", INDENT, ""), INDENT);
}

void render_rules(const struct page *page, const cJSON *result)
{
    const cJSON *rules = json_get(result, "rules"), *targets = json_get(result, "targets"), *item;
    struct table table = {.arena = page->arena, .align = "lll"};

    cJSON_ArrayForEach (item, targets)
        print_target(page, item);
    if (!rules)
        return;
    TABLE_ROW(&table, "Rule", "Severity", "Finds");
    cJSON_ArrayForEach (item, rules)
        TABLE_ROW(&table, json_get_text(item, "rule"), json_get_text(item, "severity"),
                  json_get_text(item, "summary"));
    table_print(page->out, &table, 0, page->colour);
}

void render_rules_markdown(const struct page *page, const cJSON *result)
{
    const cJSON *rules = json_get(result, "rules"), *rule;

    if (!rules) {
        render_rules(page, result);
        return;
    }
    print_line(
        page,
        "# Rules\n\n"
        "`onnxlint-client rules --format markdown` writes this page from the rule files, and\n"
        "`onnxlint-client explain RULE` prints one entry. Examples are in ONNX's text syntax.\n\n"
        "| Rule | Severity | Finds |\n| --- | --- | --- |");
    cJSON_ArrayForEach (rule, rules) {
        const char *name = json_get_text(rule, "rule");

        fprintf(page->out, "| [%s](#%s) | %s | %s |\n", name, name, json_get_text(rule, "severity"),
                json_get_text(rule, "summary"));
    }
    cJSON_ArrayForEach (rule, rules)
        print_markdown(page, rule);
}
