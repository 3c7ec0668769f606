/* Names for nodes and graphs that lack one or share one. */
#include "fix/repairs.h"

static void name_node(struct fixer *fixer, const struct node *node)
{
    const char *wanted = node_name(node)->length ? node_name(node)->text
                                                 : arena_printf(fixer->arena, "%s_%" PRIu32,
                                                                node->op->type->text, node->index);

    if (!edit_now(fixer->edit, node))
        return;

    const struct name *name = edit_fresh_name(fixer->edit, wanted);
    edit_set_name(fixer->edit, node, name);
    fixer_log(fixer, "%s %s %s'%s'", node_name(node)->length ? "renamed" : "named",
              node_label(fixer->arena, node), node_name(node)->length ? "to " : "", name->text);
}

void make_names_unique(struct fixer *fixer, const struct graph *graph)
{
    struct names seen = {.arena = fixer->arena};

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (!node_name(node)->length ||
            !names_add(&seen, node_name(node)->text, node_name(node)->length))
            name_node(fixer, node);
    }
}

static void mend_clash(struct fixer *fixer, const struct finding *finding)
{
    if (fixer_first_visit(fixer, finding->node->graph))
        make_names_unique(fixer, finding->node->graph);
}

static void name_graph(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = finding->subject.graph;
    const struct name *name =
        edit_fresh_name(fixer->edit, graph->owner ? "subgraph" : "main_graph");

    edit_name_graph(fixer->edit, graph, name);
    fixer_log(fixer, "named %s '%s'", scope_label(fixer->arena, graph), name->text);
}

const struct repair repair_duplicate_node_name = {NULL, mend_clash, false};
const struct repair repair_unnamed_graph = {NULL, name_graph, false};
