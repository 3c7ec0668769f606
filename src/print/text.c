/* The model, its graphs, functions and nodes, in ONNX's text syntax. */
#include "format/text/syntax.h"
#include "model/describe.h"
#include "print/comments.h"
#include "print/printer.h"

/* Starts the line on which a name is declared or, for a node, defined. */
static void start_item(struct printer *p, const struct graph *graph, const struct name *name,
                       bool is_node)
{
    put_line(p);
    for (const char *comment;
         (comment = comments_take(p->options.comments, graph, name, is_node));) {
        put(p, comment);
        put_line(p);
    }
}

static void append_fact(struct printer *p, struct buffer *text, const struct fact *fact)
{
    if (fact->kind != TYPE_TENSOR || fact->rank <= 0) {
        buffer_puts(text, fact_text(p->scratch, p->options.inference->pool, fact));
        return;
    }
    buffer_puts(text, dtype_name(fact->dtype));
    for (int i = 0; i < fact->rank; i++) {
        struct dim dim = fact->dims[i];

        buffer_append(text, i ? "," : "[", 1);
        if (dim_is_const(dim))
            buffer_put_int(text, dim.constant);
        else
            buffer_puts(text, dim_is_known(dim) ? dim_print(p->dims, dim) : "?");
    }
    buffer_puts(text, "]");
}

/* With `declared`, only if inference says something else. */
static void remark_on_value(struct printer *p, const struct value *value,
                            const struct type *declared)
{
    struct buffer text = {.arena = p->scratch};

    if (!p->options.inference || !value)
        return;

    const struct fact *fact = inference_fact(p->options.inference, value);
    append_fact(p, &text, fact);
    if (!declared || (fact->kind && !same_text(text.data, type_text(p->scratch, declared))))
        put_remark_text(p, text.data);
}

static void put_declaration(struct printer *p, const struct declaration *declaration)
{
    const struct name *name = declaration->name;
    /* onnx.parser has no word for a missing element type. */
    bool is_shown = p->options.purpose != PRINT_TO_CONVERT || type_is_whole(declaration->type);

    if (is_shown && put_type(p, declaration->type)) {
        put(p, " ");
        put_name(p, name);
    } else if (is_type_word(name->text)) {
        put_string(p, name->text, name->length);
    } else {
        put_name(p, name);
    }
}

static void put_interface(struct printer *p, const struct graph *graph,
                          const struct declaration *list, uint32_t count)
{
    put(p, "(");
    p->depth++;
    for (uint32_t i = 0; i < count; i++) {
        start_item(p, graph, list[i].name, false);
        put_declaration(p, &list[i]);
        put(p, i + 1 < count ? "," : "");
        remark_on_value(p, list[i].value, list[i].type);
    }
    p->depth--;
    if (count)
        put_line(p);
    put(p, ")");
}

static void put_values(struct printer *p, const struct graph *graph)
{
    size_t left =
        (size_t)graph->n_initializers + graph->n_sparse_initializers + graph->n_value_infos;

    if (!left)
        return;
    put(p, " <");
    p->depth++;
    for (uint32_t i = 0; i < graph->n_initializers; i++) {
        start_item(p, graph, graph->initializers[i]->name, false);
        put_tensor(p, graph->initializers[i], graph->initializers[i]->name);
        put(p, --left ? "," : "");
    }
    for (uint32_t i = 0; i < graph->n_sparse_initializers; i++) {
        put_line(p);
        put_sparse_tensor(p, graph->sparse_initializers[i], true);
        put(p, --left ? "," : "");
    }
    for (uint32_t i = 0; i < graph->n_value_infos; i++) {
        start_item(p, graph, graph->value_infos[i].name, false);
        put_declaration(p, &graph->value_infos[i]);
        put(p, --left ? "," : "");
    }
    p->depth--;
    put_line(p);
    put(p, ">");
}

static void put_names(struct printer *p, struct value *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        put(p, i ? ", " : "");
        put_name(p, values[i] ? values[i]->name : p->model->names.by_id[0]);
    }
}

static void put_domain(struct printer *p, const struct name *domain)
{
    bool is_dotted = true;

    for (size_t start = 0, end = 0; end <= domain->length; end++) {
        if (end < domain->length && domain->text[end] != '.')
            continue;
        is_dotted &= is_identifier(domain->text + start, end - start);
        start = end + 1;
    }
    if (is_dotted)
        put(p, domain->text);
    else
        put_string(p, domain->text, domain->length);
    put(p, ".");
}

static void put_attributes(struct printer *p, const struct node *node, bool on_own_lines)
{
    if (!node->n_attrs)
        return;
    put(p, " <");
    p->depth++;
    for (uint32_t i = 0; i < node->n_attrs; i++) {
        put(p, !i ? "" : on_own_lines ? "," : ", ");
        if (on_own_lines)
            put_line(p);
        put_attribute(p, &node->attrs[i]);
    }
    p->depth--;
    if (on_own_lines)
        put_line(p);
    put(p, ">");
}

