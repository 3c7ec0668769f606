/* A whole model in few boxes: modules stay closed, and a repeated layer is drawn once. */
#include "picture/modules.h"

#include "base/buffer.h"

#include <fnmatch.h>

enum { MOST_BOXES = 22, MOST_OPERATORS = 4 };

struct box_id {
    uint32_t letter, number;
};

/* Inputs or outputs that differ only in a number in their names. */
struct port {
    cJSON *box;
    int64_t count;
};

struct overview {
    const struct picture *picture;
    struct arena *arena;
    struct modules tree;
    cJSON *nodes, *edges;
    struct names arrows, port_names;
    struct port *ports;
    size_t n_ports;
};

/* The boxes that opening it would add. */
static int64_t cost_of_opening(const struct overview *o, const struct module *module)
{
    int64_t count = -1;

    for (uint32_t i = 0; i < module->n_children; i++)
        count += module->children[i]->n_copies > 0;
    for (uint32_t i = 0; i < module->n_nodes; i++)
        count += o->tree.home[module->nodes[i]->id] == module;
    return count;
}

/* The closed module that stands for most nodes, of those that there is room to open. */
static struct module *best_to_open(const struct overview *o, struct module *module, int64_t room,
                                   uint64_t copies, uint64_t *weight)
{
    struct module *best = NULL;

    copies *= module->n_copies;
    if (!module->is_open && copies * module->n_nodes > *weight && module->n_nodes > 1 &&
        (module->n_children || !module->name) && cost_of_opening(o, module) <= room) {
        *weight = copies * module->n_nodes;
        return module;
    }
    for (uint32_t i = 0; module->is_open && i < module->n_children; i++) {
        struct module *inner = best_to_open(o, module->children[i], room, copies, weight);

        best = inner ? inner : best;
    }
    return best;
}

static void open_what_fits(const struct overview *o)
{
    struct module *module = o->tree.root;

    for (int64_t room = MOST_BOXES; module;
         module = best_to_open(o, o->tree.root, room, 1, &(uint64_t){0})) {
        room -= cost_of_opening(o, module);
        module->is_open = true;
    }
}

static bool open_matching(struct module *module, const char *pattern)
{
    bool is_found = module->name && fnmatch(pattern, module->name, 0) == 0;
    bool is_within = false;

    for (uint32_t i = 0; i < module->n_children; i++) {
        module->children[i]->is_open |= is_found && !module->children[i]->name;
        is_within |= open_matching(module->children[i], pattern);
    }
    module->is_open |= is_found || is_within;
    return is_found || is_within;
}

static const struct node *first_like(const struct overview *o, const struct node *node)
{
    while (o->tree.first[node->id])
        node = o->tree.first[node->id];
    return node;
}

/* The closed module that hides the node; NULL if it has a box of its own. */
static const struct module *cover_of(const struct overview *o, const struct node *node)
{
    const struct module *cover = NULL;

    for (const struct module *module = o->tree.home[node->id]; module; module = module->parent)
        if (!module->is_open && (module->n_nodes > 1 || module->n_copies > 1))
            cover = module;
    return cover;
}

static struct box_id box_of(const struct overview *o, const struct node *node)
{
    const struct module *cover = cover_of(o, node);

    return cover ? (struct box_id){'m', cover->id} : (struct box_id){'n', node->id};
}

static const char *id_text(const struct overview *o, struct box_id id)
{
    return arena_printf(o->arena, "%c%" PRIu32, (char)id.letter, id.number);
}

static const char *copies_text(struct arena *arena, const struct module *module)
{
    const char *last = module->last_copy->name;
    size_t digits = strlen(last);

    while (digits && strchr("0123456789", last[digits - 1]))
        digits--;
    return arena_printf(arena, "%s to %s, %" PRIu32 " alike", module->name, last + digits,
                        module->n_copies);
}

/* The repeated layers that a box lies within. */
static void add_frame(const struct overview *o, cJSON *box, const struct module *module)
{
    const char *text = NULL;

    for (; module; module = module->parent)
        if (module->n_copies > 1)
            text = arena_printf(o->arena, "%s%s%s", copies_text(o->arena, module), text ? "; " : "",
                                text ? text : "");
    json_add_text(box, "frame", text);
}

/* "MatMul x4, Softmax, ...": those that do the work come first. */
static const char *operators_text(struct arena *arena, const struct module *module)
{
    enum {
        HEAVY =
            OP_PRODUCT | OP_CONVOLUTION | OP_ATTENTION | OP_RECURRENT | OP_NORMALIZATION | OP_LOOKUP
    };
    struct buffer text = {.arena = arena};
    struct names seen = {.arena = arena};

    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t i = 0; i < module->n_nodes; i++) {
            const struct node *node = module->nodes[i];
            uint32_t count = 0;

            if (pass != (node_has(node, HEAVY)                                              ? 0
                         : node_has(node, OP_KEEPS | OP_SELECTS | OP_CAST | OP_COMMUTATIVE) ? 2
                                                                                            : 1) ||
                !names_add(&seen, node->op->type->text, node->op->type->length))
                continue;
            if (seen.count > MOST_OPERATORS)
                return arena_printf(arena, "%s, ...", text.data);
            for (uint32_t k = i; k < module->n_nodes; k++)
                count += module->nodes[k]->op->type == node->op->type;
            buffer_printf(&text, "%s%s", text.length ? ", " : "", node->op->type->text);
            if (count > 1)
                buffer_printf(&text, " x%" PRIu32, count);
        }
    }
    return buffer_text(&text);
}

