/*
 * Finds the numbers that tracing stored in the place of dynamic sizes, and what each stands for.
 *
 * Inference is run with each such number replaced as it is met, so one that is found hides no
 * other, and the last run has the shapes of the repaired model. A number is replaced only where the
 * graph shows that it has to equal a dynamic size; never because the two were equal when it was
 * traced.
 */
#pragma once

#include "flow/example.h"

enum frozen_kind {
    FROZEN_ENTRY,  /* An entry of a shape, or of a list of ends, repeats or sizes. */
    FROZEN_REPEAT, /* An axis of an operand that is the same all along it. */
    FROZEN_COUNT,  /* An axis of a stored operand that counts up from `first`. */
    FROZEN_TABLE,  /* An axis of a stored operand whose start serves a shorter size. */
    FROZEN_WINDOW, /* A pool's window that covered the whole axis. */
    /* The graph does not say what these would be at another size. */
    FROZEN_TENSOR, /* An axis of `holder`. */
    FROZEN_INPUT,  /* A fixed axis of the input `holder`. */
    FROZEN_SHAPE,  /* A Reshape's shape, as a whole. */
};

struct frozen {
    enum frozen_kind kind;
    const struct node *node; /* That reads it. */
    const struct call_site *called_from;
    uint32_t slot;
    int index;       /* The entry, or the axis. */
    int64_t traced;  /* The size. */
    int64_t first;   /* An entry is this plus the size. */
    struct dim size; /* What it stands for, in the pool of the thaw's inference. */
    const struct value *holder;

    /* The evidence, if it is not the node itself: where the two sizes meet. */
    const struct node *met_at;
    bool is_in_branch;
    bool is_summed; /* Over that axis, where the two sizes meet. */
    uint32_t next;  /* At the same node: 1 more than an index, or 0. */
};

static inline bool frozen_is_mendable(const struct frozen *frozen)
{
    return frozen->kind < FROZEN_TENSOR;
}

struct thaw {
    const struct inference *inference;
    struct example example;
    struct frozen *items; /* In the order in which their nodes run. */
    size_t count;
    uint32_t *first_at; /* By node id: 1 more than an index, or 0. */
    bool is_settled;    /* The last run found nothing new. */
};

enum thaw_mode {
    THAW_DECLARED, /* The axes were declared dynamic. */
    THAW_STATIC,   /* They were fixed until now, so any number may follow from them. */
    THAW_CUTTING,  /* The same, and tables may be cut, which the graph cannot show to be right. */
};

/* `plain` was asked for no sizes. `example` has the traced sizes that are known beforehand. */
struct thaw *thaw_run(const struct inference *plain, struct example example, enum thaw_mode mode);
/* Whether that is worth its cost, going by the conditions and the declared outputs. */
bool thaw_is_called_for(const struct inference *plain);

/* The symbol that an output's axis is named after, if its size has stopped following; else -1. */
int output_clash(const struct inference *inference, const struct declaration *output, int axis);

#define FOR_FROZEN_AT(item, thaw, at)                                                              \
    for (const struct frozen *(item) = thaw_item(thaw, (thaw)->first_at[(at)->id]); item;          \
         (item) = thaw_item(thaw, (item)->next))

static inline const struct frozen *thaw_item(const struct thaw *thaw, uint32_t link)
{
    return link ? &thaw->items[link - 1] : NULL;
}

/* Why replacing what was found would not give a model that is right at other sizes. */
struct obstacle {
    const struct node *node; /* May be NULL. */
    const char *reason;      /* NULL if there is none. */
};

/* `opened` has, by symbol, whether its axes were fixed until now; it may be NULL. */
struct obstacle thaw_obstacle(const struct thaw *thaw, const bool *opened);

/* The stored value that an entry of a computed list comes from, as far as it can be followed. */
const struct value *entry_source(const struct inference *inference, const struct value *list,
                                 int *index);
