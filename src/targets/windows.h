/* Asks a question of each axis that the window of a Conv or a pool slides along. */
#pragma once

#include "targets/predicate.h"

struct slide {
    const struct node *node;
    int64_t size, kernel, stride, gap;
    int64_t span;          /* The kernel with its dilation. */
    int64_t before, after; /* As `pads` gives them. */
};

typedef enum truth slide_test(const struct slide *slide);

/* Whether the test holds on some axis, at some size that the input may have. */
enum truth some_slide(struct judge *judge, const struct value *output, slide_test *test);
