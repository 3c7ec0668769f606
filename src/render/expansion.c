#include "render/expansion.h"

#include "base/buffer.h"

#include <ctype.h>

/* Abbreviations nest, so that writing all of them out could take exponential room. */
enum { LONGEST = 1000 };

static void define(const struct page *page, const char *name, const char *expression)
{
    print_remark(page, arena_printf(page->arena, "%s = %s", name, expression));
}

struct expansion expansion_of(const struct page *page, const cJSON *symbols)
{
    struct arena *arena = page->arena;
    struct expansion expansion = {
        {.arena = arena}, NEW_ARRAY(arena, const char *, (size_t)cJSON_GetArraySize(symbols))};
    const cJSON *symbol;

    cJSON_ArrayForEach (symbol, symbols) {
        const char *name = json_get_text(symbol, "name"), *text = json_get_text(symbol, "expr");

        if (json_get(symbol, "formula"))
            define(page, name,
                   expansion_apply(arena, &expansion, json_get_text(symbol, "formula")));
        if (!text || json_get(symbol, "formula") || json_get_bool(symbol, "step"))
            continue;
        text = expansion_apply(arena, &expansion, text);
        if (strlen(text) > LONGEST)
            define(page, name, text);
        else
            expansion.texts[names_intern_text(&expansion.names, name)->id] =
                arena_printf(arena, "(%s)", text);
    }
    return expansion;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

const char *expansion_apply(struct arena *arena, const struct expansion *expansion,
                            const char *text)
{
    struct buffer out = {.arena = arena};

    /* An abbreviation is "e" and a number. */
    for (const char *at = text; expansion->names.count && (at = strchr(at, 'e'));) {
        const char *start = at++;

        if (!isdigit((unsigned char)*at) || (start > text && is_in_name(start[-1])))
            continue;
        while (is_in_name(*at))
            at++;

        const struct name *name =
            names_find(&expansion->names, arena_strndup(arena, start, (size_t)(at - start)));
        if (name) {
            buffer_append(&out, text, (size_t)(start - text));
            buffer_puts(&out, expansion->texts[name->id]);
            text = at;
        }
    }
    if (!out.length)
        return text;
    buffer_puts(&out, text);
    return buffer_text(&out);
}
