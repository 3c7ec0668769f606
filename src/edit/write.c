/* Nodes, graphs, functions and the model. */
#include "edit/writer.h"

static const struct name *name_of(const struct writer *writer, const struct value *value)
{
    return value_state(writer->edit, value)->name;
}

static bool keep_names(const struct writer *writer, struct values values)
{
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i] && name_of(writer, values.items[i]) != values.items[i]->name)
            return false;
    return true;
}

static void write_names(struct writer *writer, uint32_t number, struct values values)
{
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i])
            encode_name(writer->bytes, number, name_of(writer, values.items[i]));
        else
            encode_string(writer->bytes, number, "");
}

static void write_unless_empty(struct writer *writer, uint32_t number, const struct name *name)
{
    if (name->length)
        encode_name(writer->bytes, number, name);
}

static void write_node(struct writer *writer, uint32_t number, const struct node_state *state)
{
    const uint32_t notes = FIELD(NODE_DOC_STRING) | FIELD(NODE_METADATA_PROPS);
    const uint32_t written = FIELD(NODE_INPUT) | FIELD(NODE_OUTPUT) | FIELD(NODE_NAME) |
                             FIELD(NODE_OP_TYPE) | FIELD(NODE_ATTRIBUTE) | FIELD(NODE_DOMAIN) |
                             FIELD(NODE_OVERLOAD);
    const struct node *node = state->now;

    if (!state->own && !node_has_subgraph(node) && keep_names(writer, inputs_of(node)) &&
        keep_names(writer, outputs_of(node))) {
        copy_message(writer, number, node->span);
        return;
    }

    struct opening opening = pieces_open(writer->out, number);
    write_names(writer, NODE_INPUT, inputs_of(node));
    write_names(writer, NODE_OUTPUT, outputs_of(node));
    write_unless_empty(writer, NODE_NAME, node_name(node));
    encode_name(writer->bytes, NODE_OP_TYPE, node->op->type);
    for (uint32_t i = 0; i < node->n_attrs; i++)
        write_attr(writer, NODE_ATTRIBUTE, &node->attrs[i]);
    write_unless_empty(writer, NODE_DOMAIN, node->op->domain);
    write_unless_empty(writer, NODE_OVERLOAD, node->op->overload);

    struct wire wire = wire_over(writer->window, node->span);
    for (struct wire_field field; wire_next(&wire, &field);)
        if (state->is_stand_in ? field_is_in(&field, notes) : !field_is_in(&field, written))
            copy_field(writer, &field);
    pieces_close(writer->out, opening);
}

static void write_nodes(struct writer *writer, uint32_t number, const struct graph_state *state)
{
    for (uint32_t i = 0; i < state->n_nodes; i++)
        if (edit_now(writer->edit, state->nodes[i]))
            write_node(writer, number, node_state(writer->edit, state->nodes[i]));
}

static void write_listings(struct writer *writer, uint32_t number, const struct graph_state *state,
                           enum role role)
{
    for (uint32_t i = 0; i < state->counts[role]; i++) {
        const struct listing *listing = state->lists[role][i];
        const struct value *value = listing->value;

        if (listing->is_removed ||
            (role == ROLE_INFO && value && !value_is_defined(value_state(writer->edit, value))))
            continue;
        if (role != ROLE_INFO && graph_is_body(state->graph))
            encode_name(writer->bytes, number, name_of(writer, value));
        else
            write_declaration(writer, number, listing,
                              value ? name_of(writer, value) : listing->old->name);
    }
}

static void write_constant_node(struct writer *writer, uint32_t number, const struct value *value)
{
    struct opening opening = pieces_open(writer->out, number);
    struct attr attr = {.count = 1};

    if (value->extra->initializer) {
        attr.type = ATTR_TENSOR;
        attr.tensors = (struct tensor **)&value->extra->initializer;
    } else {
        attr.type = ATTR_SPARSE_TENSOR;
        attr.sparse_tensors = (struct sparse_tensor **)&value->extra->sparse_initializer;
    }
    attr.name = names_intern_text(&writer->edit->model->names,
                                  value->extra->initializer ? "value" : "sparse_value");
    encode_name(writer->bytes, NODE_OUTPUT, name_of(writer, value));
    encode_string(writer->bytes, NODE_OP_TYPE, "Constant");
    write_attr(writer, NODE_ATTRIBUTE, &attr);
    pieces_close(writer->out, opening);
}

/* A function has no initializers, and before IR 4 a subgraph can get no more of them. */
static bool needs_constant_node(const struct writer *writer, const struct value *value)
{
    const struct value_state *state = value_state(writer->edit, value);

    return state->is_stored && edit_is_new(writer->edit, value) && !state->is_input &&
           (graph_is_body(value->graph) || (value->graph->owner && writer->edit->ir_version < 4));
}

