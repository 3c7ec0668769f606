#include "targets/partition.h"

/* Who reads each node of a graph, by node index. The rounds touch nothing else of a large model. */
struct readers {
    uint32_t n_nodes;
    uint8_t *placements;
    uint32_t *n_reads; /* How often it is among `all`. */
    uint32_t *starts; /* Its readers begin there in `all`, and end where those of the next begin. */
    uint32_t *all;
};

static struct readers list_readers(struct arena *arena, const struct evaluation *evaluation,
                                   const struct graph *graph)
{
    struct readers readers = {graph->n_nodes, NEW_ARRAY(arena, uint8_t, graph->n_nodes),
                              NEW_ARRAY(arena, uint32_t, graph->n_nodes),
                              .starts = NEW_ARRAY(arena, uint32_t, graph->n_nodes + 1)};
    uint32_t count = 0;

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        readers.placements[i] = evaluation->placements[node->id];
        for (uint32_t slot = 0; readers.placements[i] != PLACED_FOLDED && slot < node->n_outputs;
             slot++) {
            const struct value *value = node->outputs[slot];

            for (uint32_t k = 0; value && k < value->n_uses; k++) {
                const struct node *reader = enclosing_node(graph, value->uses[k].node);

                if (!reader || evaluation->placements[reader->id] == PLACED_FOLDED)
                    continue;
                *PUSH_ALONE(arena, readers.all, count) = reader->index;
                readers.n_reads[reader->index]++;
            }
        }
        readers.starts[i + 1] = count;
    }
    return readers;
}

/*
 * Nodes are visited as their producers finish. In each round, supported nodes join one group, and
 * an unsupported node that reads from the group waits for the next round.
 */
struct rounds {
    const struct readers *readers;
    bool as_if_static;
    uint32_t round;        /* From 1. */
    uint32_t *n_waiting;   /* By node index: inputs that are not made yet. */
    uint32_t *reads_round; /* By node index: the latest round whose group it reads from. */
    uint32_t *ready, n_ready;
};

static void finish_node(struct rounds *rounds, uint32_t node, bool is_in_group)
{
    const struct readers *readers = rounds->readers;

    for (uint32_t i = readers->starts[node]; i < readers->starts[node + 1]; i++) {
        uint32_t reader = readers->all[i];

        if (is_in_group)
            rounds->reads_round[reader] = rounds->round;
        if (!--rounds->n_waiting[reader])
            rounds->ready[rounds->n_ready++] = reader;
    }
}

/* Leaves in `ready` the nodes that it put off. */
static void run_round(struct rounds *rounds, struct partitioning *total)
{
    uint32_t n_in_group = 0, n_put_off = 0;

    for (uint32_t i = 0; i < rounds->n_ready; i++) {
        uint32_t node = rounds->ready[i];
        enum placement placement = rounds->readers->placements[node];
        bool reads_group = rounds->reads_round[node] == rounds->round;
        bool is_supported = placement == PLACED_ON_TARGET ||
                            (placement == PLACED_IF_STATIC && rounds->as_if_static);

        if (!is_supported && placement != PLACED_MERGED && reads_group) {
            rounds->ready[n_put_off++] = node;
            continue;
        }
        n_in_group += is_supported;
        total->n_nodes += placement != PLACED_MERGED;
        finish_node(rounds, node, is_supported || reads_group);
    }
    rounds->n_ready = n_put_off;
    total->n_supported += n_in_group;
    total->n_partitions += n_in_group > 0;
}

static void partition_graph(struct arena *arena, const struct readers *readers, bool as_if_static,
                            struct partitioning *total)
{
    struct rounds rounds = {
        .readers = readers,
        .as_if_static = as_if_static,
        .n_waiting = arena_copy(arena, readers->n_reads, readers->n_nodes, sizeof(uint32_t)),
        .reads_round = NEW_ARRAY(arena, uint32_t, readers->n_nodes),
        .ready = NEW_ARRAY(arena, uint32_t, readers->n_nodes),
    };

    for (uint32_t i = 0; i < readers->n_nodes; i++)
        if (readers->placements[i] != PLACED_FOLDED && !rounds.n_waiting[i])
            rounds.ready[rounds.n_ready++] = i;
    for (rounds.round = 1; rounds.n_ready; rounds.round++)
        run_round(&rounds, total);
}

static enum verdict verdict_on(const struct target_facts *facts, struct partitioning total)
{
    for (size_t i = 0; i < facts->n_verdicts; i++) {
        const struct partition_verdict *entry = &facts->verdicts[i];

        if (entry->partitions == total.n_partitions &&
            (uint64_t)total.n_supported * 100 > (uint64_t)entry->above_percent * total.n_nodes)
            return entry->is_certain ? VERDICT_YES : VERDICT_MAYBE;
    }
    return VERDICT_NO;
}

struct partitioning estimate_partitions(struct arena *arena, const struct evaluation *evaluation,
                                        struct partitioning *if_static)
{
    struct partitioning total = {0};

    *if_static = total;
    for (size_t i = 0; i < evaluation->n_graphs; i++) {
        struct readers readers = list_readers(arena, evaluation, evaluation->graphs[i]);

        partition_graph(arena, &readers, false, &total);
        partition_graph(arena, &readers, true, if_static);
    }
    total.verdict = verdict_on(evaluation->facts, total);
    if_static->verdict = verdict_on(evaluation->facts, *if_static);
    return total;
}
