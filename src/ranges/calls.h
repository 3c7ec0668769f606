/* A function's nodes run once for each chain of calls that leads to it: that chain is a frame. */
#pragma once

#include "model/model.h"

struct frame {
    const struct node *call; /* NULL for the main graph's frame. */
    const struct frame *caller;
    const struct frame *next; /* Of the same function. */
    uint32_t id;
};

/* A value in one frame. Either may be NULL, for nothing. */
struct site {
    const struct frame *frame;
    const struct value *value;
};

struct calls *calls_open(const struct model *model);
/* The first frame in which the graph runs; NULL if it lies in a function that nothing calls. */
const struct frame *calls_frames(const struct calls *calls, const struct graph *graph);
/* The frame that a call opens; NULL for a recursive one, and in a model with too many. */
const struct frame *calls_enter(struct calls *calls, const struct frame *frame,
                                const struct node *call);
/* A node's attribute, with references to a function's parameters resolved. */
const struct attr *frame_attr(const struct frame *frame, const struct node *node, const char *name);

/* Memory for one search. Searches may nest, and end in reverse order. */
struct arena *calls_begin_search(struct calls *calls);
void calls_end_search(struct calls *calls);

#define FOR_FRAMES(frame, calls, graph)                                                            \
    for (const struct frame *(frame) = calls_frames(calls, graph); (frame); (frame) = (frame)->next)
