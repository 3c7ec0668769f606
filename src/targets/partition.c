#include "targets/partition.h"

/*
 * Nodes are visited as their producers finish. In each round, supported nodes join one group, and
 * an unsupported node that reads from the group waits for the next round.
 */
struct rounds {
    const uint8_t *placements;
    bool as_if_static;
    uint32_t round;        /* From 1. */
    uint32_t *n_waiting;   /* By node index: inputs that are not made yet. */
    uint32_t *reads_round; /* By node index: the latest round whose group it reads from. */
    const struct node **ready, **put_off;
    size_t n_ready, n_put_off;
};

static void each_reader(struct rounds *rounds, const struct node *node, bool is_in_group,
                        void (*visit)(struct rounds *, const struct node *, bool))
{
    for (uint32_t slot = 0; slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];

        for (uint32_t i = 0; value && i < value->n_uses; i++) {
            const struct node *reader = enclosing_node(node->graph, value->uses[i].node);

            if (reader && rounds->placements[reader->id] != PLACED_FOLDED)
                visit(rounds, reader, is_in_group);
        }
    }
}

static void add_wait(struct rounds *rounds, const struct node *reader, bool reads_group)
{
    (void)reads_group;
    rounds->n_waiting[reader->index]++;
}

static void end_wait(struct rounds *rounds, const struct node *reader, bool reads_group)
{
    if (reads_group)
        rounds->reads_round[reader->index] = rounds->round;
    if (!--rounds->n_waiting[reader->index])
        rounds->ready[rounds->n_ready++] = reader;
}

static void run_round(struct rounds *rounds, struct partitioning *total)
{
    uint32_t n_in_group = 0;

    for (size_t i = 0; i < rounds->n_ready; i++) {
        const struct node *node = rounds->ready[i];
        enum placement placement = rounds->placements[node->id];
        bool reads_group = rounds->reads_round[node->index] == rounds->round;
        bool is_supported = placement == PLACED_ON_TARGET ||
                            (placement == PLACED_IF_STATIC && rounds->as_if_static);

        if (!is_supported && placement != PLACED_MERGED && reads_group) {
            rounds->put_off[rounds->n_put_off++] = node;
            continue;
        }
        n_in_group += is_supported;
        total->n_nodes += placement != PLACED_MERGED;
        each_reader(rounds, node, is_supported || reads_group, end_wait);
    }
    total->n_supported += n_in_group;
    total->n_partitions += n_in_group > 0;
}

static void partition_graph(struct arena *arena, const struct graph *graph, struct rounds rounds,
                            struct partitioning *total)
{
    rounds.n_waiting = NEW_ARRAY(arena, uint32_t, graph->n_nodes);
    rounds.reads_round = NEW_ARRAY(arena, uint32_t, graph->n_nodes);
    rounds.ready = NEW_ARRAY(arena, const struct node *, graph->n_nodes);
    rounds.put_off = NEW_ARRAY(arena, const struct node *, graph->n_nodes);

    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (rounds.placements[graph->nodes[i]->id] != PLACED_FOLDED)
            each_reader(&rounds, graph->nodes[i], false, add_wait);
    for (uint32_t i = 0; i < graph->n_nodes; i++)
        if (rounds.placements[graph->nodes[i]->id] != PLACED_FOLDED && !rounds.n_waiting[i])
            rounds.ready[rounds.n_ready++] = graph->nodes[i];
    for (rounds.round = 1; rounds.n_ready; rounds.round++) {
        run_round(&rounds, total);
        memcpy(rounds.ready, rounds.put_off, rounds.n_put_off * sizeof *rounds.ready);
        rounds.n_ready = rounds.n_put_off;
        rounds.n_put_off = 0;
    }
}

struct partitioning estimate_partitions(struct arena *arena, const struct evaluation *evaluation,
                                        bool as_if_static)
{
    const struct target_facts *facts = evaluation->facts;
    struct rounds rounds = {.placements = evaluation->placements, .as_if_static = as_if_static};
    struct partitioning total = {0};

    for (size_t i = 0; i < evaluation->n_graphs; i++)
        partition_graph(arena, evaluation->graphs[i], rounds, &total);
    for (size_t i = 0; i < facts->n_verdicts && !total.verdict; i++) {
        const struct partition_verdict *entry = &facts->verdicts[i];

        if (entry->partitions == total.n_partitions &&
            (uint64_t)total.n_supported * 100 > (uint64_t)entry->above_percent * total.n_nodes)
            total.verdict = entry->is_certain ? VERDICT_YES : VERDICT_MAYBE;
    }
    return total;
}
