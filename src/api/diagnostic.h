/* Findings as JSON. docs/json.md describes the keys. */
#pragma once

#include "base/json.h"
#include "format/origin.h"
#include "format/text/text.h"
#include "model/model.h"

/* Appends an object for each finding, which lint has given its rule and severity. */
void json_add_diagnostics(struct arena *arena, cJSON *array, const struct model *model,
                          const struct findings *findings);
/* The Python line that made a node. */
void json_add_source(cJSON *object, const struct origin *origin);
/* A place in a text model. */
void json_add_range(cJSON *parent, const char *key, struct text_range range);
