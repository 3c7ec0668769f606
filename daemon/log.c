#include "daemon/log.h"

#include "base/unicode.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 100, MOST_FINDINGS = 20 };

static void write_line(struct arena *arena, const char *text)
{
    char time_text[32] = "";
    time_t now = time(NULL);
    struct tm local;

    /* The journal keeps the time itself. */
    if (!getenv("JOURNAL_STREAM") && localtime_r(&now, &local))
        strftime(time_text, sizeof time_text, "%F %T ", &local);
    /* A pipe that polls as writable has room for PIPE_BUF bytes. */
    fprintf(stderr, "%s%.*s\n", time_text, PIPE_BUF - (int)sizeof time_text,
            text_inert(arena, text));
}

void log_line(const char *format, ...)
{
    static size_t dropped;
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    struct arena arena = {0};
    va_list arguments;

    if (poll(&output, 1, dropped ? 0 : PATIENCE_MS) == 0) {
        dropped++;
        return;
    }
    va_start(arguments, format);
    const char *text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    if (dropped)
        text = arena_printf(&arena, "%s (after %zu lines that no one read)", text, dropped);
    dropped = 0;
    write_line(&arena, text);
    arena_free(&arena);
}

static void log_findings(const char *path, const struct answer *answer)
{
    cJSON *result = json_parse(answer->json, answer->length, NULL);
    const cJSON *diagnostic;
    int shown = 0;

    cJSON_ArrayForEach (diagnostic, json_get(result, "diagnostics")) {
        const char *severity = json_get_text(diagnostic, "severity");
        const char *node = json_get_text(json_get(diagnostic, "node"), "name");
        bool has_node = node && *node;

        if (!same_text(severity, "note") && shown++ < MOST_FINDINGS)
            log_line("%s: %s[%s]: %s%s%s", path, severity, json_get_text(diagnostic, "rule"),
                     json_get_text(diagnostic, "message"), has_node ? ", at node " : "",
                     has_node ? node : "");
    }
    if (shown > MOST_FINDINGS)
        log_line("%s: and %d more", path, shown - MOST_FINDINGS);
    cJSON_Delete(result);
}

void log_verdict(const struct watched *model)
{
    const struct answer *answer = model->verdict;

    if (answer->error)
        log_line("%s: could not be checked: %s", model->path, answer->message);
    else if (answer->errors + answer->warnings > 0)
        log_findings(model->path, answer);
    else
        log_line("%s: ok", model->path);
}
