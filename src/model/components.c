/* Tarjan's algorithm, on explicit stacks because a chain can be very long. */
#include "model/components.h"

struct search {
    struct vertex *vertices;
    uint32_t *path, *pending, *order;
    uint32_t n_reached, n_path, n_pending, n_placed;
};

static void enter(struct search *search, uint32_t index)
{
    search->vertices[index].reached = search->vertices[index].lowest = ++search->n_reached;
    search->path[search->n_path++] = search->pending[search->n_pending++] = index;
}

static void place_component(struct search *search, uint32_t root)
{
    bool is_cycle = search->pending[search->n_pending - 1] != root;

    while (!search->vertices[root].is_placed) {
        uint32_t index = search->pending[--search->n_pending];
        struct vertex *vertex = &search->vertices[index];

        vertex->component = root;
        vertex->in_cycle |= is_cycle;
        vertex->is_placed = true;
        search->order[search->n_placed++] = index;
    }
}

static void search_from(struct search *search, uint32_t start)
{
    for (enter(search, start); search->n_path;) {
        uint32_t index = search->path[search->n_path - 1];
        struct vertex *vertex = &search->vertices[index];

        if (vertex->next_successor == vertex->n_successors) {
            if (vertex->lowest == vertex->reached)
                place_component(search, index);
            search->n_path--;
            continue;
        }

        /* An edge is looked at again once its far end has been searched. */
        uint32_t next = vertex->successors[vertex->next_successor];
        if (!search->vertices[next].reached) {
            enter(search, next);
            continue;
        }
        if (!search->vertices[next].is_placed)
            vertex->lowest = MIN(vertex->lowest, search->vertices[next].lowest);
        vertex->in_cycle |= next == index;
        vertex->next_successor++;
    }
}

const uint32_t *components_find(struct arena *arena, struct vertex *vertices, uint32_t count)
{
    struct search search = {.vertices = vertices};

    search.path = NEW_ARRAY(arena, uint32_t, count);
    search.pending = NEW_ARRAY(arena, uint32_t, count);
    search.order = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        if (!vertices[i].reached)
            search_from(&search, i);
    return search.order;
}
