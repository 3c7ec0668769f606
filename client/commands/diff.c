#include "client/ask.h"
#include "client/piped.h"
#include "client/report.h"

/* Not through report_ask, which would blame the first file for a failure of the second. */
static const cJSON *compare(struct invocation *call)
{
    const char *first = call->operands.items[0], *second = call->operands.items[1];
    struct asker asker = {.call = call};
    struct api_reply reply;
    const char *failure = path_is_piped(second) ? piped_read(second) : NULL;

    if (failure) {
        complain("%s: %s", second, failure);
        return NULL;
    }
    /* Not json_add_text: a path must keep its bytes, valid UTF-8 or not. */
    cJSON_AddStringToObject(call->params, "other", second);
    ask(&asker, "diff", first, &reply);
    if (reply.error && starts_with(reply.message, arena_printf(call->arena, "%s: ", second)))
        complain("%s", reply.message);
    else if (reply.error)
        complain("%s: %s", first, reply.message);
    asker_close(&asker);
    return reply.error ? NULL : json_owned(call->arena, reply.result);
}

static int run(struct invocation *call)
{
    const cJSON *result = compare(call);
    const char *failure = json_get_text(result, "failure");
    struct page page = report_page(call);

    if (!result)
        return STATUS_TROUBLE;
    report_result(call, &page, "diff", result);
    if (failure) {
        complain("%s", failure);
        return STATUS_TROUBLE;
    }
    return json_get(result, "changes")->child ? STATUS_FINDINGS : STATUS_CLEAN;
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
