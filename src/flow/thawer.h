/* The state of a thaw, shared by its parts. */
#pragma once

#include "flow/route.h"
#include "flow/thaw.h"

/* The sizes that were merged into an axis, outermost first. */
struct parts {
    int count;
    struct dim *items;
};

struct thawer {
    struct arena *arena;
    const struct inference *plain;
    struct example example;
    bool is_static, cuts_tables, unshares;
    /* Found downstream of their nodes, so applied from the next run on. */
    struct thaw ahead;

    /* Of one run. */
    struct thaw *found;
    struct dim_pool *pool;
    struct parts **parts; /* By value id, then axis. NULL for axes that are all simple. */
    uint16_t *traced;     /* By value id: a bit for each axis that was followed back. */
    bool is_in_branch;
};

/* thaw.c */

/* Adds it unless that entry or axis is there already. */
void thaw_add(struct arena *arena, struct thaw *list, struct frozen frozen);

/* clash.c */

/* An axis of an operand, with a size that is constant or capped, which has to be `wanted`. */
struct clash {
    uint32_t slot;
    int axis;
    struct dim wanted;
    bool is_summed;
};

typedef void clash_handler(void *data, const struct spot *spot, struct clash clash);
/* Gives how many there are. `handle` may be NULL. */
size_t find_clashes(const struct spot *spot, clash_handler *handle, void *data);
/* Whether a size is the least of a number and something else. */
bool size_is_capped(const struct dim_pool *pool, struct dim size);
/* A dynamic size of a Reshape's data that its shape does not allow for; else unknown. */
struct dim reshape_drops(const struct spot *spot, const struct numbers *shape);

/* source.c */

/*
 * Follows an axis back to where its size is set, and adds that. `meeting` says where it is needed,
 * and at which size. False if it found nothing that could be replaced.
 */
bool trace_size(struct thawer *t, const struct inference *inference, const struct value *value,
                struct frozen meeting, bool reads_stored);

/* align.c */

/*
 * Works out which parts of a regrouping's data go to each entry of its shape, in which a 0 has been
 * replaced. Gives the size and the parts of each. False if the graph does not settle that.
 */
bool align_shape(struct thawer *t, const struct spot *spot, const struct numbers *shape,
                 struct dim *sizes, struct parts *parts);

/* windows.c */

/* Adds the pools that the plain inference shows to be global ones. */
void find_global_windows(struct thawer *t);
/* The same for one pool, once the example is known. */
void check_window(struct thawer *t, const struct spot *spot);
