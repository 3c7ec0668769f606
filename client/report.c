#include "client/report.h"

#include "base/rows.h"
#include "client/ask.h"
#include "client/piped.h"
#include "client/progress.h"
#include "render/diagnostics.h"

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

struct page report_page(const struct invocation *call)
{
    return (struct page){.arena = call->arena,
                         .out = stdout,
                         .colour = call->colour,
                         .aside = stderr,
                         .flush = flush_output,
                         .aside_colour = call->colour && isatty(STDERR_FILENO),
                         .remark_prefix = "onnxlint-client: ",
                         .path = call->operands.count ? call->operands.items[0] : NULL,
                         .held = piped_files(),
                         .params = call->params,
                         .shows_all = option_given(call, "all")};
}

int report_faults(struct invocation *call, const cJSON *result)
{
    struct page page = report_page(call);

    render_faults(&page, result);
    return status_of(result);
}

int report_result(struct invocation *call, const struct page *page, const char *method,
                  const cJSON *result)
{
    if (same_text(call->format, "json")) {
        json_write(call->arena, stdout, result);
        putchar('\n');
    } else if (json_get_bool(result, "damaged")) {
        report_faults(call, result);
    } else {
        render_result(page, method, call->format, result);
    }
    return status_of(result);
}

int report(struct invocation *call, const char *method)
{
    struct page page = report_page(call);

    return report_result(call, &page, method, report_ask(call, method, NULL));
}
