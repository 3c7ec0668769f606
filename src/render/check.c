#include "base/buffer.h"
#include "render/diagnostics.h"
#include "render/render.h"

void totals_add(struct totals *totals, const cJSON *file)
{
    const cJSON *diagnostics = json_get(file, "diagnostics"), *item;

    totals->files++;
    totals->failures += json_get(file, "failure") != NULL;
    totals->errors += json_get_int(file, "errors", 0);
    totals->warnings += json_get_int(file, "warnings", 0);
    totals->notes += json_get_int(file, "notes", 0);
    cJSON_ArrayForEach (item, diagnostics)
        totals->fixable += json_get_bool(item, "fixable");
}

static const char *summary_of(const struct page *page, const struct totals *totals)
{
    struct buffer text = {.arena = page->arena};
    uint64_t n_checked = (uint64_t)(totals->files - totals->failures);

    if (page->path)
        buffer_printf(&text, "%s: ", page->path);
    else
        buffer_printf(&text, "%s file%s: ", text_of_count(text.arena, n_checked),
                      plural(n_checked));
    buffer_puts(&text, counts_text(text.arena, totals->errors, totals->warnings, totals->notes));
    if (totals->fixable)
        buffer_printf(&text, " (%s fixable)", text_of_count(text.arena, (uint64_t)totals->fixable));
    if (totals->baselined)
        buffer_printf(&text, "; %s in the baseline",
                      text_of_count(text.arena, (uint64_t)totals->baselined));
    if (totals->failures)
        buffer_printf(&text, "; %s could not be checked",
                      text_of_count(text.arena, (uint64_t)totals->failures));
    return buffer_text(&text);
}

void render_totals(const struct page *page, const struct totals *totals)
{
    enum colour colour = totals->errors || totals->failures ? RED
                         : totals->warnings                 ? YELLOW
                                                            : GREEN;

    if (totals->files > totals->failures)
        print_line(page, paint(page, colour, summary_of(page, totals)));
}

void render_check(const struct page *page, const cJSON *result)
{
    struct totals totals = {0};

    totals_add(&totals, result);
    render_diagnostics(page, result);
    render_totals(page, &totals);
}
