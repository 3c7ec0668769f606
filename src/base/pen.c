/* Writes rows as the text that json_print would make of their trees. */
#include "base/pen.h"

#include "base/rows.h"
#include "base/unicode.h"

#include <stdlib.h>

struct sheet {
    struct arena *arena, *scratch;
    cJSON *raw; /* Owns the text, so that a refusal frees it with the result. */
    char *at, *end;
    struct pen *innermost;
};

struct pen {
    cJSON handle;
    struct sheet *sheet;
    struct pen *outer, *inner;
    char closer;
    int n_items;
};

/* With realloc, which moves a large block without copying it or touching its new pages. */
static void grow(struct sheet *sheet, size_t more)
{
    char *old = sheet->raw->valuestring;
    size_t length = (size_t)(sheet->at - old), added = more + length / 8 + 128;

    json_count_bytes(added - (size_t)(sheet->end - sheet->at));

    char *text = realloc(old, length + added);
    if (!text)
        arena_out_of_memory(sheet->arena);
    sheet->raw->valuestring = text;
    sheet->at = text + length;
    sheet->end = sheet->at + added;
}

static inline void make_room(struct sheet *sheet, size_t more)
{
    if (more > (size_t)(sheet->end - sheet->at))
        grow(sheet, more);
}

static inline void close_within(struct pen *pen)
{
    struct sheet *sheet = pen->sheet;

    for (; sheet->innermost != pen; sheet->innermost = sheet->innermost->outer) {
        make_room(sheet, 1);
        *sheet->at++ = sheet->innermost->closer;
    }
}

/* Writes what comes before a value of `length` bytes, and returns where those go. */
static inline char *begin_value(struct pen *pen, const char *key, size_t length)
{
    struct sheet *sheet = pen->sheet;
    size_t key_length = key ? strlen(key) : 0;

    close_within(pen);
    make_room(sheet, key_length + length + sizeof ",\"\":");

    char *at = sheet->at;
    if (pen->n_items++)
        *at++ = ',';
    if (key) {
        *at++ = '"';
        at = mempcpy(at, key, key_length);
        *at++ = '"';
        *at++ = ':';
    }
    sheet->at = at + length;
    return at;
}

static struct pen *new_pen(struct sheet *sheet, struct pen *outer)
{
    struct pen *pen = NEW(sheet->arena, struct pen);

    *pen = (struct pen){.handle.type = PEN_TYPE, .sheet = sheet, .outer = outer, .closer = ']'};
    return pen;
}

cJSON *pen_open(cJSON *handle, const char *key, char bracket)
{
    struct pen *pen = (struct pen *)handle;

    *begin_value(pen, key, 1) = bracket;
    if (!pen->inner)
        pen->inner = new_pen(pen->sheet, pen);
    pen->inner->closer = bracket == '{' ? '}' : ']';
    pen->inner->n_items = 0;
    pen->sheet->innermost = pen->inner;
    return &pen->inner->handle;
}

void pen_write(cJSON *pen, const char *key, const char *json, size_t length)
{
    memcpy(begin_value((struct pen *)pen, key, length), json, length);
}

void pen_write_tree(cJSON *pen, const char *key, cJSON *item)
{
    struct sheet *sheet = ((struct pen *)pen)->sheet;

    if (!item)
        arena_out_of_memory(sheet->arena);

    const char *json = json_print(sheet->scratch, json_owned(sheet->scratch, item));
    pen_write(pen, key, json, strlen(json));
    arena_reset(sheet->scratch);
}

void pen_write_text(cJSON *pen, const char *key, const char *text)
{
    size_t length = strlen(text);

    if (!text_is_plain(text, length)) {
        pen_write_tree(pen, key, json_string(text));
        return;
    }

    char *at = begin_value((struct pen *)pen, key, length + 2);
    memcpy(at + 1, text, length + 1);
    *at = at[length + 1] = '"';
}

cJSON *rows_open(struct arena *arena, cJSON *parent, const char *key)
{
    struct sheet *sheet = NEW(arena, struct sheet);

    sheet->arena = arena;
    sheet->scratch = arena_scratch(arena);
    sheet->raw = json_add(parent, key, cJSON_CreateRaw("["));
    if (!sheet->raw)
        arena_out_of_memory(arena);
    sheet->at = sheet->end = sheet->raw->valuestring + 1;
    sheet->innermost = new_pen(sheet, NULL);
    return &sheet->innermost->handle;
}

void rows_close(cJSON *handle)
{
    struct pen *pen = (struct pen *)handle;

    close_within(pen);
    make_room(pen->sheet, sizeof "]");
    memcpy(pen->sheet->at, "]", sizeof "]");
    pen->sheet->raw->valueint = pen->n_items;
    arena_free(pen->sheet->scratch);
}
