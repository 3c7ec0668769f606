#include "protobuf.h"

#include "format/text/text.h"

static struct model *load(const char *text, size_t length)
{
    return load_text("model.onnxtxt", text, length);
}

static const char *range_text(struct text_range range)
{
    return formatted("%u:%u-%u:%u", range.line, range.column, range.end_line, range.end_column);
}

static const char *located(const struct model *model, struct span span)
{
    struct text_range range;

    ck_assert(text_locate(model->text, span, &range));
    return range_text(range);
}

static const struct {
    const char *text, *want, *help;
} errors[] = {
    {"", "1:1-1:1 expected the name of a graph, found the end of the text", NULL},
    {"<ir_versoin: 8>",
     "1:2-1:12 expected a model property, such as ir_version or opset_import, found 'ir_versoin'",
     "'ir_version'"},
    {"<ir_version: 8 opset_import: []>",
     "1:16-1:28 expected ',' or '>' after a property, found 'opset_import'", NULL},
    {"<opset_import: [ai : 1]>", "1:17-1:19 expected a domain in double quotes, found 'ai'", NULL},
    {"ir_version: 8", "1:11-1:12 expected '(' and the inputs, found ':'",
     "Protobuf's own text format"},
    {"\x08\x07\x12", "1:1-1:2 expected the name of a graph, found the byte 0x08", "ends in .onnx"},
    {"g (flaot[2] x) => () {}", "1:4-1:9 expected a type, found 'flaot'", "'float'"},
    {"g (float[2,] x) => () {}",
     "1:12-1:13 expected a dimension: an integer, a name or '?', found ']'", NULL},
    {"g (float[2]) => () {}", "1:12-1:13 expected the name of an input, found ')'", NULL},
    {"g () -> () {}", "1:6-1:7 expected '=>' and the outputs, found '-'", NULL},
    {"g () => () {\n y = Relu(x)\n\n",
     "2:13-2:13 expected a node or '}', found the end of the text", NULL},
    {"g () => () { y = Add(x, 1) }",
     "1:25-1:26 expected ',' or ')' in the node's inputs, found '1'", "Operands are names"},
    {"g () => () { y = Relu x }", "1:23-1:24 expected '(' and the node's inputs, found 'x'", NULL},
    {"g () => () { \"\xc3\xa9\" = A(\xe2\x80\x9cx) }",
     "1:22-1:23 expected ',' or ')' in the node's inputs, found the character U+201C", NULL},
    {"g () => () { y = A<m = \"x>() }", "1:24-1:25 this string has no closing quote", NULL},
    {"g () => () { y = A<m = same>() }",
     "1:24-1:28 expected a number, a string, a tensor, a type or a graph, found 'same'",
     "double quotes"},
    {"g () => () { y = A<a = []>() }",
     "1:25-1:26 an empty list needs a list type, as in 'axes: ints = []'", NULL},
    {"g () => () { y = A<a = [1, 2.5]>() }",
     "1:28-1:31 expected a value of type int, found one of type float", "write 1.0"},
    {"g () => () { y = A<a: ints = 1>() }",
     "1:30-1:31 expected a value of type ints, found one of type int", NULL},
    {"g () => () { y = A<a = 1e39>() }",
     "1:24-1:28 expected a number that fits in a float, found '1e39'", NULL},
    {"g () => () <int32 w = {2147483648}> {}",
     "1:24-1:34 expected an integer from -2147483648 to 2147483647, found '2147483648'", NULL},
    {"g () => () <float16 w = {1.5}> {}",
     "1:26-1:29 expected the element's bits as an integer, found '1.5'", NULL},
    {"g () => () <float[N] w = {1}> {}",
     "1:13-1:18 a tensor with elements needs a number for each dimension", NULL},
    {"g () => () <w = {1}> {}",
     "1:13-1:14 expected a tensor type before a name with elements, found 'w'", NULL},
    {"g () => () {}}", "1:14-1:15 expected a function or the end of the text, found '}'", NULL},
    {"\xff\xfeg", "1:1-1:1 the text starts as UTF-16, but is not valid UTF-16", NULL},
};

START_TEST(says_what_was_expected_and_where)
{
    const struct model *model = load(errors[_i].text, strlen(errors[_i].text));

    ck_assert_ptr_null(model->graph);
    ck_assert_uint_eq(model->faults.count, 1);

    const struct finding *fault = model->faults.items[0];
    ck_assert_str_eq(formatted("%s %s", located(model, fault->span), fault->message),
                     errors[_i].want);
    if (errors[_i].help)
        assert_contains(fault->help, errors[_i].help);
}
END_TEST

