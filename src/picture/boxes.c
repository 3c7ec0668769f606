/* The boxes and arrows of the nodes that were chosen. */
#include "picture/picture.h"

#include "base/buffer.h"
#include "base/rows.h"
#include "base/unicode.h"
#include "lint/rule.h"

enum { MOST_DETAILS = 8, MOST_ELEMENTS = 8, MOST_REALS = 4, LONGEST_DETAIL = 48 };

/* One pass over the model makes the boxes, and another the arrows. */
struct drawing {
    const struct picture *picture;
    struct arena *arena; /* For one node. */
    bool is_of_arrows;
    cJSON *rows;
    uint32_t graph, node; /* Where the next step is. */
    bool *has_box;        /* By value id: an input that has been drawn. */
};

static const char *node_id(const struct drawing *drawing, const struct node *node)
{
    char digits[INT_TEXT_BYTES];

    return text_joined(drawing->arena, WORDS("n", int_text(digits, node->id)));
}

void picture_add_findings(cJSON *object, const struct findings *findings)
{
    cJSON *list = json_get(object, "findings");

    list = list || !findings->count ? list : json_add_array(object, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        cJSON *entry = json_add_object(list, NULL);

        json_add_text(entry, "rule", findings->items[i]->rule->name);
        json_add_text(entry, "severity", severity_name(findings->items[i]->severity));
        json_add_text(entry, "message", findings->items[i]->message);
    }
}

static cJSON *add_box(struct drawing *drawing, const char *id, const char *kind, const char *name,
                      const struct graph *graph)
{
    cJSON *box = json_add_object(drawing->rows, NULL);

    json_add_text(box, "id", id);
    json_add_text(box, "kind", kind);
    json_add_text(box, "name", name);
    json_add_text(box, "graph", graph_path(drawing->arena, graph));
    return box;
}

/* Many tensors have one type, and wording it is slow. */
static const char *type_of(const struct picture *picture, const struct value *value)
{
    const struct fact *fact = inference_fact(picture->inference, value);
    struct type_texts *known = picture->type_texts;
    int64_t key[1 + 2 * MOST_ELEMENTS] = {fact->dtype}, *end = key + 1;

    if (fact->kind != TYPE_TENSOR || fact->rank < 0 || fact->rank > MOST_ELEMENTS)
        return inference_text(picture->inference, value);
    for (int i = 0; i < fact->rank; i++) {
        *end++ = fact->dims[i].expr;
        *end++ = fact->dims[i].constant;
    }

    uint32_t id = names_intern(&known->keys, key, (size_t)(end - key) * sizeof *key)->id;
    if (id == known->count)
        *PUSH(picture->arena, known->texts, known->count) =
            inference_text(picture->inference, value);
    return known->texts[id];
}

void picture_add_edge(const struct picture *picture, cJSON *edges, const char *from, const char *to,
                      const struct value *value)
{
    cJSON *edge = json_add_object(edges, NULL);

    if (rows_are_only_counted(edges))
        return;
    json_add_text(edge, "from", from);
    json_add_text(edge, "to", to);
    json_add_text(edge, "tensor", value->name->text);
    json_add_text(edge, "type", type_of(picture, value));
}

/* The box that a value comes from, drawn now if it is an input. NULL if it is out of the picture.
 */
static const char *source_of(struct drawing *drawing, const struct value *value)
{
    if (value->producer)
        return drawing->picture->is_shown[value->producer->id] ? node_id(drawing, value->producer)
                                                               : NULL;

    const char *id = arena_printf(drawing->arena, "i%" PRIu32, value->id);
    if (!drawing->is_of_arrows && !drawing->has_box[value->id])
        picture_add_findings(add_box(drawing, id, value->is_undefined ? "undefined" : "input",
                                     value->name->text, value->graph),
                             findings_at(&drawing->picture->at_value, value->id));
    drawing->has_box[value->id] = true;
    return id;
}

