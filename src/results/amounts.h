/* The counts and sizes of a result, as text. An absent one is 0. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

/* "1,234". */
static inline const char *count_at(struct arena *arena, const cJSON *object, const char *key)
{
    return text_of_count(arena, (uint64_t)json_get_int(object, key, 0));
}

/* The object's `bytes`: "1.5 MB". */
static inline const char *bytes_of(struct arena *arena, const cJSON *object)
{
    return text_of_bytes(arena, (uint64_t)json_get_int(object, "bytes", 0));
}
