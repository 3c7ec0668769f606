#include "base/buffer.h"
#include "render/render.h"
#include "render/values.h"

/* The name goes last, because names differ most in length. */
static void print_tensors(const struct page *page, const cJSON *tensors, bool has_values)
{
    struct table table = {.arena = page->arena, .align = has_values ? "lllll" : "llll"};
    const cJSON *tensor;

    if (has_values)
        TABLE_ROW(&table, "from", "type", "shape", "values", "name");
    else
        TABLE_ROW(&table, "from", "type", "shape", "name");
    cJSON_ArrayForEach (tensor, tensors) {
        const char *op = json_get_text(tensor, "op"), *name = json_get_text(tensor, "name");

        if (json_get_bool(tensor, "output"))
            name = arena_printf(page->arena, "%s  (output)", name);

        const char *from = op ? op : json_get_text(tensor, "origin");
        const char *type = value_type_text(page->arena, tensor);
        const char *shape = value_shape_text(page->arena, tensor);
        if (has_values)
            TABLE_ROW(&table, from, type, shape, value_elements_text(page->arena, tensor), name);
        else
            TABLE_ROW(&table, from, type, shape, name);
    }
    table_print(page->out, &table, 0, page->colour);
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
    if (!table.n_cells) {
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
    const cJSON *tensors = json_get(result, "tensors"), *subgraphs = json_get(result, "subgraphs");
    const cJSON *subgraph;

    if (cJSON_GetArrayItem(tensors, 0)) {
        print_tensors(page, tensors, json_get_bool(result, "values"));
        print_line(page, "");
    }
    cJSON_ArrayForEach (subgraph, subgraphs) {
        print_heading(page, arena_printf(page->arena, "In %s", json_get_text(subgraph, "graph")));
        print_tensors(page, json_get(subgraph, "tensors"), json_get_bool(result, "values"));
        print_line(page, "");
    }
    print_symbols(page, json_get(result, "symbols"));
    print_dynamic_inputs(page, json_get(result, "inputs"));
    print_counts(page, json_get(result, "counts"));
}
