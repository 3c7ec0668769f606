/* What the tables of the rules on values have in common. */
#pragma once

#include "harness.h"

/*
 * Checks a graph with the output y and the inputs x (float), h (float16), n (int64) and b (bool),
 * each [2,2]. `params` may be NULL.
 */
static inline const cJSON *check_nodes(const char *constants, const char *nodes, const char *params)
{
    const char *graph =
        formatted("g (float[2,2] x, float16[2,2] h, int64[2,2] n, bool[2,2] b) => (y) <%s> { %s }",
                  constants, nodes);

    return call_text("check", model_at(21, graph),
                     formatted("'ignore': ['unused-input', 'missing-io-type']%s%s",
                               params ? ", " : "", params ? params : ""));
}
