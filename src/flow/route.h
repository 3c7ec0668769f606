/* Where the axes of an operand go in a node's output, as the labels of an Einsum would say. */
#pragma once

#include "flow/spot.h"

enum {
    NO_AXIS = -1,
    INNER_AXIS = FLOW_RANK, /* This and the labels after it are summed over. */
    LABEL_COUNT = 2 * FLOW_RANK,
};

/* The masks have a bit for each axis of the operand. */
struct route {
    int rank;
    int8_t to[FLOW_RANK]; /* An axis of the output, an inner label or NO_AXIS. */
    uint32_t mixes;       /* An element of the output rests on several positions along these. */
    uint32_t moves;       /* Along these, positions are dropped, shifted or added. */
    uint32_t stretches;   /* These broadcast when their size is 1. */
};

/*
 * False if it is not known, and for a node that regroups. It needs the operands' facts alone.
 * Operand axes with one label that do not move must have the same size.
 */
bool flow_route(const struct spot *spot, uint32_t input, uint32_t output, struct route *route);

/* Reshape and Flatten: the elements keep their order, under other axes. */
bool node_regroups(const struct node *node);
/* The axis of `to` that holds just what that axis of `from` does, after a regrouping; or -1. */
int regrouped_axis(struct dim_pool *pool, const struct fact *from, int axis, const struct fact *to);

static inline bool has_axis(uint32_t mask, int axis)
{
    return mask >> axis & 1;
}

/* The axis of the output that has that one's positions, all and in order; or -1. */
static inline int route_kept(const struct route *route, int axis)
{
    return route->to[axis] < INNER_AXIS && !has_axis(route->moves, axis) ? route->to[axis] : -1;
}
