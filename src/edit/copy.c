/* Copying the contents of a graph, as they now stand, under new names. */
#include "edit/state.h"

#include "base/limits.h"

struct copier {
    struct edit *edit;
    const struct node *call; /* Whose attributes references stand for; NULL keeps references. */
    int depth;
};

static void pair(struct edit *edit, const struct value *value, const struct value *copy)
{
    value_state(edit, value)->copy = copy;
    value_state(edit, value)->copying = edit->copying;
}

/* A value from outside the copied graph stands for itself. */
static const struct value *copy_of(const struct edit *edit, const struct value *value)
{
    return value && value_state(edit, value)->copying == edit->copying
               ? value_state(edit, value)->copy
               : value;
}

static struct values copies_of(struct edit *edit, struct values values)
{
    const struct value **copies = NEW_ARRAY(edit->arena, const struct value *, values.count);

    for (uint32_t i = 0; i < values.count; i++)
        copies[i] = copy_of(edit, values.items[i]);
    return (struct values){copies, values.count};
}

static void pair_with_heir(struct edit *edit, const struct value *value, const struct value *copy)
{
    value_state(edit, copy)->wanted = value_state(edit, value)->name;
    pair(edit, value, copy);
}

static void copy_definitions(struct edit *edit, const struct graph_state *from,
                             const struct graph *into)
{
    for (uint32_t i = 0, count = from->n_stored; i < count; i++) {
        const struct value *value = from->stored[i];
        struct value_state state = *value_state(edit, value);

        /* It is the default of an input that has been given a value. */
        if (!state.is_stored || (state.is_input && state.copying == edit->copying && state.copy))
            continue;
        pair_with_heir(edit, value,
                       edit_new_stored(edit, into, state.name->text, value->extra->initializer,
                                       value->extra->sparse_initializer));
    }
    for (uint32_t i = 0; i < from->n_nodes; i++) {
        const struct node *node = edit_now(edit, from->nodes[i]);

        for (uint32_t slot = 0; node && slot < node->n_outputs; slot++)
            if (node->outputs[slot])
                pair_with_heir(edit, node->outputs[slot],
                               edit_value(edit, into, node->outputs[slot]->name->text));
    }
}

static struct graph *copy_graph(struct copier copier, const struct graph *graph,
                                const struct node *owner);

static void copy_attr(struct copier copier, const struct node *node, const struct name *name,
                      const struct attr *from)
{
    struct attr attr = *from;

    attr.name = name;
    if (attr_graph_count(from)) {
        attr.graphs = NEW_ARRAY(copier.edit->arena, struct graph *, attr.count);
        for (uint32_t i = 0; i < attr.count; i++)
            attr.graphs[i] = copy_graph(copier, from->graphs[i], node);
    }
    edit_put_attr(copier.edit, node, attr);
}

/* A reference to an attribute that has neither a value nor a default leaves none. */
static void copy_or_bind_attr(struct copier copier, const struct node *node,
                              const struct attr *attr)
{
    if (!attr->reference || !copier.call) {
        copy_attr(copier, node, attr->name, attr);
        return;
    }

    const struct attr *bound = node_attr(copier.call, attr->reference->text);
    if (!bound)
        bound = function_default(copier.call->op->callee, attr->reference);
    copier.call = NULL;
    if (bound)
        copy_attr(copier, node, attr->name, bound);
}

static void copy_node(struct copier copier, const struct node *node, const struct graph *into,
                      const struct node *at)
{
    struct edit *edit = copier.edit;
    struct values inputs = copies_of(edit, inputs_of(node));
    const struct node *copy =
        edit_add(edit, into, NULL, node->op->type->text, inputs, copies_of(edit, outputs_of(node)));
    struct node *own = edit_own(edit, copy);
    const struct name *name = node_name(node);

    edit_set_op(edit, copy, node->op->domain->text, node->op->type->text);

    struct node_op *op = (struct node_op *)own->op; /* Its own, since edit_set_op. */
    op->overload = node->op->overload;
    op->callee = node->op->callee;
    op->status = node->op->status;
    own->span = node->span;
    own->index = at ? at->index : 0;
    node_state(edit, copy)->is_stand_in = node_state(edit, node)->is_stand_in;
    if (at && copier.call && node_name(at)->length)
        name = edit_fresh_name(edit, arena_printf(edit->arena, "%s/%s", node_name(at)->text,
                                                  (name->length ? name : node->op->type)->text));
    else if (at && name->length)
        name = edit_fresh_name(edit, (node_state(edit, copy)->wanted = name)->text);
    own->name_key = name->id;
    for (uint32_t i = 0; i < node->n_attrs; i++)
        copy_or_bind_attr(copier, copy, &node->attrs[i]);
}

