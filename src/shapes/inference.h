/* Type and shape inference over a whole model: what to ask for, and what comes back. */
#pragma once

#include "shapes/fact.h"

struct infer;

/* --input-shape */
struct input_request {
    const char *name;
    const int64_t *sizes;
    int rank;
};

/* --dim: one size, or a range over which the symbol stays free. */
struct dim_request {
    const char *name;
    int64_t lowest, highest;
};

struct inference_options {
    const struct input_request *inputs;
    const struct dim_request *dims;
    size_t n_inputs, n_dims;
    /*
     * NULL, or one for each of `dims`. The size is that many times its symbol, whose range `dims`
     * gives: so the walk tells what holds for the multiples alone.
     */
    const int64_t *steps;
    /*
     * NULL, or by input position: NULL, or for each axis NULL or a text for dim_parse, which then
     * stands in for a dynamic axis's own name.
     */
    const char *const *const *formulas;
    bool unshares; /* Each free axis gets a symbol of its own, whatever its name. */
    /*
     * What holds for whatever a runtime accepts: a free axis may be empty, an input's default may
     * be overridden, and an unknown operator need not give the sizes that are declared for it.
     */
    bool takes_any_feed;
    /* For trying sizes out: one walk, which ends at the first node that cannot run. */
    bool stops_at_failure;
    /*
     * Called after each node whose result stands, with its inputs and outputs in place: once for
     * each call of a function, and not in the trial passes over a loop body. There is then one
     * walk, so its faults have had no second opinion.
     */
    void (*observe)(struct infer *in, void *data);
    /* Called before each node, in any pass. It may set `in->revised`. Needs `stops_at_failure`. */
    void (*revise)(struct infer *in, void *data);
    void *observer_data;
};

/* Something that must hold for the model to run. */
struct condition {
    struct dim holds; /* A truth value, not constant. In a branch, it includes "or not taken". */
    const struct node *node;
    const struct call_site *called_from;
    bool means_each_case; /* None of its alternatives is a mere accident of broadcasting. */
};

/* What the passes over a branch of an If have shown, as bits. Ruled out: not taken, or failing. */
enum { BRANCH_RULED_OUT = 1, BRANCH_MAY_RUN = 2 };

struct inference {
    struct arena *arena;
    struct dim_pool *pool;
    struct model *model;
    struct inference_options options; /* As given. */
    struct fact *facts;               /* By value id. In a function: what is true of every call. */
    struct findings faults;
    struct condition *conditions; /* In the order met; each distinct truth value once. */
    size_t n_conditions;
    size_t n_expanded; /* Nodes, each call with those of its body; 0 without functions. */
    /* The first node whose demands on sizes could not be worked out; NULL if there is none. */
    const struct node *incomplete_at;
    const struct finding **disputed; /* See inference_dispute. */
    uint8_t *branches;               /* By graph id; NULL if there is no subgraph. */
};

/* The model has a graph. It may have faults of any kind. `options` may be NULL. */
struct inference *inference_run(struct model *model, const struct inference_options *options);

/* Whether a fault means that its node cannot run at these sizes; and the first such, or NULL. */
bool finding_is_size_failure(const struct finding *finding);
struct finding *inference_first_failure(const struct inference *inference);
/* Unknown for NULL. */
const struct fact *inference_fact(const struct inference *inference, const struct value *value);
/* Its fact, as fact_text words it. */
const char *inference_text(const struct inference *inference, const struct value *value);
/* The finding that covers the value's own wrong type or shape declaration; else NULL. */
const struct finding *inference_dispute(const struct inference *inference,
                                        const struct value *value);

/* False for a blank dim_param, and for the words that exporters write to mean one. */
bool inputs_is_name(const struct name *param);
