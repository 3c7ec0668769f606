#include "render/diagnostics.h"
#include "render/render.h"
#include "results/totals.h"

void render_check(const struct page *page, const cJSON *result)
{
    struct totals totals = {0};

    totals_add(&totals, result);
    render_diagnostics(page, result);
    totals_print(page->arena, page->out, page->colour, &totals, page->path);
}
