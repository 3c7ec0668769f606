/* The outermost level of the text syntax: headers, the main graph, then functions. */
#include "format/text/message.h"
#include "format/text/syntax.h"

uint32_t parser_open(struct parser *p, uint32_t field, struct position from)
{
    *PUSH(p->model->arena, p->map->marks, p->map->n_marks) = (struct text_mark){
        .offset = (uint32_t)encode_open(&p->out, field),
        .range = {from.line, from.column, from.line, from.column},
    };
    return p->map->n_marks - 1;
}

void parser_close(struct parser *p, uint32_t mark)
{
    struct text_mark *marks = p->map->marks;
    uint32_t shift = (uint32_t)encode_close(&p->out, marks[mark].offset);

    marks[mark].range.end_line = p->in.last.line;
    marks[mark].range.end_column = p->in.last.column;
    for (uint32_t i = mark; shift && i < p->map->n_marks; i++)
        marks[i].offset += shift;
}

void parser_emit(struct parser *p, uint32_t field, struct slice text)
{
    encode_bytes(&p->out, field, text.text, text.length);
}

/* An opset import is laid out like an entry whose value is a number. */
static void parse_pairs(struct parser *p, uint32_t field, bool are_opsets)
{
    struct scanner *in = &p->in;

    scan_need(in, "[", "'[' and a list");
    if (scan_take(in, "]"))
        return;
    do {
        uint32_t mark = parser_open(p, field, in->at);

        parser_emit(
            p, ENTRY_KEY,
            scan_string(in, are_opsets ? "a domain in double quotes" : "a key in double quotes"));
        scan_need(in, ":", are_opsets ? "':' and a version" : "':' and a value");
        if (are_opsets)
            encode_int(&p->out, OPSET_VERSION,
                       scan_int(in, INT64_MIN, INT64_MAX, "a version number"));
        else
            parser_emit(p, ENTRY_VALUE, scan_string(in, "a value in double quotes"));
        parser_close(p, mark);
    } while (scan_take(in, ","));
    scan_need(in, "]", "',' or ']' after an entry");
}

void parse_entries(struct parser *p, uint32_t field)
{
    parse_pairs(p, field, false);
}

static const struct header_key *parse_header_key(struct scanner *in, bool of_model)
{
    const char *words[HEADER_KEY_COUNT + 1] = {0};
    size_t count = 0;

    for (const struct header_key *key = header_keys; key->word; key++) {
        if (!(of_model ? key->model_field : key->function_field))
            continue;
        if (slice_is(scan_peek_word(in), key->word)) {
            scan_word(in);
            return key;
        }
        words[count++] = key->word;
    }
    scan_suggest(in, words);
    scan_expected(in, of_model ? "a model property, such as ir_version or opset_import"
                               : "a function property, such as domain or opset_import");
}

static void parse_header(struct parser *p, bool of_model)
{
    struct scanner *in = &p->in;

    if (!scan_take(in, "<"))
        return;
    do {
        const struct header_key *key = parse_header_key(in, of_model);
        uint32_t field = of_model ? key->model_field : key->function_field;

        scan_need(in, ":", "':' and a value");
        if (key->kind == HEADER_INT)
            encode_int(&p->out, field, scan_int(in, INT64_MIN, INT64_MAX, "an integer"));
        else if (key->kind == HEADER_STRING)
            parser_emit(p, field, scan_string(in, "a string"));
        else
            parse_pairs(p, field, key->kind == HEADER_OPSETS);
    } while (scan_take(in, ","));
    scan_need(in, ">", "',' or '>' after a property");
}

static void parse_syntax(struct parser *p)
{
    parse_header(p, true);
    parse_graph(p, MODEL_GRAPH);
    while (p->in.next < p->in.end) {
        uint32_t mark = parser_open(p, MODEL_FUNCTIONS, p->in.at);

        parse_header(p, false);
        parse_function(p);
        parser_close(p, mark);
    }
}

static bool parse_model(struct parser *p, struct slice text)
{
    if (setjmp(p->in.error->escape))
        return false;
    scan_start(&p->in, text);
    if (p->map->encoding == ENCODING_JSON)
        parse_json(p);
    else if (p->map->encoding == ENCODING_PBTXT)
        parse_pbtxt(p);
    else
        parse_syntax(p);
    return true;
}

/* No bytes stand for the error, so it becomes the map's only mark. */
static void report_error(struct parser *p, const struct syntax_error *error)
{
    struct span span = {1, 1};
    struct finding *finding = findings_add(&p->model->faults, FAULT_TEXT_SYNTAX,
                                           at_span(span, NULL), "%s", error->message);

    if (error->help)
        finding_help(finding, "%s", error->help);
    p->out.length = 0;
    p->map->n_marks = 0;
    *PUSH(p->model->arena, p->map->marks, p->map->n_marks) =
        (struct text_mark){.offset = span.offset, .range = error->range};
}

bool text_compile(struct model *model, enum encoding encoding, const char *text, size_t length)
{
    struct arena *scratch = arena_scratch(model->arena);
    struct syntax_error error = {0};
    struct text_map *map = NEW(model->arena, struct text_map);
    struct parser parser = {
        .in = {.arena = scratch, .error = &error, .map = map},
        .out = {.arena = scratch},
        .map = map,
        .model = model,
        .params = {.arena = scratch},
    };

    map->arena = model->arena;
    map->encoding = encoding;
    bool is_parsed = parse_model(&parser, (struct slice){text, length});
    if (!is_parsed)
        report_error(&parser, &error);

    model->text = parser.map;
    model->source = NEW(model->arena, struct source);
    *model->source = (struct source){
        .path = model->path,
        .fd = -1,
        .bytes = arena_copy(model->arena, parser.out.data, parser.out.length, 1),
        .size = parser.out.length,
    };
    arena_reset(scratch);
    return is_parsed;
}
