/*
 * cJSON without its traps: integers stay exact, strings are valid UTF-8, keys are case-sensitive.
 *
 * Each json_add_* adds under `key` to an object, or appends to an array when `key` is NULL. The key
 * is not copied: it is a literal. For a key from a model, use json_add_named.
 */
#pragma once

#include "base/arena.h"

#include <cjson/cJSON.h>

cJSON *json_add(cJSON *parent, const char *key, cJSON *item);
cJSON *json_add_named(cJSON *object, const char *name, cJSON *item);
/* A copy of each member of `members`, which may be NULL. */
void json_add_members(cJSON *object, const cJSON *members);
cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
void json_add_int(cJSON *parent, const char *key, int64_t value);
/* NaN and the infinities become the strings "nan", "inf" and "-inf". */
void json_add_real(cJSON *parent, const char *key, double value);
void json_add_bool(cJSON *parent, const char *key, bool value);
void json_add_null(cJSON *parent, const char *key);
/* Invalid bytes become U+FFFD. A NULL text adds nothing. */
void json_add_text(cJSON *parent, const char *key, const char *text);
/* A path in a request keeps its bytes, valid UTF-8 or not. Returns the copy. */
char *json_add_path(cJSON *object, const char *key, const char *path);
cJSON *json_int(int64_t value);
/* With U+FFFD for invalid bytes. NULL without memory. */
cJSON *json_string(const char *text);

/*
 * From now on, what this thread adds to trees counts towards `most` bytes, and passing that refuses
 * the arena's job. cJSON's memory is outside the arena's budget, and a small model can ask for a
 * vast result. A failed allocation refuses the job too. NULL ends both.
 */
void json_limit_size(struct arena *arena, size_t most);

/* These read a tree whether it was built here or parsed, and accept NULL. */
cJSON *json_get(const cJSON *object, const char *key);
/* NULL unless a string. */
const char *json_get_text(const cJSON *object, const char *key);
int64_t json_get_int(const cJSON *object, const char *key, int64_t fallback);
bool json_get_bool(const cJSON *object, const char *key);
/* A number, a long integer, or what json_add_real makes of the others; else `fallback`. */
double json_as_real(const cJSON *item, double fallback);
/* False unless the item is a whole number. */
bool json_as_int(const cJSON *item, int64_t *value);

/*
 * Parses one whole document, from any thread. Integers beyond a double's precision stay exact.
 * NULL on bad syntax, trailing text or a \u0000; `error_offset`, if given, then says where.
 */
cJSON *json_parse(const char *text, size_t length, size_t *error_offset);
/* Deletes the tree when the arena is reset, and returns it. */
cJSON *json_owned(struct arena *arena, cJSON *tree);
/* One line, with no newline after it. What a terminal could act on is escaped. */
const char *json_print(struct arena *arena, const cJSON *item);
