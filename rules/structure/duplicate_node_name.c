#include "fix/repairs.h"

static void report(struct lint *lint, const struct node *first, const struct node *second,
                   uint32_t count)
{
    struct finding *finding = lint_report(
        lint, at_node(second), "%u nodes are named '%s': %s at position %u%s %s at %u%s", count,
        node_name(second)->text, first->op->type->text, first->index, count > 2 ? "," : " and",
        second->op->type->text, second->index, count > 2 ? " and more" : "");

    if (second->n_outputs)
        finding_tensor(finding, node_output_name(second, 0));
    if (first->n_outputs)
        finding_tensor(finding, node_output_name(first, 0));
}

struct clash {
    const struct node *first, *second;
    uint32_t count;
};

/* ONNX Runtime turns Constant nodes into initializers. */
static bool needs_own_name(const struct node *node)
{
    return !name_is(node->op->type, "Constant") && node_name_hash(node);
}

/* This spares nearly every graph the reading of its names. */
static bool hashes_repeat(struct arena *arena, const struct graph *graph)
{
    size_t size = 4;
    bool repeats = false;

    while (size < (size_t)graph->n_nodes * 3 / 2)
        size *= 2;

    uint32_t *seen = NEW_ARRAY(arena, uint32_t, size); /* Positions, from 1. */
    for (uint32_t i = 0; i < graph->n_nodes && !repeats; i++) {
        const struct node *node = graph->nodes[i];
        uint32_t hash = node_name_hash(node), at = hash;

        if (!needs_own_name(node))
            continue;
        for (; seen[at &= (uint32_t)size - 1]; at++) {
            const struct node *earlier = graph->nodes[seen[at] - 1];

            repeats |= node_name_hash(earlier) == hash && node_name(earlier) == node_name(node);
        }
        seen[at] = i + 1;
    }
    arena_give_back(arena, seen, size * sizeof *seen);
    return repeats;
}

/* It renames the nodes of functions. */
static void check_graph(struct lint *lint, const struct graph *graph)
{
    struct names names = {.arena = lint->arena};
    struct clash *clashes = NULL; /* By id in `names`. */
    size_t n_clashes = 0;

    if (graph->function || !hashes_repeat(lint->arena, graph))
        return;
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (!needs_own_name(node))
            continue;

        uint32_t id = names_intern(&names, &node_name(node)->id, sizeof(uint32_t))->id;
        struct clash *clash = ITEM_FOR_ID(lint->arena, clashes, n_clashes, id);
        if (clash->count < 2)
            *(clash->count ? &clash->second : &clash->first) = node;
        clash->count++;
    }
    for (size_t i = 0; i < n_clashes; i++)
        if (clashes[i].second)
            report(lint, clashes[i].first, clashes[i].second, clashes[i].count);
}

const struct rule rule_duplicate_node_name = {
    .name = "duplicate-node-name",
    .severity = SEVERITY_ERROR,
    .summary = "Two nodes of a graph have the same name.",
    .why = "ONNX Runtime refuses the model, although onnx.checker passes it.",
    .help = "Rename all but one, or leave them unnamed. ONNX Runtime refuses the model as it is.",
    .example = "<ir_version: 10, opset_import: [\"\" : 21]>\n"
               "g (float[2] x) => (float[2] y) {\n"
               "    [layer] t = Neg(x)\n"
               "    [layer] y = Relu(t)\n"
               "}\n",
    .check_graph = check_graph,
    .repair = &repair_duplicate_node_name,
};
