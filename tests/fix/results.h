/* What `fix` said and wrote, in forms that are easy to compare. */
#pragma once

#include "harness.h"

static inline const char *change_lines(const cJSON *result)
{
    struct buffer lines = {.arena = test_arena()};

    for (const cJSON *change = json_get(result, "changes")->child; change; change = change->next)
        buffer_printf(&lines, "%s: %s\n", json_get_text(change, "repair"),
                      json_get_text(change, "message"));
    return buffer_text(&lines);
}

static inline const char *joined_text(const char *path)
{
    return run_shell("onnxlint-client print %s | sed 's/  #.*//' | tr -s ' \\n' ' '", path).out;
}
