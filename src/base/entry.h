/* Reads JSON that a person wrote, and refuses the job with the place of any mistake. */
#pragma once

#include "base/json.h"
#include "base/stamp.h"

/* An item and the way to it. */
struct entry {
    struct arena *arena;
    const cJSON *item; /* NULL when absent. */
    const struct entry *parent;
    const char *name; /* A key; at the root, the file, or NULL for a request. */
    size_t index;     /* In an array, where `name` is NULL. */
};

/* Parses a file. The item is NULL if there is no file at the path. */
struct entry entry_of_file(struct dependencies *dependencies, const char *path, size_t most_bytes);
/* Refuses a file whose `version` is above that. */
void entry_check_version(const struct entry *root, int64_t newest);

PRINTF_LIKE(2) _Noreturn void entry_refuse(const struct entry *entry, const char *format, ...);
struct entry entry_member(const struct entry *object, const char *key);

/* Loops over an object's members or an array's items. An absent entry has none. */
#define FOR_MEMBERS(child, object)                                                                 \
    for (struct entry child = entry_first(object, cJSON_Object); (child).item; entry_next(&(child)))
#define FOR_ITEMS(child, array)                                                                    \
    for (struct entry child = entry_first(array, cJSON_Array); (child).item; entry_next(&(child)))
struct entry entry_first(const struct entry *parent, int type);
void entry_next(struct entry *child);

/* Each key is in one of the lists, which NULL ends. `more` may be NULL. */
void entry_check_keys(const struct entry *object, const char *const *keys, const char *const *more);

/* An absent entry gives NULL or the fallback. */
const char *entry_text(const struct entry *entry);
bool entry_flag(const struct entry *entry, bool fallback);
int64_t entry_int(const struct entry *entry, int64_t fallback);
/* The same of an object's member, with NULL and false for an absent one. */
const char *member_text(const struct entry *object, const char *key);
bool member_flag(const struct entry *object, const char *key);
/* A list of strings. */
struct word_list entry_words(const struct entry *entry);
/* A whole number from 0. */
int64_t entry_size(const struct entry *entry);
/* A size, or [lowest, highest]. */
void entry_size_range(const struct entry *entry, int64_t *lowest, int64_t *highest);
