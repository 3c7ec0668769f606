/* A first contract for a model, to be edited. */
#include "base/json.h"
#include "base/names.h"
#include "dims/parse.h"
#include "render/render.h"

struct writer {
    const struct page *page;
    struct dim_pool *pool;
    struct names fed;    /* The dimensions of the inputs. */
    const char **labels; /* By id in `fed`: the model's own words for it, or NULL. */
    size_t n_labels;
    bool has_stranger;
};

static struct dim note_name(void *data, const char *name)
{
    struct writer *writer = data;

    writer->has_stranger |= !names_find(&writer->fed, name);
    return DIM_UNKNOWN;
}

static bool is_of_inputs(struct writer *writer, const char *text)
{
    struct dim size;

    writer->has_stranger = false;
    return text && dim_parse(writer->pool, text, note_name, writer, &size) && !writer->has_stranger;
}

/* A dimension that the model calls "past + new" is that sum. Sizes that the data decide are left
 * open. */
static const char *axis_text(struct writer *writer, const cJSON *axis)
{
    struct arena *arena = writer->page->arena;
    const char *text = cJSON_GetStringValue(axis);
    const struct name *name = text ? names_find(&writer->fed, text) : NULL;

    if (name && writer->labels && is_of_inputs(writer, writer->labels[name->id]) &&
        strpbrk(writer->labels[name->id], "+*"))
        return arena_printf(arena, "\"%s\"", writer->labels[name->id]);
    return !text || is_of_inputs(writer, text) ? json_print(arena, axis) : "null";
}

static void print_axes(struct writer *writer, const char *lead, const cJSON *list)
{
    fprintf(writer->page->out, "%s[", lead);
    for (const cJSON *axis = list->child; axis; axis = axis->next)
        fprintf(writer->page->out, "%s%s", axis_text(writer, axis), axis->next ? ", " : "");
    fputc(']', writer->page->out);
}

static void print_tensors(struct writer *writer, const char *key, const cJSON *list)
{
    struct names seen = {.arena = writer->page->arena};
    FILE *out = writer->page->out;

    fprintf(out, "    \"%s\": {", key);
    for (const cJSON *tensor = list ? list->child : NULL; tensor; tensor = tensor->next) {
        const char *name = json_get_text(tensor, "name"), *dtype = json_get_text(tensor, "dtype");

        if (!name || !names_add(&seen, name, strlen(name)))
            continue;
        fprintf(out, "%s\n      %s: {", seen.count > 1 ? "," : "",
                json_print(seen.arena, json_get(tensor, "name")));
        if (dtype && !json_get(tensor, "kind")) {
            fprintf(out, "\"dtype\": \"%s\"", dtype);
            if (cJSON_IsArray(json_get(tensor, "shape")))
                print_axes(writer, ", \"shape\": ", json_get(tensor, "shape"));
            if (json_get(tensor, "range"))
                print_axes(writer, ", \"range\": ", json_get(tensor, "range"));
        }
        fputc('}', out);
    }
    fputs("\n    }", out);
}

static void print_metadata(const struct page *page, const cJSON *list)
{
    struct names seen = {.arena = page->arena};

    for (const cJSON *entry = list ? list->child : NULL; entry; entry = entry->next) {
        const char *key = json_get_text(entry, "key");

        if (names_add(&seen, key, strlen(key)))
            fprintf(page->out, "%s%s: null", seen.count > 1 ? ", " : ",\n    \"metadata\": {",
                    json_print(page->arena, json_get(entry, "key")));
    }
    if (seen.count)
        fputc('}', page->out);
}

void render_contract(const struct page *page, const cJSON *result)
{
    struct writer writer = {
        .page = page, .pool = dim_pool_new(page->arena), .fed = {.arena = page->arena}};
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, json_get(result, "symbols")) {
        const char *name = json_get_text(symbol, "name");

        if (!json_get_bool(symbol, "data_dependent") && !json_get(symbol, "expr") &&
            names_add(&writer.fed, name, strlen(name)))
            *PUSH(page->arena, writer.labels, writer.n_labels) = json_get_text(symbol, "label");
    }
    fputs("{\n  \"contract\": {\n", page->out);
    /* A name alone would claim that the size can vary. */
    if (json_get(result, "held"))
        fprintf(page->out, "    \"dims\": %s,\n",
                json_print(page->arena, json_get(result, "held")));
    print_tensors(&writer, "inputs", json_get(result, "inputs"));
    fputs(",\n", page->out);
    print_tensors(&writer, "outputs", json_get(result, "outputs"));
    print_metadata(page, json_get(result, "metadata"));
    fputs("\n  }\n}\n", page->out);
}
