#include "base/buffer.h"
#include "client/render/shape.h"
#include "client/render/terminal.h"
#include "client/report.h"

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
    option_pass_values(call, "tensor", "tensors");
    if (!option_given(call, "tensor"))
        report_expect_bulk(call);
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
