/* Inputs, outputs and value_info entries. */
#include "edit/state.h"

static void note_return(struct edit *edit, struct listing *output)
{
    struct value_state *state = value_state(edit, output->value);

    *PUSH(edit->arena, state->returns, state->n_returns) = output;
}

struct listing *edit_list(struct edit *edit, const struct graph *graph, enum role role,
                          struct listing listing)
{
    struct graph_state *home = graph_state(edit, graph);
    struct listing *kept = arena_copy(edit->arena, &listing, 1, sizeof listing);

    kept->graph = graph;
    kept->namesake = kept->value;
    if (role == ROLE_INPUT)
        value_state(edit, kept->value)->is_input = true;
    if (role == ROLE_OUTPUT)
        note_return(edit, kept);
    return *PUSH(edit->arena, home->lists[role], home->counts[role]) = kept;
}

void edit_declare(struct edit *edit, const struct graph *graph, enum role role,
                  const struct value *value, const struct type *type)
{
    edit->is_changed = true;
    edit_list(edit, graph, role, (struct listing){.value = value, .type = type});
}

static struct listing *listing_in(const struct edit *edit, const struct graph *graph,
                                  const struct declaration *declaration)
{
    const struct declaration *lists[] = {graph->inputs, graph->outputs, graph->value_infos};
    const uint32_t counts[] = {graph->n_inputs, graph->n_outputs, graph->n_value_infos};

    for (enum role role = ROLE_INPUT; role < ROLE_COUNT; role++) {
        uintptr_t index = ((uintptr_t)declaration - (uintptr_t)lists[role]) / sizeof *declaration;

        if (index < counts[role])
            return graph_state(edit, graph)->lists[role][index];
    }
    return NULL;
}

/* Most lie in the graph of their value. */
static struct listing *listing_of(const struct edit *edit, const struct declaration *declaration)
{
    const struct value *value = declaration->value;
    struct listing *listing = value ? listing_in(edit, value->graph, declaration) : NULL;

    for (uint32_t i = 0; !listing; i++)
        listing = listing_in(edit, edit->model->graphs[i], declaration);
    return listing;
}

void edit_retype(struct edit *edit, const struct declaration *declaration, const struct type *type)
{
    struct listing *listing = listing_of(edit, declaration);

    edit->is_changed |= !types_are_same(listing->type, type);
    listing->type = type;
}

void edit_undeclare(struct edit *edit, const struct declaration *declaration)
{
    edit->is_changed = listing_of(edit, declaration)->is_removed = true;
    if (declaration->value && declaration->value->extra->input == declaration)
        value_state(edit, declaration->value)->is_input = false;
}

const struct type *edit_declared_type(struct edit *edit, const struct declaration *declaration)
{
    const struct listing *listing = listing_of(edit, declaration);

    return listing->is_removed ? NULL : listing->type;
}

void edit_return(struct edit *edit, struct listing *output, const struct value *value)
{
    output->value = value;
    note_return(edit, output);
    edit_sort(edit, output->graph);
}

void edit_redirect(struct edit *edit, const struct declaration *output, const struct value *value)
{
    edit_return(edit, listing_of(edit, output), value);
}

bool edit_can_return(const struct edit *edit, const struct graph *graph, const struct value *value,
                     const struct value *namesake)
{
    const struct value_state *state = value_state(edit, value);

    for (uint32_t i = 0; i < state->n_returns; i++) {
        const struct listing *other = state->returns[i];

        if (!other->is_removed && other->value == value && other->namesake != namesake)
            return false;
    }
    return state->producer && state->producer->graph == graph;
}

bool edit_needs_identity(const struct edit *edit, const struct value *old,
                         const struct value *value)
{
    const struct value_state *state = value_state(edit, old);

    for (uint32_t i = 0; i < state->n_returns; i++) {
        const struct listing *output = state->returns[i];

        if (!output->is_removed && output->value == old &&
            !edit_can_return(edit, output->graph, value, output->namesake))
            return true;
    }
    return false;
}

static bool dims_are_same(const struct declared_dim *a, const struct declared_dim *b)
{
    return a->has_value == b->has_value &&
           (a->has_value
                ? a->value == b->value
                : same_text(a->param ? a->param->text : "", b->param ? b->param->text : ""));
}

bool types_are_same(const struct type *a, const struct type *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->dtype_number != b->dtype_number || a->rank != b->rank ||
        a->domain != b->domain || a->name != b->name)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (!dims_are_same(&a->dims[i], &b->dims[i]))
            return false;
    return types_are_same(a->element, b->element);
}

const struct type *type_with_dtype(struct arena *arena, const struct type *type, enum dtype dtype)
{
    if (!type)
        return NULL;

    struct type *copy = arena_copy(arena, type, 1, sizeof *type);
    if (type->element)
        copy->element = type_with_dtype(arena, type->element, dtype);
    else
        copy->dtype_number = (int32_t)(copy->dtype = dtype);
    return copy;
}

const struct type *type_of_tensor(struct arena *arena, const struct tensor *tensor)
{
    struct declared_dim *dims = NEW_ARRAY(arena, struct declared_dim, tensor->rank);
    struct type type = {.kind = TYPE_TENSOR,
                        .dtype = tensor->dtype,
                        .dtype_number = (int32_t)tensor->dtype,
                        .rank = tensor->rank,
                        .dims = dims};

    for (int i = 0; i < tensor->rank; i++)
        dims[i] = (struct declared_dim){.has_value = true, .value = tensor->dims[i]};
    return arena_copy(arena, &type, 1, sizeof type);
}
