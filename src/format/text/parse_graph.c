/* Graphs, functions and their nodes. */
#include "base/limits.h"
#include "format/text/parser.h"

/* The lists in which `[type] name` appears. */
struct declaration_list {
    const char *open, *close;
    const char *item, *after; /* For errors. */
    uint32_t field;
    bool takes_elements;
    bool is_formal; /* A function's inputs and outputs are names; a type makes a value_info. */
};

static const struct declaration_list graph_inputs = {
    "(", ")", "the name of an input", "',' or ')' after an input", GRAPH_INPUT, true, false};
static const struct declaration_list graph_outputs = {
    "(", ")", "the name of an output", "',' or ')' after an output", GRAPH_OUTPUT, false, false};
static const struct declaration_list graph_values = {
    "<", ">", "the name of a value", "',' or '>' after a value", GRAPH_VALUE_INFO, true, false};
static const struct declaration_list function_inputs = {
    "(", ")", "the name of an input", "',' or ')' after an input", FUNCTION_INPUT, false, true};
static const struct declaration_list function_outputs = {
    "(", ")", "the name of an output", "',' or ')' after an output", FUNCTION_OUTPUT, false, true};
static const struct declaration_list function_values = {
    "<", ">", "the name of a value", "',' or '>' after a value", FUNCTION_VALUE_INFO, false, false};

static void emit_marked(struct parser *p, uint32_t field, struct position from, struct slice text)
{
    uint32_t mark = parser_open(p, field, from);

    buffer_append(&p->out, text.text, text.length);
    parser_close(p, mark);
}

/* A word is a type when a shape or a name follows it, so a misspelt type is reported as one. */
static bool sees_typed_name(const struct parser *p)
{
    struct scanner ahead = p->in;

    if (!scan_word(&ahead).length)
        return false;
    if (scan_sees(&ahead, '[') || scan_sees(&ahead, '('))
        return true;
    return scan_sees_name(&ahead);
}

static void parse_declaration(struct parser *p, const struct declaration_list *list)
{
    struct scanner head = p->in;
    const struct type *type = sees_typed_name(p) ? parse_type(p) : NULL;
    struct slice name = scan_name(&p->in, list->item);
    bool has_elements = list->takes_elements && scan_sees(&p->in, '=');

    if (list->is_formal)
        emit_marked(p, list->field, head.at, name);
    if (list->is_formal ? type != NULL : !has_elements || list->field == GRAPH_INPUT) {
        uint32_t mark =
            parser_open(p, list->is_formal ? FUNCTION_VALUE_INFO : list->field, head.at);

        parser_emit(p, VALUE_INFO_NAME, name);
        if (type)
            encode_type(&p->out, VALUE_INFO_TYPE, type);
        parser_close(p, mark);
    }
    if (has_elements) {
        bool is_sparse = type && type->kind == TYPE_SPARSE;

        scan_take(&p->in, "=");
        parse_tensor(p, is_sparse ? GRAPH_SPARSE_INITIALIZER : GRAPH_INITIALIZER, &head, type,
                     name);
    }
}

/* False if the list is absent. */
static bool parse_declarations(struct parser *p, const struct declaration_list *list)
{
    if (!scan_take(&p->in, list->open))
        return false;
    if (scan_take(&p->in, list->close))
        return true;
    do
        parse_declaration(p, list);
    while (scan_take(&p->in, ","));
    scan_need(&p->in, list->close, list->after);
    return true;
}

static void mark_operand(struct parser *p, struct position from, bool is_blank)
{
    struct position to = is_blank ? from : p->in.last;

    *PUSH(p->model->arena, p->map->operands, p->map->n_operands) =
        (struct text_range){from.line, from.column, to.line, to.column};
}

/* Nothing before a comma is an omitted operand; nothing after the last comma is no operand. */
static uint32_t parse_operands(struct parser *p, uint32_t field)
{
    struct scanner *in = &p->in;
    uint32_t first = p->map->n_operands;

    while (scan_sees_name(in) || scan_sees(in, ',')) {
        struct position from = in->at;
        bool is_blank = scan_sees(in, ',');

        parser_emit(p, field, is_blank ? (struct slice){0} : scan_name(in, "a name"));
        mark_operand(p, from, is_blank);
        if (!scan_take(in, ","))
            break;
    }
    return first;
}

static struct slice parse_operator_part(struct scanner *in, bool with_dots, const char *what)
{
    const char *start = in->next;
    struct slice part = scan_loose_word(in, with_dots);

    if (in->next == start)
        scan_expected(in, what);
    return part;
}

