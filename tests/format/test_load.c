#include "protobuf.h"

#include "base/limits.h"
#include "format/load.h"
#include "service/paths.h"

static struct proto tensor_type(enum dtype dtype, struct proto dims)
{
    return MESSAGE(field_of_kind(TYPE_TENSOR), pb_int(KIND_ELEM_TYPE, dtype),
                   pb_nest(KIND_SHAPE, dims));
}

static struct proto dim(int64_t size)
{
    return MESSAGE(SHAPE_DIM, pb_int(DIMENSION_VALUE, size));
}

static const struct node *load_node(struct proto fields)
{
    return pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_NODE, fields)))->graph->nodes[0];
}

static const char *input_type(struct proto fields)
{
    struct model *model = pb_load(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_INPUT, fields)));

    return type_text(test_arena(), model->graph->inputs[0].type);
}

START_TEST(records_what_the_file_says)
{
    struct model *model = pb_load(pb_compile(
        "<ir_version: 9, producer_name: \"maker\", model_version: 7, metadata_props: [\"k\": "
        "\"v\"],"
        " opset_import: [\"\" : 17, \"local\" : 2]>\n"
        "net (float[N,3] x, seq(map(int64, float[2])) s, bool c) => (float[N,?] y) {\n"
        "  [call] t = local.Twice<scale = 2.5, axes = [1, -2], mode = \"up\">(x)\n"
        "  y = If<then_branch = a () => (t) {}, else_branch = b () => (z) { z = Neg(t) }>(c)\n"
        "}\n"
        "<domain: \"local\", opset_import: [\"\" : 17]>\n"
        "Twice <scale, axes, mode: string = \"down\"> (a) => (b) {\n"
        "  b = Elu<alpha: float = @scale>(a)\n"
        "}"));
    const struct node *call = model->graph->nodes[0], *branch = model->graph->nodes[1];
    const struct function *function = model->functions[0];

    ck_assert_int_eq(model->ir_version, 9);
    ck_assert_int_eq(model->model_version, 7);
    ck_assert_str_eq(model->producer_name->text, "maker");
    ck_assert_str_eq(model->metadata[0].value->text, "v");
    ck_assert_int_eq(model->opsets[1].version, 2);
    ck_assert_str_eq(type_text(test_arena(), model->graph->inputs[1].type),
                     "seq(map(int64, float[2]))");
    ck_assert_str_eq(type_text(test_arena(), model->graph->outputs[0].type), "float[N,?]");
    ck_assert_str_eq(node_name(call)->text, "call");
    ck_assert_float_eq(node_attr_float(call, "scale", 0), 2.5f);
    ck_assert_int_eq(node_attr(call, "axes")->ints[1], -2);
    ck_assert_str_eq(node_attr_text(call, "mode", ""), "up");
    ck_assert_str_eq(node_attr(branch, "else_branch")->graphs[0]->nodes[0]->op->type->text, "Neg");
    ck_assert_str_eq(node_input_name(branch, 0)->text, "c");
    ck_assert_int_eq(function->attrs[0].type, ATTR_NONE);
    ck_assert_str_eq(function->attrs[2].strings[0]->text, "down");
    ck_assert_str_eq(function->body->nodes[0]->attrs[0].reference->text, "scale");
}
END_TEST

START_TEST(merges_repeated_messages_as_protobuf_does)
{
    struct proto first = tensor_type(DTYPE_FLOAT, dim(2)), second = tensor_type(DTYPE_INT8, dim(3));
    struct proto sequence = MESSAGE(field_of_kind(TYPE_SEQUENCE), pb_nest(KIND_ELEM_TYPE, first));

    ck_assert_str_eq(
        input_type(JOIN(pb_nest(VALUE_INFO_TYPE, first), pb_nest(VALUE_INFO_TYPE, second))),
        "int8[2,3]");
    ck_assert_str_eq(input_type(MESSAGE(VALUE_INFO_TYPE, first, sequence)), "seq(float[2])");
    ck_assert_str_eq(input_type(MESSAGE(VALUE_INFO_TYPE, first, sequence, second)), "int8[3]");

    const struct node *node = load_node(JOIN(
        pb_text(NODE_NAME, "old"), pb_text(NODE_NAME, "new"),
        MESSAGE(NODE_ATTRIBUTE, pb_nest(ATTRIBUTE_T, pb_tensor("t", DTYPE_INT8, "1")),
                MESSAGE(ATTRIBUTE_T, pb_int(TENSOR_DIMS, 2), pb_text(TENSOR_RAW_DATA, "ab")))));
    ck_assert_str_eq(node_name(node)->text, "new");
    ck_assert_uint_eq(node->attrs[0].count, 1);
    ck_assert_int_eq(node->attrs[0].tensors[0]->rank, 2);
    ck_assert(node->attrs[0].tensors[0]->is_readable);
}
END_TEST

