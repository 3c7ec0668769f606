/* No choice of settings turns what was not checked into a pass. */
#include "harness.h"

#include <sys/stat.h>
#include <unistd.h>

#define LACKS_WEIGHTS                                                                              \
    "g (float[2] x) => (float[2] y) <float[2] w = [\"location\": \"absent\"]> { y = Add(x, w) }"
#define LACKS_SHAPE                                                                                \
    "g (float[4] x) => (float[a,b] y) <int64[2] s = [\"location\": \"absent\"]> { y = Reshape(x, " \
    "s) }"
#define HAS_DEAD_NODE "g (float[2] x) => (float[2] y) { y = Abs(x) z = Neg(x) }"

static const char *const choices[] = {
    "'config': {'rules': {'*': 'off', 'non-finite-weight': 'error'}}",
    "'config': {'rules': {'*': 'note'}}",
    "'config': {'suppress': [{'rule': '*'}]}",
    "'select': ['non-finite-weight']",
    "'ignore': ['empty-file', 'external-data-missing']",
};

START_TEST(what_cannot_be_read_is_an_error)
{
    write_text("empty.onnx", "");
    assert_contains(diagnostic_lines(call_file("check", "empty.onnx", choices[_i])),
                    "error[empty-file]");
    assert_contains(check_text(model_at(17, LACKS_WEIGHTS), choices[_i]),
                    "error[external-data-missing]");
}
END_TEST

START_TEST(missing_data_matters_only_to_rules_that_read_it)
{
    const char *model = model_at(17, LACKS_WEIGHTS);

    ck_assert_str_eq(check_text(model, "'select': ['dead-node', 'reshape-count']"), "");
    ck_assert_str_eq(check_text(model, "'skip_weights': true, 'ignore': ['external-*']"), "");
    assert_contains(check_text(model_at(17, LACKS_SHAPE), "'select': ['reshape-count']"),
                    "error[external-data-missing]");
}
END_TEST

START_TEST(a_misspelt_input_goes_off_only_by_name)
{
    const char *model = model_at(17, HAS_DEAD_NODE);

    assert_contains(check_text(model, "'input_shapes': {'q': [2]}, 'ignore': ['*']"),
                    "[unknown-input]");
    assert_lacks(check_text(model, "'input_shapes': {'q': [2]}, 'ignore': ['unknown-input']"),
                 "[unknown-input]");
}
END_TEST

START_TEST(the_result_tells_what_the_configuration_left_out)
{
    write_model("m.onnx", model_at(17, HAS_DEAD_NODE));
    write_text(".onnxlint.json", "{\"suppress\": [{\"rule\": \"unused-input\"}]}");
    ck_assert_ptr_null(
        json_get(call_file("check", "m.onnx", "'ignore': ['unused-input']"), "config"));

    write_text(".onnxlint.json", "{\"suppress\": [{\"rule\": \"dead-node\"}],"
                                 " \"rules\": {\"unused-input\": \"off\"}}");
    ck_assert_str_eq(json_line(json_get(call_file("check", "m.onnx", NULL), "config")),
                     formatted("{'path':'%s','rules_off':1,'suppressed':1,'skips_weights':false}",
                               test_path(".onnxlint.json")));
}
END_TEST

START_TEST(a_strangers_configuration_in_an_open_directory_is_passed_over)
{
    write_model("open/mine/m.onnx", model_at(17, HAS_DEAD_NODE));
    write_text("open/.onnxlint.json", "{\"rules\": {\"dead-node\": \"off\"}}");
    ck_assert_int_eq(chmod("open", 01777), 0);
    ck_assert_str_eq(diagnostic_lines(call_file("check", "open/mine/m.onnx", NULL)), "");
    ck_assert_int_eq(chown("open/.onnxlint.json", 2001, 2001), 0);

    const cJSON *result = call_file("check", "open/mine/m.onnx", NULL);
    assert_contains(diagnostic_lines(result), "[dead-node]");
    ck_assert_str_eq(json_get_text(result, "foreign_config"), test_path("open/.onnxlint.json"));
    ck_assert_int_eq(chmod("open", 0775), 0);
    ck_assert_str_eq(diagnostic_lines(call_file("check", "open/mine/m.onnx", NULL)), "");
}
END_TEST

SUITE(silence)
{
    ADD_TABLE(what_cannot_be_read_is_an_error, choices);
    tcase_add_test(tc, missing_data_matters_only_to_rules_that_read_it);
    tcase_add_test(tc, a_misspelt_input_goes_off_only_by_name);
    tcase_add_test(tc, the_result_tells_what_the_configuration_left_out);
    if (geteuid() == 0) /* No one else can give a file away. */
        tcase_add_test(tc, a_strangers_configuration_in_an_open_directory_is_passed_over);
}
