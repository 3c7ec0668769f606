#include "base/json.h"

#include "base/buffer.h"
#include "base/pen.h"
#include "base/unicode.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local struct {
    struct arena *arena;
    size_t used, most;
} meter;

void json_limit_size(struct arena *arena, size_t most)
{
    meter.arena = arena;
    meter.used = 0;
    meter.most = most;
}

/* Within a job, a tree with a part missing must never pass for the result. */
static cJSON *out_of_memory(void)
{
    if (meter.arena)
        arena_out_of_memory(meter.arena);
    return NULL;
}

void json_count_bytes(size_t bytes)
{
    meter.used += bytes;
    if (meter.arena && meter.used > meter.most)
        arena_refuse(meter.arena, REFUSAL_LIMIT, "the result is larger than the limit of %zu MB",
                     meter.most >> 20);
}

/* The item is in its tree by now, so a refusal frees it with the rest. */
static cJSON *counted(cJSON *item)
{
    enum { ITEM_BYTES = 16 }; /* About a key and its punctuation. */

    if (meter.arena)
        json_count_bytes(ITEM_BYTES + (item->valuestring ? strlen(item->valuestring) : 0));
    return item;
}

cJSON *json_add(cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return counted(item);
    cJSON_Delete(item);
    return out_of_memory();
}

cJSON *json_string(const char *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    size_t n_invalid = 0;
    int32_t code;

    for (const char *at = text_skip_plain(text); *at; n_invalid += code < 0)
        at += unicode_next(at, &code);
    if (!n_invalid)
        return cJSON_CreateString(text);

    char *valid = malloc(strlen(text) + 2 * n_invalid + 1), *out = valid;
    if (!valid)
        return NULL;
    for (size_t length; *text; text += length) {
        length = unicode_next(text, &code);
        out = code < 0 ? mempcpy(out, replacement, 3) : mempcpy(out, text, length);
    }
    *out = '\0';

    cJSON *string = cJSON_CreateString(valid);
    free(valid);
    return string;
}

cJSON *json_add_named(cJSON *object, const char *name, cJSON *item)
{
    cJSON *key = json_string(name);

    if (!cJSON_AddItemToObject(object, cJSON_GetStringValue(key), item)) {
        cJSON_Delete(item);
        item = NULL;
    }
    cJSON_Delete(key);
    return item ? counted(item) : out_of_memory();
}

void json_add_members(cJSON *object, const cJSON *members)
{
    const cJSON *member;

    cJSON_ArrayForEach (member, members)
        json_add_named(object, member->string, cJSON_Duplicate(member, true));
}

