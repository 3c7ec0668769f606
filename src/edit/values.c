/* New values, stored tensors, and putting one value in the place of another. */
#include "edit/state.h"

#include "format/payload.h"

const struct value *edit_value(struct edit *edit, const struct graph *graph, const char *stem)
{
    struct value *value = NEW(edit->arena, struct value);

    value->name = edit_fresh_name(edit, stem);
    value->graph = (struct graph *)graph;
    value->extra = &value_no_extra;
    value->id = edit->n_values;
    *PUSH(edit->arena, edit->values, edit->n_values) =
        (struct value_state){.value = value, .name = value->name};
    return value;
}

bool edit_is_new(const struct edit *edit, const struct value *value)
{
    return value->id >= edit->model->n_values;
}

void edit_rename(struct edit *edit, const struct value *value, const struct name *name)
{
    edit->is_changed = true;
    value_state(edit, value)->name = name;
    value_state(edit, value)->wanted = NULL;
}

/* Marks `value`, and what it is computed from by new nodes whose ids are `oldest` or above. */
static void mark_sources(struct edit *edit, const struct value *value, uint32_t oldest)
{
    const struct value **stack = NULL;
    size_t depth = 0;

    edit->walk++;
    for (*PUSH(edit->arena, stack, depth) = value; depth;) {
        const struct value *source = stack[--depth];
        const struct node *node = edit_producer(edit, source);

        if (!source || value_state(edit, source)->walk == edit->walk)
            continue;
        value_state(edit, source)->walk = edit->walk;
        for (uint32_t i = 0; node && node->id >= oldest && i < node->n_inputs; i++)
            *PUSH(edit->arena, stack, depth) = node->inputs[i];
    }
}

static bool makes_marked_value(const struct edit *edit, const struct node *node)
{
    for (uint32_t i = 0; i < node->n_outputs; i++)
        if (node->outputs[i] && value_state(edit, node->outputs[i])->walk == edit->walk &&
            (node->id >= edit->model->n_nodes || edit_is_new(edit, node->outputs[i])))
            return true;
    return false;
}

static void move_uses(struct edit *edit, const struct use *uses, uint32_t count,
                      const struct value *old, const struct value *value)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct node *reader = edit_now(edit, uses[i].node);

        if (reader && node_input(reader, uses[i].slot) == old && !makes_marked_value(edit, reader))
            edit_set_input(edit, reader, uses[i].slot, value);
    }
}

void edit_replace(struct edit *edit, const struct value *old, const struct value *value)
{
    struct value_state *state = value_state(edit, old);
    uint32_t oldest = edit->n_nodes;

    if (old == value)
        return;
    for (uint32_t i = 0; i < state->n_new_uses; i++)
        if (state->new_uses[i].node->id >= edit->model->n_nodes)
            oldest = MIN(oldest, state->new_uses[i].node->id);
    mark_sources(edit, value, oldest);
    move_uses(edit, old->uses, old->n_uses, old, value);
    move_uses(edit, state->new_uses, state->n_new_uses, old, value);
    for (uint32_t i = 0; i < state->n_returns; i++)
        if (state->returns[i]->value == old)
            edit_return(edit, state->returns[i], value);
    state->replacement = value;
    if (edit_is_new(edit, value) && !value_state(edit, value)->wanted)
        value_state(edit, value)->wanted = state->wanted ? state->wanted : state->name;
}

/* Before IR 4, each of the main graph's initializers had to be an input. */
const struct tensor *fixed_tensor(const struct model *model, const struct value *value)
{
    const struct tensor *tensor = value_tensor(value);

    if (!tensor || (value->extra->input && (model->ir_version >= 4 || value->graph->owner)))
        return NULL;
    return tensor->is_readable && tensor->dtype != DTYPE_STRING ? tensor : NULL;
}

const struct value *edit_new_stored(struct edit *edit, const struct graph *graph, const char *stem,
                                    const struct tensor *tensor, struct sparse_tensor *sparse)
{
    struct value *value = (struct value *)edit_value(edit, graph, stem);
    struct graph_state *home = graph_state(edit, graph);

    value_own_extra(edit->arena, value)->initializer = (struct tensor *)tensor;
    value_own_extra(edit->arena, value)->sparse_initializer = sparse;
    value_state(edit, value)->is_stored = true;
    return *PUSH(edit->arena, home->stored, home->n_stored) = value;
}

