/* What the loader reads once for many nodes, or not until it is asked for. */
#include "format/payload.h"
#include "protobuf.h"

static struct proto constant(const char *output, struct proto tensor)
{
    return JOIN(pb_text(NODE_OUTPUT, output), pb_text(NODE_OP_TYPE, "Constant"),
                pb_attribute("value", ATTR_TENSOR, pb_nest(ATTRIBUTE_T, tensor)));
}

/* The numbers 3 and 4, in each way that a tensor is stored. */
static struct proto pair_of_numbers(int way)
{
    struct proto integers = pb_tensor("", DTYPE_INT8, "2");

    switch (way) {
    case 0:
        return JOIN(integers, pb_text(TENSOR_RAW_DATA, "\3\4"));
    case 1:
        return JOIN(pb_tensor("", DTYPE_FLOAT, "2"),
                    pb_bytes(TENSOR_FLOAT_DATA, (const float[]){3, 4}, 2 * sizeof(float)));
    case 2:
        return JOIN(integers, pb_text(TENSOR_INT32_DATA, "\3\4"));
    default:
        return JOIN(pb_int(TENSOR_INT32_DATA, 3), integers, pb_int(TENSOR_INT32_DATA, 4));
    }
}

static void assert_lies_in_own_node(const struct node *node)
{
    struct tensor stored = *value_tensor(node->outputs[0]);
    uint32_t start = node->attrs->span.offset, end = start + node->attrs->span.length;
    uint64_t payload = stored.runs ? stored.runs[stored.n_runs - 1].offset : stored.offset;

    ck_assert_ptr_eq(stored.node, node);
    ck_assert_ptr_eq(node->graph->model->tensors[stored.id], node->attrs->tensors[0]);
    ck_assert(start > node->span.offset && end == node->span.offset + node->span.length);
    ck_assert(stored.span.offset > start && stored.span.offset < end);
    ck_assert(payload >= stored.span.offset && payload < end);

    stored.bytes = NULL; /* So that it is read from the file. */
    const double *numbers = payload_reals(test_arena(), &stored, 2);
    ck_assert(numbers[0] == 3 && numbers[1] == 4);
}

/* The graph is read first, so the function's constant lies before the one that it repeats. */
START_TEST(a_repeated_constant_has_its_own_place)
{
    struct proto tensor = pair_of_numbers(_i);
    const struct model *model =
        pb_load(JOIN(MESSAGE(MODEL_FUNCTIONS, pb_nest(FUNCTION_NODE, constant("c", tensor))),
                     MESSAGE(MODEL_GRAPH, pb_nest(GRAPH_NODE, constant("a", tensor)),
                             pb_nest(GRAPH_NODE, constant("b", tensor)))));

    ck_assert_uint_eq(model->n_tensors, 3);
    assert_lies_in_own_node(model->graph->nodes[0]);
    assert_lies_in_own_node(model->graph->nodes[1]);
    assert_lies_in_own_node(model->functions[0]->body->nodes[0]);
}
END_TEST

START_TEST(each_repeat_of_a_faulty_constant_is_reported)
{
    struct proto tensor = JOIN(pb_tensor("", DTYPE_INT8, "3"), pb_text(TENSOR_RAW_DATA, "ab"));
    const struct model *model =
        pb_load(MESSAGE(MODEL_GRAPH, pb_nest(GRAPH_NODE, constant("a", tensor)),
                        pb_nest(GRAPH_NODE, constant("b", tensor))));

    assert_contains(fault_lines(model), "'a'");
    assert_contains(fault_lines(model), "'b'");
}
END_TEST

START_TEST(short_subgraphs_are_not_shared)
{
    struct proto node =
        MESSAGE(GRAPH_NODE, pb_attribute("g", ATTR_GRAPH, pb_text(ATTRIBUTE_G, "")));
    struct node **nodes = pb_load(MESSAGE(MODEL_GRAPH, node, node))->graph->nodes;

    ck_assert_ptr_eq(nodes[0]->attrs->graphs[0]->owner, nodes[0]);
    ck_assert_ptr_eq(nodes[1]->attrs->graphs[0]->owner, nodes[1]);
}
END_TEST

static int64_t entry_at(uint32_t index)
{
    return index % 11 == 10 ? -(int64_t)index : (int64_t)1 << (index % 11 * 6);
}

/* Entries of every length, with the window's edges at every place within one. */
START_TEST(reads_lists_that_come_a_number_at_a_time)
{
    enum { COUNT = 20000 };
    struct buffer ints = {.arena = test_arena()}, floats = {.arena = test_arena()};

    for (uint32_t i = 0; i < COUNT; i++) {
        encode_int(&ints, ATTRIBUTE_INTS, entry_at(i));
        encode_float(&floats, ATTRIBUTE_FLOATS, (float)i);
    }

    struct proto node = JOIN(pb_attribute(formatted("%*s", _i + 1, "i"), ATTR_INTS,
                                          (struct proto){ints.data, ints.length}),
                             MESSAGE(NODE_ATTRIBUTE, (struct proto){floats.data, floats.length}));
    const struct attr *attrs =
        pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_NODE, node)))->graph->nodes[0]->attrs;
    uint32_t right = 0;

    ck_assert(attrs[0].count == COUNT && attrs[1].count == COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        right += attrs[0].ints[i] == entry_at(i) && attrs[1].floats[i] == (float)i;
    ck_assert_uint_eq(right, COUNT);
}
END_TEST

