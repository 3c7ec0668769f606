#include "diff/match.h"

#include "diff/elements.h"

enum {
    SCORE_OF_INPUT = 4,
    SCORE_OF_NAME = 3,
    MOST_READERS = 32, /* Of one input, that are weighed as a node's counterpart. */
    MOST_INPUTS = 16,  /* Of one node, that are weighed. */
};

/* By name id: the node and the value of that name in the graph being matched. */
struct name_index {
    const struct node *node;
    const struct value *value;
};

struct matching *matching_new(struct arena *arena, const struct model *a, const struct model *b)
{
    struct matching *matching = NEW(arena, struct matching);

    model_read_node_names(a);
    model_read_node_names(b);
    *matching = (struct matching){
        .a = a,
        .b = b,
        .node_in_b = NEW_ARRAY(arena, const struct node *, a->n_nodes),
        .node_in_a = NEW_ARRAY(arena, const struct node *, b->n_nodes),
        .value_in_b = NEW_ARRAY(arena, const struct value *, a->n_values),
        .value_in_a = NEW_ARRAY(arena, const struct value *, b->n_values),
        .names_in_a = NEW_ARRAY(arena, struct name_index, a->names.count),
        .names_in_b = NEW_ARRAY(arena, struct name_index, b->names.count),
        .first_free_use = NEW_ARRAY(arena, uint32_t, b->n_values),
    };
    return matching;
}

static void index_graph(struct name_index *index, const struct graph *graph)
{
    for (uint32_t i = graph->n_nodes; i-- > 0;)
        index[node_name(graph->nodes[i])->id].node = graph->nodes[i];
    for (uint32_t i = graph->n_values; i-- > 0;)
        index[graph->values[i]->name->id].value = graph->values[i];
}

/* One graph, as seen from the other model. */
struct side {
    const struct model *model;
    const struct graph *graph;
    const struct name_index *index;
};

static struct name_index look_up(const struct side *side, const struct name *name)
{
    const struct name *own = name->length ? names_find(&side->model->names, name->text) : NULL;
    struct name_index entry = {0};

    if (own)
        entry = side->index[own->id];
    if (entry.node && entry.node->graph != side->graph)
        entry.node = NULL;
    if (entry.value && entry.value->graph != side->graph)
        entry.value = NULL;
    return entry;
}

static bool is_same_operator(const struct node *a, const struct node *b)
{
    return names_agree(a->op->type, b->op->type) &&
           (names_agree(a->op->domain, b->op->domain) ||
            (a->op->signature && b->op->signature &&
             a->op->signature->domain == b->op->signature->domain));
}

/* The node of the same operator that has its first output's name, or else its own. */
static const struct node *namesake(const struct side *side, const struct node *node)
{
    const struct value *output =
        node->n_outputs ? look_up(side, node_output_name(node, 0)).value : NULL;

    if (output && output->producer && is_same_operator(node, output->producer))
        return output->producer;

    const struct node *named = look_up(side, node_name(node)).node;
    return named && is_same_operator(node, named) ? named : NULL;
}

static void pair_values(struct matching *matching, const struct value *a, const struct value *b)
{
    if (!a || !b || matching->value_in_b[a->id] || matching->value_in_a[b->id])
        return;
    matching->value_in_b[a->id] = b;
    matching->value_in_a[b->id] = a;
}

static void pair_nodes(struct matching *matching, const struct node *a, const struct node *b)
{
    if (!b || matching->node_in_b[a->id] || matching->node_in_a[b->id])
        return;
    matching->node_in_b[a->id] = b;
    matching->node_in_a[b->id] = a;
    for (uint32_t i = 0; i < a->n_outputs; i++)
        pair_values(matching, a->outputs[i], node_output(b, i));
}

/* Constants read nothing to be known by, so they follow their readers. */
static void pair_constants(struct matching *matching, const struct node *a, const struct node *b)
{
    for (uint32_t i = 0; i < MIN(a->n_inputs, b->n_inputs); i++) {
        const struct value *x = a->inputs[i], *y = b->inputs[i];

        if (!x || !y || x->graph != a->graph || y->graph != b->graph)
            continue;
        if (x->extra->initializer && y->extra->initializer)
            pair_values(matching, x, y);
        else if (x->producer && y->producer && !x->producer->n_inputs &&
                 is_same_operator(x->producer, y->producer))
            pair_nodes(matching, x->producer, y->producer);
    }
}

struct search {
    struct matching *matching;
    const struct side *side_a;
    const struct node *node, *namesake, *best;
    int best_score;
};

static void weigh(struct search *search, const struct node *candidate)
{
    const struct node *node = search->node;
    int score = candidate == search->namesake ? SCORE_OF_NAME : 0;

    if (search->matching->node_in_a[candidate->id] || !is_same_operator(node, candidate))
        return;
    for (uint32_t i = 0; i < MIN(MIN(node->n_inputs, candidate->n_inputs), MOST_INPUTS); i++)
        if (node->inputs[i] && candidate->inputs[i] &&
            search->matching->value_in_b[node->inputs[i]->id] == candidate->inputs[i])
            score += SCORE_OF_INPUT;
    /* A node that was taken out must not claim one that has a counterpart by name. */
    if (score > search->best_score && (search->namesake || !namesake(search->side_a, candidate))) {
        search->best = candidate;
        search->best_score = score;
    }
}

