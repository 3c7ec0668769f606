/* Findings as JSON. docs/json.md describes the keys. */
#pragma once

#include "base/json.h"
#include "model/model.h"

/* Appends an object for each finding, which lint has given its rule and severity. */
void json_add_diagnostics(struct arena *arena, cJSON *array, const struct model *model,
                          const struct findings *findings);
/* Adds {name, op, index, graph}. */
cJSON *json_add_node(struct arena *arena, cJSON *parent, const char *key, const struct node *node);