/* NULL for what is too large to show. */
static const char *attr_text(struct arena *arena, const struct attr *attr)
{
    if (attr->reference)
        return arena_printf(arena, "@%s", attr->reference->text);
    if (attr_is_in_file(attr))
        return NULL;
    if (attr->type == ATTR_INTS)
        return text_of_ints(arena, attr->ints, attr->count);
    if (!attr->count)
        return NULL;
    if (attr->type == ATTR_INT)
        return arena_strdup(arena, int_text((char[INT_TEXT_BYTES]){0}, attr->ints[0]));
    if (attr->type == ATTR_FLOAT)
        return arena_printf(arena, "%g", attr->floats[0]);
    return attr->type == ATTR_STRING ? attr->strings[0]->text : NULL;
}

static const char *constant_text(const struct drawing *drawing, const struct value *value)
{
    const struct fact *fact = inference_fact(drawing->picture->inference, value);
    struct buffer text = {.arena = drawing->arena};
    size_t count = 0;
    bool is_small = fact->rank == 0 || (fact->rank == 1 && dim_is_const(fact->dims[0]) &&
                                        fact->dims[0].constant <= MOST_ELEMENTS);
    const struct dim *integers = is_small ? fact_elements(fact, &count) : NULL;
    const double *reals = is_small && !integers ? fact_reals(drawing->arena, fact, &count) : NULL;

    if (!integers && (!reals || count > MOST_REALS))
        return text_joined(drawing->arena, WORDS(": ", type_of(drawing->picture, value)));
    buffer_puts(&text, fact->rank ? " = [" : " = ");
    for (size_t i = 0; i < count; i++) {
        buffer_puts(&text, i ? "," : "");
        if (integers && dim_is_const(integers[i]))
            buffer_put_int(&text, integers[i].constant);
        else if (integers)
            buffer_puts(&text, dim_text(drawing->picture->inference->pool, integers[i]));
        else
            buffer_printf(&text, "%g", reals[i]);
    }
    buffer_puts(&text, fact->rank ? "]" : "");
    return buffer_text(&text);
}

static void add_details(struct drawing *drawing, cJSON *details, const struct node *node)
{
    struct arena *arena = drawing->arena;
    int room = MOST_DETAILS;

    for (uint32_t slot = 0; slot < node->n_inputs && room; slot++) {
        const struct value *value = node->inputs[slot];
        const struct op_formal *formal =
            node->op->signature ? op_input(node->op->signature, slot) : NULL;

        if (!value || !picture_is_constant(drawing->picture, value))
            continue;

        const char *name = formal && formal->presence != FORMAL_VARIADIC && !node->is_misfit
                               ? formal->name
                               : arena_printf(arena, "input %" PRIu32, slot);
        json_add_text(details, NULL,
                      text_joined(arena, WORDS(name, constant_text(drawing, value))));
        room--;
    }
    for (uint32_t i = 0; i < node->n_attrs && room; i++) {
        const char *text = attr_text(arena, &node->attrs[i]);

        if (!text)
            continue;
        text = text_joined(arena, WORDS(node->attrs[i].name->text, " = ", text));
        json_add_text(details, NULL, text_shortened(arena, text, LONGEST_DETAIL));
        room--;
    }
}

/* Each of these returns how many arrows it left out. */
static int64_t draw_inputs(struct drawing *drawing, const struct node *node)
{
    const struct picture *picture = drawing->picture;
    bool is_worded = drawing->is_of_arrows && !rows_are_only_counted(drawing->rows);
    const char *id = is_worded ? node_id(drawing, node) : NULL;
    int64_t n_hidden = 0;

    for (uint32_t slot = 0; slot < node->n_inputs; slot++) {
        const struct value *value = node->inputs[slot];

        if (!value || picture_is_constant(picture, value))
            continue;
        if (value->producer && !picture->is_shown[value->producer->id]) {
            n_hidden++;
            continue;
        }

        const char *source = is_worded || !value->producer ? source_of(drawing, value) : NULL;
        if (drawing->is_of_arrows)
            picture_add_edge(picture, drawing->rows, source, id, value);
    }
    return n_hidden;
}

static int64_t count_hidden_readers(const struct picture *picture, const struct node *node)
{
    int64_t n_hidden = 0;

    for (uint32_t slot = 0; slot < node->n_outputs; slot++)
        for (uint32_t i = 0; node->outputs[slot] && i < node->outputs[slot]->n_uses; i++)
            n_hidden += !picture->is_shown[node->outputs[slot]->uses[i].node->id];
    return n_hidden;
}

