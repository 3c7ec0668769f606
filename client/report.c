#include "client/report.h"

#include "client/ask.h"
#include "client/piped.h"
#include "client/progress.h"
#include "service/heap.h"

#include <unistd.h>

const cJSON *report_ask(struct invocation *call, const char *method)
{
    const char *path = call->operands.items[0];
    struct progress progress = {0};
    struct asker asker = {call, call->lint, .progress = {progress_draw, &progress}};

    onnxlint_set_lazy(call->lint, true);

    const char *failure = ask(&asker, method, path);
    cJSON *outline = failure ? NULL : engine_outline(call->lint);

    progress_clear(&progress);
    if (!outline)
        failure = arena_strdup(call->arena, failure ? failure : onnxlint_error(call->lint));
    asker_close(&asker);
    if (!outline)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s: %s", path, failure);
    return json_owned(call->arena, outline);
}

static bool has_aside_colour(const struct invocation *call)
{
    return call->colour && isatty(STDERR_FILENO);
}

static void write_or_refuse(const struct invocation *call, const cJSON *options, FILE *out,
                            FILE *aside)
{
    enum onnxlint_status status =
        onnxlint_write(call->lint, json_print(call->arena, options), out, aside);

    flush_output(); /* While errno still tells why a write failed. */
    if (status)
        arena_refuse(call->arena, REFUSAL_UNREADABLE, "%s: %s",
                     call->operands.count ? call->operands.items[0] : call->command->name,
                     onnxlint_error(call->lint));
}

void report_result(const struct invocation *call)
{
    cJSON *options = json_owned(call->arena, cJSON_CreateObject());

    json_add_text(options, "format", call->format);
    json_add_text(options, "by", option_value(call, "by"));
    json_add_bool(options, "all", option_given(call, "all"));
    json_add_bool(options, "colour", call->colour);
    json_add_bool(options, "aside_colour", has_aside_colour(call));
    json_add_text(options, "prefix", "onnxlint-client: ");
    write_or_refuse(call, options, stdout, stderr);
}

void report_faults(const struct invocation *call)
{
    cJSON *options = json_owned(call->arena, cJSON_CreateObject());

    json_add_bool(options, "findings", true);
    json_add_bool(options, "colour", has_aside_colour(call));
    flush_output();
    write_or_refuse(call, options, stderr, NULL);
}

int report_status(const cJSON *outline)
{
    return json_get_int(outline, "errors", 0) ? STATUS_FINDINGS : STATUS_CLEAN;
}

int report(struct invocation *call, const char *method)
{
    const cJSON *outline = report_ask(call, method);

    report_result(call);
    return report_status(outline);
}

void report_findings(const struct invocation *call, const char *path, const cJSON *file)
{
    if (!cJSON_GetArrayItem(json_get(file, "diagnostics"), 0))
        return;

    char *json = must(cJSON_PrintUnformatted(file));
    char *options =
        heap_printf("{\"findings\":true,\"colour\":%s,\"all\":%s}", call->colour ? "true" : "false",
                    option_given(call, "all") ? "true" : "false");
    onnxlint *lint = call->lint;

    piped_lend(lint);
    if (onnxlint_restore(lint, "check", path, NULL, json) ||
        onnxlint_write(lint, options, stdout, NULL))
        must(NULL); /* Nothing else can go wrong with a result that was just parsed. */
    free(options);
    free(json);
}
