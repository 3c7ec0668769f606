#include "harness.h"
#include "model/moved.h"
#include "protobuf.h"

START_TEST(every_version_is_found_at_its_own_opset)
{
    for (size_t i = 0; i < op_signature_count; i++) {
        const struct op_signature *op = &op_signatures[i];

        ck_assert_ptr_eq(op_find(op->domain, op->name, op->since), op);
        ck_assert_ptr_ne(op_find(op->domain, op->name, op->since - 1), op);
        ck_assert_int_le(op->since, op_newest_opset(op->domain));
        for (size_t k = 0; k < op->n_inputs; k++)
            ck_assert_uint_lt(op_inputs(op)[k].constraint, op->n_constraints);
        for (size_t k = 0; k < op->n_outputs; k++)
            ck_assert_uint_lt(op_outputs(op)[k].constraint, op->n_constraints);
    }
}
END_TEST

START_TEST(a_signature_has_formals_types_and_attributes)
{
    const struct op_signature *concat = op_find(DOMAIN_ONNX, "Concat", 12);
    const struct op_signature *reshape = op_find(DOMAIN_ONNX, "Reshape", 14);

    ck_assert_int_eq(concat->since, 11);
    ck_assert_str_eq(op_input(concat, 9999)->name, "inputs");
    ck_assert_ptr_null(op_output(concat, 1));
    ck_assert(op_attribute(concat, "axis")->is_required);
    ck_assert_ptr_null(op_attribute(concat, "axes"));
    ck_assert_uint_eq(
        op_constraints(reshape)[op_input(reshape, 1)->constraint].allowed[FORM_TENSOR],
        1U << DTYPE_INT64);
    ck_assert(op_find(DOMAIN_MICROSOFT, "FastGelu", 1)->is_runtime_only);
    ck_assert_ptr_null(op_find(DOMAIN_ML, "Concat", 12));
}
END_TEST

static const struct {
    int opset;
    const char *node, *want;
} moves[] = {
    {13, "Split<split = [1, 1]>(x)", "split: input 1 from 13, int64[n]"},
    {11, "TopK<k = 1>(x)", "K: input 1 from 10, int64[n]"},
    {18, "Pad<value = 1.0>(x)", "constant_value: input 2 from 11, ?"},
    {13, "Dropout<ratio = 0.5>(x)", "ratio: input 1 from 12, float"},
    {20, "DFT<axis = 1>(x)", "axis: input 2 from 20, int64"},
    {9, "Upsample<scales = [2.0]>(x)", "scales: input 1 from 9, float[n]"},
};

START_TEST(a_moved_attribute_says_what_input_it_needs)
{
    const char *graph = formatted("g (float[2] x) => (float[2] y) { y = %s }", moves[_i].node);
    struct model *model = pb_load(pb_compile(model_at(moves[_i].opset, graph)));
    const struct node *node = model->graph->nodes[0];
    struct moved_operand moved;

    ck_assert(moved_to_input(node, &node->attrs[0], &moved));
    ck_assert_str_eq(formatted("%s: input %u from %d, %s%s", moved.input, moved.slot, moved.opset,
                               dtype_name(moved.dtype), moved.is_scalar ? "" : "[n]"),
                     moves[_i].want);
}
END_TEST

START_TEST(a_slightly_newer_opset_gets_one_warning)
{
    int newest = op_newest_opset(DOMAIN_ONNX), opset = newest + OP_OPSETS_AHEAD;
    const char *graph = "g (float[2] x) => (float[2] y) { a = Invented(x) b = Relu<leak = 1>(x, a)"
                        " flag = Cast<to = 9>(b) s = Sin(flag) y = Cast<to = 1>(s) }";

    ck_assert_str_eq(check_text(formatted("<ir_version: %d, opset_import: [\"\" : %d]> %s",
                                          op_newest_ir_version + 1, opset, graph),
                                NULL),
                     formatted("warning[newer-opset] ai.onnx opset %d is newer than the newest "
                               "known, %d",
                               opset, newest));
    assert_contains(check_text(model_at(newest, graph), NULL), "error[op-not-in-opset]");
    assert_contains(check_text(model_at(opset + 1, graph), NULL), "error[unknown-opset]");
}
END_TEST

START_TEST(shapes_still_flow_at_a_newer_opset)
{
    ck_assert_str_eq(
        infer_nodes(op_newest_opset(DOMAIN_ONNX) + 1, "float[N,3] x", "y = Transpose(x)"),
        "float[3,N]");
}
END_TEST

SUITE(signatures)
{
    tcase_add_test(tc, every_version_is_found_at_its_own_opset);
    tcase_add_test(tc, a_signature_has_formals_types_and_attributes);
    ADD_TABLE(a_moved_attribute_says_what_input_it_needs, moves);
    tcase_add_test(tc, a_slightly_newer_opset_gets_one_warning);
    tcase_add_test(tc, shapes_still_flow_at_a_newer_opset);
}
