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
    {"tensorrt@10.1", "TensorRT 10.1"},
    {"tensorrt@10", "TensorRT 10"},
    {"tensorrt@99.1.2", "TensorRT 99.1.2"},
    {"tensorrt@ten", "unknown version 'ten' of tensorrt; the known versions are 7.0, "},
    {"tensorrt@10.", "unknown version '10.'"},
    {"coreml@5", "unknown version '5' of coreml"},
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
        check_text(model_at(17, relu), "'targets': ['ort-mobile', 'openvino', 'ort-mobile@1.18']"),
        "error[target-version] the model imports ai.onnx opset 17; ORT Mobile 1.18 takes 12 to 15");
}
END_TEST

START_TEST(given_sizes_make_shapes_static)
{
    const char *model = model_at(13, "g (float[N] x) => (float[N] y) { y = Relu(x) }");

    assert_contains(check_text(model, "'targets': ['nnef']"), "needs the full shape");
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
        "error[target-limit] TensorRT 7.0 refuses initializer 'a' and 1 more: it does not read "
        "external data, which ends in: Assertion failed: convertOnnxWeights(initializer, "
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

static const struct {
    const char *targets, *want;
} unsurveyed[] = {
    {"'targets': ['nnef@1.0.8']", ""},
    {"'targets': ['nnef@2.0']", "note[target-unjudged] NNEF-Tools 2.0 has not been surveyed, so "
                                "the facts of 1.0.11 were used"},
    {"'targets': ['nnef@1.0.5']", "error[target-limit] NNEF-Tools 1.0.5 refuses MaxPool (output "
                                  "'y'): attribute 'ceil_mode' must be 0"},
};

START_TEST(a_release_in_between_is_refused_only_what_both_neighbours_refuse)
{
    const char *model =
        model_at(13, "g (float[1,1,5] x) => (float[1,1,3] y) "
                     "{ y = MaxPool<kernel_shape = [2], strides = [2], ceil_mode = 1>(x) }");

    ck_assert_str_eq(check_text(model, unsurveyed[_i].targets), unsurveyed[_i].want);
}
END_TEST

START_TEST(nodes_that_rest_on_the_unknown_are_counted)
{
    const char *model = "<ir_version: 8, opset_import: [\"\" : 13, \"my\" : 1]> "
                        "g (float[2] x) => (float[2] y) { a = my.Op(x) b = Relu(a) y = Relu(b) }";

    assert_contains(
        check_text(model, "'targets': ['tensorrt@8.6']"),
        "note[target-unjudged] 2 of 3 nodes could not be judged for TensorRT 8.6: 'Relu'");
}
END_TEST

static bool is_an_operator(const char *name)
{
    size_t count = 0;

    for (enum op_domain domain = DOMAIN_ONNX; domain < DOMAIN_CUSTOM && !count; domain++)
        op_versions(domain, name, &count);
    return count;
}

/* The evaluator takes a tensor's extremes for its elements. */
static void assert_usable(const struct target_limit *limit)
{
    const struct predicate *demand = limit->demand;
    bool is_of_a_value = demand->operand == OPERAND_SELF || demand->operand == OPERAND_LOCATION;

    ck_assert(is_of_a_value == (limit->scope != SCOPE_NODE && !limit->ops));
    ck_assert(demand->test != TEST_NUMBERS || demand->operand == OPERAND_ATTRIBUTE ||
              demand->n_numbers <= 1);
    for (const char *const *op = limit->ops; op && *op; op++)
        ck_assert_msg(is_an_operator(*op), "no operator %s", *op);
}

START_TEST(the_data_of_every_release_can_be_read)
{
    size_t count, n_limits = 0;
    const struct target *targets = target_list(test_arena(), &count);

    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < targets[i].n_versions; k++) {
            const struct target_facts *facts =
                target_facts(test_arena(), target_release_at(test_arena(), &targets[i], k), NULL);

            for (size_t m = 0; m < facts->n_limits; m++, n_limits++)
                assert_usable(&facts->limits[m]);
        }
    }
    ck_assert_uint_gt(n_limits, 100);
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
    ADD_TABLE(a_release_in_between_is_refused_only_what_both_neighbours_refuse, unsurveyed);
    tcase_add_test(tc, nodes_that_rest_on_the_unknown_are_counted);
    tcase_add_test(tc, the_data_of_every_release_can_be_read);
}
