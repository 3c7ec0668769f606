/* One finding for many items of a kind. */
#pragma once

#include "model/model.h"

/* The items that one finding covers. Start with `{0}`. */
struct group {
    const struct name *names[FINDING_TENSORS];
    size_t count;
    struct place place; /* Of the first. */
};

void group_add(struct group *group, struct place place);
/* "'a'", "'a' and 'b'", "'a', 'b', 'c' and 4 more". */
const char *group_text(struct arena *arena, const struct group *group);
/* Names the group's tensors in the finding, and returns it. */
struct finding *group_attach(struct finding *finding, const struct group *group);
