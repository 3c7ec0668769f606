#include "client/packaging/reference.h"

#include "rules/table.h"
#include "targets/registry.h"

#define FOR_COMMANDS(command)                                                                      \
    for (const struct command *const *at = command_table, *(command); ((command) = *at); at++)

static void add_word(struct buffer *words, const char *word)
{
    buffer_printf(words, "%s%s", words->length ? " " : "", word);
}

/* The words that can stand for a placeholder: "" if none can be listed, and NULL for a path. */
static const char *choices_for(struct arena *arena, const struct command *command,
                               const char *placeholder)
{
    struct buffer words = {.arena = arena};

    if (!placeholder)
        return "";
    for (const char *const *path = WORDS("PATH", "FILE", "DIR", "MODEL", "OUT"); *path; path++)
        if (strstr(placeholder, *path))
            return NULL;
    if (same_text(placeholder, "SEVERITY"))
        return "error warning note never";
    if (same_text(placeholder, "WHEN"))
        return "auto always never";
    for (const char *const *format = command->formats; same_text(placeholder, "FORMAT") && *format;)
        add_word(&words, *format++);
    for (const struct rule *const *rule = rule_table; starts_with(placeholder, "RULE") && *rule;)
        add_word(&words, (*rule++)->name);

    size_t n_targets;
    const struct target *targets = target_list(arena, &n_targets);
    for (size_t i = 0; same_text(placeholder, "NAME[@VERSION]") && i < n_targets; i++)
        add_word(&words, targets[i].name);
    return buffer_text(&words);
}

/* Operands that are not listed are paths. */
static const char *operand_choices(struct arena *arena, const struct command *command)
{
    const char *choices = choices_for(arena, command, command->operands);

    return command->operands && choices && !*choices ? NULL : choices;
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

static void write_bash_command(struct arena *arena, const struct command *command)
{
    const struct option_spec *specs = options_of(arena, command);
    const char *operands = operand_choices(arena, command);

    printf("    %s)\n        case $previous in\n", command->name);
    for (const struct option_spec *spec = specs; spec->name; spec++)
        if (spec->value && choices_for(arena, command, spec->value))
            printf("        --%s) words='%s' ;;\n", spec->name,
                   choices_for(arena, command, spec->value));
    printf("        *) words='%s'\n            [[ $current != -* ]] || words='",
           operands ? operands : "");
    for (const struct option_spec *spec = specs; spec->name; spec++)
        printf("--%s ", spec->name);
    puts("' ;;\n        esac ;;");
}

/* With no words to offer, bash falls back on file names. */
void write_bash(struct arena *arena)
{
    puts("_onnxlint_client() {\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words=\n"
         "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD-2]}\n"
         "    case ${COMP_WORDS[1]} in");
    FOR_COMMANDS (command)
        write_bash_command(arena, command);
    fputs("    esac\n    ((COMP_CWORD > 1)) || words='", stdout);
    FOR_COMMANDS (command)
        printf("%s ", command->name);
    puts("'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
         "complete -o default -F _onnxlint_client onnxlint-client");
}

static const char *zsh_action(struct arena *arena, const char *choices)
{
    return !choices ? "_files" : *choices ? arena_printf(arena, "(%s)", choices) : " ";
}

void write_zsh(struct arena *arena)
{
    puts("#compdef onnxlint-client\nif ((CURRENT == 2)); then\n    local -a names=(");
    FOR_COMMANDS (command)
        printf("        '%s:%s'\n", command->name, plain(arena, command->summary));
    puts("    )\n    _describe command names\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    FOR_COMMANDS (command) {
        printf("%s) _arguments", command->name);
        for (const struct option_spec *spec = options_of(arena, command); spec->name; spec++) {
            printf(" \\\n    '*--%s%s[%s]", spec->name, spec->value ? "=" : "",
                   plain(arena, spec->help));
            if (spec->value)
                printf(":%s:%s", plain(arena, spec->value),
                       zsh_action(arena, choices_for(arena, command, spec->value)));
            putchar('\'');
        }
        printf(" \\\n    '*:operand:%s' ;;\n", zsh_action(arena, operand_choices(arena, command)));
    }
    puts("esac");
}

static void put_fish_choices(const char *choices)
{
    if (choices)
        printf(" -f -a '%s'\n", choices);
    else
        puts(" -F");
}

void write_fish(struct arena *arena)
{
    FOR_COMMANDS (command) {
        const char *start =
            arena_printf(arena, "complete -c onnxlint-client -n '__fish_seen_subcommand_from %s'",
                         command->name);

        printf("complete -c onnxlint-client -n __fish_use_subcommand -f -a %s -d '%s'\n",
               command->name, plain(arena, command->summary));
        fputs(start, stdout);
        put_fish_choices(operand_choices(arena, command));
        for (const struct option_spec *spec = options_of(arena, command); spec->name; spec++) {
            printf("%s -l %s -d '%s'%s", start, spec->name, plain(arena, spec->help),
                   spec->value ? " -r" : "\n");
            if (spec->value)
                put_fish_choices(choices_for(arena, command, spec->value));
        }
    }
}
