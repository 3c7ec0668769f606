/* Attributes: `name [: type] = value`. */
#include "format/text/parser.h"
#include "format/text/syntax.h"

static bool sees_graph(struct scanner ahead)
{
    scan_name(&ahead, "a value");
    return scan_sees(&ahead, '(') || scan_take(&ahead, "=>");
}

/* What kind of value comes next. ATTR_TYPE stands for whatever starts with a type. */
static enum attr_type peek_value(const struct parser *p, enum attr_type wanted)
{
    enum number_kind number = scan_peek_number(&p->in);

    if (wanted == ATTR_GRAPH && scan_sees_name(&p->in))
        return ATTR_GRAPH;
    if (number != NUMBER_NONE)
        return number == NUMBER_REAL || wanted == ATTR_FLOAT ? ATTR_FLOAT : ATTR_INT;
    if (parser_sees_type(p))
        return ATTR_TYPE;
    if (scan_sees_name(&p->in) && sees_graph(p->in))
        return ATTR_GRAPH;
    if (scan_sees(&p->in, '"'))
        return ATTR_STRING;
    if (scan_sees_name(&p->in))
        p->in.error->help = "A string goes in double quotes.";
    scan_expected(&p->in, "a number, a string, a tensor, a type or a graph");
}

/* A type followed by a name or by elements is a tensor. */
static enum attr_type kind_after_type(const struct scanner *in, const struct type *type,
                                      enum attr_type wanted)
{
    if (wanted != ATTR_TENSOR && !scan_sees_name(in) && (!*in->next || !strchr("{=[.", *in->next)))
        return ATTR_TYPE;
    return type->kind == TYPE_SPARSE ? ATTR_SPARSE_TENSOR : ATTR_TENSOR;
}

/* Reads one value, of the kind `wanted` unless that is ATTR_NONE, and returns its kind. */
static enum attr_type parse_value(struct parser *p, enum attr_type wanted, bool in_list)
{
    struct scanner *in = &p->in;
    struct scanner head = *in;
    enum attr_type kind = peek_value(p, wanted);
    const struct type *type = kind == ATTR_TYPE ? parse_type(p) : NULL;

    if (type)
        kind = kind_after_type(in, type, wanted);
    if (wanted != ATTR_NONE && kind != wanted) {
        if (in_list && wanted == ATTR_INT && kind == ATTR_FLOAT)
            in->error->help = "The first value decides the type of a list: write 1.0 for 1.";
        scan_fail(&head, "expected a value of type %s, found one of type %s",
                  attr_type_words[wanted], attr_type_words[kind]);
    }

    uint32_t field = field_of_attr(in_list ? attr_type_list(kind) : kind);
    if (kind == ATTR_INT) {
        encode_int(&p->out, field, scan_int(in, INT64_MIN, INT64_MAX, "an integer"));
    } else if (kind == ATTR_FLOAT) {
        encode_float(&p->out, field, scan_float(in));
    } else if (kind == ATTR_STRING) {
        parser_emit(p, field, scan_string(in, "a string"));
    } else if (kind == ATTR_GRAPH) {
        parse_graph(p, field);
    } else if (kind == ATTR_TYPE) {
        encode_type(&p->out, field, type);
    } else {
        struct slice name = scan_sees_name(in) ? scan_name(in, "a name") : (struct slice){0};

        scan_take(in, "=");
        parse_tensor(p, field, &head, type, name);
    }
    return kind;
}

/* After the opening bracket. */
static enum attr_type parse_list(struct parser *p, enum attr_type declared)
{
    enum attr_type kind = attr_type_single(declared);

    if (scan_take(&p->in, "..."))
        scan_fail(&p->in, "the entries of this list were left out; `print --weights` writes them");
    if (scan_sees(&p->in, ']')) {
        if (kind == declared)
            scan_fail(&p->in, "an empty list needs a list type, as in 'axes: ints = []'");
    } else {
        do
            kind = parse_value(p, kind, true);
        while (scan_take(&p->in, ","));
    }
    scan_need(&p->in, "]", "',' or ']' after a value");
    return attr_type_list(kind);
}

static enum attr_type parse_annotation(struct scanner *in)
{
    int type = slice_index(attr_type_words, scan_peek_word(in));

    if (type < 0) {
        scan_suggest(in, attr_type_words);
        scan_expected(in, "an attribute type, such as int, floats or tensor");
    }
    scan_word(in);
    return (enum attr_type)type;
}

/* onnx.printer writes nothing for a value it has no syntax for, and "]" for no strings. */
static bool take_absent_value(struct scanner *in, enum attr_type type)
{
    if (type == ATTR_STRINGS)
        return scan_take(in, "]");
    return (type == ATTR_NONE || attr_type_single(type) == ATTR_SPARSE_TENSOR ||
            type == ATTR_TYPE) &&
           (scan_sees(in, ',') || scan_sees(in, '>'));
}

void parse_attribute(struct parser *p, uint32_t field)
{
    struct scanner *in = &p->in;
    uint32_t mark = parser_open(p, field, in->at);

    if (!scan_sees_name(in))
        scan_expected(in, "the name of an attribute");
    parser_emit(p, ATTRIBUTE_NAME, scan_loose_word(in, true));

    bool is_annotated = scan_take(in, ":");
    enum attr_type type = is_annotated ? parse_annotation(in) : ATTR_NONE;
    scan_need(in, "=", "'=' and the attribute's value");
    if (scan_take(in, "@")) {
        if (!scan_sees_name(in))
            scan_expected(in, "the name of one of the function's attributes");
        parser_emit(p, ATTRIBUTE_REF_ATTR_NAME, scan_loose_word(in, true));
    } else if (scan_take(in, "[")) {
        type = parse_list(p, type);
    } else if (!is_annotated || !take_absent_value(in, type)) {
        type = parse_value(p, type, false);
    }
    if (type != ATTR_NONE)
        encode_int(&p->out, ATTRIBUTE_TYPE, type);
    parser_close(p, mark);
}
