/* Interned strings: within one table, equal names are the same pointer. */
#pragma once

#include "base/arena.h"

struct name {
    uint32_t id; /* Dense, from 0: an index into arrays of `names.count` entries. */
    uint32_t length;
    char text[]; /* Any bytes, then a NUL. */
};

/* Set `arena` in a zeroed table before use. */
struct names {
    struct arena *arena;
    struct name_slot *slots;
    const struct name **by_id; /* It moves as the table grows. */
    uint32_t count, capacity;
};

__attribute__((returns_nonnull)) const struct name *names_intern(struct names *names,
                                                                 const void *bytes, size_t length);
/* NULL if the text was never interned. */
const struct name *names_find(const struct names *names, const char *text);
/* "'a', 'b' and 'c'"; or past `most`, which are all that it reads, "'a', 'b' and 4 more". */
const char *names_text(struct arena *arena, const struct name *const *list, size_t count,
                       size_t most);

static inline const struct name *names_intern_text(struct names *names, const char *text)
{
    return names_intern(names, text, strlen(text));
}

/* A table as a set: adds the key, and tells whether it was new. */
static inline bool names_add(struct names *names, const void *bytes, size_t length)
{
    uint32_t count = names->count;

    return names_intern(names, bytes, length)->id == count;
}

/* A table as a map: the element of `items` for a key's id. A new id gets a zeroed one, by PUSH. */
#define ITEM_FOR_ID(arena, items, count, id)                                                       \
    ((id) < (count) ? &(items)[id] : PUSH(arena, items, count))

static inline bool name_is(const struct name *name, const char *text)
{
    return name->length == strlen(text) && memcmp(name->text, text, name->length) == 0;
}
