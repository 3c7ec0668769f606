#include "rules/common/values.h"

#include "lint/ranges.h"
#include "targets/registry.h"

bool lint_targets_half(const struct lint *lint)
{
    const struct word_list *targets = &lint->settings->targets;

    for (size_t i = 0; i < targets->count; i++)
        if (same_text(target_find(lint->arena, targets->items[i])->target->name, "fp16"))
            return true;
    return false;
}

static void *open_ranges(struct lint *lint)
{
    return settings_open_ranges(lint->settings, lint->inference, lint->weights,
                                lint_targets_half(lint));
}

struct ranges *lint_ranges(struct lint *lint)
{
    return lint_shared(lint, open_ranges);
}

const struct range *lint_range(struct lint *lint, enum range_view view, const struct frame *frame,
                               const struct value *value)
{
    return range_at(lint_ranges(lint), view, (struct site){frame, value});
}

bool follow_value(struct lint *lint, const struct value *value, follow_judge *judge, void *data,
                  struct reading *found)
{
    struct calls *calls = ranges_calls(lint_ranges(lint));

    FOR_FRAMES (frame, calls, value->graph) {
        *found = (struct reading){.frame = frame, .value = value};
        if (follow_readers(calls, found, judge, data))
            return true;
    }
    return false;
}

enum verdict find_softmax(struct reading *reading, void *unused)
{
    const struct node *node = reading->node;

    (void)unused;
    if (!node)
        return FOLLOW_STOP;
    if (node_has(node, OP_ATTENTION | OP_SOFTMAX))
        return FOLLOW_FOUND;
    return slot_passes_elements(node, reading->slot) ||
                   (node_has(node, OP_ELEMENTWISE | OP_QUANTISED) &&
                    !node_has(node, OP_PRODUCT | OP_CONVOLUTION))
               ? FOLLOW_ON
               : FOLLOW_STOP;
}

static void *new_marks(struct lint *lint)
{
    return NEW_ARRAY(lint->arena, const struct rule *, lint->model->n_values);
}

bool is_first_report(struct lint *lint, const struct value *value)
{
    const struct rule **marks = lint_shared(lint, new_marks);
    bool is_first = marks[value->id] != lint->rule;

    marks[value->id] = lint->rule;
    return is_first;
}

const char *witness_text(struct lint *lint, const struct range *range, int kind)
{
    if (range->is_fixed)
        return "whatever the inputs";
    switch (kind) {
    case FOR_ALL:
        return "for every input in range";
    case FOR_LOWEST:
        return "when the inputs are at their lowest";
    case FOR_HIGHEST:
        return "when the inputs are at their highest";
    case FOR_NEAREST_ZERO:
        return "when the inputs are nearest 0";
    case FOR_BLANK:
        return "when the inputs are 0";
    default:
        return lint->settings->stated.fingerprint
                   ? "in the observed runs or for some input in range"
                   : "for some input in range";
    }
}
