#include "base/buffer.h"
#include "render/diagnostics.h"
#include "render/render.h"

enum { MOST_SHOWN = 10 };

/* Returns the first change by another repair. */
static const cJSON *print_repair(const struct page *page, const cJSON *change)
{
    const char *repair = json_get_text(change, "repair");
    size_t most = page->shows_all ? SIZE_MAX : MOST_SHOWN, count = 0;

    print_line(page, paint(page, BOLD, repair));
    for (; change && same_text(json_get_text(change, "repair"), repair); change = change->next)
        if (count++ < most)
            fprintf(page->out, "  %s\n",
                    painted(page->arena, false, PLAIN, json_get_text(change, "message")));
    if (count > most)
        fprintf(page->out, "  and %s more (--all lists them)\n",
                text_of_count(page->arena, count - most));
    return change;
}

static const char *outcome_text(const struct page *page, const cJSON *result, size_t n_changes)
{
    struct arena *arena = page->arena;
    int64_t errors = json_get_int(result, "errors", 0),
            warnings = json_get_int(result, "warnings", 0);
    struct buffer text = {.arena = arena};

    if (json_get_bool(result, "refused"))
        return arena_printf(arena, "Wrote nothing: this would add %s.",
                            counts_text(arena, errors, 0, 0));
    if (n_changes)
        buffer_printf(&text, "%s %s change%s",
                      json_get_bool(page->params, "dry_run") ? "Would make" : "Made",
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

void render_fix(const struct page *page, const cJSON *result)
{
    const cJSON *changes = json_get(result, "changes");
    struct page written = *page;

    for (const cJSON *change = changes->child; change;)
        change = print_repair(page, change);
    if (changes->child)
        print_line(page, "");

    /* Lines and columns are those of the file that was written. */
    if (json_get_bool(result, "written"))
        written.path = json_get_text(result, "output");
    render_faults(&written, result);
    print_heading(page, outcome_text(page, result, (size_t)cJSON_GetArraySize(changes)));
}