static void copy_listings(struct edit *edit, const struct graph_state *from,
                          const struct graph *into, enum role role)
{
    for (uint32_t i = 0, count = from->counts[role]; i < count; i++) {
        struct listing listing = *from->lists[role][i];
        const struct value *copy = copy_of(edit, listing.value);

        if (listing.is_removed || !copy || (role == ROLE_INFO && copy->graph != into))
            continue;
        /* What a graph's caller passed in has its own declarations. */
        if (role == ROLE_INFO && value_state(edit, listing.value)->is_input)
            continue;
        listing.value = copy;

        struct listing *added = edit_list(edit, into, role, listing);
        if (role == ROLE_OUTPUT && copy->graph != into)
            added->namesake = NULL; /* So that it gets an Identity. */
    }
}

static void copy_contents(struct copier copier, const struct graph *graph, const struct graph *into,
                          const struct node *at)
{
    struct edit *edit = copier.edit;
    const struct graph_state *from = graph_state(edit, graph);

    if (copier.depth++ > 2 * LIMIT_NESTING)
        arena_refuse(edit->arena, REFUSAL_LIMIT, "graphs are nested deeper than the limit of %d",
                     LIMIT_NESTING);
    copy_definitions(edit, from, into);
    for (uint32_t i = 0, count = from->n_nodes; i < count; i++)
        if (edit_now(edit, from->nodes[i]))
            copy_node(copier, edit_now(edit, from->nodes[i]), into, at);
    /* A function is called with many types, so its declarations may not hold of this call. */
    if (!copier.call)
        copy_listings(edit, from, into, ROLE_INFO);
}

static struct graph *copy_graph(struct copier copier, const struct graph *graph,
                                const struct node *owner)
{
    struct edit *edit = copier.edit;
    const struct graph_state *from = graph_state(edit, graph);
    struct graph *copy = NEW(edit->arena, struct graph);

    *copy = (struct graph){.model = edit->model,
                           .name = from->name,
                           .span = graph->span,
                           .owner = (struct node *)owner,
                           .function = owner->graph->function,
                           .id = edit->n_graphs};
    edit_track_graph(edit, copy);
    for (uint32_t i = 0; i < from->counts[ROLE_INPUT]; i++) {
        const struct value *input = from->lists[ROLE_INPUT][i]->value;
        const char *stem = input->name->text;

        pair_with_heir(edit, input,
                       value_state(edit, input)->is_stored
                           ? edit_new_stored(edit, copy, stem, input->extra->initializer,
                                             input->extra->sparse_initializer)
                           : edit_value(edit, copy, stem));
    }
    copy_contents(copier, graph, copy, NULL);
    copy_listings(edit, from, copy, ROLE_INPUT);
    copy_listings(edit, from, copy, ROLE_OUTPUT);
    return copy;
}

void edit_set_attr(struct edit *edit, const struct node *node, const char *name,
                   const struct attr *attr)
{
    edit->copying++;
    copy_attr((struct copier){.edit = edit}, node, names_intern_text(&edit->model->names, name),
              attr);
}

static void add_imports(struct edit *edit, const struct function *callee,
                        const struct function *caller)
{
    for (uint32_t i = 0; i < callee->n_opsets; i++) {
        const char *domain = callee->opsets[i].domain->text;

        if (!edit_opset(edit, caller, domain))
            edit_set_opset(edit, caller, domain, edit_opset(edit, callee, domain));
    }
}

struct values edit_inline(struct edit *edit, const struct node *at, const struct graph *body,
                          struct values inputs)
{
    const struct graph_state *from = graph_state(edit, body);
    const struct node *now = node_state(edit, at)->now;
    struct copier copier = {edit, now->op->callee && now->op->callee->body == body ? now : NULL, 0};
    const struct value **outputs =
        NEW_ARRAY(edit->arena, const struct value *, from->counts[ROLE_OUTPUT]);
    uint32_t count = 0;

    edit->copying++;
    for (uint32_t i = 0; i < from->counts[ROLE_INPUT]; i++)
        if (!from->lists[ROLE_INPUT][i]->is_removed) {
            pair(edit, from->lists[ROLE_INPUT][i]->value,
                 count < inputs.count ? inputs.items[count] : NULL);
            count++;
        }
    if (copier.call)
        add_imports(edit, now->op->callee, at->graph->function);
    copy_contents(copier, body, at->graph, now);
    count = 0;
    for (uint32_t i = 0; i < from->counts[ROLE_OUTPUT]; i++)
        if (!from->lists[ROLE_OUTPUT][i]->is_removed)
            outputs[count++] = copy_of(edit, from->lists[ROLE_OUTPUT][i]->value);
    return (struct values){outputs, count};
}