cJSON *picture_add_node(const struct picture *picture, cJSON *nodes, const struct node *node)
{
    struct drawing drawing = {picture, picture->scratch, .rows = nodes};
    cJSON *box = add_box(&drawing, node_id(&drawing, node), "node",
                         node_name_text(drawing.arena, node, &(size_t){0}), node->graph);

    json_add_text(box, "op", node->op->type->text);
    add_details(&drawing, json_add_array(box, "details"), node);
    return box;
}

static void draw_node(struct drawing *drawing, const struct node *node)
{
    const struct picture *picture = drawing->picture;
    int64_t n_inputs = draw_inputs(drawing, node);

    if (drawing->is_of_arrows)
        return;
    if (rows_are_only_counted(drawing->rows)) {
        json_add_object(drawing->rows, NULL);
        return;
    }

    int64_t n_readers = count_hidden_readers(picture, node);
    cJSON *box = picture_add_node(picture, drawing->rows, node);
    picture_add_findings(box, findings_at(&picture->at_node, node->id));
    if (picture->is_centre[node->id])
        json_add_bool(box, "centre", true);
    if (n_inputs)
        json_add_int(box, "hidden_inputs", n_inputs);
    if (n_readers)
        json_add_int(box, "hidden_readers", n_readers);
}

/* A subgraph's results lead to the node that holds it. */
static void draw_outputs(struct drawing *drawing, const struct graph *graph)
{
    const struct picture *picture = drawing->picture;

    for (uint32_t i = 0; i < graph->n_outputs; i++) {
        const struct value *value = graph->outputs[i].value;
        const struct findings *findings = findings_at(&picture->at_value, value->id);

        if (graph->owner ? !picture->is_shown[graph->owner->id]
                         : graph->function && !value->producer)
            continue;

        const char *source = source_of(drawing, value);
        const char *id = arena_printf(drawing->arena, "o%" PRIu32 "_%" PRIu32, graph->id, i);
        if (source && graph->owner)
            id = node_id(drawing, graph->owner);
        else if (source && !drawing->is_of_arrows)
            picture_add_findings(add_box(drawing, id, "output", value->name->text, graph),
                                 findings);
        if (source && drawing->is_of_arrows)
            picture_add_edge(drawing->picture, drawing->rows, source, id, value);
    }
}

/* An input with a finding is drawn even if nothing reads it. */
static void begin(struct drawing *drawing)
{
    const struct picture *picture = drawing->picture;
    const struct graph *graph = picture->model->graph;

    drawing->graph = drawing->node = 0;
    memset(drawing->has_box, 0, picture->model->n_values * sizeof *drawing->has_box);
    for (uint32_t i = 0; i < graph->n_inputs; i++)
        if (findings_at(&picture->at_value, graph->inputs[i].value->id)->count)
            source_of(drawing, graph->inputs[i].value);
}

/* A step is a node, or the outputs that end a graph. */
static bool draw_next(void *state, size_t step, cJSON *rows)
{
    struct drawing *drawing = state;
    const struct picture *picture = drawing->picture;

    arena_reset(drawing->arena);
    drawing->rows = rows;
    if (!step)
        begin(drawing);
    if (drawing->graph == picture->model->n_graphs)
        return false;

    const struct graph *graph = picture->model->graphs[drawing->graph];
    while (drawing->node < graph->n_nodes && !picture->is_shown[graph->nodes[drawing->node]->id])
        drawing->node++;
    if (drawing->node < graph->n_nodes) {
        draw_node(drawing, graph->nodes[drawing->node++]);
    } else {
        draw_outputs(drawing, graph);
        drawing->graph++;
        drawing->node = 0;
    }
    return true;
}

void picture_fill_json(const struct picture *picture, cJSON *result, bool is_lazy)
{
    struct arena *arena = picture->arena;
    struct drawing *passes = NEW_ARRAY(arena, struct drawing, 2);
    bool *has_box = NEW_ARRAY(arena, bool, picture->model->n_values);

    for (int i = 0; i < 2; i++) {
        passes[i] =
            (struct drawing){picture, picture->scratch, .is_of_arrows = i, .has_box = has_box};
        rows_add(arena, result, i ? "edges" : "nodes", draw_next, &passes[i], is_lazy);
    }
    picture_add_findings(result, &picture->elsewhere);
}
