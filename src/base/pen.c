#include "base/pen.h"

#include "base/number.h"
#include "base/rows.h"
#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>

enum { STREAMED_BYTES = 32 << 10 };
/* Below this, a double holds a whole number and cJSON prints all its digits. */
#define EXACT_BELOW INT64_C(1000000000000000)

struct sheet {
    enum { MAKES_TEXT, MAKES_TREES, ONLY_COUNTS } manner;
    struct arena *arena, *scratch;
    cJSON *raw; /* Owns the text, so that a refusal frees it with the result. */
    char *at, *end;
    FILE *out;
    struct pen *innermost;
};

/* One for each depth. */
struct pen {
    cJSON handle;
    struct sheet *sheet;
    struct pen *outer, *inner;
    char closer;
    int n_items;
    cJSON **link; /* Where the next item of a tree goes. */
};

static struct pen *new_pen(struct sheet *sheet, struct pen *outer)
{
    struct pen *pen = NEW(sheet->arena, struct pen);

    *pen = (struct pen){.handle.type = PEN_TYPE, .sheet = sheet, .outer = outer, .closer = ']'};
    pen->link = &pen->handle.child;
    return pen;
}

static cJSON *first_pen(struct sheet wanted)
{
    struct sheet *sheet = arena_copy(wanted.arena, &wanted, 1, sizeof wanted);

    sheet->innermost = new_pen(sheet, NULL);
    return &sheet->innermost->handle;
}

cJSON *pen_of_text(struct arena *arena, cJSON *raw, FILE *out)
{
    if (!raw)
        arena_out_of_memory(arena);
    return first_pen((struct sheet){MAKES_TEXT, arena, arena_scratch(arena), raw,
                                    raw->valuestring + 1, raw->valuestring + 1, .out = out});
}

cJSON *pen_of_trees(struct arena *arena, struct arena *scratch)
{
    return first_pen((struct sheet){MAKES_TREES, arena, .scratch = scratch});
}

cJSON *pen_that_counts(struct arena *arena)
{
    return first_pen((struct sheet){ONLY_COUNTS, .arena = arena});
}

bool rows_are_only_counted(const cJSON *array)
{
    return is_pen(array) && ((const struct pen *)array)->sheet->manner == ONLY_COUNTS;
}

/* Text */

static void pass_on(struct sheet *sheet)
{
    char *text = sheet->raw->valuestring;

    fwrite(text, 1, (size_t)(sheet->at - text), sheet->out);
    json_count_bytes((size_t)(sheet->at - text));
    sheet->at = text;
}

