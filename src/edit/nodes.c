/* Adding, changing and removing nodes. */
#include "edit/state.h"

static const struct name *intern(struct edit *edit, const char *text)
{
    return names_intern_text(&edit->model->names, text);
}

const struct node *edit_now(const struct edit *edit, const struct node *node)
{
    return node_state(edit, node)->is_removed ? NULL : node_state(edit, node)->now;
}

const struct node *edit_producer(const struct edit *edit, const struct value *value)
{
    const struct node *producer = value ? value_state(edit, value)->producer : NULL;

    return producer ? edit_now(edit, producer) : NULL;
}

/* A copy with room for `room`. */
static struct value **copy_slots(struct edit *edit, struct values from, uint32_t room)
{
    struct value **values = NEW_ARRAY(edit->arena, struct value *, room);

    for (uint32_t i = 0; i < from.count; i++)
        values[i] = (struct value *)from.items[i];
    return values;
}

struct node *edit_own(struct edit *edit, const struct node *node)
{
    struct node_state *state = node_state(edit, node);

    edit->is_changed = true;
    if (!state->own) {
        struct node *own = arena_copy(edit->arena, node, 1, sizeof *node);

        own->inputs = copy_slots(edit, inputs_of(node), node->n_inputs);
        own->outputs = copy_slots(edit, outputs_of(node), node->n_outputs);
        state->now = state->own = own;
    }
    return state->own;
}

static void note_use(struct edit *edit, struct node *own, uint32_t slot)
{
    if (!own->inputs[slot])
        return;

    struct value_state *state = value_state(edit, own->inputs[slot]);
    *PUSH(edit->arena, state->new_uses, state->n_new_uses) = (struct use){own, slot};
}

void edit_set_inputs(struct edit *edit, const struct node *node, struct values inputs)
{
    struct node *own = edit_own(edit, node);

    own->inputs = copy_slots(edit, inputs, own->n_inputs = inputs.count);
    for (uint32_t slot = 0; slot < own->n_inputs; slot++)
        note_use(edit, own, slot);
    edit_sort(edit, own->graph);
}

void edit_set_input(struct edit *edit, const struct node *node, uint32_t slot,
                    const struct value *value)
{
    struct node *own = edit_own(edit, node);

    if (slot >= own->n_inputs) {
        own->inputs = copy_slots(edit, inputs_of(own), slot + 1);
        own->n_inputs = slot + 1;
    }
    own->inputs[slot] = (struct value *)value;
    note_use(edit, own, slot);
    while (!value && own->n_inputs && !own->inputs[own->n_inputs - 1])
        own->n_inputs--;
    edit_sort(edit, own->graph);
}

static void release_outputs(struct edit *edit, const struct node *now)
{
    for (uint32_t slot = 0; slot < now->n_outputs; slot++) {
        struct value_state *state =
            now->outputs[slot] ? value_state(edit, now->outputs[slot]) : NULL;

        if (state && state->producer && state->producer->id == now->id)
            state->producer = NULL;
    }
}

/* Whatever defined the value so far no longer does. */
static void take_over(struct edit *edit, struct node *own, uint32_t slot)
{
    struct value *value = own->outputs[slot];
    const struct node *rival = edit_producer(edit, value);

    for (uint32_t i = 0; rival && rival != own && i < rival->n_outputs; i++)
        if (rival->outputs[i] == value)
            edit_detach(edit, rival, i);
    value_state(edit, value)->producer = own;
    value_state(edit, value)->is_stored = false;
    if (edit_is_new(edit, value)) {
        value->producer = own;
        value->slot = slot;
    }
}

void edit_set_outputs(struct edit *edit, const struct node *node, struct values outputs)
{
    struct node *own = edit_own(edit, node);

    release_outputs(edit, own);
    own->outputs = copy_slots(edit, outputs, own->n_outputs = outputs.count);
    for (uint32_t slot = 0; slot < own->n_outputs; slot++)
        if (own->outputs[slot])
            take_over(edit, own, slot);
    edit_sort(edit, own->graph);
}

