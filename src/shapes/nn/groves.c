#include "shapes/nn/groves.h"

#include "format/entries.h"

enum { LEAST_ROWS = 1 << 16 };

struct groves {
    struct grove *items;
    size_t count;
};

/* All but the last grove. False if the ids are out of order. */
static bool cut_nodes(struct arena *arena, struct groves *groves, struct entries_reader trees)
{
    int64_t last = INT64_MIN;
    uint32_t row = 0, start = 0;

    for (struct attr part; (part = entries_next(&trees, ENTRIES_AT_ONCE)).count;) {
        for (uint32_t i = 0; i < part.count; last = part.ints[i++], row++) {
            if (part.ints[i] < last)
                return false;
            if (part.ints[i] > last && row - start >= LEAST_ROWS)
                *PUSH(arena, groves->items, groves->count) = (struct grove){start = row, 0, last};
        }
    }
    return true;
}

static bool cut_leaves(const struct groves *groves, struct entries_reader trees)
{
    size_t at = 0;
    uint32_t row = 0;

    for (struct attr part; groves->count && (part = entries_next(&trees, ENTRIES_AT_ONCE)).count;) {
        for (uint32_t i = 0; i < part.count; i++, row++) {
            if (at && part.ints[i] <= groves->items[at - 1].last_tree)
                return false;
            while (at < groves->count && part.ints[i] > groves->items[at].last_tree)
                groves->items[at++].leaves_end = row;
        }
    }
    while (at < groves->count)
        groves->items[at++].leaves_end = row;
    return true;
}

const struct grove *groves_of(const struct infer *in, struct arena *arena, const char *leaf_trees)
{
    struct entries_reader nodes = infer_attr_reader(in, "nodes_treeids", arena);
    struct entries_reader leaves = infer_attr_reader(in, leaf_trees, arena);
    struct groves groves = {0};

    if (!cut_nodes(arena, &groves, nodes) || !cut_leaves(&groves, leaves))
        groves.count = 0;
    *PUSH(arena, groves.items, groves.count) =
        (struct grove){nodes.attr->count, leaves.attr->count, INT64_MAX};
    return groves.items;
}