static void put_node(struct printer *p, const struct node *node)
{
    bool is_nested = node_has_subgraph(node);

    start_item(p, node->graph, node->n_outputs ? node_output_name(node, 0) : node_name(node), true);
    arena_reset(p->scratch);

    size_t length;
    const char *name = node_name_text(p->scratch, node, &length);
    if (length) {
        put(p, "[");
        put_word(p, name, length);
        put(p, "] ");
    }
    put_names(p, node->outputs, node->n_outputs);
    put(p, " = ");
    if (node->op->domain->length)
        put_domain(p, node->op->domain);
    put_name(p, node->op->type);
    if (node->op->overload->length) {
        put(p, ":");
        put_name(p, node->op->overload);
    }
    for (uint32_t i = 0; i < node->n_outputs; i++)
        remark_on_value(p, node->outputs[i], NULL);
    if (!is_nested)
        put_attributes(p, node, false);
    put(p, " (");
    put_names(p, node->inputs, node->n_inputs);
    put(p, ")");
    if (is_nested)
        put_attributes(p, node, true);
}

void put_graph(struct printer *p, const struct graph *graph)
{
    put_interface(p, graph, graph->inputs, graph->n_inputs);
    put(p, " => ");
    put_interface(p, graph, graph->outputs, graph->n_outputs);
    put_values(p, graph);
    put(p, " {");
    p->depth++;
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        arena_poll(p->scratch);
        put_node(p, graph->nodes[i]);
    }
    p->depth--;
    put_line(p);
    put(p, "}");
}

static void put_opsets(struct printer *p, const struct opset_import *opsets, uint32_t count)
{
    put(p, "[");
    for (uint32_t i = 0; i < count; i++) {
        put(p, i ? ", " : "");
        put_string(p, opsets[i].domain->text, opsets[i].domain->length);
        fprintf(p->out, " : %" PRId64, opsets[i].version);
    }
    put(p, "]");
}

/* `function` is NULL for the model's own header. */
static void put_header(struct printer *p, const struct function *function)
{
    const struct model *model = p->model;
    struct span span = function ? function->span : source_span(model->source);
    const char *separator = "<";

    p->depth++;
    for (const struct header_key *key = header_keys; key->word; key++) {
        uint32_t number = function ? key->function_field : key->model_field;
        uint32_t tag = WIRE_TAG(number, key->kind == HEADER_INT ? WIRE_VARINT : WIRE_BYTES);
        struct wire_field field = {0};

        if (key->kind != HEADER_OPSETS &&
            !(number && wire_find_last(wire_over(p->window, span), tag, &field)))
            continue;
        put(p, separator);
        put_line(p);
        fprintf(p->out, "%s: ", key->word);
        if (key->kind == HEADER_INT)
            put_int(p, (int64_t)field.value);
        else if (key->kind == HEADER_STRING)
            put_stored_string(p, field.body);
        else if (key->kind == HEADER_ENTRIES)
            put_entries(p, span, number);
        else if (function)
            put_opsets(p, function->opsets, function->n_opsets);
        else
            put_opsets(p, model->opsets, model->n_opsets);
        separator = ",";
    }
    p->depth--;
    put(p, "\n>\n");
}

static void put_function(struct printer *p, const struct function *function)
{
    put(p, "\n");
    put_header(p, function);
    put_name(p, function->name);
    for (uint32_t i = 0; i < function->n_attrs; i++) {
        put(p, i ? ", " : " <");
        if (function->attrs[i].type == ATTR_NONE)
            put_name(p, function->attrs[i].name);
        else
            put_attribute(p, &function->attrs[i]);
    }
    put(p, function->n_attrs ? "> " : " ");
    put_graph(p, function->body);
    put_line(p);
}

static void put_abbreviations(struct printer *p)
{
    size_t count;
    const struct dim_abbreviation *list = dim_printer_abbreviations(p->dims, &count);

    if (count)
        fputs("\n# In the shapes above:\n", p->out);
    for (size_t i = 0; i < count; i++)
        if (!list[i].is_step)
            fprintf(p->out, "#   %s = %s\n", list[i].name,
                    list[i].formula ? list[i].formula : list[i].text);
}

void print_text(FILE *out, const struct model *model, struct print_options options)
{
    struct printer printer = {
        .out = out,
        .model = model,
        .options = options,
        .window = model->window,
        .scratch = arena_scratch(model->arena),
        .dims = options.inference ? dim_printer_new(options.inference->pool) : NULL,
        .remark = {.arena = model->arena},
        .chunk = arena_take(model->arena, PRINT_CHUNK),
    };

    comments_print_leading(options.comments, out);
    put_header(&printer, NULL);
    put_name(&printer, model->graph->name);
    put(&printer, " ");
    put_graph(&printer, model->graph);
    put_line(&printer);
    for (uint32_t i = 0; i < model->n_functions; i++)
        put_function(&printer, model->functions[i]);
    if (printer.dims)
        put_abbreviations(&printer);
    comments_print_rest(options.comments, out);
}