/* With realloc, which moves a large block without copying it or touching its new pages. */
static void grow(struct sheet *sheet, size_t more)
{
    if (sheet->out)
        pass_on(sheet);
    if (more <= (size_t)(sheet->end - sheet->at))
        return;

    char *old = sheet->raw->valuestring;
    size_t length = (size_t)(sheet->at - old);
    size_t added = more + (sheet->out ? STREAMED_BYTES : length / 8 + 128);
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

static void write_json(struct pen *pen, const char *key, const char *json, size_t length)
{
    memcpy(begin_value(pen, key, length), json, length);
}

/* Deletes the item. */
static void write_printed(struct pen *pen, const char *key, cJSON *item)
{
    struct arena *scratch = pen->sheet->scratch;

    if (!item)
        arena_out_of_memory(scratch);

    const char *json = json_print(scratch, json_owned(scratch, item));
    write_json(pen, key, json, strlen(json));
    arena_reset(scratch);
}

int pen_finish(cJSON *handle)
{
    struct pen *pen = (struct pen *)handle;
    struct sheet *sheet = pen->sheet;

    if (sheet->manner == MAKES_TEXT) {
        close_within(pen);
        make_room(sheet, sizeof "]");
        sheet->at = stpcpy(sheet->at, "]");
        arena_free(sheet->scratch);
    }
    if (sheet->out)
        pass_on(sheet);
    return pen->n_items;
}

/* Trees */

static inline cJSON *add_item(struct pen *pen, const char *key, int type)
{
    cJSON *item = arena_take(pen->sheet->scratch, sizeof *item);

    *item = (cJSON){.type = type, .string = (char *)key};
    *pen->link = item;
    pen->link = &item->next;
    return item;
}

const cJSON *pen_take_trees(cJSON *handle)
{
    const cJSON *first = handle->child;

    handle->child = NULL;
    ((struct pen *)handle)->link = &handle->child;
    return first;
}

/* Values, in each manner */

cJSON *pen_open(cJSON *handle, const char *key, int type)
{
    struct pen *pen = (struct pen *)handle;

    if (!pen->inner)
        pen->inner = new_pen(pen->sheet, pen);
    if (pen->sheet->manner == MAKES_TEXT) {
        *begin_value(pen, key, 1) = type == cJSON_Object ? '{' : '[';
        pen->inner->closer = type == cJSON_Object ? '}' : ']';
        pen->sheet->innermost = pen->inner;
    } else if (pen->sheet->manner == MAKES_TREES) {
        pen->inner->link = &add_item(pen, key, type)->child;
    } else {
        pen->n_items++;
    }
    pen->inner->n_items = 0;
    return &pen->inner->handle;
}

void pen_write_word(cJSON *handle, const char *key, int type)
{
    struct pen *pen = (struct pen *)handle;
    const char *word = type == cJSON_True ? "true" : type == cJSON_False ? "false" : "null";

    if (pen->sheet->manner == MAKES_TEXT)
        write_json(pen, key, word, strlen(word));
    else if (pen->sheet->manner == MAKES_TREES)
        add_item(pen, key, type);
}

void pen_write_int(cJSON *handle, const char *key, int64_t value)
{
    struct pen *pen = (struct pen *)handle;
    char digits[INT_TEXT_BYTES];

    if (pen->sheet->manner == MAKES_TEXT) {
        const char *text = int_text(digits, value);

        write_json(pen, key, text, (size_t)(digits + INT_TEXT_BYTES - 1 - text));
    } else if (pen->sheet->manner == MAKES_TREES) {
        bool is_exact = value > -EXACT_BELOW && value < EXACT_BELOW;
        cJSON *item = add_item(pen, key, is_exact ? cJSON_Number : cJSON_Raw);

        item->valuedouble = (double)value;
        if (!is_exact)
            item->valuestring = arena_strdup(pen->sheet->scratch, int_text(digits, value));
    }
}

void pen_write_real(cJSON *handle, const char *key, double value)
{
    struct pen *pen = (struct pen *)handle;

    /* cJSON would write the same digits, slowly. */
    if (!signbit(value) && value < (double)EXACT_BELOW && value == floor(value))
        pen_write_int(handle, key, (int64_t)value);
    else if (pen->sheet->manner == MAKES_TEXT)
        write_printed(pen, key, cJSON_CreateNumber(value));
    else if (pen->sheet->manner == MAKES_TREES)
        add_item(pen, key, cJSON_Number)->valuedouble = value;
}

static const char *made_valid(struct arena *arena, const char *text)
{
    cJSON *string = json_string(text);

    if (!string)
        arena_out_of_memory(arena);
    return json_owned(arena, string)->valuestring;
}

void pen_write_text(cJSON *handle, const char *key, const char *text)
{
    struct pen *pen = (struct pen *)handle;

    if (pen->sheet->manner == ONLY_COUNTS)
        return;

    size_t length = strlen(text);
    bool is_plain = text_is_plain(text, length);
    if (pen->sheet->manner == MAKES_TREES) {
        json_count_bytes(length);
        add_item(pen, key, cJSON_String)->valuestring =
            (char *)(is_plain ? text : made_valid(pen->sheet->scratch, text));
    } else if (is_plain) {
        char *at = begin_value(pen, key, length + 2);

        memcpy(at + 1, text, length + 1);
        *at = at[length + 1] = '"';
    } else {
        write_printed(pen, key, json_string(text));
    }
}
