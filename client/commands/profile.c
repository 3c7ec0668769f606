#include "client/render/profile.h"
#include "client/render/csv.h"
#include "client/render/expansion.h"
#include "client/render/shape.h"
#include "client/report.h"

enum { OVERVIEW_NODES = 10, OVERVIEW_DEPTH = 2 };

static const char *const view_names[] = {"node", "op", "module", NULL};

static enum view view_of(const struct invocation *call)
{
    const char *name = option_value(call, "by");

    if (!name)
        return same_text(call->format, "text") ? VIEW_OVERVIEW : VIEW_NODE;
    int view = word_index(view_names, name);
    if (view < 0)
        usage_error(call, "--by is '%s', expected node, op or module", name);
    return (enum view)view;
}

static void render_text(struct invocation *call, const cJSON *result)
{
    render_profile(call, result, view_of(call));
}

static const char *csv_cell(struct arena *arena, const struct expansion *expansion,
                            const cJSON *item)
{
    if (cJSON_IsArray(item))
        return expansion_apply(expansion, shape_text(arena, item));
    if (!item || cJSON_IsNull(item))
        return NULL;
    if (!cJSON_IsString(item))
        return json_print(arena, item);
    return word_index(WORDS("name", "op", "output", "graph", "module"), item->string) >= 0
               ? item->valuestring
               : expansion_apply(expansion, item->valuestring);
}

static void define_aside(const char *name, const char *expression)
{
    complain("%s = %s", name, expression);
}

static void render_csv(struct invocation *call, const cJSON *result)
{
#define COSTS                                                                                      \
    "macs", "macs_share", "element_ops", "parameters", "parameter_bytes", "activation_bytes"
    static const char *const node_columns[] = {"name",  "op",  "output",     "graph",  "module",
                                               "shape", COSTS, "live_bytes", "partial"};
    static const char *const group_columns[] = {"name", "nodes", COSTS, "partial", "depth"};
#undef COSTS
    enum view view = view_of(call);
    const char *const *columns = view == VIEW_NODE ? node_columns : group_columns;
    size_t count =
        view == VIEW_NODE ? ARRAY_LEN(node_columns) : ARRAY_LEN(group_columns) - (view == VIEW_OP);
    const char *key = view == VIEW_NODE ? "nodes" : view == VIEW_OP ? "operators" : "modules";
    const cJSON *rows = json_get(result, key), *item;
    struct expansion expansion =
        expansion_of(call->arena, json_get(result, "symbols"), define_aside);

    csv_row(call->arena, columns, count);
    cJSON_ArrayForEach (item, rows) {
        const char *cells[ARRAY_LEN(node_columns)];

        for (size_t i = 0; i < count; i++)
            cells[i] = csv_cell(call->arena, &expansion, json_get(item, columns[i]));
        csv_row(call->arena, cells, count);
    }
}

static int run(struct invocation *call)
{
    enum view view = view_of(call);
    bool is_overview = view == VIEW_OVERVIEW;
    int64_t top = option_int(call, "top", is_overview ? OVERVIEW_NODES : -1, 0, INT32_MAX);
    int64_t depth = option_int(call, "depth", is_overview ? OVERVIEW_DEPTH : 0, 1, INT32_MAX);

    if (view > VIEW_NODE && top >= 0)
        usage_error(call, "--top chooses nodes, so it does not go with --by %s", view_names[view]);
    if (view > VIEW_NODE || top >= 0)
        json_add_int(call->params, "top", MAX(top, 0));
    else
        report_expect_bulk(call);
    if (depth)
        json_add_int(call->params, "depth", depth);
    return report(call, "profile", same_text(call->format, "csv") ? render_csv : render_text);
}

static const struct option_spec options[] = {
    {"by", "node|op|module", "Show one table in full, in place of the overview", 0},
    {"top", "N", "Show only the N nodes with the most MACs", 0},
    {"depth", "N", "Show modules down to N levels", 0},
    {0},
};

const struct command command_profile = {
    .name = "profile",
    .operands = "MODEL",
    .summary = "Count multiply-accumulates, parameters and memory",
    .description =
        "Counts for each node, operator type and module, and the peak of live activation "
        "memory. Amounts that follow a dynamic input are given as expressions. Nodes "
        "whose work cannot be told are listed.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "csv", "json"),
    .options = options,
    .run = run,
};
