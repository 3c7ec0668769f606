#include "client/report.h"

#include "client/ask.h"
#include "client/progress.h"
#include "client/render/diagnostics.h"

#include <unistd.h>

const cJSON *report_ask(struct invocation *call, const char *method, FILE *out)
{
    const char *path = call->operands.items[0];
    struct progress progress = {0};
    struct asker asker = {.call = call, .scan = progress_scan_options(&progress), .out = out};
    struct api_reply reply;

    ask(&asker, method, path, &reply);
    progress_clear(&progress);

    const char *failure = reply.error ? arena_printf(call->arena, "%s", reply.message) : NULL;
    asker_close(&asker);
    if (failure)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s: %s", path, failure);
    return json_owned(call->arena, reply.result);
}

static int status_of(const cJSON *result)
{
    return json_get_int(result, "errors", 0) ? STATUS_FINDINGS : STATUS_CLEAN;
}

int report_faults(struct invocation *call, const cJSON *result)
{
    struct text_style style = {.out = stderr, .colour = call->colour && isatty(STDERR_FILENO)};

    flush_output();
    render_diagnostics(call->arena, &style, call->operands.items[0], result);
    return status_of(result);
}

int report(struct invocation *call, const char *method,
           void (*render)(struct invocation *call, const cJSON *result))
{
    const cJSON *result = report_ask(call, method, NULL);

    if (same_text(call->format, "json")) {
        puts(json_print(call->arena, result));
        return status_of(result);
    }
    if (!json_get_bool(result, "damaged"))
        render(call, result);
    return report_faults(call, result);
}

void report_expect_bulk(struct invocation *call)
{
    call->no_daemon = !call->socket;
}