/* Where the value that holds such a small tensor in that graph is noted. */
static const struct value **holder_of(struct edit *edit, const struct graph *graph,
                                      const struct tensor *tensor)
{
    struct buffer key = {.arena = edit->arena};
    const uint32_t head[] = {graph->id, tensor->dtype, (uint32_t)tensor->rank};

    buffer_append(&key, head, sizeof head);
    buffer_append(&key, tensor->dims, (size_t)tensor->rank * sizeof *tensor->dims);
    buffer_append(&key, tensor->bytes, (size_t)dtype_bytes(tensor->dtype, tensor->count));

    uint32_t id = names_intern(&edit->contents, key.data, key.length)->id;
    return ITEM_FOR_ID(edit->arena, edit->holders, edit->n_holders, id);
}

static bool is_shareable(const struct tensor *tensor)
{
    return tensor->bytes && tensor->length <= SMALL_PAYLOAD;
}

static void offer_initializers(struct edit *edit, const struct graph *graph)
{
    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        const struct tensor *tensor = graph->initializers[i];
        const struct value *value = tensor->value;

        if (is_shareable(tensor) && fixed_tensor(edit->model, value) && !value->is_ambiguous &&
            value->name->length) {
            const struct value **holder = holder_of(edit, graph, tensor);

            *holder = *holder ? *holder : value;
        }
    }
    graph_state(edit, graph)->shares_stored = true;
}

/* Before IR 4 an initializer is an input too, and a subgraph can have no more of those. */
static const struct graph *storing_graph(const struct edit *edit, const struct graph *graph)
{
    while (edit->model->ir_version < 4 && graph->owner)
        graph = graph->owner->graph;
    return graph;
}

const struct value *edit_unshared_constant(struct edit *edit, const struct graph *graph,
                                           const char *stem, const struct tensor *tensor)
{
    return edit_new_stored(edit, storing_graph(edit, graph), stem, tensor, NULL);
}

const struct value *edit_constant(struct edit *edit, const struct graph *graph, const char *stem,
                                  const struct tensor *tensor)
{
    graph = storing_graph(edit, graph);
    if (!is_shareable(tensor))
        return edit_new_stored(edit, graph, stem, tensor, NULL);
    if (!graph_state(edit, graph)->shares_stored)
        offer_initializers(edit, graph);

    const struct value **holder = holder_of(edit, graph, tensor);
    if (!*holder || !value_state(edit, *holder)->is_stored ||
        value_state(edit, *holder)->replacement)
        *holder = edit_new_stored(edit, graph, stem, tensor, NULL);
    return *holder;
}

const struct value *edit_ints(struct edit *edit, const struct graph *graph, const int64_t *values,
                              size_t count)
{
    struct layout layout = {DTYPE_INT64, 1, &(int64_t){(int64_t)count}};

    return edit_constant(edit, graph, "ints",
                         store_bytes(edit->store, edit->arena, layout, values));
}

const struct value *edit_int(struct edit *edit, const struct graph *graph, int64_t value)
{
    struct layout layout = {.dtype = DTYPE_INT64};

    return edit_constant(edit, graph, "int", store_bytes(edit->store, edit->arena, layout, &value));
}

const struct value *edit_reals(struct edit *edit, const struct graph *graph, const char *stem,
                               enum dtype dtype, const double *values, size_t count)
{
    struct layout layout = {dtype, 1, &(int64_t){(int64_t)count}};
    const struct tensor *tensor = store_reals(edit->store, edit->arena, layout, values);

    return tensor ? edit_constant(edit, graph, stem, tensor) : NULL;
}

const struct value *edit_scalar(struct edit *edit, const struct graph *graph, enum dtype dtype,
                                double value)
{
    const struct tensor *tensor =
        store_reals(edit->store, edit->arena, (struct layout){.dtype = dtype}, &value);

    return tensor ? edit_constant(edit, graph, "scalar", tensor) : NULL;
}

void edit_remove_stored(struct edit *edit, const struct value *value)
{
    edit->is_changed = true;
    value_state(edit, value)->is_stored = false;
}