/* What follows the attribute in its node looks like more of the list. */
START_TEST(a_list_ends_with_its_attribute)
{
    struct proto one = pb_int(ATTRIBUTE_INTS, 1);
    struct proto whole = JOIN(MESSAGE(NODE_ATTRIBUTE, one, one), one);
    const struct model *model = pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_NODE, whole)));

    ck_assert_uint_eq(model->graph->nodes[0]->attrs->count, 2);

    struct proto cut_integer = JOIN(MESSAGE(NODE_ATTRIBUTE, one, RAW("\x40\x80")), one);
    struct proto cut_float = JOIN(pb_nest(NODE_ATTRIBUTE, RAW("=....=..")), one);
    assert_contains(fault_lines(pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_NODE, cut_integer)))),
                    "runs past the end");
    assert_contains(fault_lines(pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_NODE, cut_float)))),
                    "runs past the end");
}
END_TEST

START_TEST(an_operator_means_what_its_own_imports_say)
{
    const struct model *model =
        pb_load(pb_compile("<ir_version: 10, opset_import: [\"\" : 20, \"l\" : 1]>"
                           "g (float x) => (float y) { a = Gelu(x) y = l.Old(a) }"
                           "<domain: \"l\", opset_import: [\"\" : 19]>"
                           "Old (x) => (y) { y = Gelu(x) }"
                           "<domain: \"l\", opset_import: [\"\" : 21]>"
                           "New (x) => (y) { y = Gelu(x) }"));

    ck_assert_int_eq(model->graph->nodes[0]->op->opset, 20);
    ck_assert_int_eq(model->functions[0]->body->nodes[0]->op->status, NODE_NOT_IN_OPSET);
    ck_assert_int_eq(model->functions[1]->body->nodes[0]->op->opset, 21);
}
END_TEST

static const char *const near_copies[] = {
    "Concat(x, x)",
    "Concat<axis = 0.5>(x, x)",
    "Concat<axes = 0>(x, x)",
    "Concat<axis: int = @a>(x, x)",
    "Concat<axis = 0>(x, \"\")",
};

START_TEST(a_misfit_shows_between_nodes_that_fit)
{
    const char *text = formatted("g (float[1] x) => (float[2] c) { a = Concat<axis = 0>(x, x)"
                                 " b = %s c = Concat<axis = 0>(x, x) }",
                                 near_copies[_i]);
    struct node **nodes = pb_load(pb_compile(model_at(18, text)))->graph->nodes;

    ck_assert(!nodes[0]->is_misfit && nodes[1]->is_misfit && !nodes[2]->is_misfit);
}
END_TEST

START_TEST(a_name_is_the_same_before_and_after_it_is_read)
{
    const struct model *model = pb_load(pb_compile(
        model_at(18, "g (float x) => (float y) { [one] a = Abs(x) [one] b = Abs(a) y = Abs(b) }")));
    struct node **nodes = model->graph->nodes;
    size_t length;

    ck_assert_str_eq(node_name_text(test_arena(), nodes[0], &length), "one");
    ck_assert_ptr_null(names_find(&model->names, "one"));
    ck_assert_str_eq(node_name_or_output(nodes[0])->text, "one");
    ck_assert_uint_eq(node_name_hash(nodes[0]), node_name_hash(nodes[1]));
    ck_assert_ptr_eq(node_name(nodes[0]), node_name(nodes[1]));
    ck_assert_ptr_null(model_find_value(model, "one"));
    ck_assert_uint_eq(node_name_hash(nodes[2]), 0);
    ck_assert_str_eq(node_name_or_output(nodes[2])->text, "y");
}
END_TEST

SUITE(sharing)
{
    tcase_add_loop_test(tc, a_repeated_constant_has_its_own_place, 0, 4);
    tcase_add_test(tc, each_repeat_of_a_faulty_constant_is_reported);
    tcase_add_test(tc, short_subgraphs_are_not_shared);
    tcase_add_loop_test(tc, reads_lists_that_come_a_number_at_a_time, 0, 12);
    tcase_add_test(tc, a_list_ends_with_its_attribute);
    tcase_add_test(tc, an_operator_means_what_its_own_imports_say);
    ADD_TABLE(a_misfit_shows_between_nodes_that_fit, near_copies);
    tcase_add_test(tc, a_name_is_the_same_before_and_after_it_is_read);
}
