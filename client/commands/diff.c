#include "client/ask.h"
#include "client/piped.h"
#include "client/report.h"
#include "service/heap.h"

/* Not through report_ask, which would blame the first file for a failure of the second. */
static bool compare(struct invocation *call)
{
    const char *first = call->operands.items[0], *second = call->operands.items[1];
    struct asker asker = {.call = call, .lint = call->lint};
    const char *failure = path_is_piped(second) ? piped_read(second) : NULL;

    if (failure) {
        complain("%s: %s", second, failure);
        return false;
    }
    json_add_path(call->params, "other", second);
    failure = ask(&asker, "diff", first);
    if (failure && starts_with(failure, arena_printf(call->arena, "%s: ", second)))
        complain("%s", failure);
    else if (failure)
        complain("%s: %s", first, failure);
    asker_close(&asker);
    return !failure;
}

static int run(struct invocation *call)
{
    if (!compare(call))
        return STATUS_TROUBLE;

    const cJSON *outline = json_owned(call->arena, must(engine_outline(call->lint)));
    report_result(call);
    if (json_get(outline, "failure")) {
        complain("%s", json_get_text(outline, "failure"));
        return STATUS_TROUBLE;
    }
    return json_get_int(outline, "changes", 0) ? STATUS_FINDINGS : STATUS_CLEAN;
}

const struct command command_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "Compare two models",
    .description =
        "Lists what differs in the interface, the opsets, the nodes and the weights. Like "
        "diff(1), it prints nothing and exits with 0 for equal models, exits with 1 if "
        "they differ, and with 2 if they could not be compared.",
    .min_operands = 2,
    .max_operands = 2,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .options =
        (const struct option_spec[]){
            {"skip-weights", NULL, "Compare only the types and shapes of large tensors", 0},
            {"all", NULL, "List every difference, not only the 20 greatest of each kind", 0},
            {0},
        },
    .run = run,
};
