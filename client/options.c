#include "client/options.h"

#include "base/buffer.h"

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