static void write_constant_nodes(struct writer *writer, uint32_t number,
                                 const struct graph_state *state)
{
    for (uint32_t i = 0; i < state->n_stored; i++)
        if (needs_constant_node(writer, state->stored[i]))
            write_constant_node(writer, number, state->stored[i]);
}

static void write_initializers(struct writer *writer, uint32_t number,
                               const struct graph_state *state)
{
    struct edit *edit = writer->edit;

    for (uint32_t i = 0; i < state->n_stored; i++) {
        const struct value *value = state->stored[i];

        if (!value_state(edit, value)->is_stored || needs_constant_node(writer, value))
            continue;
        if (value->extra->initializer && number == GRAPH_INITIALIZER)
            write_tensor(writer, number, value->extra->initializer, name_of(writer, value));
        else if (!value->extra->initializer && number == GRAPH_SPARSE_INITIALIZER)
            write_sparse_tensor(writer, number, value->extra->sparse_initializer,
                                name_of(writer, value));
    }
    /* These have no name, so no value holds them. */
    for (uint32_t i = 0; i < state->graph->n_sparse_initializers; i++)
        if (number == GRAPH_SPARSE_INITIALIZER && !state->graph->sparse_initializers[i]->values)
            copy_message(writer, GRAPH_SPARSE_INITIALIZER,
                         state->graph->sparse_initializers[i]->span);
}

typedef void list_writer(struct writer *writer, uint32_t number, const void *subject);

/*
 * Copies a message, but for the fields of those numbers. All of one number are written where the
 * first of them was, or else at the end. The model itself is field 0.
 */
static void rewrite(struct writer *writer, uint32_t number, struct wire old, uint32_t numbers,
                    list_writer *write_list, const void *subject)
{
    struct opening opening = number ? pieces_open(writer->out, number) : (struct opening){0};
    uint32_t left = numbers;

    for (struct wire_field field; wire_next(&old, &field);) {
        if (number == 0 && field.tag == WIRE_TAG(MODEL_IR_VERSION, WIRE_VARINT)) {
            encode_int(writer->bytes, MODEL_IR_VERSION, writer->edit->ir_version);
        } else if (field_is_in(&field, left)) {
            left &= ~FIELD(field_number(&field));
            write_list(writer, field_number(&field), subject);
        } else if (!field_is_in(&field, numbers)) {
            copy_field(writer, &field);
        }
    }
    for (; left; left &= left - 1)
        write_list(writer, (uint32_t)__builtin_ctz(left), subject);
    if (number)
        pieces_close(writer->out, opening);
}

static void write_graph_list(struct writer *writer, uint32_t number, const void *subject)
{
    const struct graph_state *state = subject;

    if (number == GRAPH_NODE) {
        write_constant_nodes(writer, number, state);
        write_nodes(writer, number, state);
    } else if (number == GRAPH_NAME) {
        write_unless_empty(writer, number, state->name);
    } else if (number == GRAPH_INITIALIZER || number == GRAPH_SPARSE_INITIALIZER) {
        write_initializers(writer, number, state);
    } else {
        write_listings(writer, number, state, (enum role)(number - GRAPH_INPUT));
    }
}

void write_graph(struct writer *writer, uint32_t number, const struct graph *graph, struct wire old)
{
    rewrite(writer, number, old,
            FIELD(GRAPH_NODE) | FIELD(GRAPH_NAME) | FIELD(GRAPH_INITIALIZER) | FIELD(GRAPH_INPUT) |
                FIELD(GRAPH_OUTPUT) | FIELD(GRAPH_VALUE_INFO) | FIELD(GRAPH_SPARSE_INITIALIZER),
            write_graph_list, graph_state(writer->edit, graph));
}

static void write_import(struct writer *writer, uint32_t number, const struct import_change *change,
                         bool *is_written)
{
    if (change->version && !*is_written) {
        size_t start = encode_open(writer->bytes, number);

        encode_string(writer->bytes, OPSET_DOMAIN, change->domain);
        encode_int(writer->bytes, OPSET_VERSION, change->version);
        encode_close(writer->bytes, start);
    }
    *is_written = true;
}

static void write_imports(struct writer *writer, uint32_t number, const struct function *function,
                          const struct opset_import *old, uint32_t count)
{
    const struct edit *edit = writer->edit;
    bool *is_written = NEW_ARRAY(edit->arena, bool, edit->n_imports);

    for (uint32_t i = 0; i < count; i++) {
        const struct import_change *change =
            edit_import_change(edit, function, old[i].domain->text);

        if (change)
            write_import(writer, number, change, &is_written[change - edit->imports]);
        else
            copy_message(writer, number, old[i].span);
    }
    for (uint32_t i = 0; i < edit->n_imports; i++)
        if (edit->imports[i].function == function)
            write_import(writer, number, &edit->imports[i], &is_written[i]);
}

