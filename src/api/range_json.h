/* A place in a text model, as JSON. */
#pragma once

#include "base/json.h"
#include "format/text/text.h"

static inline void json_add_range(cJSON *parent, const char *key, struct text_range range)
{
    cJSON *object = json_add_object(parent, key);

    json_add_int(object, "line", range.line);
    json_add_int(object, "column", range.column);
    json_add_int(object, "end_line", range.end_line);
    json_add_int(object, "end_column", range.end_column);
}
