#include "base/unicode.h"
#include "render/render.h"
#include "render/values.h"
#include "results/amounts.h"

enum { MOST_LISTED = 12, LONGEST_VALUE = 100 };

static const char *counted(struct arena *arena, const cJSON *object, const char *key)
{
    int ending = json_get_int(object, key, 0) == 1; /* The key is a plural noun. */

    return arena_printf(arena, "%s %.*s", count_at(arena, object, key), (int)strlen(key) - ending,
                        key);
}

static const char *opsets_text(struct arena *arena, const cJSON *opsets)
{
    struct buffer text = {.arena = arena};
    const cJSON *opset;

    cJSON_ArrayForEach (opset, opsets)
        buffer_printf(&text, "%s%s %" PRId64, text.length ? ", " : "",
                      json_get_text(opset, "domain"), json_get_int(opset, "version", 0));
    return text.length ? buffer_text(&text) : "none";
}

static const char *contents_text(struct arena *arena, const cJSON *result)
{
    struct buffer text = {.arena = arena};

    buffer_puts(&text, counted(arena, result, "nodes"));
    for (const char *const *key = WORDS("subgraphs", "functions"); *key; key++)
        if (json_get_int(result, *key, 0))
            buffer_printf(&text, ", %s", counted(arena, result, *key));
    return buffer_text(&text);
}

static void print_header(const struct page *page, const cJSON *result)
{
    struct arena *arena = page->arena;
    struct table table = {.arena = arena, .align = "ll"};
    const char *producer = json_get_text(result, "producer");
    const char *release = json_get_text(result, "producer_version");
    const char *runtime = json_get_text(result, "oldest_onnxruntime");

    TABLE_ROW(&table, "File", arena_printf(arena, "%s (%s)", page->path, bytes_of(arena, result)));
    if (producer)
        TABLE_ROW(&table, "Producer",
                  arena_printf(arena, "%s %s", producer, release ? release : ""));
    if (json_get(result, "domain"))
        TABLE_ROW(&table, "Domain", json_get_text(result, "domain"));
    if (json_get(result, "model_version"))
        TABLE_ROW(&table, "Model version", size_text(arena, json_get(result, "model_version")));
    TABLE_ROW(&table, "IR version", size_text(arena, json_get(result, "ir_version")));
    TABLE_ROW(&table, "Opsets", opsets_text(arena, json_get(result, "opsets")));
    TABLE_ROW(&table, "ONNX Runtime",
              runtime ? arena_printf(arena, "%s and later accept these versions", runtime)
                      : "no known release accepts these versions");
    table_print(page->out, &table, 0, false);
    print_line(page, "");
}

/* Past `most` rows it says how many more there are. */
static void print_list(const struct page *page, const char *title, const cJSON *list,
                       const char *align, void (*add_row)(struct table *, const cJSON *), int most)
{
    struct table table = {.arena = page->arena, .align = align};
    int count = 0;
    const cJSON *item;

    cJSON_ArrayForEach (item, list)
        if (count++ < most)
            add_row(&table, item);
    if (!table.n_rows)
        return;
    print_heading(page, title);
    table_print(page->out, &table, 2, false);
    if (count > most)
        fprintf(page->out, "  and %d more; --format json lists them\n", count - most);
    print_line(page, "");
}

static void add_value(struct table *table, const cJSON *value)
{
    const char *type = value_type_text(table->arena, value);
    const char *shape = value_shape_text(table->arena, value);
    const char *declared = json_get_text(value, "declared");

    if (declared && same_text(declared, arena_printf(table->arena, "%s%s", type, shape)))
        declared = NULL;

    const char *remark = declared && !json_get(value, "kind")
                             ? arena_printf(table->arena, "declared %s", declared)
                             : NULL;
    if (json_get(value, "range"))
        remark = arena_printf(table->arena, "values %s", value_elements_text(table->arena, value));
    TABLE_ROW(table, json_get_text(value, "name"), type, shape, remark);
}

static void add_operator(struct table *table, const cJSON *entry)
{
    const char *domain = json_get_text(entry, "domain");

    TABLE_ROW(table, count_at(table->arena, entry, "count"), json_get_text(entry, "op"),
              same_text(domain, "ai.onnx") ? NULL : domain);
}

static void add_stock(struct table *table, const cJSON *stock)
{
    TABLE_ROW(table, json_get_text(stock, "dtype"), count_at(table->arena, stock, "elements"),
              bytes_of(table->arena, stock),
              arena_printf(table->arena, "in %s", counted(table->arena, stock, "tensors")));
}

static void add_file(struct table *table, const cJSON *file)
{
    TABLE_ROW(table, json_get_text(file, "location"),
              json_get(file, "bytes") ? bytes_of(table->arena, file) : "not found",
              counted(table->arena, file, "tensors"));
}

static void add_property(struct table *table, const cJSON *entry)
{
    TABLE_ROW(table, json_get_text(entry, "key"),
              text_shortened(table->arena, json_get_text(entry, "value"), LONGEST_VALUE));
}

void render_info(const struct page *page, const cJSON *result)
{
    const cJSON *parameters = json_get(result, "parameters");

    print_header(page, result);
    print_list(page, "Inputs", json_get(result, "inputs"), "llll", add_value, INT32_MAX);
    print_list(page, "Inputs with initializers, which need not be fed",
               json_get(result, "inputs_with_initializers"), "llll", add_value, MOST_LISTED);
    print_list(page, "Outputs", json_get(result, "outputs"), "llll", add_value, INT32_MAX);
    print_symbols(page, json_get(result, "symbols"));
    print_list(page, "Operators", json_get(result, "operators"), "rll", add_operator, INT32_MAX);
    print_list(page, "Parameters", json_get(parameters, "by_type"), "lrrl", add_stock, INT32_MAX);
    print_list(page, "External data", json_get(result, "external_files"), "lrl", add_file,
               MOST_LISTED);
    print_list(page, "Metadata", json_get(result, "metadata"), "ll", add_property, INT32_MAX);
    fprintf(page->out, "%s; %s parameters in %s.\n", contents_text(page->arena, result),
            count_at(page->arena, parameters, "elements"), bytes_of(page->arena, parameters));
}
