/* The way back from compiled bytes to the text that they came from. */
#pragma once

#include "format/text/text.h"

/* A message, or a string that the model gives a span. */
struct text_mark {
    uint32_t offset; /* Of its body in the compiled bytes. */
    struct text_range range;
    /* Of a node, in `operands`, where its operator follows its outputs. */
    uint32_t first_input, first_output;
    bool is_elided; /* Of a tensor. */
};

struct text_comment {
    uint32_t line;
    const char *text; /* From the '#'. */
};

struct text_map {
    struct arena *arena;
    enum encoding encoding;
    struct text_mark *marks; /* In order of offset. */
    struct text_range *operands;
    struct text_comment *comments;
    uint32_t n_marks, n_operands, n_comments;
};
