/* What a rule is, what it sees and how it reports. */
#pragma once

#include "base/buffer.h"
#include "lint/settings.h"
#include "model/describe.h"
#include "shapes/inference.h"
#include "weights/weights.h"

struct lint {
    struct arena *arena;
    struct model *model;
    const struct settings *settings;
    const struct inference *inference;
    struct dim_pool *pool;
    struct weights *weights;
    const struct rule *rule; /* The one running. */
    struct findings findings;
    size_t n_suppressed;
    const struct precision_plan *precision; /* Set by --target fp16, for the result. */
    struct lint_shared *shared;
};

struct rule {
    const char *name;
    enum severity severity;
    const char *summary; /* One sentence: what it finds. */
    const char *why;     /* Why that matters. */
    const char *help;    /* The remedy, for findings with none of their own. */

    /*
     * A small model in the text syntax on which the rule fires, and the options (as on the command
     * line) or configuration that it needs. A fault that text cannot express is told in words.
     */
    const char *example, *example_options, *example_config, *example_in_words;

    bool suggests_unfinished; /* A model that is still being written can have this fault. */

    /* Any of the following. The functions run only if the model has a graph. */
    enum fault fault; /* Reports what loading or inference found of this kind. */
    /* With `fault`: whether another rule names its cause, so that it need not be shown. */
    bool (*is_explained)(struct lint *lint, const struct finding *fault);
    void (*check_model)(struct lint *lint);
    void (*check_graph)(struct lint *lint,
                        const struct graph *graph); /* Bodies and subgraphs too. */
    /* For each node of the op_types in `ops` (which NULL ends) that fits a known signature. */
    void (*check_node)(struct lint *lint, const struct node *node);
    const char *const *ops;
    uint32_t traits; /* In place of `ops`: for each such node that has one of these. */

    const struct repair *repair; /* How `fix` mends its findings: see fix/fixer.h. */
};

/* Never NULL. Add help, notes, tensors or another severity to what it returns. */
PRINTF_LIKE(3)
struct finding *lint_report(struct lint *lint, struct place place, const char *format, ...);

/* Unknown for NULL. */
const struct fact *lint_fact(const struct lint *lint, const struct value *value);

/* Work that several rules need: `compute` runs once a check, and its result is kept. */
void *lint_shared(struct lint *lint, void *(*compute)(struct lint *lint));
