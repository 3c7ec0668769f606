#include "base/rows.h"

#include "base/json_text.h"
#include "base/pen.h"

/* An item of this type refers to a struct lazy_rows. In it and in text, `valueint` is the count. */
enum { LAZY_TYPE = PEN_TYPE << 1 | cJSON_IsReference };

struct lazy_rows {
    rows_maker *make;
    void *state;
};

static bool is_lazy(const cJSON *array)
{
    return array && (array->type & LAZY_TYPE) == LAZY_TYPE;
}

static const struct lazy_rows *lazy_of(const cJSON *array)
{
    return is_lazy(array) ? (const void *)array->valuestring : NULL;
}

static bool is_text(const cJSON *array)
{
    return cJSON_IsRaw(array) && *array->valuestring == '[';
}

static bool is_rows(const cJSON *item)
{
    return is_text(item) || is_lazy(item);
}

/* Returns the count. */
static int make_all(struct arena *arena, struct lazy_rows rows, cJSON *pen)
{
    for (size_t step = 0; rows.make(rows.state, step, pen); step++)
        arena_poll(arena);
    return pen_finish(pen);
}

void rows_add(struct arena *arena, cJSON *parent, const char *key, rows_maker *make, void *state,
              bool defers)
{
    struct lazy_rows rows = {make, state};
    cJSON *item = json_add(parent, key, defers ? cJSON_CreateNull() : cJSON_CreateRaw("["));

    if (!item)
        arena_out_of_memory(arena);
    if (defers) {
        item->valuestring = arena_copy(arena, &rows, 1, sizeof rows);
        item->type = (item->type & cJSON_StringIsConst) | LAZY_TYPE;
    }
    item->valueint =
        make_all(arena, rows, defers ? pen_that_counts(arena) : pen_of_text(arena, item, NULL));
}

struct rows rows_of(struct arena *arena, const cJSON *array)
{
    struct rows rows = {arena_scratch(arena), is_text(array) ? array->valuestring + 1 : NULL,
                        array ? array->child : NULL, .lazy = lazy_of(array)};

    rows.pen = rows.lazy ? pen_of_trees(arena, rows.scratch) : NULL;
    return rows;
}

const cJSON *rows_next(struct rows *rows)
{
    if (!rows->item || !rows->lazy)
        arena_reset(rows->scratch);
    while (!rows->item && rows->lazy &&
           rows->lazy->make(rows->lazy->state, rows->step++, rows->pen))
        rows->item = pen_take_trees(rows->pen);

    const cJSON *row = rows->item;
    if (row) {
        rows->item = row->next;
    } else if (!rows->text || *rows->text == ']') {
        arena_free(rows->scratch);
    } else if (!(row = json_text_next(rows->scratch, &rows->text))) {
        arena_refuse(rows->scratch, REFUSAL_BAD_REQUEST, "the result is not valid JSON");
    }
    return row;
}

size_t rows_count(const cJSON *array)
{
    return (size_t)(is_rows(array) ? array->valueint : cJSON_GetArraySize(array));
}

bool is_list(const cJSON *item)
{
    return cJSON_IsArray(item) || is_rows(item);
}

static bool holds(const cJSON *parent, bool (*is_sought)(const cJSON *item))
{
    for (const cJSON *item = parent->child; item; item = item->next)
        if (is_sought(item) || (item->child && holds(item, is_sought)))
            return true;
    return false;
}

bool holds_rows(const cJSON *parent)
{
    return holds(parent, is_rows);
}

bool holds_lazy_rows(const cJSON *parent)
{
    return holds(parent, is_lazy);
}

/* The keys on the way to rows are our own, and need no escapes. */
void json_write(struct arena *arena, FILE *out, const cJSON *item)
{
    if (is_lazy(item)) {
        make_all(arena, *lazy_of(item),
                 pen_of_text(arena, json_owned(arena, cJSON_CreateRaw("[")), out));
        return;
    }
    if (!holds_rows(item)) {
        fputs(is_text(item) ? item->valuestring : json_print(arena, item), out);
        return;
    }

    const char *brackets = cJSON_IsArray(item) ? "[]" : "{}";
    for (const cJSON *member = item->child; member; member = member->next) {
        putc(member == item->child ? brackets[0] : ',', out);
        if (member->string)
            fprintf(out, "\"%s\":", member->string);
        json_write(arena, out, member);
    }
    putc(brackets[1], out);
}
