#include "base/buffer.h"
#include "base/names.h"
#include "render/diagnostics.h"
#include "render/render.h"
#include "results/words.h"

enum { MOST_SHOWN = 10, EXAMPLES = 3 };

/* The changes that one repair worded alike. */
struct kind {
    const cJSON **changes;
    size_t count;
};

struct heading {
    struct kind *kinds;
    struct names keys;
    size_t n_kinds;
};

static void print_kind(const struct page *page, const struct kind *kind)
{
    size_t shown = page->shows_all || kind->count <= MOST_SHOWN ? kind->count : EXAMPLES;

    for (size_t i = 0; i < shown; i++) {
        const char *assumed = json_get_text(kind->changes[i], "assumed");

        fprintf(page->out, "  %s\n",
                paint(page, PLAIN, json_get_text(kind->changes[i], "message")));
        if (assumed)
            fprintf(page->out, "    %s %s\n", paint(page, YELLOW, "assumed:"),
                    paint(page, PLAIN, assumed));
    }
    if (shown < kind->count)
        fprintf(page->out, "  and %s more like these (--all lists them)\n",
                text_of_count(page->arena, kind->count - shown));
}

/* Each repair once, however many rounds it took. */
static void print_changes(const struct page *page, const cJSON *changes)
{
    struct arena *arena = page->arena;
    struct names repairs = {.arena = arena};
    struct heading *headings = NULL;
    size_t n_headings = 0;

    for (const cJSON *change = changes->child; change; change = change->next) {
        uint32_t id = names_intern_text(&repairs, json_get_text(change, "repair"))->id;
        struct heading *heading = ITEM_FOR_ID(arena, headings, n_headings, id);
        const int64_t key[] = {json_get_int(change, "kind", 0), !json_get(change, "assumed")};

        heading->keys.arena = arena;
        id = names_intern(&heading->keys, key, sizeof key)->id;

        struct kind *kind = ITEM_FOR_ID(arena, heading->kinds, heading->n_kinds, id);
        *PUSH(arena, kind->changes, kind->count) = change;
    }
    for (size_t i = 0; i < n_headings; i++) {
        print_line(page, paint(page, BOLD, repairs.by_id[i]->text));
        for (size_t k = 0; k < headings[i].n_kinds; k++)
            print_kind(page, &headings[i].kinds[k]);
    }
}

static int64_t count_unsafe_fixes(const cJSON *diagnostics)
{
    int64_t count = 0;

    for (const cJSON *item = diagnostics->child; item; item = item->next)
        count += json_get_bool(item, "unsafe_fix");
    return count;
}

static const char *outcome_text(const struct page *page, const cJSON *result, size_t n_changes)
{
    struct arena *arena = page->arena;
    int64_t errors = json_get_int(result, "errors", 0),
            warnings = json_get_int(result, "warnings", 0);
    int64_t n_unsafe = count_unsafe_fixes(json_get(result, "diagnostics"));
    struct buffer text = {.arena = arena};

    if (json_get(result, "refused_by"))
        return arena_printf(arena, "Wrote nothing: see the %s above.",
                            errors == 1 ? "error" : counts_text(arena, errors, 0, 0));
    if (json_get_bool(result, "refused"))
        return arena_printf(arena, "Wrote nothing: this would add %s.",
                            counts_text(arena, errors, 0, 0));
    if (n_changes)
        buffer_printf(&text, "%s %s change%s",
                      json_get_bool(page->params, "dry_run") ? "Would make" : "Made",
                      text_of_count(arena, n_changes), plural(n_changes));
    else
        buffer_puts(&text, errors ? "Made no change" : "Nothing to mend");
    if (json_get_bool(result, "written"))
        buffer_printf(&text, "; wrote %s", json_get_text(result, "output"));
    if (errors || warnings)
        buffer_printf(&text, "; %s left", counts_text(arena, errors, warnings, 0));
    if (n_unsafe)
        buffer_printf(&text, "; --unsafe mends %s", text_of_count(arena, (uint64_t)n_unsafe));
    buffer_puts(&text, ".");
    return text.data;
}

void render_fix(const struct page *page, const cJSON *result)
{
    const cJSON *changes = json_get(result, "changes");
    struct page written = *page;

    print_changes(page, changes);
    if (changes->child)
        print_line(page, "");

    /* Lines and columns are those of the file that was written. */
    if (json_get_bool(result, "written"))
        written.path = json_get_text(result, "output");
    render_faults(&written, result);
    print_heading(page, outcome_text(page, result, (size_t)cJSON_GetArraySize(changes)));
}
