/* What is known of tensors' elements, as JSON. docs/precision.md describes it. */
#pragma once

#include "api/shape_json.h"
#include "ranges/precision.h"

/* Adds `fp16`: the nodes to keep in float, and what was proved of the others. */
void json_add_precision(cJSON *result, const struct model *model,
                        const struct precision_plan *plan);
/* Adds `elements`, `range` and `reached`, as far as they are known. */
void json_add_values(cJSON *object, struct dim_printer *printer, struct ranges *ranges,
                     const struct value *value);
