/* Changes to an input that keep its syntax, so that they get past the parser. */
#pragma once

#include "base/buffer.h"

/* The same seed makes the same changes. */
struct dice {
    struct arena *arena; /* For the results. */
    uint64_t state;
};

/* From 0 to count-1. */
size_t dice_roll(struct dice *dice, size_t count);
#define PICK(dice, array) ((array)[dice_roll(dice, ARRAY_LEN(array))])
/* Often small, as sizes and axes are, and otherwise at the edge of some type or limit. */
int64_t dice_integer(struct dice *dice);

/* Each makes one change, if it finds a place for it. */
typedef struct buffer mutator(struct dice *dice, const char *model, size_t length);
mutator mutate_text, mutate_protobuf, mutate_json;
