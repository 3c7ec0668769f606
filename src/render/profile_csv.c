#include "base/rows.h"
#include "render/csv.h"
#include "render/expansion.h"
#include "render/render.h"
#include "render/values.h"

static const char *csv_cell(struct arena *arena, const struct expansion *expansion,
                            const cJSON *item, bool is_name)
{
    if (cJSON_IsArray(item))
        return expansion_apply(arena, expansion, shape_text(arena, item));
    if (!item || cJSON_IsNull(item))
        return NULL;
    if (json_as_int(item, &(int64_t){0}))
        return size_text(arena, item);
    if (!cJSON_IsString(item))
        return json_print(arena, item);
    return is_name ? item->valuestring : expansion_apply(arena, expansion, item->valuestring);
}

void render_profile_csv(const struct page *page, const cJSON *result)
{
#define COSTS                                                                                      \
    "macs", "macs_share", "element_ops", "parameters", "parameter_bytes", "activation_bytes"
    static const char *const node_columns[] = {"name",  "op",  "output",     "graph",  "module",
                                               "shape", COSTS, "live_bytes", "partial"};
    static const char *const group_columns[] = {"name", "nodes", COSTS, "partial", "depth"};
#undef COSTS
    enum view view = page->view;
    const char *const *columns = view == VIEW_NODE ? node_columns : group_columns;
    size_t count =
        view == VIEW_NODE ? ARRAY_LEN(node_columns) : ARRAY_LEN(group_columns) - (view == VIEW_OP);
    const char *key = view == VIEW_NODE ? "nodes" : view == VIEW_OP ? "operators" : "modules";
    size_t n_names =
        view == VIEW_NODE ? 5 : 1; /* The columns that come first, and hold no formula. */
    struct rows rows = rows_of(page->arena, json_get(result, key));
    struct expansion expansion = expansion_of(page, json_get(result, "symbols"));

    csv_row(page, columns, count);
    for (const cJSON *item; (item = rows_next(&rows));) {
        const char *cells[ARRAY_LEN(node_columns)];

        for (size_t i = 0; i < count; i++)
            cells[i] = csv_cell(rows.scratch, &expansion, json_get(item, columns[i]), i < n_names);
        csv_row(page, cells, count);
    }
}
