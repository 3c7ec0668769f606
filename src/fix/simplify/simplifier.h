/*
 * One round of simplification: a walk over the nodes in order, which offers each to the rewrites.
 * A rewrite sees its node and the nodes before it as they now stand, so one round does most of it.
 */
#pragma once

#include "fix/fixer.h"

/* For folding in all rounds together. */
struct allowance {
    int64_t growth, memory; /* In bytes, of the model and of the process. */
    int64_t products;
};

struct simplifier {
    struct fixer *fixer;
    struct edit *edit;
    struct arena *arena, *scratch;
    struct dim_pool *pool;
    struct standing *standings; /* By value id, new values included. */
    size_t n_standings;
    struct names keys;   /* Of what has been computed, for finding repeats. */
    const void **firsts; /* By the id of a key: the value or node that first had it. */
    size_t n_firsts;
    struct buffer key;
    struct allowance *allowance;
    const bool *signed_zeros; /* By value id; made by sign_of_zero_matters. */
    bool has_revealed;        /* Inference of the result would know more than this round did. */
};

/* Rewrites. Each returns whether it dealt with the node, which is as it now stands. */
typedef bool rewrite(struct simplifier *s, const struct node *node);
rewrite store_constant, fold_known_elements, reuse_equal_elements, reuse_repeat;
rewrite fold_stored_operands, drop_no_op, take_decided_branch, unpack_sequence;
rewrite fix_shape_operand, shorten_chain, merge_into_layer, absorb_pad;
void share_initializers(struct simplifier *s, const struct graph *graph);
/* A place, NULL at first, to keep something about a tensor for the round. */
const void **note_on(struct simplifier *s, const struct tensor *tensor);
/* A constant shape with which Reshape takes the one to the other. False if there is none. */
bool spell_reshape(struct dim_pool *pool, const struct fact *from, const struct fact *to,
                   int64_t *shape);

/* What is known of values. These take NULL, and new values too. */
void standings_start(struct simplifier *s, const struct inference *inference);
const struct fact *fact_of(struct simplifier *s, const struct value *value);
/* May be too many, never too few. Being an output counts. */
uint32_t readers_of(struct simplifier *s, const struct value *value);
/* The operator of the default domain that makes the value in that graph, as it stands; else NULL.
 */
const struct node *producer_in(const struct simplifier *s, const struct graph *graph,
                               const struct value *value);
/* Whether every element is known to be that number. */
bool holds_only(struct simplifier *s, const struct value *value, double number);
/* Whether a result could change by more than the sign of a zero, if the value had -0 for 0. */
bool sign_of_zero_matters(struct simplifier *s, const struct value *value);
/* Integers that are an attribute in some opsets and an input in others. Absent ones count 0. */
struct int_list {
    const int64_t *items;
    int count; /* -1 if they are not constant. */
};
struct int_list ints_of(struct simplifier *s, const struct node *node, uint32_t slot,
                        const char *name);

/* Edits that keep the above true. */
void replace_value(struct simplifier *s, const struct value *old, const struct value *value);
/* Replaces the node's outputs, and so takes it out. */
void replace_node(struct simplifier *s, const struct node *node, struct values values);
/* The same for a node with one output that counts. False if that would only leave an Identity. */
bool bypass_node(struct simplifier *s, const struct node *node, const struct value *value);
void set_operand(struct simplifier *s, const struct node *node, uint32_t slot,
                 const struct value *value);
/* Gives the node a constant list in that slot. */
void set_ints(struct simplifier *s, const struct node *node, uint32_t slot, const int64_t *values,
              int count);

/* The order of a Transpose's axes, with room for LIMIT_RANK. False if its rank is unknown. */
bool permutation_of(struct simplifier *s, const struct node *transpose, int64_t *axes);

static inline const struct tensor *stored_tensor(const struct simplifier *s,
                                                 const struct value *value)
{
    return fixed_tensor(s->fixer->model, value);
}

static inline const char *label_of(const struct simplifier *s, const struct node *node)
{
    return node_label(s->arena, node);
}