START_TEST(skips_unknown_fields_and_wrong_wire_types)
{
    struct proto strange =
        JOIN(pb_int(900, 1), pb_text(901, "x"), RAW("\xf5\x01....\xf1\x01........"));
    const struct node *node =
        load_node(JOIN(strange, pb_int(NODE_NAME, 5), pb_text(NODE_OP_TYPE, "Op"),
                       MESSAGE(NODE_ATTRIBUTE, strange, pb_text(ATTRIBUTE_TYPE, "x"),
                               pb_int(field_of_attr(ATTR_INT), 4))));

    ck_assert_str_eq(node_name(node)->text, "");
    ck_assert_str_eq(node->op->type->text, "Op");
    ck_assert_int_eq(node->attrs[0].declared_type, ATTR_NONE);
    ck_assert_int_eq(node->attrs[0].type, ATTR_INT);
    ck_assert_int_eq(node->attrs[0].ints[0], 4);
}
END_TEST

START_TEST(reads_lists_packed_unpacked_and_mixed)
{
    uint32_t ints = field_of_attr(ATTR_INTS);
    const struct node *node = load_node(
        MESSAGE(NODE_ATTRIBUTE, pb_int(ints, -1), pb_text(ints, "\x02\x03"), pb_int(ints, 4)));

    ck_assert_str_eq(text_of_ints(test_arena(), node->attrs[0].ints, node->attrs[0].count),
                     "[-1,2,3,4]");

    node = load_node(MESSAGE(NODE_ATTRIBUTE, RAW("\x3d\0\0\xc0\x3f"), pb_text(ATTRIBUTE_NAME, "a"),
                             pb_int(ATTRIBUTE_FLOATS, 7), RAW("\x3a\x04\0\0\0\xc0")));
    ck_assert(name_is(node->attrs[0].name, "a") && node->attrs[0].count == 2);
    ck_assert(node->attrs[0].floats[0] == 1.5F && node->attrs[0].floats[1] == -2);
}
END_TEST

START_TEST(keeps_only_the_declared_value_of_an_attribute)
{
    struct model *model = pb_load(MESSAGE(
        MODEL_GRAPH,
        MESSAGE(GRAPH_NODE, MESSAGE(NODE_ATTRIBUTE, pb_int(ATTRIBUTE_TYPE, ATTR_INT),
                                    pb_nest(ATTRIBUTE_T, pb_tensor("t", DTYPE_FLOAT, "9"))))));
    const struct attr *attr = model->graph->nodes[0]->attrs;

    ck_assert_uint_eq(attr->fields, 1 << ATTR_TENSOR);
    ck_assert_int_eq(attr->ints[0], 0);
    ck_assert_uint_eq(model->n_tensors, 0);
}
END_TEST

START_TEST(tells_names_apart_past_a_nul)
{
    const struct node *node =
        load_node(JOIN(pb_bytes(NODE_INPUT, "a\0b", 3), pb_bytes(NODE_INPUT, "a\0c", 3)));

    ck_assert_ptr_ne(node_input_name(node, 0), node_input_name(node, 1));
}
END_TEST

START_TEST(reads_docs_and_properties_on_demand)
{
    const char *long_doc = formatted("%200000s", "end");
    struct model *model = pb_load(MESSAGE(MODEL_GRAPH,
                                          MESSAGE(GRAPH_NODE, pb_text(NODE_DOC_STRING, long_doc),
                                                  pb_entry(NODE_METADATA_PROPS, "a", "1"),
                                                  pb_entry(NODE_METADATA_PROPS, "ab", "2")),
                                          pb_nest(GRAPH_NODE, RAW(""))));
    struct node **nodes = model->graph->nodes;

    ck_assert(same_text(load_node_doc(model, nodes[0]), long_doc));
    ck_assert_str_eq(load_node_property(model, nodes[0], "ab"), "2");
    ck_assert_ptr_null(load_node_property(model, nodes[0], "b"));
    ck_assert_ptr_null(load_node_doc(model, nodes[1]));
}
END_TEST

