/* Models that the client's tests share. */
#pragma once

#include "harness.h"

#define HEADER "<ir_version: 8, opset_import: [\"\" : 17]>\n"
#define CLEAN HEADER "g (float[n,4] x) => (float[n,4] y) { y = Relu(x) }"
#define SUSPECT HEADER "g (float[n,4] x, float spare) => (float[n,4] y) { y = Relu(x) }"
#define BROKEN HEADER "g (float[n,4] x, float[3] b) => (float[n,4] y) { [add] y = Add(x, b) }"

static inline const cJSON *parsed(const char *text)
{
    cJSON *tree = json_parse(text, strlen(text), NULL);

    ck_assert_msg(tree, "not JSON: %.500s", text);
    return json_owned(test_arena(), tree);
}

/* Follows keys and indices: "runs.0.tool". */
static inline const cJSON *json_at(const cJSON *item, const char *way)
{
    for (char *rest = arena_printf(test_arena(), "%s", way), *key; (key = strsep(&rest, "."));)
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, *key - '0') : json_get(item, key);
    return item;
}
