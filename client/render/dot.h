#pragma once

#include "base/json.h"

#include <stdio.h>

/* The result of `graph` in Graphviz's language. */
void render_dot(struct arena *arena, FILE *out, const cJSON *result);
