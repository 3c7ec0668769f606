/* The range analysis, as the rules on values use it. */
#pragma once

#include "lint/rule.h"
#include "ranges/harm.h"

bool lint_targets_half(const struct lint *lint);
struct ranges *lint_ranges(struct lint *lint);
const struct range *lint_range(struct lint *lint, enum range_view view, const struct frame *frame,
                               const struct value *value);
/* Loops over the frames in which a node runs. */
#define FOR_RUNS(frame, lint, node)                                                                \
    FOR_FRAMES (frame, ranges_calls(lint_ranges(lint)), (node)->graph)

/* follow_readers, from the value in each of its frames. */
bool follow_value(struct lint *lint, const struct value *value, follow_judge *judge, void *data,
                  struct reading *found);
/* A judge for that: it finds the node that takes the elements for scores. */
enum verdict find_softmax(struct reading *reading, void *unused);

static inline struct place at_operand(const struct node *node, const struct value *value)
{
    return (struct place){.node = node, .tensor = value->name, .span = node->span};
}

/* True only the first time that the running rule asks about the value: one fault, one finding. */
bool is_first_report(struct lint *lint, const struct value *value);

/* When a witness of that kind comes about: "for every input", "when the inputs are 0"... */
const char *witness_text(struct lint *lint, const struct range *range, int kind);
