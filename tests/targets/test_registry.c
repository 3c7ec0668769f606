#include "harness.h"
#include "protobuf.h"
#include "targets/facts.h"

static const char relu[] = "g (float[2] x) => (float[2] y) { y = Relu(x) }";

static const struct {
    const char *request, *want;
} requests[] = {
    {"tensorrt@7.0", "TensorRT 7.0"},
    {"tensorrt@8.6.1", "TensorRT 8.6"},
    {"coreml", "Core ML (mlprogram)"},
    {"tensorrt@10.1", "unknown version '10.1' of tensorrt; the known versions are 7.0, 8.6, 10.3"},
    {"tensorrt@10.30", "unknown version '10.30'"},
    {"tensorrt@", "unknown version ''"},
    {"ort-mobile@1.19", "unknown version '1.19' of ort-mobile; the known version is 1.18"},
    {"fp16@1", "target fp16 has no versions"},
    {"tensort",
     "unknown target 'tensort' (did you mean 'tensorrt'?); the targets are coreml, fp16"},
};

START_TEST(a_request_names_a_release_or_lists_the_choices)
{
    const char *mistake = target_mistake(test_arena(), requests[_i].request);

    assert_contains(mistake ? mistake : target_find(test_arena(), requests[_i].request)->label,
                    requests[_i].want);
}
END_TEST

START_TEST(an_unknown_target_is_refused)
{
    assert_contains(check_text(model_at(13, relu), "'targets': ['tpu']"),
                    "refused: unknown target 'tpu'");
}
END_TEST

START_TEST(a_release_named_twice_counts_once)
{
    ck_assert_str_eq(
        check_text(model_at(17, relu), "'targets': ['ort-mobile', 'fp16', 'ort-mobile@1.18']"),
        "error[target-version] the model imports ai.onnx opset 17; ORT Mobile 1.18 takes 12 to 15");
}
END_TEST

START_TEST(given_sizes_make_shapes_static)
{
    const char *model = model_at(13, "g (float[N] x) => (float[N] y) { y = Relu(x) }");

    assert_contains(check_text(model, "'targets': ['nnef']"), "needs a fully known shape");
    ck_assert_str_eq(check_text(model, "'targets': ['nnef'], 'dims': {'N': 4}"), "");
}
END_TEST

START_TEST(external_weights_are_one_finding_for_tensorrt_7)
{
    const char *graph = "g (float[2] x) => (float[2] y) { t = Add(x, a) y = Add(t, b) }";

    write_bytes("weights.bin", (const float[]){1, 2}, 2 * sizeof(float));
    pb_write("model.onnx", JOIN(pb_compile(model_at(11, graph)),
                                pb_initializer(JOIN(pb_tensor("a", DTYPE_FLOAT, "2"),
                                                    pb_external("weights.bin", NULL, NULL))),
                                pb_initializer(JOIN(pb_tensor("b", DTYPE_FLOAT, "2"),
                                                    pb_external("weights.bin", NULL, NULL)))));
    ck_assert_str_eq(
        diagnostic_lines(call_file("check", "model.onnx", "'targets': ['tensorrt@7.0']")),
        "error[target-limit] TensorRT 7.0 refuses initializer 'a' and 1 more: external data is "
        "not read, so the tensor looks empty: Assertion failed: convertOnnxWeights(initializer, "
        "&weights, ctx)");
}
END_TEST

static const struct {
    int ir_version, opset;
    const char *want;
} ages[] = {{7, 13, "1.10"}, {8, 18, "1.14"}, {10, 13, "1.18"}, {10, 22, "1.21"}, {10, 99, NULL}};

START_TEST(the_oldest_runtime_follows_from_both_versions)
{
    const char *text = formatted("<ir_version: %d, opset_import: [\"\" : %d]> %s",
                                 ages[_i].ir_version, ages[_i].opset, relu);

    ck_assert_pstr_eq(oldest_runtime_version(pb_load(pb_compile(text))), ages[_i].want);
}
END_TEST

/* The evaluator searches the operators, and takes a tensor's extremes for its elements. */
static void assert_usable(const struct target_facts *facts)
{
    for (size_t i = 1; i < facts->n_ops; i++)
        ck_assert_int_le(strcmp(facts->ops[i - 1].name, facts->ops[i].name), 0);
    for (size_t i = 0; i < facts->n_limits; i++) {
        const struct predicate *demand = facts->limits[i].demand;
        bool is_of_a_value = demand->operand == OPERAND_SELF || demand->operand == OPERAND_LOCATION;

        ck_assert(is_of_a_value == (facts->limits[i].scope != SCOPE_NODE));
        ck_assert(demand->operand == OPERAND_ATTRIBUTE || demand->n_numbers <= 1);
    }
}

START_TEST(the_tables_are_as_the_evaluator_assumes)
{
    for (size_t i = 0; i < target_count; i++)
        for (size_t k = 0; k < target_table[i].n_releases; k++)
            if (target_table[i].releases[k].facts)
                assert_usable(target_table[i].releases[k].facts);
}
END_TEST

SUITE(registry)
{
    ADD_TABLE(a_request_names_a_release_or_lists_the_choices, requests);
    tcase_add_test(tc, an_unknown_target_is_refused);
    tcase_add_test(tc, a_release_named_twice_counts_once);
    tcase_add_test(tc, given_sizes_make_shapes_static);
    tcase_add_test(tc, external_weights_are_one_finding_for_tensorrt_7);
    ADD_TABLE(the_oldest_runtime_follows_from_both_versions, ages);
    tcase_add_test(tc, the_tables_are_as_the_evaluator_assumes);
}
