/* What the operators with subgraphs share. */
#pragma once

#include "shapes/walk.h"

/* The inputs or the outputs that a subgraph must have. */
struct subgraph_list {
    size_t count;
    const char *words; /* What they are, such as "one for each output of If". */
};

/* The graph in that attribute if it has such inputs and outputs; else NULL, after reporting. */
const struct graph *subgraph_expect(struct infer *in, const char *attribute,
                                    struct subgraph_list inputs, struct subgraph_list outputs);
/* The truth value of a tensor with one element. */
struct dim subgraph_truth(struct infer *in, const struct fact *fact);
/* Passes a value in, after checking it against the type that the subgraph declares for it. */
void subgraph_bind(struct infer *in, const struct graph *graph, uint32_t slot,
                   const struct fact *fact);
/* Notes in the result's `branches` how one visit to a branch or a body came out. */
void subgraph_record(struct walk *walk, const struct graph *graph, bool is_ruled_out);
/* Draws the consequence if the region cannot run to its end: it must not be entered. */
void subgraph_leave(struct infer *in, const struct region *region);
/* A body's result stacked over all iterations, with `length` inserted at `axis`. */
void subgraph_stack(struct infer *in, uint32_t output, const struct fact *item, int axis,
                    struct dim length);
/* Whether a result of the body can be stacked. Reports why not. */
bool subgraph_check_stackable(struct infer *in, const struct graph *body, uint32_t slot);
/* No input of the node is omitted from that slot on. */
bool subgraph_check_given(struct infer *in, uint32_t first);
/* Reports an input of the body whose declared shape is not the one that it is passed. */
void subgraph_check_shape(struct infer *in, const struct declaration *input,
                          const struct fact *given, const char *help);