static const char spread[] = "<ir_version: 10, opset_import: [\"\" : 13]>\n"
                             "g (float[2] x) => (float[2] y) <float[1] w = {1}> {\n"
                             "  # The name is long enough to move what follows it.\n"
                             "  [\"%0200d\"] t = Relu(x)\n"
                             "  y = Clip <a = \"1\n2\"> (t, , \"w\")\n"
                             "}";

static void assert_spread(const struct model *model)
{
    const struct graph *graph = model->graph;
    struct text_range range;

    ck_assert_ptr_nonnull(graph);
    ck_assert_str_eq(located(model, model->opsets[0].span), "1:33-1:40");
    ck_assert_str_eq(located(model, graph->inputs[0].span), "2:4-2:14");
    ck_assert_str_eq(located(model, graph->initializers[0]->span), "2:33-2:49");
    ck_assert_str_eq(located(model, graph->nodes[0]->span), "4:3-4:219");
    ck_assert_str_eq(located(model, graph->nodes[1]->span), "5:3-6:15");
    ck_assert_str_eq(located(model, graph->nodes[1]->attrs[0].span), "5:13-6:3");
    ck_assert_str_eq(node_attr_text(graph->nodes[1], "a", ""), "1\n2");
    ck_assert(text_locate_operand(model->text, graph->nodes[1], false, 2, &range));
    ck_assert_str_eq(range_text(range), "6:11-6:14");
    ck_assert(text_locate_operand(model->text, graph->nodes[1], true, 0, &range));
    ck_assert_str_eq(range_text(range), "5:3-5:4");
    ck_assert(!text_locate_operand(model->text, graph->nodes[1], false, 3, &range));
}

static const struct {
    const char *mark, *newline;
    size_t width, low_byte;
} encodings[] = {
    {"", "\n", 1, 0},           {"", "\r\n", 1, 0},
    {"", "\r", 1, 0},           {"\xef\xbb\xbf", "\r\n", 1, 0},
    {"\xff\xfe", "\r\n", 2, 0}, {"\xfe\xff", "\n", 2, 1},
};

START_TEST(maps_spans_to_ranges_in_every_encoding)
{
    struct buffer bytes = {.arena = test_arena()};

    buffer_puts(&bytes, encodings[_i].mark);
    for (const char *at = formatted(spread, 0); *at; at++) {
        for (const char *c = *at == '\n' ? encodings[_i].newline : formatted("%c", *at); *c; c++) {
            char unit[2] = {0};

            unit[encodings[_i].low_byte] = *c;
            buffer_append(&bytes, unit, encodings[_i].width);
        }
    }
    assert_spread(load(bytes.data, bytes.length));
}
END_TEST

static const struct {
    const char *inputs;
    uint32_t count;
} operand_lists[] = {{"", 0}, {"\"\"", 1}, {",", 1}, {"x,", 1}, {",x", 2}, {"x,,x", 3}, {"x,,", 2}};

START_TEST(counts_omitted_operands_as_onnx_does)
{
    const char *text = formatted("g (float x) => () { y = A(%s) }", operand_lists[_i].inputs);

    ck_assert_uint_eq(load(text, strlen(text))->graph->nodes[0]->n_inputs, operand_lists[_i].count);
}
END_TEST

static const struct {
    const char *before, *opening, *message;
} nestings[] = {
    {"g (", "seq(", "types nest deeper than the limit of 64"},
    {"", "g () => () { y = If(c) <b = ", "graphs nest deeper than the limit of 64"},
};

START_TEST(refuses_deep_nesting)
{
    struct buffer text = {.arena = test_arena()};

    buffer_puts(&text, nestings[_i].before);
    for (int i = 0; i < 100000; i++)
        buffer_puts(&text, nestings[_i].opening);
    assert_contains(json_line(call_text("check", text.data, NULL)), nestings[_i].message);
}
END_TEST

START_TEST(every_prefix_of_a_model_is_one_syntax_error)
{
    const char *text = formatted(spread, 0);

    for (size_t length = 0; length < strlen(text); length++) {
        const struct model *model = load(text, length);

        ck_assert_uint_eq(model->faults.count, 1);
        ck_assert_int_eq(model->faults.items[0]->fault, FAULT_TEXT_SYNTAX);
    }
}
END_TEST

SUITE(reader)
{
    ADD_TABLE(says_what_was_expected_and_where, errors);
    ADD_TABLE(maps_spans_to_ranges_in_every_encoding, encodings);
    ADD_TABLE(counts_omitted_operands_as_onnx_does, operand_lists);
    ADD_TABLE(refuses_deep_nesting, nestings);
    tcase_add_test(tc, every_prefix_of_a_model_is_one_syntax_error);
}
