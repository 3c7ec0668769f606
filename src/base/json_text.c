#include "base/json_text.h"

#include "base/number.h"

struct reader {
    struct arena *arena;
    const char *at;
    const char *const *keys;
    const char **ends; /* Of the arrays that stay text. */
    size_t n_ends;
};

static bool take(struct reader *reader, char wanted)
{
    return *reader->at == wanted && reader->at++;
}

/* From after the opening quote to the closing one; NULL if there is none. */
static const char *string_end(const char *at)
{
    for (const char *quote; (quote = strchr(at, '"')); at = quote + 1) {
        const char *escapes = quote;

        while (escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* Escapes are rare, and left to cJSON. */
static char *unescaped(struct arena *arena, const char *quoted, size_t length)
{
    return cJSON_GetStringValue(json_owned(arena, json_parse(quoted, length, NULL)));
}

static inline char *read_string(struct reader *reader)
{
    const char *start = reader->at + 1;

    if (*reader->at != '"')
        return NULL;

    size_t length = strcspn(start, "\"\\");
    if (start[length] == '"') {
        reader->at = start + length + 1;
        return arena_strndup(reader->arena, start, length);
    }

    const char *end = string_end(start);
    if (!end)
        return NULL;
    reader->at = end + 1;
    return unescaped(reader->arena, start - 1, (size_t)(end - start) + 2);
}

static bool read_number(struct reader *reader, cJSON *item)
{
    enum { EXACT_DIGITS = 15 };
    const char *start = reader->at, *digits = start + (*start == '-'), *at = digits;
    uint64_t value = 0;

    for (; *at >= '0' && *at <= '9'; at++)
        value = 10 * value + (uint64_t)(*at - '0');
    item->type = cJSON_Number;
    item->valuedouble = *start == '-' ? -(double)value : (double)value;
    if (*at == '.' || *at == 'e') {
        at = start + real_parse(start, false, &item->valuedouble);
    } else if (at - digits > EXACT_DIGITS) {
        item->type = cJSON_Raw;
        item->valuestring = arena_strndup(reader->arena, start, (size_t)(at - start));
    }
    reader->at = at;
    return at > digits;
}

static bool read_word(struct reader *reader, cJSON *item, const char *word, int type)
{
    if (!starts_with(reader->at, word))
        return false;
    reader->at += strlen(word);
    item->type = type;
    return true;
}

static bool keep_as_text(struct reader *reader, cJSON *item)
{
    const char *at = reader->at + 1;

    for (size_t depth = 1; depth; at++) {
        if (!*at || (*at == '"' && !(at = string_end(at + 1))))
            return false;
        item->valueint += depth == 1 && *at == '{';
        depth += (size_t)((*at == '[' || *at == '{') - (*at == ']' || *at == '}'));
    }
    item->type = cJSON_Raw;
    item->valuestring = (char *)reader->at;
    reader->at = *PUSH(reader->arena, reader->ends, reader->n_ends) = at;
    return true;
}

static bool read_value(struct reader *reader, cJSON *item, int depth);

static bool read_members(struct reader *reader, cJSON *parent, char closer, int depth)
{
    cJSON **link = &parent->child, *last = NULL;

    reader->at++;
    parent->type = closer == '}' ? cJSON_Object : cJSON_Array;
    if (take(reader, closer))
        return true;
    do {
        cJSON *item = arena_take(reader->arena, sizeof *item);

        *item = (cJSON){.prev = last};
        *link = last = item;
        link = &item->next;
        if (closer == '}' && !((item->string = read_string(reader)) && take(reader, ':')))
            return false;
        if (depth == CJSON_NESTING_LIMIT || !read_value(reader, item, depth + 1))
            return false;
    } while (take(reader, ','));
    parent->child->prev = last;
    return take(reader, closer);
}

static bool read_value(struct reader *reader, cJSON *item, int depth)
{
    switch (*reader->at) {
    case '"':
        item->type = cJSON_String;
        return (item->valuestring = read_string(reader));
    case '{':
        return read_members(reader, item, '}', depth);
    case '[':
        if (reader->keys && item->string && reader->at[1] == '{' &&
            word_index(reader->keys, item->string) >= 0)
            return keep_as_text(reader, item);
        return read_members(reader, item, ']', depth);
    case 't':
        return read_word(reader, item, "true", cJSON_True);
    case 'f':
        return read_word(reader, item, "false", cJSON_False);
    case 'n':
        return read_word(reader, item, "null", cJSON_NULL);
    default:
        return read_number(reader, item);
    }
}

cJSON *json_text_parse(struct arena *arena, char *text, const char *const *keys)
{
    struct reader reader = {arena, text, .keys = keys};
    cJSON *root = NEW(arena, cJSON);

    if (!read_value(&reader, root, 0) || *reader.at)
        return NULL;
    for (size_t i = 0; i < reader.n_ends; i++)
        text[reader.ends[i] - text] = '\0';
    return root;
}

const cJSON *json_text_next(struct arena *arena, const char **text)
{
    struct reader reader = {arena, .at = *text};
    cJSON *item = NEW(arena, cJSON);

    if (!read_value(&reader, item, 0) || !(take(&reader, ',') || *reader.at == ']'))
        return NULL;
    *text = reader.at;
    return item;
}
