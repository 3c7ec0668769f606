#include "client/render/shape.h"

#include "base/buffer.h"

const char *size_text(struct arena *arena, const cJSON *size)
{
    int64_t number;

    if (json_as_int(size, &number))
        return arena_printf(arena, "%" PRId64, number);
    return cJSON_IsString(size) ? size->valuestring : "?";
}

const char *shape_text(struct arena *arena, const cJSON *shape)
{
    struct buffer text = {.arena = arena};
    const cJSON *size;

    if (!cJSON_IsArray(shape))
        return "[...]";
    buffer_puts(&text, "[");
    cJSON_ArrayForEach (size, shape) {
        buffer_puts(&text, size_text(arena, size));
        buffer_puts(&text, size->next ? "," : "");
    }
    buffer_puts(&text, "]");
    return buffer_text(&text);
}

static const char *text_or_unknown(const cJSON *object, const char *key)
{
    const char *text = json_get_text(object, key);

    return text ? text : "?";
}

const char *value_type_text(struct arena *arena, const cJSON *value)
{
    const char *kind = json_get_text(value, "kind"), *dtype = text_or_unknown(value, "dtype");
    const cJSON *element = json_get(value, "element");
    const char *inner = element ? value_type_text(arena, element) : dtype;

    if (!kind)
        return dtype;
    if (same_text(kind, "map"))
        return arena_printf(arena, "map(%s, %s)", text_or_unknown(value, "key"), inner);
    return arena_printf(arena, "%s(%s)", same_text(kind, "sequence") ? "seq" : kind, inner);
}

const char *value_shape_text(struct arena *arena, const cJSON *value)
{
    const cJSON *element = json_get(value, "element"), *length = json_get(value, "length");

    if (!element)
        return shape_text(arena, json_get(value, "shape"));
    if (!length)
        return value_shape_text(arena, element);
    return arena_printf(arena, "%s of %s", size_text(arena, length),
                        value_shape_text(arena, element));
}
