/* Starting and finishing, and what concerns the model as a whole. */
#include "edit/state.h"

struct graph_state *edit_track_graph(struct edit *edit, const struct graph *graph)
{
    struct graph_state *state = NEW(edit->arena, struct graph_state);

    state->graph = graph;
    state->name = graph->name;
    return *PUSH(edit->arena, edit->graphs, edit->n_graphs) = state;
}

static void track_declarations(struct edit *edit, const struct graph *graph, enum role role,
                               const struct declaration *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        edit_list(edit, graph, role,
                  (struct listing){.old = &list[i], .value = list[i].value, .type = list[i].type});
}

static void track_contents(struct edit *edit, const struct graph *graph)
{
    struct graph_state *state = edit_track_graph(edit, graph);

    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        node_state(edit, graph->nodes[i])->now = graph->nodes[i];
        *PUSH(edit->arena, state->nodes, state->n_nodes) = graph->nodes[i];
    }
    for (uint32_t i = 0; i < graph->n_values; i++) {
        const struct value *value = graph->values[i];

        *value_state(edit, value) = (struct value_state){.value = value,
                                                         .name = value->name,
                                                         .producer = value->producer,
                                                         .is_stored = value_is_stored(value)};
        if (value->extra->sparse_initializer)
            *PUSH(edit->arena, state->stored, state->n_stored) = value;
    }
    for (uint32_t i = 0; i < graph->n_initializers; i++)
        *PUSH(edit->arena, state->stored, state->n_stored) = graph->initializers[i]->value;
    track_declarations(edit, graph, ROLE_INPUT, graph->inputs, graph->n_inputs);
    track_declarations(edit, graph, ROLE_OUTPUT, graph->outputs, graph->n_outputs);
    track_declarations(edit, graph, ROLE_INFO, graph->value_infos, graph->n_value_infos);
}

/* As large as PUSH would have left it. */
static void *growing_array(struct arena *arena, uint32_t count, size_t size)
{
    size_t capacity = 64;

    while (capacity < count)
        capacity *= 2;
    return arena_alloc(arena, capacity, size);
}

struct edit *edit_begin(struct model *model, struct store *store)
{
    struct arena *arena = model->arena;
    struct edit *edit = NEW(arena, struct edit);

    *edit = (struct edit){
        .arena = arena,
        .model = model,
        .store = store,
        .nodes = growing_array(arena, model->n_nodes, sizeof *edit->nodes),
        .values = growing_array(arena, model->n_values, sizeof *edit->values),
        .n_nodes = model->n_nodes,
        .n_values = model->n_values,
        .stems = {.arena = arena},
        .contents = {.arena = arena},
        .is_function_removed = NEW_ARRAY(arena, bool, model->n_graphs),
        .ir_version = model->ir_version,
    };
    model_read_node_names(model); /* A fresh name must differ from them. */
    for (uint32_t i = 0; i < model->n_graphs; i++)
        track_contents(edit, model->graphs[i]);
    return edit;
}

bool edit_is_empty(const struct edit *edit)
{
    return !edit->is_changed;
}

void edit_finish(struct edit *edit, struct pieces *out)
{
    settle_outputs(edit);
    sweep(edit);
    settle_names(edit);
    for (uint32_t i = 0; i < edit->n_graphs; i++)
        if (edit->graphs[i]->needs_sort)
            sort_graph(edit, edit->graphs[i]);
    write_edited(edit, out);
}

const struct name *edit_fresh_name(struct edit *edit, const char *wanted)
{
    struct names *names = &edit->model->names;
    const char *text = wanted;

    /* Counting on from the last number keeps many clashes of one name linear. */
    if (names_find(names, text)) {
        uint32_t stem = names_intern_text(&edit->stems, wanted)->id;
        uint32_t *suffix = ITEM_FOR_ID(edit->arena, edit->last_suffix, edit->n_stems, stem);

        do
            text = arena_printf(edit->arena, "%s_%" PRIu32, wanted, ++*suffix);
        while (names_find(names, text));
    }
    return names_intern_text(names, text);
}

void edit_sort(struct edit *edit, const struct graph *graph)
{
    edit->is_changed = true;
    /* What a nested graph reads must be made before the node that holds it. */
    for (; graph; graph = graph->owner ? graph->owner->graph : NULL)
        graph_state(edit, graph)->needs_sort = true;
}

void edit_name_graph(struct edit *edit, const struct graph *graph, const struct name *name)
{
    edit->is_changed = true;
    graph_state(edit, graph)->name = name;
}

void edit_remove_function(struct edit *edit, const struct function *function)
{
    edit->is_changed = edit->is_function_removed[function->body->id] = true;
}

static const char *plain_domain(const char *domain)
{
    return op_domain_from_name(domain) == DOMAIN_ONNX ? "" : domain;
}

const struct import_change *edit_import_change(const struct edit *edit,
                                               const struct function *function, const char *domain)
{
    for (uint32_t i = 0; i < edit->n_imports; i++)
        if (edit->imports[i].function == function &&
            same_text(edit->imports[i].domain, plain_domain(domain)))
            return &edit->imports[i];
    return NULL;
}

void edit_set_opset(struct edit *edit, const struct function *function, const char *domain,
                    int64_t version)
{
    const struct import_change *earlier = edit_import_change(edit, function, domain);

    edit->is_changed = true;
    if (earlier)
        edit->imports[earlier - edit->imports].version = version;
    else
        *PUSH(edit->arena, edit->imports, edit->n_imports) = (struct import_change){
            function, arena_strdup(edit->arena, plain_domain(domain)), version};
}

int64_t edit_opset(const struct edit *edit, const struct function *function, const char *domain)
{
    const struct import_change *change = edit_import_change(edit, function, domain);

    if (change)
        return change->version;
    return function ? opset_version(function->opsets, function->n_opsets, domain)
                    : opset_version(edit->model->opsets, edit->model->n_opsets, domain);
}

void edit_set_ir_version(struct edit *edit, int64_t version)
{
    edit->is_changed |= version != edit->ir_version;
    edit->ir_version = version;
}

void edit_set_metadata(struct edit *edit, const char *key, const char *value)
{
    struct names *names = &edit->model->names;
    struct property entry = {.key = names_intern_text(names, key)};
    uint32_t i = 0;

    entry.value = value ? names_intern_text(names, value) : NULL;
    while (i < edit->n_metadata && edit->metadata[i].key != entry.key)
        i++;
    *ITEM_FOR_ID(edit->arena, edit->metadata, edit->n_metadata, i) = entry;
    edit->is_changed = true;
}
