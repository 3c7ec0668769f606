/* What the families of routes share. */
#pragma once

#include "flow/route.h"

/* A function starts from a route that leaves each axis in its place. False: not known. */
struct routing {
    const struct spot *spot;
    uint32_t input, output;
    int rank;
    struct route *route;
};

#define AXIS_BIT(axis) ((uint32_t)1 << (axis))

static inline uint32_t axes_from(const struct routing *r, int first)
{
    return first >= r->rank ? 0 : AXIS_BIT(r->rank) - AXIS_BIT(first);
}

/* route.c */

/* The node's `axis` at that rank; -1 if it is none. */
int routing_axis(const struct routing *r, int64_t fallback, int rank);
/* As a mask, at that rank; 0 when absent. False if they are not known. */
bool routing_axes(const struct routing *r, uint32_t slot, int rank, uint32_t *mask);
/* Takes axes out, and closes the gaps. */
void routing_drop(struct routing *r, uint32_t mask);
/* Aligns the last axes with those of an output of that rank. */
bool routing_broadcast(struct routing *r, int rank);
bool route_elementwise(struct routing *r);
/* The first operand's axes stay; the others are settings. */
bool route_first(struct routing *r);

/* route_layout.c */
bool route_transpose(struct routing *r);
bool route_squeeze(struct routing *r);
bool route_unsqueeze(struct routing *r);
bool route_expand(struct routing *r);
bool route_concat(struct routing *r);
bool route_split(struct routing *r);
bool route_slice(struct routing *r);
bool route_pad(struct routing *r);
bool route_tile(struct routing *r);
bool route_resize(struct routing *r);
bool route_gather(struct routing *r);
bool route_elements(struct routing *r);
bool route_gather_nd(struct routing *r);
bool route_one_hot(struct routing *r);

/* route_layers.c */
bool route_reduction(struct routing *r);
bool route_arg(struct routing *r);
bool route_softmax(struct routing *r);
bool route_running(struct routing *r);
bool route_top(struct routing *r);
bool route_normalization(struct routing *r);
bool route_window(struct routing *r);
bool route_by_sample(struct routing *r);
bool route_by_samples(struct routing *r);
bool route_product(struct routing *r);
bool route_recurrent(struct routing *r);
