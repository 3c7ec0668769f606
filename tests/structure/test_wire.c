/* Faults that the text syntax cannot express. */
#include "harness.h"
#include "protobuf.h"

static const char *check_with(const char *graph, struct proto graph_fields)
{
    pb_write("model.onnx",
             JOIN(pb_compile(model_at(21, graph)), pb_nest(MODEL_GRAPH, graph_fields)));
    return diagnostic_lines(call_file("check", "model.onnx", NULL));
}

static const char *check_node(const char *op_type, struct proto attribute)
{
    return check_with("g (float[2] x) => (float[2] y) {}",
                      MESSAGE(GRAPH_NODE, pb_text(NODE_INPUT, "x"), pb_text(NODE_OUTPUT, "y"),
                              pb_text(NODE_OP_TYPE, op_type), pb_nest(NODE_ATTRIBUTE, attribute)));
}

START_TEST(an_attribute_must_agree_with_itself)
{
    struct proto axis = pb_text(ATTRIBUTE_NAME, "axis"), zero = pb_int(field_of_attr(ATTR_INT), 0);
    struct proto is_int = pb_int(ATTRIBUTE_TYPE, ATTR_INT);

    ck_assert_str_eq(check_node("Softmax", JOIN(axis, is_int, zero)), "");
    ck_assert_str_eq(check_node("Softmax", JOIN(axis, is_int)), "");
    ck_assert_str_eq(check_node("Softmax", JOIN(axis, zero)),
                     "error[attribute-type] Softmax attribute 'axis' has no type");
    ck_assert_str_eq(check_node("Softmax", JOIN(is_int, zero)),
                     "error[attribute-type] Softmax has an attribute with no name");
    ck_assert_str_eq(
        check_node("Softmax", JOIN(axis, is_int, zero, pb_text(field_of_attr(ATTR_STRING), "0"))),
        "error[attribute-type] Softmax attribute 'axis' has type int, but holds string");
    ck_assert_str_eq(
        check_node("Softmax", JOIN(axis, is_int, zero, pb_text(ATTRIBUTE_REF_ATTR_NAME, "a"))),
        "warning[attribute-reference] Softmax attribute 'axis' refers to 'a', but holds a value "
        "too");
}
END_TEST

START_TEST(a_tensor_attribute_needs_its_tensor)
{
    assert_contains(check_node("ConstantOfShape", JOIN(pb_text(ATTRIBUTE_NAME, "value"),
                                                       pb_int(ATTRIBUTE_TYPE, ATTR_TENSOR))),
                    "ConstantOfShape attribute 'value' has type tensor, but no value");
}
END_TEST

START_TEST(a_cleared_node_is_one_fault)
{
    ck_assert_str_eq(check_with("g (float[2] x) => (float[2] x) {}", pb_nest(GRAPH_NODE, RAW(""))),
                     "error[malformed-node] node 0 has no op_type");
}
END_TEST

START_TEST(an_element_type_must_exist)
{
    struct proto type =
        MESSAGE(VALUE_INFO_TYPE, MESSAGE(field_of_kind(TYPE_TENSOR), pb_int(1, 99)));

    assert_contains(check_with("g (float[2] x) => (float[2] y) { t = Neg(x) y = Relu(t) }",
                               MESSAGE(GRAPH_VALUE_INFO, pb_text(VALUE_INFO_NAME, "t"), type)),
                    "error[invalid-type] value_info 't' has element type 99; the types are");
}
END_TEST

SUITE(wire)
{
    tcase_add_test(tc, an_attribute_must_agree_with_itself);
    tcase_add_test(tc, a_tensor_attribute_needs_its_tensor);
    tcase_add_test(tc, a_cleared_node_is_one_fault);
    tcase_add_test(tc, an_element_type_must_exist);
}