/* `domain.parts.OpType:overload` */
static void parse_operator(struct parser *p)
{
    struct scanner *in = &p->in;
    struct buffer domain = {.arena = in->arena};
    struct position from = in->at;
    bool is_blank = scan_sees(in, '(') || scan_sees(in, '<') || scan_sees(in, '.');
    struct slice part =
        is_blank ? (struct slice){0} : parse_operator_part(in, false, "an operator");

    while (scan_take(in, ".")) {
        buffer_puts(&domain, domain.length ? "." : "");
        buffer_append(&domain, part.text, part.length);
        part = parse_operator_part(in, false, "an operator after the domain");
    }
    parser_emit(p, NODE_OP_TYPE, part);
    if (domain.length)
        encode_bytes(&p->out, NODE_DOMAIN, domain.data, domain.length);
    if (scan_take(in, ":"))
        parser_emit(p, NODE_OVERLOAD, parse_operator_part(in, true, "the name of an overload"));
    mark_operand(p, from, in->at.line == from.line && in->at.column == from.column);
}

static bool parse_attributes(struct parser *p)
{
    if (!scan_take(&p->in, "<"))
        return false;
    do
        parse_attribute(p, NODE_ATTRIBUTE);
    while (scan_take(&p->in, ","));
    scan_need(&p->in, ">", "',' or '>' after an attribute");
    return true;
}

static void need_after_operands(struct scanner *in, const char *token, const char *what)
{
    if (scan_peek_number(in) != NUMBER_NONE || scan_sees(in, '.') || scan_sees(in, '/') ||
        scan_sees(in, ':'))
        in->error->help =
            "Operands are names. One that is not an identifier goes in double quotes.";
    scan_need(in, token, what);
}

static void parse_node(struct parser *p, uint32_t field)
{
    struct scanner *in = &p->in;
    uint32_t mark = parser_open(p, field, in->at);

    if (scan_take(in, "[")) {
        if (scan_sees_name(in))
            parser_emit(p, NODE_NAME, scan_name(in, "a name"));
        scan_need(in, "]", "']' after the node's name");
    } else if (!scan_sees_name(in) && !scan_sees(in, ',') && !scan_sees(in, '=')) {
        scan_expected(in, "a node or '}'");
    }
    uint32_t first_output = parse_operands(p, NODE_OUTPUT);
    need_after_operands(in, "=", "',' or '=' after a node's output");
    parse_operator(p);

    bool has_attributes = parse_attributes(p);
    scan_need(in, "(", "'(' and the node's inputs");
    p->map->marks[mark].first_output = first_output;
    p->map->marks[mark].first_input = parse_operands(p, NODE_INPUT);
    need_after_operands(in, ")", "',' or ')' in the node's inputs");
    if (!has_attributes)
        parse_attributes(p);
    parser_close(p, mark);
}

/* From the arrow to the closing brace. */
static void parse_body(struct parser *p, const struct declaration_list *outputs,
                       const struct declaration_list *values, uint32_t node_field)
{
    scan_need(&p->in, "=>", "'=>' and the outputs");
    if (!parse_declarations(p, outputs))
        scan_expected(&p->in, "'(' and the outputs");
    parse_declarations(p, values);
    scan_need(&p->in, "{", "'{' and the nodes");
    while (!scan_take(&p->in, "}")) {
        arena_poll(p->in.arena);
        parse_node(p, node_field);
    }
}

void parse_graph(struct parser *p, uint32_t field)
{
    uint32_t mark = parser_open(p, field, p->in.at);

    if (p->graph_depth++ > LIMIT_NESTING)
        arena_refuse(p->in.arena, REFUSAL_LIMIT,
                     "graphs nest deeper than the limit of %d, at line %u", LIMIT_NESTING,
                     p->in.at.line);
    parser_emit(p, GRAPH_NAME, scan_name(&p->in, "the name of a graph"));
    if (!parse_declarations(p, &graph_inputs) && !scan_sees(&p->in, '=')) {
        if (scan_sees(&p->in, ':'))
            p->in.error->help =
                "The header goes between '<' and '>'. Protobuf's own text format is "
                "read from a file whose name ends in .txtpb.";
        scan_expected(&p->in, "'(' and the inputs");
    }
    parse_body(p, &graph_outputs, &graph_values, GRAPH_NODE);
    p->graph_depth--;
    parser_close(p, mark);
}

static void parse_parameter(struct parser *p)
{
    struct scanner head = p->in;
    struct slice name = parse_operator_part(&p->in, true, "the name of an attribute");

    if (scan_sees(&p->in, ':') || scan_sees(&p->in, '=')) {
        p->in = head;
        parse_attribute(p, FUNCTION_ATTRIBUTE_PROTO);
    } else {
        emit_marked(p, FUNCTION_ATTRIBUTE, head.at, name);
    }
}

void parse_function(struct parser *p)
{
    parser_emit(p, FUNCTION_NAME, scan_name(&p->in, "a function or the end of the text"));
    if (scan_take(&p->in, "<")) {
        do
            parse_parameter(p);
        while (scan_take(&p->in, ","));
        scan_need(&p->in, ">", "',' or '>' after an attribute");
    }
    if (!parse_declarations(p, &function_inputs))
        scan_expected(&p->in, "'(' and the function's inputs");
    parse_body(p, &function_outputs, &function_values, FUNCTION_NODE);
}