static void weigh_readers(struct search *search, const struct value *value,
                          const struct graph *graph)
{
    const struct matching *matching = search->matching;
    uint32_t *first = &matching->first_free_use[value->id];

    while (*first < value->n_uses && matching->node_in_a[value->uses[*first].node->id])
        ++*first;
    for (uint32_t i = *first; i < MIN(value->n_uses, *first + MOST_READERS); i++)
        if (value->uses[i].node->graph == graph)
            weigh(search, value->uses[i].node);
}

/* The counterpart of a value or, past a node that was taken out, of what that node read. */
static const struct value *nearest_in_b(const struct matching *matching, const struct value *value)
{
    const struct value *own = value ? matching->value_in_b[value->id] : NULL;

    if (own || !value || !value->producer)
        return own;
    value = node_input(value->producer, 0);
    return value ? matching->value_in_b[value->id] : NULL;
}

/* With no names or weights to go by: the same operator, one node nearer or further on. */
static const struct node *find_displaced(const struct search *search, const struct graph *graph)
{
    const struct value *input = nearest_in_b(search->matching, node_input(search->node, 0));

    for (int step = 0; step < 2 && input && input->n_uses; step++) {
        const struct node *reader = input->uses[input->n_uses - 1].node;

        if (reader->graph != graph || search->matching->node_in_a[reader->id])
            return NULL;
        if (is_same_operator(search->node, reader) && !namesake(search->side_a, reader))
            return reader;
        input = node_output(reader, 0);
    }
    return NULL;
}

static void match_node(struct matching *matching, const struct side *a, const struct side *b,
                       const struct node *node)
{
    struct search search = {matching, a, node, namesake(b, node), NULL, 0};

    if (search.namesake)
        weigh(&search, search.namesake);
    for (uint32_t i = 0; i < MIN(node->n_inputs, MOST_INPUTS); i++)
        if (node->inputs[i] && matching->value_in_b[node->inputs[i]->id])
            weigh_readers(&search, matching->value_in_b[node->inputs[i]->id], b->graph);
    /* A name alone counts only at the end, when nothing has a better claim. */
    if (search.best_score < SCORE_OF_INPUT)
        search.best = find_displaced(&search, b->graph);
    if (search.best) {
        pair_nodes(matching, node, search.best);
        pair_constants(matching, node, search.best);
    }
}

static void match_sources(struct matching *matching, const struct graph *a, const struct side *b)
{
    bool is_main = a == matching->a->graph;

    /* Only the main graph's inputs are fed by name. */
    for (uint32_t i = 0; !is_main && i < MIN(a->n_inputs, b->graph->n_inputs); i++)
        pair_values(matching, a->inputs[i].value, b->graph->inputs[i].value);
    for (uint32_t i = 0; i < a->n_values; i++) {
        const struct value *same =
            a->values[i]->producer ? NULL : look_up(b, a->values[i]->name).value;

        if (same && !same->producer)
            pair_values(matching, a->values[i], same);
    }
    /* Where a name is defined twice, it leads only to the first. */
    for (uint32_t i = 0; i < MIN(a->n_values, b->graph->n_values); i++) {
        const struct value *x = a->values[i], *y = b->graph->values[i];

        if (!x->producer && !y->producer && names_agree(x->name, y->name))
            pair_values(matching, x, y);
    }
    for (uint32_t i = 0; is_main && i < MIN(a->n_inputs, b->graph->n_inputs); i++) {
        const struct value *x = a->inputs[i].value, *y = b->graph->inputs[i].value;

        if (x && y && !x->extra->initializer && !y->extra->initializer)
            pair_values(matching, x, y);
    }
}

/* Such a node is known only by its place. */
static bool is_nameless(const struct node *node)
{
    return !node_name(node)->length && !node_output(node, 0);
}

void match_graphs(struct matching *matching, const struct graph *a, const struct graph *b)
{
    struct side side_a = {matching->a, a, matching->names_in_a};
    struct side side_b = {matching->b, b, matching->names_in_b};

    index_graph(matching->names_in_a, a);
    index_graph(matching->names_in_b, b);
    match_sources(matching, a, &side_b);
    for (uint32_t i = 0; i < a->n_nodes; i++)
        if (a->order[i]->n_inputs)
            match_node(matching, &side_a, &side_b, a->order[i]);
    for (uint32_t i = 0; i < a->n_nodes; i++)
        if (!matching->node_in_b[a->nodes[i]->id])
            pair_nodes(matching, a->nodes[i], namesake(&side_b, a->nodes[i]));
    for (uint32_t i = 0; i < MIN(a->n_nodes, b->n_nodes); i++)
        if (is_nameless(a->nodes[i]) && is_nameless(b->nodes[i]) &&
            is_same_operator(a->nodes[i], b->nodes[i]))
            pair_nodes(matching, a->nodes[i], b->nodes[i]);
    /* Where one operator replaced another, those who read the result have not changed. */
    for (uint32_t i = 0; i < a->n_values; i++)
        if (!matching->value_in_b[a->values[i]->id])
            pair_values(matching, a->values[i], look_up(&side_b, a->values[i]->name).value);
}
