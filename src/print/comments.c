#include "print/comments.h"

#include "format/text/map.h"

#include <stdlib.h>

struct anchor {
    uint32_t line, column;
    const struct name *key;
};

struct comments {
    struct names keys;
    struct anchor *anchors;
    const struct text_comment *items;
    uint32_t n_anchors, n_items, n_leading;
    /* Lists of items, counted from 1 and ended by 0. */
    uint32_t *first_of_key, *next;
    bool *is_taken;
};

/* Names outlive a rewrite, where positions do not. */
static const char *key_text(struct arena *arena, const struct graph *graph, const struct name *name,
                            bool is_node)
{
    return arena_printf(arena, "%d %s %s", is_node,
                        graph->function ? graph->function->name->text : "", name->text);
}

static void add_anchor(struct comments *comments, const struct model *model,
                       const struct graph *graph, struct span span, const struct name *name,
                       bool is_node)
{
    const char *key = key_text(model->arena, graph, name, is_node);
    struct text_range range;

    if (text_locate(model->text, span, &range))
        *PUSH(model->arena, comments->anchors, comments->n_anchors) =
            (struct anchor){range.line, range.column, names_intern_text(&comments->keys, key)};
}

static void add_anchors(struct comments *comments, const struct model *model,
                        const struct graph *graph)
{
    const struct declaration *lists[] = {graph->inputs, graph->outputs, graph->value_infos};
    const uint32_t counts[] = {graph->n_inputs, graph->n_outputs, graph->n_value_infos};

    for (size_t i = 0; i < ARRAY_LEN(lists); i++)
        for (uint32_t j = 0; j < counts[i]; j++)
            add_anchor(comments, model, graph, lists[i][j].span, lists[i][j].name, false);
    for (uint32_t i = 0; i < graph->n_initializers; i++)
        add_anchor(comments, model, graph, graph->initializers[i]->span,
                   graph->initializers[i]->name, false);
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->nodes[i];

        add_anchor(comments, model, graph, node->span,
                   node->n_outputs ? node_output_name(node, 0) : node_name(node), true);
    }
}

static int compare_anchors(const void *first, const void *second)
{
    const struct anchor *a = first, *b = second;

    return a->line != b->line ? (a->line < b->line ? -1 : 1)
                              : (a->column > b->column) - (a->column < b->column);
}

struct comments *comments_gather(const struct model *model)
{
    struct arena *arena = model->arena;
    struct text_range main_graph;

    if (!model->text || !model->text->n_comments ||
        !text_locate(model->text, model->graph->span, &main_graph))
        return NULL;

    struct comments *comments = NEW(arena, struct comments);
    *comments = (struct comments){.keys = {.arena = arena},
                                  .items = model->text->comments,
                                  .n_items = model->text->n_comments};
    comments->anchors = arena_enlarge(arena, NULL, 0, sizeof *comments->anchors, false);
    for (uint32_t i = 0; i < model->n_graphs; i++)
        add_anchors(comments, model, model->graphs[i]);
    qsort(comments->anchors, comments->n_anchors, sizeof *comments->anchors, compare_anchors);
    comments->first_of_key = NEW_ARRAY(arena, uint32_t, comments->keys.count);
    comments->next = NEW_ARRAY(arena, uint32_t, comments->n_items);
    comments->is_taken = NEW_ARRAY(arena, bool, comments->n_items);

    /* Backwards, so that each list comes out in order. */
    for (uint32_t i = comments->n_items, anchor = comments->n_anchors; i-- > 0;) {
        while (anchor > 0 && comments->anchors[anchor - 1].line >= comments->items[i].line)
            anchor--;
        if (comments->items[i].line < main_graph.line) {
            comments->n_leading++;
        } else if (anchor < comments->n_anchors) {
            uint32_t *first = &comments->first_of_key[comments->anchors[anchor].key->id];

            comments->next[i] = *first;
            *first = i + 1;
        }
    }
    return comments;
}

static void print_untaken(struct comments *comments, uint32_t count, FILE *out)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!comments->is_taken[i])
            fprintf(out, "%s\n", comments->items[i].text);
        comments->is_taken[i] = true;
    }
}

void comments_print_leading(struct comments *comments, FILE *out)
{
    if (comments)
        print_untaken(comments, comments->n_leading, out);
}

void comments_print_rest(struct comments *comments, FILE *out)
{
    if (comments)
        print_untaken(comments, comments->n_items, out);
}

const char *comments_take(struct comments *comments, const struct graph *graph,
                          const struct name *name, bool is_node)
{
    const struct name *key =
        comments ? names_find(&comments->keys, key_text(comments->keys.arena, graph, name, is_node))
                 : NULL;

    if (!key || !comments->first_of_key[key->id])
        return NULL;

    uint32_t item = comments->first_of_key[key->id] - 1;
    comments->first_of_key[key->id] = comments->next[item];
    comments->is_taken[item] = true;
    return comments->items[item].text;
}
