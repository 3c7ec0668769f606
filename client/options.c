#include "client/options.h"

#include "base/suggest.h"

#include <getopt.h>

struct given_option {
    const char *name, *value;
};

static const struct {
    unsigned groups;
    struct option_spec spec;
} shared_options[] = {
    {OPTIONS_SIZES, {"input-shape", "NAME=SIZES", "Fix an input's shape: x=1,3,224,224", 0}},
    {OPTIONS_SIZES, {"dim", "NAME=SIZE", "Fix a dimension, or bound it: height=320..1280", 0}},
    {OPTIONS_RULES | OPTIONS_VALUES,
     {"input-range", "NAME=LO..HI", "The values that an input takes: x=0..255", 0}},
    {OPTIONS_RULES | OPTIONS_VALUES,
     {"ranges", "FILE", "Values seen in a run, as onnxlint.observe saves them", 0}},
    {OPTIONS_RULES, {"target", "NAME[@VERSION]", "Add a deployment target's rules", 0}},
    {OPTIONS_RULES, {"skip-weights", NULL, "Read no large payload", 0}},
    {OPTIONS_RULES, {"select", "RULES", "Run only these rules: names or globs, with commas", 0}},
    {OPTIONS_RULES, {"ignore", "RULES", "Leave out these rules", 0}},
    {OPTIONS_SIZES | OPTIONS_RULES,
     {"config", "FILE", "Use this configuration, not the nearest .onnxlint.json", 0}},
    {OPTIONS_SIZES | OPTIONS_RULES, {"no-config", NULL, "Use no configuration", 0}},
    {OPTIONS_FAIL_ON, {"fail-on", "SEVERITY", "Exit 1 from: error, warning, note or never", 0}},
    {OPTIONS_SOCKET | OPTIONS_DAEMON, {"socket", "PATH", "Require the daemon at this socket", 0}},
    {OPTIONS_DAEMON, {"no-daemon", NULL, "Do the work here, even if a daemon runs", 0}},
    {0, {"color", "WHEN", "Use colour: auto, always or never", 0}},
    {0, {"help", NULL, "Show this help", 'h'}},
    {0, {"version", NULL, "Show the version", 0}},
};

const struct option_spec *options_of(struct arena *arena, const struct command *command)
{
    struct option_spec *all = NULL;
    size_t count = 0;

    if (command->formats)
        *PUSH(arena, all, count) = (struct option_spec){
            "format", "FORMAT",
            arena_printf(arena, "Output: %s", text_of_choices(arena, command->formats, "")), 0};
    for (const struct option_spec *own = command->options; own && own->name; own++)
        *PUSH(arena, all, count) = *own;
    for (size_t i = 0; i < ARRAY_LEN(shared_options); i++)
        if (!shared_options[i].groups || (shared_options[i].groups & command->groups))
            *PUSH(arena, all, count) = shared_options[i].spec;
    (void)PUSH(arena, all, count);
    return all;
}

static _Noreturn void refuse_option(const struct invocation *call, const struct option_spec *specs,
                                    const char *word)
{
    const char *name = word + strspn(word, "-");
    struct suggestion nearest = {.word = arena_strndup(call->arena, name, strcspn(name, "="))};

    for (; specs->name; specs++)
        suggest_offer(&nearest, specs->name);
    if (nearest.best && same_text(nearest.best, nearest.word))
        usage_error(call, "--%s takes no value", nearest.best);
    if (nearest.best)
        usage_error(call, "unknown option '%s'; did you mean --%s?", word, nearest.best);
    usage_error(call, "%s has no option '%s'", call->command->name, word);
}

void options_parse(struct invocation *call, int argc, char **argv)
{
    enum { OPERAND = 1, FIRST_CODE = 256 };
    const struct option_spec *specs = options_of(call->arena, call->command);
    struct buffer letters = {.arena = call->arena};
    struct option *table = NULL;
    int count = 0;

    buffer_puts(&letters, "-:");
    for (const struct option_spec *spec = specs; spec->name; spec++) {
        int code = spec->letter ? spec->letter : FIRST_CODE + count;

        *PUSH(call->arena, table, count) = (struct option){spec->name, !!spec->value, NULL, code};
        if (spec->letter)
            buffer_printf(&letters, "%c%s", spec->letter, spec->value ? ":" : "");
    }
    (void)PUSH(call->arena, table, count);

    for (int code, at = 1; (code = getopt_long(argc, argv, letters.data, table, NULL)) != -1;
         at = optind) {
        if (code == ':')
            usage_error(call, "%s needs a value", argv[at]);
        if (code == '?')
            refuse_option(call, specs, argv[at]);
        if (code == OPERAND)
            *PUSH(call->arena, call->operands.items, call->operands.count) = optarg;
        for (const struct option *entry = table; entry->name; entry++)
            if (entry->val == code)
                *PUSH(call->arena, call->given, call->n_given) =
                    (struct given_option){entry->name, optarg ? optarg : ""};
    }
    while (optind < argc)
        *PUSH(call->arena, call->operands.items, call->operands.count) = argv[optind++];
}

struct word_list option_values(const struct invocation *call, const char *name)
{
    struct word_list values = {0};

    for (size_t i = 0; i < call->n_given; i++)
        if (same_text(call->given[i].name, name))
            *PUSH(call->arena, values.items, values.count) = call->given[i].value;
    return values;
}

const char *option_value(const struct invocation *call, const char *name)
{
    for (size_t i = call->n_given; i-- > 0;)
        if (same_text(call->given[i].name, name))
            return call->given[i].value;
    return NULL;
}

bool option_given(const struct invocation *call, const char *name)
{
    return option_value(call, name) != NULL;
}
