#include "render/values.h"

#include "base/buffer.h"

static const char *size_in(char digits[static INT_TEXT_BYTES], const cJSON *size)
{
    int64_t number;

    if (cJSON_IsString(size))
        return size->valuestring;
    return json_as_int(size, &number) ? int_text(digits, number) : "?";
}

const char *size_text(struct arena *arena, const cJSON *size)
{
    char digits[INT_TEXT_BYTES];

    return arena_strdup(arena, size_in(digits, size));
}

const char *shape_text(struct arena *arena, const cJSON *shape)
{
    struct buffer text = {.arena = arena};
    const cJSON *size;

    if (!cJSON_IsArray(shape))
        return "[...]";
    buffer_append(&text, "[", 1);
    cJSON_ArrayForEach (size, shape) {
        char digits[INT_TEXT_BYTES];

        buffer_puts(&text, size_in(digits, size));
        if (size->next)
            buffer_append(&text, ",", 1);
    }
    buffer_append(&text, "]", 1);
    return buffer_text(&text);
}

static const char *text_or_unknown(const cJSON *object, const char *key)
{
    const char *text = json_get_text(object, key);

    return text ? text : "?";
}

const char *value_type_text(struct arena *arena, const cJSON *value)
{
    const char *kind = json_get_text(value, "kind"), *dtype = text_or_unknown(value, "dtype");
    const cJSON *element = json_get(value, "element");
    const char *inner = element ? value_type_text(arena, element) : dtype;

    if (!kind)
        return dtype;
    if (same_text(kind, "map"))
        return arena_printf(arena, "map(%s, %s)", text_or_unknown(value, "key"), inner);
    return arena_printf(arena, "%s(%s)", same_text(kind, "sequence") ? "seq" : kind, inner);
}

const char *value_shape_text(struct arena *arena, const cJSON *value)
{
    const cJSON *element = json_get(value, "element"), *length = json_get(value, "length");

    if (!element)
        return shape_text(arena, json_get(value, "shape"));
    if (!length)
        return value_shape_text(arena, element);
    return arena_printf(arena, "%s of %s", size_text(arena, length),
                        value_shape_text(arena, element));
}

/* NULL for a symbol that needs no explanation. */
static const char *symbol_meaning(struct arena *arena, const cJSON *symbol)
{
    const char *lowest =
        json_get(symbol, "lowest") ? size_text(arena, json_get(symbol, "lowest")) : NULL;
    const cJSON *highest = json_get(symbol, "highest");

    if (json_get_bool(symbol, "step"))
        return NULL;
    if (json_get(symbol, "formula"))
        return arena_printf(arena, "= %s, computed in float", json_get_text(symbol, "formula"));
    if (json_get(symbol, "expr"))
        return arena_printf(arena, "= %s", json_get_text(symbol, "expr"));
    if (json_get(symbol, "label"))
        return arena_printf(arena, "is the dimension '%s'", json_get_text(symbol, "label"));
    if (!json_get_bool(symbol, "data_dependent"))
        return NULL;
    if (lowest && highest)
        return arena_printf(arena, "is known only at run time: %s to %s", lowest,
                            size_text(arena, highest));
    return "is known only at run time";
}

bool symbols_need_words(struct arena *arena, const cJSON *symbols)
{
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, symbols)
        if (symbol_meaning(arena, symbol))
            return true;
    return false;
}

void print_symbols(const struct page *page, const cJSON *symbols)
{
    struct table table = {.arena = page->arena, .align = "ll"};
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, symbols) {
        const char *meaning = symbol_meaning(page->arena, symbol);

        if (meaning)
            TABLE_ROW(&table, json_get_text(symbol, "name"), meaning);
    }
    if (!table.n_rows)
        return;
    print_heading(page, "Symbols");
    table_print(page->out, &table, 2, false);
    print_line(page, "");
}

/* An integer, an expression, or a number that may be "inf". */
static const char *element_text(struct arena *arena, const cJSON *element)
{
    int64_t whole;

    if (json_as_int(element, &whole) || !(cJSON_IsNumber(element) || cJSON_IsRaw(element)))
        return size_text(arena, element);
    return arena_printf(arena, "%.4g", json_as_real(element, 0));
}

static void add_ends(struct buffer *text, const cJSON *ends)
{
    buffer_printf(text, "%s..", element_text(text->arena, cJSON_GetArrayItem(ends, 0)));
    buffer_puts(text, element_text(text->arena, cJSON_GetArrayItem(ends, 1)));
}

const char *value_elements_text(struct arena *arena, const cJSON *value)
{
    const cJSON *elements = json_get(value, "elements"), *element;
    const cJSON *range = json_get(value, "range"), *reached = json_get(value, "reached");
    struct buffer text = {.arena = arena};

    cJSON_ArrayForEach (element, elements)
        buffer_printf(&text, "%s%s", text.length ? "," : "", element_text(arena, element));
    if (elements)
        return arena_printf(arena, "{%s}", buffer_text(&text));
    if (range)
        add_ends(&text, range);
    if (reached) {
        buffer_puts(&text, range ? ", reaches " : "reaches ");
        add_ends(&text, reached);
    }
    return buffer_text(&text);
}
