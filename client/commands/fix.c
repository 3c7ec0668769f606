#include "base/buffer.h"
#include "client/render/diagnostics.h"
#include "client/render/terminal.h"
#include "client/report.h"

enum { MOST_SHOWN = 10 };

static const struct option_spec options[] = {
    {"output", "FILE", "Write the repaired model here", 'o'},
    {"in-place", NULL, "Replace the model with the repaired one", 0},
    {"dry-run", NULL, "List the changes, and write nothing", 'n'},
    {"infer-shapes", NULL, "Declare the inferred type and shape of every tensor", 0},
    {"expose", "TENSOR", "Make a tensor an output: a name or a glob; repeatable", 0},
    {"name-nodes", NULL, "Give every node a unique name", 0},
    {"safe-names", NULL, "Make every name safe to use as a file name", 0},
    {"strip-docs", NULL, "Remove doc strings and stack traces", 0},
    {"all", NULL, "List every change, however many are alike", 0},
    {0},
};

/* Returns the first change by another repair. */
static const cJSON *print_repair(struct invocation *call, const cJSON *change)
{
    const char *repair = json_get_text(change, "repair");
    size_t most = option_given(call, "all") ? SIZE_MAX : MOST_SHOWN, count = 0;

    puts(painted(call->arena, call->colour, BOLD, repair));
    for (; change && same_text(json_get_text(change, "repair"), repair); change = change->next)
        if (count++ < most)
            printf("  %s\n", painted(call->arena, false, PLAIN, json_get_text(change, "message")));
    if (count > most)
        printf("  and %s more (--all lists them)\n", text_of_count(call->arena, count - most));
    return change;
}

static const char *outcome_text(struct invocation *call, const cJSON *result, size_t n_changes)
{
    struct arena *arena = call->arena;
    int64_t errors = json_get_int(result, "errors", 0),
            warnings = json_get_int(result, "warnings", 0);
    struct buffer text = {.arena = arena};

    if (json_get_bool(result, "refused"))
        return arena_printf(arena, "Wrote nothing: this would add %s.",
                            counts_text(arena, errors, 0, 0));
    if (n_changes)
        buffer_printf(&text, "%s %s change%s",
                      option_given(call, "dry-run") ? "Would make" : "Made",
                      text_of_count(arena, n_changes), plural(n_changes));
    else
        buffer_puts(&text, "Nothing to mend");
    if (json_get_bool(result, "written"))
        buffer_printf(&text, "; wrote %s", json_get_text(result, "output"));
    if (errors || warnings)
        buffer_printf(&text, "; %s left", counts_text(arena, errors, warnings, 0));
    buffer_puts(&text, ".");
    return text.data;
}

static int render(struct invocation *call, const cJSON *result)
{
    const cJSON *changes = json_get(result, "changes");

    for (const cJSON *change = changes->child; change;)
        change = print_repair(call, change);
    if (changes->child)
        putchar('\n');

    /* Lines and columns are those of the file that was written. */
    if (json_get_bool(result, "written"))
        call->operands.items[0] = json_get_text(result, "output");

    int status = report_faults(call, result);
    puts(painted(call->arena, call->colour, BOLD,
                 outcome_text(call, result, (size_t)cJSON_GetArraySize(changes))));
    return status;
}

static int run(struct invocation *call)
{
    cJSON *params = call->params;
    const char *output = option_value(call, "output");
    bool is_in_place = option_given(call, "in-place");

    if (output ? is_in_place : !is_in_place && !option_given(call, "dry-run"))
        usage_error(call, "fix needs either -o FILE or --in-place");
    if (output && same_text(output, "-"))
        usage_error(call, "fix writes to a file, not to standard output");
    /* Not json_add_text: a path must keep its bytes, valid UTF-8 or not. */
    if (output)
        cJSON_AddStringToObject(params, "output", output);
    json_add_bool(params, "in_place", is_in_place);
    json_add_bool(params, "dry_run", option_given(call, "dry-run"));
    json_add_bool(params, "infer_shapes", option_given(call, "infer-shapes"));
    json_add_bool(params, "name_nodes", option_given(call, "name-nodes"));
    json_add_bool(params, "safe_names", option_given(call, "safe-names"));
    json_add_bool(params, "strip_docs", option_given(call, "strip-docs"));
    option_pass_values(call, "expose", "expose");
    if (same_text(call->format, "json"))
        return report(call, "fix", NULL);

    const cJSON *result = report_ask(call, "fix", NULL);
    return json_get_bool(result, "damaged") ? report_faults(call, result) : render(call, result);
}

const struct command command_fix = {
    .name = "fix",
    .operands = "MODEL",
    .summary = "Write a repaired copy of a model",
    .description =
        "It mends the findings that check marks as fixable, which never changes what the model "
        "computes. --dim and --input-shape make dynamic sizes fixed. Nothing is written if "
        "the result has an error that the model did not. The exit status is 1 then, and "
        "when errors are left.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_RULES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .options = options,
    .run = run,
};
