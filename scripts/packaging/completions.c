#include "base/buffer.h"
#include "scripts/packaging/reference.h"
#include "service/engine.h"
#include "service/heap.h"

#include <stdio.h>

static void add_word(struct buffer *words, const char *word)
{
    buffer_printf(words, "%s%s", words->length ? " " : "", word);
}

/* From a list in the result of `rules`. */
static void add_listed(struct buffer *words, const char *params, const char *list, const char *key)
{
    onnxlint *lint = engine_owned(words->arena);
    const cJSON *item;

    onnxlint_call(lint, "rules", NULL, params);

    const cJSON *items = json_get(json_owned(words->arena, must(engine_result(lint))), list);
    cJSON_ArrayForEach (item, items)
        add_word(words, json_get_text(item, key));
}

/* The words that can stand for a placeholder: "" if none can be listed, and NULL for a path. */
static const char *choices_for(struct arena *arena, const struct usage *usage,
                               const char *placeholder)
{
    struct buffer words = {.arena = arena};

    if (!placeholder)
        return "";
    for (const char *const *path = WORDS("PATH", "FILE", "DIR", "MODEL", "OUT"); *path; path++)
        if (strstr(placeholder, *path))
            return NULL;
    if (strchr(placeholder, '|')) {
        char *choices = arena_strdup(arena, placeholder);

        for (char *bar = choices; (bar = strchr(bar, '|'));)
            *bar = ' ';
        return choices;
    }
    if (same_text(placeholder, "SEVERITY"))
        return "error warning note never";
    if (same_text(placeholder, "WHEN"))
        return "auto always never";
    for (const char *const *format = usage->formats; same_text(placeholder, "FORMAT") && *format;)
        add_word(&words, *format++);
    if (starts_with(placeholder, "RULE"))
        add_listed(&words, NULL, "rules", "rule");
    if (same_text(placeholder, "NAME[@VERSION]"))
        add_listed(&words, "{\"list_targets\":true}", "targets", "name");
    return buffer_text(&words);
}

/* Operands that are not listed are paths. */
static const char *operand_choices(struct arena *arena, const struct usage *usage)
{
    const char *choices = choices_for(arena, usage, usage->operands);

    return usage->operands && choices && !*choices ? NULL : choices;
}

/* For use between single quotes, in any of the shells, and within zsh's brackets. */
static const char *plain(struct arena *arena, const char *text)
{
    struct buffer out = {.arena = arena};

    for (; *text; text++)
        if (!strchr("'\\[]", *text))
            buffer_append(&out, text, 1);
    return buffer_text(&out);
}

/* Whether the value is a list with commas. */
static bool is_list(const struct option_spec *spec)
{
    return spec->value && same_text(spec->value, "RULES");
}

static void write_bash_usage(struct arena *arena, const struct usage *usage)
{
    const char *operands = operand_choices(arena, usage);

    printf("    %s)\n        case $previous in\n", usage->command ? usage->command : "*");
    for (const struct option_spec *spec = usage->options; spec->name; spec++)
        if (spec->value && choices_for(arena, usage, spec->value))
            printf("        --%s) words='%s'%s ;;\n", spec->name,
                   choices_for(arena, usage, spec->value),
                   is_list(spec) ? " listed=${current%\"${current##*,}\"}" : "");
    printf("        *) words='%s'\n            [[ $current != -* ]] || words='",
           operands ? operands : "");
    for (const struct option_spec *spec = usage->options; spec->name; spec++)
        printf("--%s ", spec->name);
    puts("' ;;\n        esac ;;");
}

/* With no words to offer, bash falls back on file names. It takes "=" for a word. */
void write_bash(const struct program *program)
{
    const char *function = program->has_commands ? "_onnxlint_client" : "_onnxlintd";

    printf("%s() {\n"
           "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]}\n"
           "    local words= listed=\n"
           "    [[ $current != = ]] || current=\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD-2]}\n"
           "    case ${COMP_WORDS[1]} in\n",
           function);
    FOR_USAGES (usage, program)
        write_bash_usage(program->arena, usage);
    puts("    esac");
    if (program->has_commands) {
        fputs("    ((COMP_CWORD > 1)) || words='", stdout);
        FOR_USAGES (usage, program)
            printf("%s ", usage->command);
        puts("'");
    }
    printf("    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- "
           "\"${current#\"$listed\"}\")\n"
           "}\ncomplete -o default -F %s %s\n",
           function, program->name);
}

static const char *zsh_action(struct arena *arena, const char *choices, bool are_several)
{
    if (!choices || !*choices)
        return choices ? " " : "_files";
    return are_several ? arena_printf(arena, "_values -s , word %s", choices)
                       : arena_printf(arena, "(%s)", choices);
}

static void write_zsh_usage(struct arena *arena, const struct usage *usage)
{
    printf("%s) _arguments", usage->command ? usage->command : "*");
    for (const struct option_spec *spec = usage->options; spec->name; spec++) {
        printf(" \\\n    '*--%s%s[%s]", spec->name, spec->value ? "=" : "",
               plain(arena, spec->help));
        if (spec->value)
            printf(":%s:%s", plain(arena, spec->value),
                   zsh_action(arena, choices_for(arena, usage, spec->value), is_list(spec)));
        putchar('\'');
    }
    printf(" \\\n    '*:operand:%s' ;;\n", zsh_action(arena, operand_choices(arena, usage), false));
}

void write_zsh(const struct program *program)
{
    printf("#compdef %s\n", program->name);
    if (program->has_commands) {
        puts("if ((CURRENT == 2)); then\n    local -a names=(");
        FOR_USAGES (usage, program)
            printf("        '%s:%s'\n", usage->command, plain(program->arena, usage->summary));
        puts("    )\n    _describe command names\n    return\nfi\nshift words\n((CURRENT--))");
    }
    puts("case $words[1] in");
    FOR_USAGES (usage, program)
        write_zsh_usage(program->arena, usage);
    puts("esac");
}

static void put_fish_choices(const char *choices, bool are_several)
{
    if (!choices)
        puts(" -F");
    else if (are_several)
        printf(" -f -a '(__onnxlint_after_comma %s)'\n", choices);
    else
        printf(" -f -a '%s'\n", choices);
}

void write_fish(const struct program *program)
{
    struct arena *arena = program->arena;

    if (program->has_commands)
        puts("function __onnxlint_after_comma\n"
             "    set -l listed (commandline -ct | string replace -ra '^--[^=]*=|[^,]*$' '')\n"
             "    printf '%s\\n' \"$listed\"$argv\nend");
    FOR_USAGES (usage, program) {
        const char *start = arena_printf(arena, "complete -c %s", program->name);

        if (usage->command) {
            printf("%s -n __fish_use_subcommand -f -a %s -d '%s'\n", start, usage->command,
                   plain(arena, usage->summary));
            start = arena_printf(arena, "%s -n '__fish_seen_subcommand_from %s'", start,
                                 usage->command);
        }
        fputs(start, stdout);
        put_fish_choices(operand_choices(arena, usage), false);
        for (const struct option_spec *spec = usage->options; spec->name; spec++) {
            printf("%s -l %s -d '%s'%s", start, spec->name, plain(arena, spec->help),
                   spec->value ? " -r" : "\n");
            if (spec->value)
                put_fish_choices(choices_for(arena, usage, spec->value), is_list(spec));
        }
    }
}
