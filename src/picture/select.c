/* Choosing the nodes of a picture. */
#include "picture/picture.h"

/* A mask that every layer reads would bring the whole model into any neighbourhood. */
enum { MOST_NEIGHBOURS = 6, MOST_AROUND = 150 };

const struct findings *findings_at(const struct placed_findings *placed, uint32_t id)
{
    static const struct findings none;

    return placed->lists && placed->lists[id] ? placed->lists[id] : &none;
}

struct findings *findings_place(struct arena *arena, struct placed_findings *placed, uint32_t id)
{
    if (!placed->lists)
        placed->lists = NEW_ARRAY(arena, struct findings *, placed->n_ids);
    if (!placed->lists[id])
        placed->lists[id] = NEW(arena, struct findings);
    return placed->lists[id];
}

const struct node *picture_node_of(const struct value *value)
{
    return value->producer ? value->producer : value->n_uses ? value->uses[0].node : NULL;
}

static const struct value *subject_of(const struct picture *picture, const struct finding *finding)
{
    return finding->n_tensors ? model_find_value(picture->model, finding->tensors[0]->text) : NULL;
}

const struct node *picture_node_at(const struct picture *picture, const struct finding *finding)
{
    const struct call_site *call = finding->called_from;
    const struct value *value = subject_of(picture, finding);

    while (call && call->outer)
        call = call->outer;
    if (call || finding->node)
        return call ? call->node : finding->node;
    return value ? picture_node_of(value) : NULL;
}

static struct findings *home_of(struct picture *picture, const struct finding *finding)
{
    const struct value *value = finding->node ? NULL : subject_of(picture, finding);
    const struct node *node = picture_node_at(picture, finding);

    if (value && (value->extra->output || (value->extra->input && !value->extra->initializer)))
        return findings_place(picture->arena, &picture->at_value, value->id);
    return node ? findings_place(picture->arena, &picture->at_node, node->id) : &picture->elsewhere;
}

struct picture *picture_new(const struct inference *inference, const struct findings *findings)
{
    struct arena *arena = inference->arena;
    const struct model *model = inference->model;
    struct picture *picture = NEW(arena, struct picture);

    *picture = (struct picture){
        .arena = arena,
        .scratch = arena_scratch(arena),
        .type_texts = NEW(arena, struct type_texts),
        .model = model,
        .inference = inference,
        .is_shown = NEW_ARRAY(arena, bool, model->n_nodes),
        .is_centre = NEW_ARRAY(arena, bool, model->n_nodes),
        .at_node.n_ids = model->n_nodes,
        .at_value.n_ids = model->n_values,
    };
    picture->type_texts->keys.arena = arena;
    for (size_t i = 0; i < findings->count; i++) {
        struct findings *home = home_of(picture, findings->items[i]);

        *PUSH(arena, home->items, home->count) = findings->items[i];
    }
    return picture;
}

bool picture_is_constant(const struct picture *picture, const struct value *value)
{
    const struct node *node = value->producer;

    if (!node)
        return value_is_stored(value);
    return node_is(node, "Constant") && !value->is_returned && !picture->is_centre[node->id] &&
           !findings_at(&picture->at_node, node->id)->count;
}

void picture_show_all(struct picture *picture)
{
    for (uint32_t g = 0; g < picture->model->n_graphs; g++) {
        const struct graph *graph = picture->model->graphs[g];

        for (uint32_t i = 0; i < graph->n_nodes; i++) {
            const struct node *node = graph->nodes[i];
            const struct value *output = node_output(node, 0);

            picture->is_shown[node->id] =
                findings_at(&picture->at_node, node->id)->count ||
                (!graph->function && !(output && picture_is_constant(picture, output)));
        }
    }
}

struct search {
    struct picture *picture;
    const struct node *queue[MOST_AROUND];
    size_t count;
};

static void reach(struct search *search, const struct node *node)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->queue[i] == node)
            return;
    if (search->count < MOST_AROUND) {
        search->queue[search->count++] = node;
        search->picture->is_shown[node->id] = true;
    }
}

static void reach_producers(struct search *search, const struct node *node)
{
    for (uint32_t slot = 0, count = 0; slot < node->n_inputs && count < MOST_NEIGHBOURS; slot++) {
        const struct value *value = node->inputs[slot];

        if (value && value->producer && !picture_is_constant(search->picture, value)) {
            reach(search, value->producer);
            count++;
        }
    }
}

static void reach_readers(struct search *search, const struct node *node)
{
    for (uint32_t slot = 0, count = 0; slot < node->n_outputs; slot++) {
        const struct value *value = node->outputs[slot];

        for (uint32_t i = 0; value && i < value->n_uses && count < MOST_NEIGHBOURS; i++, count++)
            reach(search, value->uses[i].node);
        if (value && value->extra->output && node->graph->owner)
            reach(search, node->graph->owner);
    }
}

static void spread(struct picture *picture, const struct node *start, int radius,
                   void (*step)(struct search *search, const struct node *node))
{
    struct search search = {.picture = picture};

    reach(&search, start);
    for (size_t next = 0; radius > 0 && next < search.count; radius--)
        for (size_t end = search.count; next < end; next++)
            step(&search, search.queue[next]);
}

/* What leads to the node and what follows from it, without their other branches. */
void picture_show_around(struct picture *picture, const struct node *node, int radius)
{
    picture->is_centre[node->id] = true;
    spread(picture, node, radius, reach_producers);
    spread(picture, node, radius, reach_readers);
}