void edit_set_output(struct edit *edit, const struct node *node, uint32_t slot,
                     const struct value *value)
{
    const struct node *now = node_state(edit, node)->now;
    uint32_t count = MAX(now->n_outputs, slot + 1);
    const struct value **outputs = NEW_ARRAY(edit->arena, const struct value *, count);

    for (uint32_t i = 0; i < count; i++)
        outputs[i] = i == slot ? value : node_output(now, i);
    while (!value && count && !outputs[count - 1])
        count--;
    edit_set_outputs(edit, node, (struct values){outputs, count});
}

const struct value *edit_detach(struct edit *edit, const struct node *node, uint32_t slot)
{
    const struct value *old = node_output(node_state(edit, node)->now, slot);
    const struct value *value = edit_value(edit, node->graph, old ? old->name->text : "output");

    edit_set_output(edit, node, slot, value);
    return value;
}

void edit_set_op(struct edit *edit, const struct node *node, const char *domain,
                 const char *op_type)
{
    struct node *own = edit_own(edit, node);
    int64_t opset = edit_opset(edit, own->graph->function, domain);
    struct node_op *op = NEW(edit->arena, struct node_op);

    op->type = intern(edit, op_type);
    op->domain = intern(edit, domain);
    op->overload = intern(edit, "");
    op->opset = (int32_t)MIN(opset, INT32_MAX);
    op->signature = op_find(op_domain_from_name(domain), op_type, opset);
    op->status = op->signature ? NODE_OPERATOR : NODE_CUSTOM;
    op->traits = op->signature ? op_traits(op_type) : 0;
    own->op = op;
}

void edit_set_name(struct edit *edit, const struct node *node, const struct name *name)
{
    edit_own(edit, node)->name_key = name->id;
    node_state(edit, node)->wanted = NULL;
}

static const char *stem_after(struct edit *edit, const struct name *name, const char *op_type)
{
    return name->length ? arena_printf(edit->arena, "%s_%s", name->text, op_type) : op_type;
}

const struct node *edit_add(struct edit *edit, const struct graph *graph, const struct node *origin,
                            const char *op_type, struct values inputs, struct values outputs)
{
    struct node *node = NEW(edit->arena, struct node);
    struct graph_state *home = graph_state(edit, graph);
    bool is_named = origin && node_name(origin)->length;

    *node = (struct node){
        .name_key =
            is_named ? edit_fresh_name(edit, stem_after(edit, node_name(origin), op_type))->id : 0,
        .index = origin && origin->graph == graph ? origin->index : graph->n_nodes,
        .span = origin ? origin->span : (struct span){0},
        .graph = (struct graph *)graph,
        .id = edit->n_nodes,
        .is_live = true,
    };
    *PUSH(edit->arena, edit->nodes, edit->n_nodes) =
        (struct node_state){.now = node,
                            .own = node,
                            .wanted = is_named ? node_name(origin) : NULL,
                            .is_stand_in = true};
    *PUSH(edit->arena, home->nodes, home->n_nodes) = node;
    edit_set_op(edit, node, "", op_type);
    edit_set_inputs(edit, node, inputs);
    edit_set_outputs(edit, node, outputs);
    return node;
}

const struct value *edit_op(struct edit *edit, const struct node *origin, const char *op_type,
                            struct values inputs)
{
    const struct name *stem = origin->n_outputs ? node_output_name(origin, 0) : node_name(origin);
    const struct value *output = edit_value(edit, origin->graph, stem_after(edit, stem, op_type));

    edit_add(edit, origin->graph, origin, op_type, inputs, VALUES(output));
    return output;
}

void edit_cast_into(struct edit *edit, const struct node *origin, const struct value *value,
                    const struct value *result, enum dtype to)
{
    edit_set_int(edit, edit_add(edit, result->graph, origin, "Cast", VALUES(value), VALUES(result)),
                 "to", to);
}

const struct value *edit_cast(struct edit *edit, const struct node *origin,
                              const struct value *value, enum dtype to)
{
    const struct value *output =
        edit_value(edit, origin->graph, stem_after(edit, value->name, dtype_name(to)));

    edit_cast_into(edit, origin, value, output, to);
    return output;
}

void edit_remove(struct edit *edit, const struct node *node)
{
    release_outputs(edit, node_state(edit, node)->now);
    edit->is_changed = node_state(edit, node)->is_removed = true;
}

void edit_remove_if_unused(struct edit *edit, const struct node *node)
{
    if (!node->is_live)
        edit_own(edit, node)->is_live = true;
}
