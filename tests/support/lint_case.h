/* A table row for a rule: a model, and all that `check` says of it. */
#pragma once

#include "harness.h"

struct lint_case {
    int opset; /* As for model_at; 0 if the text has a header of its own. */
    const char *model;
    const char *want;   /* As diagnostic_lines gives it. */
    const char *advice; /* Part of a help or a note, or NULL. */
};

static inline void assert_lint_case(const struct lint_case *row, const char *params)
{
    const char *text = row->opset ? model_at(row->opset, row->model) : row->model;
    const cJSON *result = call_text("check", text, params);

    assert_same_lines(diagnostic_lines(result), row->want);
    if (row->advice)
        assert_contains(json_line(result), row->advice);
}
