#include "base/buffer.h"
#include "client/render/shape.h"
#include "client/render/terminal.h"
#include "client/report.h"

static void print_heading(const struct invocation *call, const char *text)
{
    printf("%s\n", painted(call->arena, call->colour, BOLD, text));
}

/* The name goes last, because names differ most in length. */
static void print_tensors(const struct invocation *call, const cJSON *tensors)
{
    struct table table = {.arena = call->arena, .align = "llll"};
    const cJSON *tensor;

    TABLE_ROW(&table, "from", "type", "shape", "name");
    cJSON_ArrayForEach (tensor, tensors) {
        const char *op = json_get_text(tensor, "op"), *name = json_get_text(tensor, "name");

        if (json_get_bool(tensor, "output"))
            name = arena_printf(call->arena, "%s  (output)", name);
        TABLE_ROW(&table, op ? op : json_get_text(tensor, "origin"),
                  value_type_text(call->arena, tensor), value_shape_text(call->arena, tensor),
                  name);
    }
    table_print(&table, 0, call->colour);
}

/* NULL for a symbol that needs no explanation. */
static const char *symbol_meaning(struct arena *arena, const cJSON *symbol)
{
    const char *lowest =
        json_get(symbol, "lowest") ? size_text(arena, json_get(symbol, "lowest")) : NULL;
    const cJSON *highest = json_get(symbol, "highest");

    if (json_get(symbol, "expr"))
        return arena_printf(arena, "= %s", json_get_text(symbol, "expr"));
    if (json_get(symbol, "label"))
        return arena_printf(arena, "is the dimension '%s'", json_get_text(symbol, "label"));
    if (!json_get_bool(symbol, "data_dependent"))
        return NULL;
    if (lowest && highest)
        return arena_printf(arena, "depends on the data: %s to %s", lowest,
                            size_text(arena, highest));
    return "depends on the data";
}

static void print_symbols(const struct invocation *call, const cJSON *symbols)
{
    struct table table = {.arena = call->arena, .align = "ll"};
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, symbols) {
        const char *meaning = symbol_meaning(call->arena, symbol);

        if (meaning)
            TABLE_ROW(&table, json_get_text(symbol, "name"), meaning);
    }
    if (!table.n_cells)
        return;
    print_heading(call, "Symbols");
    table_print(&table, 2, false);
    putchar('\n');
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

static void print_dynamic_inputs(const struct invocation *call, const cJSON *inputs)
{
    struct table table = {.arena = call->arena, .align = "ll"};
    const cJSON *input;

    cJSON_ArrayForEach (input, inputs)
        if (is_dynamic(input))
            TABLE_ROW(&table, json_get_text(input, "name"), value_shape_text(call->arena, input));
    if (!table.n_cells) {
        printf("No input is dynamic.\n");
        return;
    }
    print_heading(call, "Dynamic inputs");
    table_print(&table, 2, false);
    putchar('\n');
}

static void print_counts(struct arena *arena, const cJSON *counts)
{
    uint64_t all = (uint64_t)json_get_int(counts, "tensors", 0);
    uint64_t dynamic = (uint64_t)json_get_int(counts, "dynamic", 0);
    uint64_t unknown = (uint64_t)json_get_int(counts, "unknown", 0);

    printf("%s tensor%s in the main graph: %s fixed, %s dynamic", text_of_count(arena, all),
           plural(all), text_of_count(arena, all - dynamic - unknown),
           text_of_count(arena, dynamic));
    if (unknown)
        printf(", %s not fully known", text_of_count(arena, unknown));
    printf(".\n");
}

static void render(struct invocation *call, const cJSON *result)
{
    const cJSON *tensors = json_get(result, "tensors"), *subgraphs = json_get(result, "subgraphs");
    const cJSON *subgraph;

    if (cJSON_GetArrayItem(tensors, 0)) {
        print_tensors(call, tensors);
        putchar('\n');
    }
    cJSON_ArrayForEach (subgraph, subgraphs) {
        print_heading(call, arena_printf(call->arena, "In %s", json_get_text(subgraph, "graph")));
        print_tensors(call, json_get(subgraph, "tensors"));
        putchar('\n');
    }
    print_symbols(call, json_get(result, "symbols"));
    print_dynamic_inputs(call, json_get(result, "inputs"));
    print_counts(call->arena, json_get(result, "counts"));
}

static int run(struct invocation *call)
{
    struct word_list patterns = option_values(call, "tensor");
    cJSON *list = patterns.count ? json_add_array(call->params, "tensors") : NULL;

    for (size_t i = 0; i < patterns.count; i++)
        json_add_text(list, NULL, patterns.items[i]);
    return report(call, "shapes", render);
}

static const struct option_spec options[] = {
    {"tensor", "PATTERN", "Show only tensors whose names contain or match PATTERN; repeatable",
     't'},
    {0},
};

const struct command command_shapes = {
    .name = "shapes",
    .operands = "MODEL",
    .summary = "Show the type and shape of every tensor",
    .description =
        "Sizes that follow a dynamic input are given as expressions, and ? is a size that "
        "is not known. If the model has errors, they follow what could be worked out, "
        "and the exit status is 1.",
    .min_operands = 1,
    .max_operands = 1,
    .groups = OPTIONS_SIZES | OPTIONS_DAEMON,
    .formats = WORDS("text", "json"),
    .options = options,
    .run = run,
};