/* Names of every length up to 300 put field heads across each edge of the reader's window. */
START_TEST(reads_across_window_edges)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 3000; i++) {
        struct proto node = MESSAGE(GRAPH_NODE, pb_text(NODE_NAME, formatted("%*d", i % 300, i)));

        buffer_append(&nodes, node.data, node.length);
    }

    struct graph *graph = pb_load(pb_bytes(MODEL_GRAPH, nodes.data, nodes.length))->graph;
    ck_assert_uint_eq(graph->n_nodes, 3000);
    for (int i = 0; i < 3000; i++)
        ck_assert(name_is(node_name(graph->nodes[i]), formatted("%*d", i % 300, i)));
}
END_TEST

static struct proto nested_graphs(int depth)
{
    struct proto graph = RAW("");

    for (int i = 0; i < depth; i++)
        graph = pb_nest(GRAPH_NODE, pb_nest(NODE_ATTRIBUTE, pb_nest(ATTRIBUTE_G, graph)));
    return graph;
}

static const char *refusal_of(struct proto model)
{
    pb_write("model.onnx", model);

    const cJSON *result = call_file("check", "model.onnx", NULL);
    return json_get_int(result, "error", 0) == ONNXLINT_LIMIT ? json_get_text(result, "message")
                                                              : "";
}

START_TEST(refuses_what_passes_a_limit)
{
    struct proto type = RAW(""), dims = RAW("");

    ck_assert_str_eq(refusal_of(pb_nest(MODEL_GRAPH, nested_graphs(LIMIT_NESTING))), "");
    ck_assert_str_eq(refusal_of(pb_nest(MODEL_GRAPH, nested_graphs(LIMIT_NESTING + 1))),
                     "graphs are nested deeper than the limit of 64");
    assert_contains(refusal_of(pb_nest(MODEL_TRAINING_INFO, pb_nest(1, nested_graphs(1000)))),
                    "nested deeper");
    for (int i = 0; i < 1000; i++)
        type = pb_nest(field_of_kind(TYPE_SEQUENCE), pb_nest(KIND_ELEM_TYPE, type));
    assert_contains(
        refusal_of(pb_nest(MODEL_GRAPH, pb_nest(GRAPH_INPUT, pb_nest(VALUE_INFO_TYPE, type)))),
        "nested deeper");
    for (int i = 0; i <= LIMIT_RANK; i++)
        dims = JOIN(dims, pb_int(TENSOR_DIMS, 1));
    ck_assert_str_eq(refusal_of(pb_initializer(dims)),
                     "a tensor has 65 dimensions, more than the limit of 64");
}
END_TEST

START_TEST(knows_a_model_by_its_name)
{
    ck_assert(file_is_model("a/B.ONNX") && encoding_of_name("a/B.ONNX") == ENCODING_BINARY);
    ck_assert(file_is_model("b.onnxtxt") && encoding_of_name("b.onnxtxt") == ENCODING_TEXT);
    ck_assert(!file_is_model("b.onnx.data") && !file_is_model("onnx"));
}
END_TEST

SUITE(load)
{
    tcase_add_test(tc, records_what_the_file_says);
    tcase_add_test(tc, merges_repeated_messages_as_protobuf_does);
    tcase_add_test(tc, skips_unknown_fields_and_wrong_wire_types);
    tcase_add_test(tc, reads_lists_packed_unpacked_and_mixed);
    tcase_add_test(tc, keeps_only_the_declared_value_of_an_attribute);
    tcase_add_test(tc, tells_names_apart_past_a_nul);
    tcase_add_test(tc, reads_docs_and_properties_on_demand);
    tcase_add_test(tc, reads_across_window_edges);
    tcase_add_test(tc, refuses_what_passes_a_limit);
    tcase_add_test(tc, knows_a_model_by_its_name);
}