static void write_function_list(struct writer *writer, uint32_t number, const void *subject)
{
    const struct function *function = subject;
    const struct graph_state *state = graph_state(writer->edit, function->body);

    if (number == FUNCTION_NODE) {
        write_constant_nodes(writer, number, state);
        write_nodes(writer, number, state);
    } else if (number == FUNCTION_OPSET_IMPORT) {
        write_imports(writer, number, function, function->opsets, function->n_opsets);
    } else if (number == FUNCTION_ATTRIBUTE_PROTO) {
        /* The span of a parameter with no default is just its name. */
        for (uint32_t i = 0; i < function->n_attrs; i++)
            if (function->attrs[i].span.length != function->attrs[i].name->length)
                write_attr(writer, number, &function->attrs[i]);
    } else {
        write_listings(writer, number, state,
                       number == FUNCTION_INPUT    ? ROLE_INPUT
                       : number == FUNCTION_OUTPUT ? ROLE_OUTPUT
                                                   : ROLE_INFO);
    }
}

static void write_function(struct writer *writer, const struct function *function)
{
    rewrite(writer, MODEL_FUNCTIONS, wire_over(writer->window, function->span),
            FIELD(FUNCTION_INPUT) | FIELD(FUNCTION_OUTPUT) | FIELD(FUNCTION_NODE) |
                FIELD(FUNCTION_OPSET_IMPORT) | FIELD(FUNCTION_ATTRIBUTE_PROTO) |
                FIELD(FUNCTION_VALUE_INFO),
            write_function_list, function);
}

static bool is_replaced(const struct edit *edit, const struct property *entry)
{
    for (uint32_t i = 0; i < edit->n_metadata; i++)
        if (edit->metadata[i].key == entry->key)
            return true;
    return false;
}

static void write_metadata(struct writer *writer, struct wire wire)
{
    const struct edit *edit = writer->edit;
    const struct property *old = edit->model->metadata;

    for (struct wire_field field; wire_next(&wire, &field);)
        if (field.tag == BYTES_TAG(MODEL_METADATA_PROPS) && !is_replaced(edit, old++))
            copy_field(writer, &field);
    for (uint32_t i = 0; i < edit->n_metadata; i++) {
        if (!edit->metadata[i].value)
            continue;

        size_t start = encode_open(writer->bytes, MODEL_METADATA_PROPS);
        encode_name(writer->bytes, ENTRY_KEY, edit->metadata[i].key);
        encode_name(writer->bytes, ENTRY_VALUE, edit->metadata[i].value);
        encode_close(writer->bytes, start);
    }
}

static void write_model_list(struct writer *writer, uint32_t number, const void *subject)
{
    const struct model *model = subject;
    struct wire whole = wire_over(model->window, source_span(model->source)), graph;

    if (number == MODEL_GRAPH) {
        wire_find_message(whole, number, &graph);
        write_graph(writer, number, model->graph, graph);
    } else if (number == MODEL_OPSET_IMPORT) {
        write_imports(writer, number, NULL, model->opsets, model->n_opsets);
    } else if (number == MODEL_METADATA_PROPS) {
        write_metadata(writer, whole);
    } else {
        for (uint32_t i = 0; i < model->n_functions; i++)
            if (!writer->edit->is_function_removed[model->functions[i]->body->id])
                write_function(writer, model->functions[i]);
    }
}

/* Before IR 4, each initializer is an input too. */
static void list_new_initializers(struct edit *edit)
{
    const struct graph_state *state = edit->graphs[0];

    for (uint32_t i = 0; edit->ir_version < 4 && i < state->n_stored; i++) {
        const struct value *value = state->stored[i];

        if (value->extra->initializer && edit_is_new(edit, value) &&
            value_state(edit, value)->is_stored && !value_state(edit, value)->is_input)
            edit_declare(edit, state->graph, ROLE_INPUT, value,
                         type_of_tensor(edit->arena, value->extra->initializer));
    }
}

void write_edited(struct edit *edit, struct pieces *out)
{
    const struct model *model = edit->model;
    struct writer writer = {edit, model->window, out, &out->bytes};

    list_new_initializers(edit);
    if (!model->has_ir_version && edit->ir_version)
        encode_int(writer.bytes, MODEL_IR_VERSION, edit->ir_version);
    rewrite(&writer, 0, wire_over(model->window, source_span(model->source)),
            FIELD(MODEL_GRAPH) | FIELD(MODEL_OPSET_IMPORT) | FIELD(MODEL_METADATA_PROPS) |
                FIELD(MODEL_FUNCTIONS),
            write_model_list, model);
}
