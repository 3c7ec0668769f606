/* Follows a value on to its readers, however far, through subgraphs and calls. */
#pragma once

#include "ranges/calls.h"
#include "ranges/extent.h"

/* A use that a search has come to. */
struct reading {
    const struct frame *frame;
    const struct node *node; /* NULL for an output of the model. */
    uint32_t slot;
    const struct value *value;
    struct extent carried[2]; /* The judge's own: what it leaves here goes on with the value. */
};

enum verdict { FOLLOW_STOP, FOLLOW_ON, FOLLOW_FOUND };
typedef enum verdict follow_judge(struct reading *reading, void *data);

/*
 * Whether `judge` finds a reading, among those that it lets the value go on to. `start` gives the
 * frame, the value and what is carried, and becomes the reading found. The judge does not see
 * calls, nor the ports of If, Loop and Scan.
 */
bool follow_readers(struct calls *calls, struct reading *start, follow_judge *judge, void *data);

/* Whether the node only moves, repeats, picks or joins the elements that it reads there. */
bool slot_moves_elements(const struct node *node, uint32_t slot);
/* Or casts them. */
static inline bool slot_passes_elements(const struct node *node, uint32_t slot)
{
    return slot_moves_elements(node, slot) || (slot == 0 && node_has(node, OP_CAST));
}

/* The body of a Loop or a Scan, whose state and slices come in the inputs' order; else NULL. */
const struct graph *iterated_body(const struct node *node);
