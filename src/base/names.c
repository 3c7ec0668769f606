#include "base/names.h"

#include "base/buffer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A small table is kept sparse, for speed, and a large one dense. */
enum { FIRST_CAPACITY = 64, LARGE = 1 << 14 };

struct name_slot {
    uint32_t hash;
    uint32_t entry; /* The name's id plus one; 0 in a free slot. */
};

/* Seeded by an address, so that a file cannot be written to collide. */
static inline uint32_t hash_of(const struct names *names, const void *bytes, size_t length)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes, length, (uintptr_t)names->arena);
}

static inline struct name_slot *probe(const struct names *names, const void *bytes, size_t length,
                                      uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        struct name_slot *slot = &names->slots[i & (names->capacity - 1)];

        if (!slot->entry)
            return slot;
        if (slot->hash != hash)
            continue;

        const struct name *name = names->by_id[slot->entry - 1];
        if (name->length == length && memcmp(name->text, bytes, length) == 0)
            return slot;
    }
}

__attribute__((noinline)) static void grow(struct names *names)
{
    uint32_t capacity = MAX(names->capacity * (names->capacity < LARGE ? 4 : 2), FIRST_CAPACITY);
    struct name_slot *slots = NEW_ARRAY(names->arena, struct name_slot, capacity);

    for (uint32_t i = 0; i < names->capacity; i++) {
        uint32_t at = names->slots[i].hash;

        if (!names->slots[i].entry)
            continue;
        while (slots[at & (capacity - 1)].entry)
            at++;
        slots[at & (capacity - 1)] = names->slots[i];
    }
    if (names->slots)
        arena_give_back(names->arena, names->slots, names->capacity * sizeof *slots);
    names->slots = slots;
    names->capacity = capacity;
}

const struct name *names_intern(struct names *names, const void *bytes, size_t length)
{
    if (!length)
        bytes = "";
    if (names->count >= names->capacity / 4 * (names->capacity < LARGE ? 2 : 3))
        grow(names);

    uint32_t hash = hash_of(names, bytes, length);
    struct name_slot *slot = probe(names, bytes, length, hash);
    if (slot->entry)
        return names->by_id[slot->entry - 1];

    struct name *name = arena_take(names->arena, sizeof *name + length + 1);
    name->id = names->count;
    name->length = (uint32_t)length;
    memcpy(name->text, bytes, length);
    name->text[length] = '\0';
    *PUSH_ALONE(names->arena, names->by_id, names->count) = name;
    *slot = (struct name_slot){hash, names->count};
    return name;
}

const struct name *names_find(const struct names *names, const char *text)
{
    size_t length = strlen(text);

    if (!names->count)
        return NULL;

    const struct name_slot *slot = probe(names, text, length, hash_of(names, text, length));
    return slot->entry ? names->by_id[slot->entry - 1] : NULL;
}

const char *names_text(struct arena *arena, const struct name *const *list, size_t count,
                       size_t most)
{
    struct buffer text = {.arena = arena};

    for (size_t i = 0; i < MIN(count, most); i++) {
        buffer_separate(&text, i, count, " and ");
        buffer_printf(&text, "'%s'", list[i]->text);
    }
    if (count > most)
        buffer_printf(&text, " and %s more", text_of_count(arena, count - most));
    return buffer_text(&text);
}
