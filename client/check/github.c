/* GitHub Actions workflow commands. */
#include "base/unicode.h"
#include "client/check/output.h"
#include "results/source_file.h"
#include "results/words.h"

static void put_escaped(const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            printf("%%%02X", (unsigned)*text);
        else
            putchar(*text);
    }
}

/* The message is inert already. */
static void annotate(struct arena *arena, const char *level, struct location at, const char *title,
                     const char *message)
{
    printf("::%s file=", level);
    put_escaped(text_inert(arena, at.path), "%:,");
    printf(",line=%" PRId64 ",title=%s::", at.line, title);
    put_escaped(message, "%\n");
    putchar('\n');
}

static void add(struct output *output, const char *path, const cJSON *file)
{
    struct arena *arena = &output->arena;
    struct source_files sources = {.paths.arena = arena};
    const cJSON *diagnostics = json_get(file, "diagnostics"), *item;
    const char *failure = json_get_text(file, "failure");

    if (failure)
        annotate(arena, "error", location_of(&sources, path, NULL), "onnxlint",
                 text_inert(arena, failure));
    cJSON_ArrayForEach (item, diagnostics) {
        const char *severity = json_get_text(item, "severity");

        /* The log shows the message without the file. */
        annotate(
            arena, same_text(severity, "note") ? "notice" : severity,
            location_of(&sources, path, item), json_get_text(item, "rule"),
            arena_printf(arena, "%s: %s", text_inert(arena, path), diagnostic_text(arena, item)));
    }
}

const struct output_format output_github = {"github", NULL, add, NULL};
