#include "client/command.h"
#include "client/render/rule_reference.h"
#include "client/render/terminal.h"
#include "targets/registry.h"

static void add_rules(struct arena *arena, cJSON *result)
{
    cJSON *rules = json_add_array(result, "rules");

    for (const struct rule **rule = rules_by_name(arena); *rule; rule++)
        rule_fill_json(json_add_object(rules, NULL), *rule);
}

static void add_targets(cJSON *result)
{
    cJSON *targets = json_add_array(result, "targets");

    for (const struct target *target = target_table; target < target_table + target_count;
         target++) {
        cJSON *object = json_add_object(targets, NULL);

        json_add_text(object, "name", target->name);
        json_add_text(object, "description", target->description);
        if (!*target->default_release->version)
            continue;
        json_add_text(object, "default_version", target->default_release->version);

        cJSON *versions = json_add_array(object, "versions");
        for (size_t i = 0; i < target->n_releases; i++)
            json_add_text(versions, NULL, target->releases[i].version);
    }
}

static void print_rules(struct invocation *call)
{
    struct table table = {.arena = call->arena, .align = "lll"};

    TABLE_ROW(&table, "Rule", "Severity", "Finds");
    for (const struct rule **rule = rules_by_name(call->arena); *rule; rule++)
        TABLE_ROW(&table, (*rule)->name, severity_name((*rule)->severity), (*rule)->summary);
    table_print(&table, 0, call->colour);
}

static void print_targets(struct invocation *call)
{
    enum { INDENT = 4 };

    for (const struct target *target = target_table; target < target_table + target_count;
         target++) {
        struct buffer text = {.arena = call->arena};

        buffer_puts(&text, target->description);
        for (size_t i = 0; i < target->n_releases && *target->releases[i].version; i++)
            buffer_printf(&text, "%s%s%s", i ? ", " : "\nVersions: ", target->releases[i].version,
                          &target->releases[i] == target->default_release ? " (default)" : "");
        puts(painted(call->arena, call->colour, BOLD, target->name));
        print_wrapped(buffer_text(&text), printf("%*s", INDENT, ""), INDENT);
    }
}

static void print_markdown(struct arena *arena)
{
    const struct rule **rules = rules_by_name(arena);

    puts("# Rules\n\n"
         "`onnxlint-client rules --format markdown` writes this page from the rule files, and\n"
         "`onnxlint-client explain RULE` prints one entry. Examples are in ONNX's text syntax.\n\n"
         "| Rule | Severity | Finds |\n| --- | --- | --- |");
    for (const struct rule **rule = rules; *rule; rule++)
        printf("| [%s](#%s) | %s | %s |\n", (*rule)->name, (*rule)->name,
               severity_name((*rule)->severity), (*rule)->summary);
    for (; *rules; rules++)
        rule_print_markdown(arena, *rules);
}

static int run(struct invocation *call)
{
    bool lists_targets = option_given(call, "targets");

    if (same_text(call->format, "json")) {
        cJSON *result = json_owned(call->arena, cJSON_CreateObject());

        json_add_int(result, "version", 1);
        if (lists_targets)
            add_targets(result);
        else
            add_rules(call->arena, result);
        puts(json_print(call->arena, result));
    } else if (lists_targets) {
        print_targets(call);
    } else if (same_text(call->format, "markdown")) {
        print_markdown(call->arena);
    } else {
        print_rules(call);
    }
    return STATUS_CLEAN;
}

static const struct option_spec options[] = {
    {"targets", NULL, "List the deployment targets and their versions instead", 0},
    {0},
};

const struct command command_rules = {
    .name = "rules",
    .summary = "List the rules, or the deployment targets",
    .formats = WORDS("text", "json", "markdown"),
    .options = options,
    .run = run,
};
