#include "base/buffer.h"
#include "base/rows.h"
#include "render/render.h"
#include "render/values.h"

/* The name goes last, because names differ most in length. */
static struct table tensor_table(struct arena *arena, bool has_values)
{
    struct table table = {.arena = arena, .align = has_values ? "lllll" : "llll"};

    TABLE_ROW(&table, "from", "type", "shape", has_values ? "values" : "name", "name");
    return table;
}

static void add_tensor(struct table *table, struct arena *scratch, const cJSON *tensor,
                       const char *from, bool has_values)
{
    const char *name = json_get_text(tensor, "name");

    if (json_get_bool(tensor, "output"))
        name = arena_printf(scratch, "%s  (output)", name);
    TABLE_ROW(table, from, value_type_text(scratch, tensor), value_shape_text(scratch, tensor),
              has_values ? value_elements_text(scratch, tensor) : name, name);
}

static void print_table(const struct page *page, const char *heading, const struct table *table)
{
    if (table->n_rows < 2)
        return;
    if (heading)
        print_heading(page, heading);
    table_print(page->out, table, 0, page->colour);
    print_line(page, "");
}

/* `graph` is NULL for the main graph. Returns how many stored tensors it left out. */
static uint64_t print_tensors(const struct page *page, const char *graph, const cJSON *tensors,
                              bool has_values)
{
    struct arena *arena = arena_scratch(page->arena);
    struct table interface = tensor_table(arena, has_values);
    struct table computed = tensor_table(arena, has_values);
    struct table stored = tensor_table(arena, has_values);
    struct rows rows = rows_of(arena, tensors);
    bool is_chosen = rows_count(json_get(page->params, "tensors")) > 0;
    uint64_t n_left_out = 0;

    for (const cJSON *tensor; (tensor = rows_next(&rows));) {
        const char *op = json_get_text(tensor, "op");
        const char *from = op ? op : json_get_text(tensor, "origin");
        bool is_output = json_get_bool(tensor, "output");
        struct table *table = &computed;

        if (!is_chosen && !is_output && same_text(from, op ? "Constant" : "initializer"))
            table = &stored;
        else if (!is_chosen && !graph && (is_output || !op))
            table = &interface;
        if (table == &stored && !page->shows_all)
            n_left_out++;
        else
            add_tensor(table, rows.scratch, tensor, from, has_values);
    }
    print_table(page, "Inputs and outputs", &interface);
    print_table(page,
                graph       ? arena_printf(arena, "In %s", graph)
                : is_chosen ? NULL
                            : "Computed",
                &computed);
    print_table(page, graph ? arena_printf(arena, "Stored in %s", graph) : "Stored", &stored);
    arena_free(arena);
    return n_left_out;
}

static bool is_dynamic(const cJSON *value)
{
    const cJSON *shape = json_get(value, "shape"), *size;
    int64_t fixed;

    cJSON_ArrayForEach (size, shape)
        if (!json_as_int(size, &fixed))
            return true;
    return !cJSON_IsArray(shape);
}

static void print_dynamic_inputs(const struct page *page, const cJSON *inputs)
{
    struct table table = {.arena = page->arena, .align = "ll"};
    const cJSON *input;

    cJSON_ArrayForEach (input, inputs)
        if (is_dynamic(input))
            TABLE_ROW(&table, json_get_text(input, "name"), value_shape_text(page->arena, input));
    if (!table.n_rows) {
        fprintf(page->out, "No input is dynamic.\n");
        return;
    }
    print_heading(page, "Dynamic inputs");
    table_print(page->out, &table, 2, false);
    print_line(page, "");
}

static void print_counts(const struct page *page, const cJSON *counts)
{
    struct arena *arena = page->arena;
    uint64_t all = (uint64_t)json_get_int(counts, "tensors", 0);
    uint64_t dynamic = (uint64_t)json_get_int(counts, "dynamic", 0);
    uint64_t unknown = (uint64_t)json_get_int(counts, "unknown", 0);

    fprintf(page->out, "%s tensor%s in the main graph: %s fixed, %s dynamic",
            text_of_count(arena, all), plural(all), text_of_count(arena, all - dynamic - unknown),
            text_of_count(arena, dynamic));
    if (unknown)
        fprintf(page->out, ", %s not fully known", text_of_count(arena, unknown));
    fprintf(page->out, ".\n");
}

void render_shapes(const struct page *page, const cJSON *result)
{
    const cJSON *subgraphs = json_get(result, "subgraphs"), *subgraph;
    bool has_values = json_get_bool(result, "values");
    uint64_t n_left_out = print_tensors(page, NULL, json_get(result, "tensors"), has_values);

    cJSON_ArrayForEach (subgraph, subgraphs)
        n_left_out += print_tensors(page, json_get_text(subgraph, "graph"),
                                    json_get(subgraph, "tensors"), has_values);
    print_symbols(page, json_get(result, "symbols"));
    print_dynamic_inputs(page, json_get(result, "inputs"));
    print_counts(page, json_get(result, "counts"));
    if (n_left_out)
        fprintf(page->out,
                "Not listed: %s stored tensor%s. --all shows initializers and constants.\n",
                text_of_count(page->arena, n_left_out), plural(n_left_out));
}