cJSON *json_add_object(cJSON *parent, const char *key)
{
    return is_pen(parent) ? pen_open(parent, key, cJSON_Object)
                          : json_add(parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *key)
{
    return is_pen(parent) ? pen_open(parent, key, cJSON_Array)
                          : json_add(parent, key, cJSON_CreateArray());
}

cJSON *json_int(int64_t value)
{
    char digits[INT_TEXT_BYTES];

    return cJSON_CreateRaw(int_text(digits, value));
}

void json_add_int(cJSON *parent, const char *key, int64_t value)
{
    if (is_pen(parent))
        pen_write_int(parent, key, value);
    else
        json_add(parent, key, json_int(value));
}

void json_add_real(cJSON *parent, const char *key, double value)
{
    if (is_pen(parent) && isfinite(value))
        pen_write_real(parent, key, value);
    else if (isfinite(value))
        json_add(parent, key, cJSON_CreateNumber(value));
    else
        json_add_text(parent, key, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

void json_add_bool(cJSON *parent, const char *key, bool value)
{
    if (is_pen(parent))
        pen_write_word(parent, key, value ? cJSON_True : cJSON_False);
    else
        json_add(parent, key, cJSON_CreateBool(value));
}

void json_add_null(cJSON *parent, const char *key)
{
    if (is_pen(parent))
        pen_write_word(parent, key, cJSON_NULL);
    else
        json_add(parent, key, cJSON_CreateNull());
}

void json_add_text(cJSON *parent, const char *key, const char *text)
{
    if (text && is_pen(parent))
        pen_write_text(parent, key, text);
    else if (text)
        json_add(parent, key, json_string(text));
}

char *json_add_path(cJSON *object, const char *key, const char *path)
{
    return cJSON_GetStringValue(json_add(object, key, cJSON_CreateString(path)));
}

/* cJSON_IsObject and the like, without a call into a shared library. */
static bool has_type(const cJSON *item, int type)
{
    return item && item->type & type;
}

cJSON *json_get(const cJSON *object, const char *key)
{
    /* Renderers look up some ten keys for each tensor: most differ at once, or are one literal. */
    for (cJSON *item = has_type(object, cJSON_Object) ? object->child : NULL; item;
         item = item->next)
        if (item->string[0] == key[0] && (item->string == key || same_text(item->string, key)))
            return item;
    return NULL;
}

const char *json_get_text(const cJSON *object, const char *key)
{
    const cJSON *item = json_get(object, key);

    return has_type(item, cJSON_String) ? item->valuestring : NULL;
}

int64_t json_get_int(const cJSON *object, const char *key, int64_t fallback)
{
    int64_t value;

    return json_as_int(json_get(object, key), &value) ? value : fallback;
}

bool json_get_bool(const cJSON *object, const char *key)
{
    return has_type(json_get(object, key), cJSON_True);
}

double json_as_real(const cJSON *item, double fallback)
{
    if (has_type(item, cJSON_Raw | cJSON_String))
        return strtod(item->valuestring, NULL);
    return has_type(item, cJSON_Number) ? item->valuedouble : fallback;
}

bool json_as_int(const cJSON *item, int64_t *value)
{
    if (has_type(item, cJSON_Raw)) {
        char *end;

        errno = 0;
        *value = strtoll(item->valuestring, &end, 10);
        return !errno && !*end;
    }
    if (!has_type(item, cJSON_Number) || fabs(item->valuedouble) >= 0x1p63 ||
        item->valuedouble != (double)(int64_t)item->valuedouble)
        return false;
    *value = (int64_t)item->valuedouble;
    return true;
}

/* Steps through the numbers of a document that cJSON has accepted. */
struct numbers {
    const char *at, *end;
};

static size_t next_number(struct numbers *numbers)
{
    const char *at = numbers->at;

    for (bool in_string = false; in_string || (*at != '-' && (*at < '0' || *at > '9')); at++) {
        if (*at == '\\')
            at++;
        else if (*at == '"')
            in_string = !in_string;
    }
    numbers->at = at;
    while (at < numbers->end && *at && strchr("+-.0123456789Ee", *at))
        at++;
    return (size_t)(at - numbers->at);
}

static bool has_long_number(const cJSON *item)
{
    for (; item; item = item->next)
        if (fabs(item->valuedouble) >= 1e14 || (item->child && has_long_number(item->child)))
            return true;
    return false;
}

/* cJSON rounds long integers, so they are put back as they were written. False without memory. */
static bool restore_integers(cJSON *item, struct numbers *numbers)
{
    enum { EXACT_DIGITS = 15, INT64_CHARACTERS = 20 };

    for (; item; item = item->next) {
        if (!cJSON_IsNumber(item)) {
            if (!restore_integers(item->child, numbers))
                return false;
            continue;
        }

        size_t length = next_number(numbers);
        if (length > EXACT_DIGITS && length <= INT64_CHARACTERS) {
            char *digits = strndup(numbers->at, length);

            if (!digits)
                return false;
            if (!strpbrk(digits, ".Ee")) {
                item->type = cJSON_Raw;
                item->valuestring = digits;
            } else {
                free(digits);
            }
        }
        numbers->at += length;
    }
    return true;
}

/* cJSON would end a string there, which could turn one path into another. */
static const char *find_nul(const char *text, const char *end)
{
    const char *nul = memchr(text, '\0', (size_t)(end - text));

    end = nul ? nul : end;
    for (; text < end && (text = memchr(text, '\\', (size_t)(end - text))); text += 2) {
        if (end - text < 6)
            break;
        if (!memcmp(text, "\\u0000", 6))
            return text;
    }
    return nul;
}

cJSON *json_parse(const char *text, size_t length, size_t *error_offset)
{
    /* Every parse writes cJSON's global error record. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *end = text + length, *stop = find_nul(text, end);
    cJSON *tree = NULL;

    errno = 0;
    if (!stop) {
        pthread_mutex_lock(&lock);
        tree = cJSON_ParseWithLengthOpts(text, length, &stop, false);
        pthread_mutex_unlock(&lock);
    }
    while (tree && stop < end && strchr(" \t\r\n", *stop))
        stop++;
    if (tree && stop == end &&
        (!has_long_number(tree) || restore_integers(tree, &(struct numbers){text, end})))
        return tree;

    bool lacks_memory = errno == ENOMEM;
    cJSON_Delete(tree);
    if (error_offset)
        *error_offset = stop ? (size_t)(stop - text) : 0;
    return lacks_memory ? out_of_memory() : NULL;
}

static void delete_tree(void *tree)
{
    cJSON_Delete(tree);
}

cJSON *json_owned(struct arena *arena, cJSON *tree)
{
    arena_defer(arena, delete_tree, tree);
    return tree;
}

const char *json_print(struct arena *arena, const cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);

    if (!text)
        arena_refuse(arena, REFUSAL_LIMIT,
                     "out of memory, or the result is too large to print as JSON");
    arena_defer(arena, cJSON_free, text);
    return text_inert_json(arena, text);
}
