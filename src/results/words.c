#include "results/words.h"

#include "base/buffer.h"
#include "base/unicode.h"
#include "results/severity.h"

const char *counts_text(struct arena *arena, int64_t errors, int64_t warnings, int64_t notes)
{
    const int64_t counts[] = {0, notes, warnings, errors};
    struct buffer text = {.arena = arena};

    for (enum severity severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        uint64_t count = (uint64_t)counts[severity];

        if (count)
            buffer_printf(&text, "%s%s %s%s", text.length ? ", " : "", text_of_count(arena, count),
                          severity_name(severity), plural(count));
    }
    return text.length ? buffer_text(&text) : "no findings";
}

const char *verdict_text(struct arena *arena, const cJSON *file)
{
    const char *failure = json_get_text(file, "failure");

    return failure ? arena_printf(arena, "could not be checked: %s", failure)
                   : counts_text(arena, json_get_int(file, "errors", 0),
                                 json_get_int(file, "warnings", 0), json_get_int(file, "notes", 0));
}

const char *node_text(struct arena *arena, const cJSON *node)
{
    const char *name = json_get_text(node, "name"), *graph = json_get_text(node, "graph");
    const char *which = *name ? arena_printf(arena, "'%s'", name)
                              : arena_printf(arena, "#%" PRId64, json_get_int(node, "index", 0));

    return arena_printf(arena, "%s %s%s%s", json_get_text(node, "op"), which, *graph ? " in " : "",
                        graph);
}

const char *diagnostic_text(struct arena *arena, const cJSON *diagnostic)
{
    const cJSON *node = json_get(diagnostic, "node"), *notes = json_get(diagnostic, "notes"), *note;
    const char *help = json_get_text(diagnostic, "help");
    struct buffer text = {.arena = arena};

    buffer_puts(&text, text_inert(arena, json_get_text(diagnostic, "message")));
    if (node)
        buffer_printf(&text, "\nnode: %s", text_inert(arena, node_text(arena, node)));
    cJSON_ArrayForEach (note, notes)
        buffer_printf(&text, "\nnote: %s", text_inert(arena, note->valuestring));
    if (help)
        buffer_printf(&text, "\nhelp: %s", text_inert(arena, help));
    return buffer_text(&text);
}
