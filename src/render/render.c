#include "render/render.h"

#include "render/diagnostics.h"

/* A method's usual format comes first. */
static const struct renderer {
    const char *method, *format;
    void (*render)(const struct page *page, const cJSON *result);
    bool shows_diagnostics;
} renderers[] = {
    {"check", "text", render_check, true},
    {"diff", "text", render_diff, true},
    {"explain", "text", render_explain, false},
    {"fix", "text", render_fix, true},
    {"graph", "dot", render_graph, false},
    {"info", "text", render_info, false},
    {"info", "contract", render_contract, false},
    {"profile", "text", render_profile, false},
    {"profile", "csv", render_profile_csv, false},
    {"rules", "text", render_rules, false},
    {"rules", "markdown", render_rules_markdown, false},
    {"shapes", "text", render_shapes, false},
    {"sizes", "text", render_sizes, false},
};

static const struct renderer *renderer_for(struct arena *arena, const char *method,
                                           const char *format)
{
    for (size_t i = 0; i < ARRAY_LEN(renderers); i++)
        if (same_text(renderers[i].method, method) &&
            (!format || same_text(renderers[i].format, format)))
            return &renderers[i];
    arena_refuse(arena, REFUSAL_BAD_REQUEST, "%s has no format '%s'", method,
                 format ? format : "text");
}

void render_result(const struct page *page, const char *method, const char *format,
                   const cJSON *result)
{
    const struct renderer *renderer = renderer_for(page->arena, method, format);
    bool is_damaged = json_get_bool(result, "damaged");

    if (!is_damaged)
        renderer->render(page, result);
    if (is_damaged || !renderer->shows_diagnostics)
        render_faults(page, result);
}

const char *const *render_rows_of(const char *method)
{
    static const char *const tensors[] = {"tensors", NULL}, *const nodes[] = {"nodes", "edges",
                                                                              NULL};

    if (same_text(method, "shapes"))
        return tensors;
    return same_text(method, "profile") || same_text(method, "graph") ? nodes : NULL;
}
