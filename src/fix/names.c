/* Names for nodes and graphs that lack one or share one, and names that are safe as paths. */
#include "fix/fixer.h"
#include "format/visit.h"

#include <ctype.h>

static void name_node(struct fixer *fixer, const struct node *node)
{
    const char *wanted = node->name->length ? node->name->text
                                            : arena_printf(fixer->arena, "%s_%" PRIu32,
                                                           node->op_type->text, node->index);

    /* A node that is claimed may be about to go. If it stays, a later round comes back to it. */
    if (!fixer_claim(fixer, node->span))
        return;

    const struct name *name = fixer_fresh_name(fixer, wanted);
    splice_set(fixer->splice, node->span, NODE_NAME, name);
    fixer_log(fixer, "%s %s %s'%s'", node->name->length ? "renamed" : "named",
              node_label(fixer->arena, node), node->name->length ? "to " : "", name->text);
}

/* The first node of each name keeps it. */
static void make_names_unique(struct fixer *fixer, const struct graph *graph)
{
    struct names seen = {.arena = fixer->arena};

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        if (!node->name->length || !names_add(&seen, node->name->text, node->name->length))
            name_node(fixer, node);
    }
}

static void mend_clash(struct fixer *fixer, const struct finding *finding)
{
    if (fixer_first_visit(fixer, finding->node->graph))
        make_names_unique(fixer, finding->node->graph);
}

void name_nodes(struct fixer *fixer)
{
    fixer->repair = "name-nodes";
    for (uint32_t i = 0; fixer->request->names_nodes && i < fixer->model->n_graphs; i++)
        make_names_unique(fixer, fixer->model->graphs[i]);
}

static bool is_at_graph(struct lint *lint, const struct finding *finding)
{
    const struct site *site = site_of(lint, finding);

    return site && site->role == SITE_GRAPH;
}

static void name_graph(struct fixer *fixer, const struct finding *finding)
{
    const struct graph *graph = site_of(fixer->lint, finding)->graph;
    const struct name *name = fixer_fresh_name(fixer, graph->owner ? "subgraph" : "main_graph");

    splice_set(fixer->splice, graph->span, GRAPH_NAME, name);
    fixer_log(fixer, "named %s '%s'", scope_label(fixer->arena, graph), name->text);
}

const struct repair name_repairs[] = {
    {"duplicate-node-name", NULL, mend_clash},
    {"unnamed-graph", is_at_graph, name_graph},
    {0},
};

struct renamer {
    struct fixer *fixer;
    struct names old;
    const struct name **fresh; /* By id in `old`. */
    size_t count;
};

/* NULL if the name is safe as it is. A dot is, except at the start or beside another. */
static const char *safe_spelling(struct arena *arena, const uint8_t *name, size_t length)
{
    char *text = NULL;

    for (size_t i = 0; i < length; i++) {
        if (isalnum(name[i]) || name[i] == '_' ||
            (i && (name[i] == '-' || (name[i] == '.' && name[i - 1] != '.'))))
            continue;
        text = text ? text : arena_strndup(arena, (const char *)name, length);
        text[i] = '_';
    }
    return text;
}

static bool rename_field(const struct visit *visit, void *data)
{
    struct renamer *renamer = data;
    struct fixer *fixer = renamer->fixer;
    struct span body = visit->field.body;

    if (!visit_holds_name(visit))
        return true;

    const uint8_t *bytes = window_bytes(visit->window, body);
    const char *safe = safe_spelling(fixer->arena, bytes, body.length);
    if (!safe)
        return true;

    const struct name *old = names_intern(&renamer->old, bytes, body.length);
    if (old->id == renamer->count) {
        *PUSH(fixer->arena, renamer->fresh, renamer->count) = fixer_fresh_name(fixer, safe);
        fixer_log(fixer, "renamed '%s' to '%s'", old->text, renamer->fresh[old->id]->text);
    }
    splice_replace(fixer->splice, body, renamer->fresh[old->id]);
    return true;
}

void make_names_safe(struct fixer *fixer)
{
    struct renamer renamer = {.fixer = fixer, .old = {.arena = fixer->arena}};

    fixer->repair = "safe-names";
    if (fixer->request->makes_names_safe)
        visit_model(fixer->model->window,
                    (struct visitor){.enter = rename_field, .data = &renamer});
}