static cJSON *add_module(const struct overview *o, const struct module *module)
{
    cJSON *box = json_add_object(o->nodes, NULL);

    json_add_text(box, "id", id_text(o, box_of(o, module->nodes[0])));
    json_add_text(box, "kind", "module");
    json_add_text(box, "name",
                  module->n_copies > 1 ? copies_text(o->arena, module)
                  : module->name       ? module->name
                                       : "");
    json_add_text(box, "graph", "");
    json_add_text(json_add_array(box, "details"), NULL,
                  arena_printf(o->arena, "%" PRIu32 " node%s: %s", module->n_nodes,
                               plural(module->n_nodes), operators_text(o->arena, module)));
    return box;
}

/* A box carries the findings of all that it stands for, in subgraphs and in copies too. */
static struct placed_findings gather_findings(const struct overview *o)
{
    const struct model *model = o->picture->model;
    struct placed_findings lists = {.n_ids = model->n_nodes};

    for (uint32_t g = 0; g < model->n_graphs; g++) {
        for (uint32_t i = 0; i < model->graphs[g]->n_nodes; i++) {
            const struct findings *own =
                findings_at(&o->picture->at_node, model->graphs[g]->nodes[i]->id);
            const struct node *node =
                own->count ? enclosing_node(model->graph, model->graphs[g]->nodes[i]) : NULL;

            if (!node || !o->tree.home[node->id])
                continue;

            const struct module *cover = cover_of(o, node = first_like(o, node));
            struct findings *list =
                findings_place(o->arena, &lists, (cover ? cover->nodes[0] : node)->id);
            for (size_t k = 0; k < own->count; k++)
                *PUSH(o->arena, list->items, list->count) = own->items[k];
        }
    }
    return lists;
}

static void add_boxes(const struct overview *o)
{
    struct placed_findings findings = gather_findings(o);

    for (uint32_t i = 0; i < o->tree.root->n_nodes; i++) {
        const struct node *node = o->tree.root->nodes[i];
        const struct module *cover = cover_of(o, node);

        if (o->tree.first[node->id] || (cover && cover->nodes[0] != node))
            continue;

        cJSON *box = cover ? add_module(o, cover) : picture_add_node(o->picture, o->nodes, node);
        add_frame(o, box, cover ? cover->parent : o->tree.home[node->id]);
        picture_add_findings(box, findings_at(&findings, node->id));
    }
}

static struct box_id add_port(struct overview *o, const char *kind, const struct value *value)
{
    const char *key =
        arena_printf(o->arena, "%s %s %s", kind, text_without_numbers(o->arena, value->name->text),
                     inference_text(o->picture->inference, value));
    uint32_t id = names_intern_text(&o->port_names, key)->id;
    struct port *port = ITEM_FOR_ID(o->arena, o->ports, o->n_ports, id);
    if (!port->count++) {
        port->box = json_add_object(o->nodes, NULL);
        json_add_text(port->box, "id", id_text(o, (struct box_id){'p', id}));
        json_add_text(port->box, "kind", kind);
        json_add_text(port->box, "name", value->name->text);
        json_add_text(port->box, "graph", "");
    }
    picture_add_findings(port->box, findings_at(&o->picture->at_value, value->id));
    return (struct box_id){'p', id};
}

static void add_arrow(struct overview *o, struct box_id from, struct box_id to,
                      const struct value *value)
{
    if ((from.letter != to.letter || from.number != to.number) &&
        names_add(&o->arrows, (struct box_id[]){from, to}, 2 * sizeof from))
        picture_add_edge(o->picture, o->edges, id_text(o, from), id_text(o, to), value);
}

static void add_arrows_of(struct overview *o, const struct value *value)
{
    const struct node *source = value->producer ? first_like(o, value->producer) : NULL;

    if (source ? !o->tree.home[source->id] : value_is_stored(value))
        return;

    struct box_id from = source ? box_of(o, source)
                                : add_port(o, value->is_undefined ? "undefined" : "input", value);
    for (uint32_t i = 0; i < value->n_uses; i++) {
        const struct node *reader = enclosing_node(value->graph, value->uses[i].node);

        if (!reader || !o->tree.home[reader->id])
            continue;

        /* From one copy to the next, an arrow would lead back. */
        const struct node *like = first_like(o, reader);
        if (!source || like->index > source->index || (like == reader && source == value->producer))
            add_arrow(o, from, box_of(o, like), value);
    }
    if (value->extra->output)
        add_arrow(o, from, add_port(o, "output", value), value);
}

void picture_fill_overview(const struct picture *picture, const char *const *opened,
                           size_t n_opened, cJSON *result)
{
    const struct graph *graph = picture->model->graph;
    struct arena *arena = picture->arena;
    struct overview o = {picture, arena, modules_of(picture), .arrows.arena = arena,
                         .port_names.arena = arena};

    o.nodes = json_add_array(result, "nodes");
    o.edges = json_add_array(result, "edges");
    open_what_fits(&o);
    for (size_t i = 0; i < n_opened; i++)
        if (!open_matching(o.tree.root, opened[i]))
            arena_refuse(arena, REFUSAL_BAD_REQUEST, "no module is named '%s'", opened[i]);
    add_boxes(&o);
    for (uint32_t i = 0; i < graph->n_values; i++)
        add_arrows_of(&o, graph->values[i]);
    for (size_t i = 0; i < o.n_ports; i++)
        if (o.ports[i].count > 1)
            json_add_text(
                json_add_array(o.ports[i].box, "details"), NULL,
                arena_printf(arena, "and %" PRId64 " more like it", o.ports[i].count - 1));
    json_add_int(result, "nodes_left_out", graph->n_nodes - o.tree.root->n_nodes);
    picture_add_findings(result, &picture->elsewhere);
}
