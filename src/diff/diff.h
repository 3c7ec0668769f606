/* What differs between two models. */
#pragma once

#include "diff/elements.h"
#include "shapes/inference.h"

/* In the order in which they are listed. */
enum section {
    SECTION_MODEL,
    SECTION_OPSET,
    SECTION_METADATA,
    SECTION_INPUT,
    SECTION_OUTPUT,
    SECTION_FUNCTION,
    SECTION_OPERATOR,
    SECTION_NODE,
    SECTION_WEIGHT,
    SECTION_VALUE_INFO,
    SECTION_COUNT,
};

enum change_kind { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED };

/* What does not apply is NULL. */
struct change {
    enum change_kind kind;
    const char *name; /* As the first model has it, unless it was added. */
    const char *op;
    const struct graph *graph;
    const char *what; /* The part that changed, such as "type" or "input 1". */
    const char *before, *after;
    const struct tensor *tensor; /* Of the first model, with `elements`. */
    struct element_changes elements;
    bool is_of_precision; /* It only follows from a change of precision. */
};

struct difference {
    struct change_list {
        struct change *items;
        size_t count;
    } sections[SECTION_COUNT];
    size_t n_compared, n_skipped, n_unreadable; /* Pairs of stored tensors. */
    const struct tensor *first_unreadable;
    bool is_conversion; /* One is quantised and the other not, or their weights differ in type. */
};

/* Both have graphs. Doc strings, the order of nodes and the way weights are stored do not count. */
struct difference *diff_models(struct model *a, struct model *b, bool skip_weights, int threads);
/* Adds the outputs whose inferred shapes differ. Sizes that neither model takes refuse the job. */
void diff_inferred(struct difference *result, const struct inference *a, const struct inference *b);
