/* Contracts: sizes, ranges, names, expressions, globs and metadata. */
#include "harness.h"

/* A step of a decoder: the mask covers the cache and the new tokens. */
#define DECODER                                                                                    \
    "<ir_version: 10, opset_import: [\"\" : 17, \"my\" : 1], metadata_props: [\"vocab\" : "        \
    "\"9\"]>\n"                                                                                    \
    "g (float[b,s] x, float[b,t] mask, float[b,p] past_k, float[b,p] past_v) => "                  \
    "(float[b,t] k, float[b,t] v, int64[2,?] hits, float[?,?] other) {\n"                          \
    "  all = Concat<axis = 1>(past_k, x) k = Mul(all, mask) v = Concat<axis = 1>(past_v, x)\n"     \
    "  hits = NonZero(x) other = my.Op(x) }"
#define FEEDS(mask)                                                                                \
    "'dims': {'batch': [1, 8], 'past': [0, 63], 'seq': [1, 16]}, 'inputs': {'x': {'shape': "       \
    "['batch', 'seq']},"                                                                           \
    "'mask': {'shape': ['batch', " mask "]}, 'past_*': {'shape': ['batch', 'past']}}"
#define SERVED FEEDS("'past+seq'")
#define OPEN "warning[contract] the contract could not be verified for "

static const struct {
    const char *contract, *want; /* The start of the first line that is about the contract. */
} cases[] = {
    {SERVED ", 'outputs': {'?': {'shape': ['batch', 'seq + past']}}, 'metadata': {'vocab': null}",
     ""},
    {FEEDS("'seq'"), "error[contract] the contract's range fails at "},
    {SERVED ", 'outputs': {'v': {'shape': ['batch', 'seq']}}",
     "error[contract] axis 1 of output 'v' is past+seq; the contract expects seq"},
    {SERVED ", 'outputs': {'v': {'shape': ['batch', [1, 64]]}}",
     "error[contract] axis 1 of output 'v' can be 79; the contract expects 1 to 64"},
    /* An exact name wins over a glob. */
    {SERVED ", 'outputs': {'v': {'dtype': 'float'}, '*': {'dtype': 'int64'}, 'k': {}, 'other': {}}",
     ""},
    {"'outputs': {'present_*': {}}",
     "error[contract] the contract has an output 'present_*', and the model has none"},
    /* A name that no input has is whatever size it first meets. */
    {SERVED ", 'outputs': {'k': {'shape': [null, 'n']}, 'v': {'shape': [null, 'n']}}", ""},
    {SERVED ", 'outputs': {'k': {'shape': ['n', 'n']}}",
     "error[contract] axis 1 of output 'k' is "},
    {SERVED ", 'outputs': {'hits': {'shape': [2, [0, 128]]}}", ""},
    {SERVED ", 'outputs': {'hits': {'shape': [2, [1, 9]]}}",
     OPEN "axis 1 of output 'hits': its size depends on the data"},
    {"'outputs': {'other': {'shape': [1, null]}}", OPEN "axis 0 of output 'other'"},
    {"'metadata': {'vocab': '10'}",
     "error[contract] metadata 'vocab' is '9'; the contract has '10'"},
    {"'metadata': {'labels': null}",
     "error[contract] the contract has metadata 'labels', and the model has none"},
};

static void write_contract(const char *contract)
{
    write_config(".onnxlint.json", formatted("{'contract': {%s}}", contract));
}

static const char *contract_findings(const char *contract, const char *model)
{
    write_contract(contract);
    write_text("m.onnxtxt", model);
    return run_shell("onnxlint-client check m.onnxtxt --select contract | grep -o "
                     "'[a-z]*\\[contract.*' | "
                     "grep -v 'range is not proved' | sed 's/]: /] /'")
        .out;
}

static const struct {
    const char *contract, *want;
} contracts[] = {
    {"'inputs': {'x': {'dtype': 'float32', 'shape': [[1, 8], 3, 64, null]}},"
     "'outputs': {'y': {'dtype': 'float', 'shape': [[1, 8], 12, 32, null]}}",
     ""},
    {"'inputs': {'x:0': {}}",
     "error[contract] the contract has an input 'x:0', and the model has none\n"
     "error[contract] the model needs input 'x', which the contract does not feed"},
    {"'outputs': {'logits': {}}",
     "error[contract] the contract has an output 'logits', and the model has none"},
    {"'inputs': {'x': {'dtype': 'uint8'}}",
     "error[contract] input 'x' is float[n,3,h,w]; the contract has uint8"},
    {"'inputs': {'x': {'shape': [3, 8, 8]}}",
     "error[contract] input 'x' is float[n,3,h,w], of rank 4; the contract has rank 3"},
    {"'inputs': {'x': {'shape': [1, [1, 3], 8, 8]}}",
     "error[contract] axis 1 of input 'x' is fixed at 3; the contract feeds 1 to 3"},
    {"'inputs': {'x': {'shape': [1, 3, [8, 16], 8]}}",
     "error[contract] the contract's range fails at h 9: "},
    {"'inputs': {'x': {'shape': [1, 3, 7, 8]}}",
     "error[contract] the model fails at the contract's sizes: "},
    {"'outputs': {'y': {'shape': [null, 10, null, null]}}",
     "error[contract] axis 1 of output 'y' is 12; the contract expects 10"},
    {"'inputs': {'x': {'shape': [[1, 8], 3, 8, 8]}}, 'outputs': {'y': {'shape': [1, 12, 4, 4]}}",
     "error[contract] axis 0 of output 'y' can be 8; the contract expects 1"},
};

START_TEST(the_contract_is_held)
{
    write_contract(contracts[_i].contract);

    const char *got = check_text(model_at(17, "g (float[n,3,h,w] x) => (float[n,12,?,?] y) {"
                                              "y = SpaceToDepth<blocksize = 2>(x) }"),
                                 "'select': ['contract']");
    const char *want = contracts[_i].want;

    /* The operator's own message follows a colon. */
    ck_assert_str_eq(
        *want && want[strlen(want) - 1] == ' ' ? formatted("%.*s", (int)strlen(want), got) : got,
        want);
}
END_TEST

START_TEST(a_decoder_with_a_cache_can_be_stated)
{
    assert_starts(contract_findings(cases[_i].contract, DECODER), cases[_i].want);
}
END_TEST

START_TEST(a_name_says_that_the_size_varies)
{
    const char *const batch = "'inputs': {'x': {'shape': ['batch', 4]}}";

    assert_contains(contract_findings(
                        batch, model_at(17, "g (float[1,4] x) => (float[1,4] y) { y = Relu(x) }")),
                    "axis 0 of input 'x' is fixed at 1; the contract feeds batch");
    assert_contains(
        contract_findings(
            batch,
            model_at(17,
                     "g (float[n,4] x) => (float[8] y) <int64[1] s = {8}> { y = Reshape(x, s) }")),
        "the contract lets batch vary, but it can only be 2");
    ck_assert_str_eq(
        contract_findings(formatted("'dims': {'batch': 1}, %s", batch),
                          model_at(17, "g (float[1,4] x) => (float[1,4] y) { y = Relu(x) }")),
        "");
}
END_TEST

/* In a model, that word means that an axis has no name. */
START_TEST(a_formula_may_have_a_size_called_none)
{
    ck_assert_str_eq(
        contract_findings("'inputs': {'x': {'shape': ['None+1', 4]}}",
                          model_at(17, "g (float[n,4] x) => (float[?,4] y) { y = Relu(x) }")),
        "");
}
END_TEST

static const struct {
    const char *contract, *want;
} mistakes[] = {
    {"'inputs': {'x': {'shape': ['a/2']}}", "contract.inputs.x.shape[0]: expected a name, or "},
    {"'inputs': {'x': {'shape': ['(a']}}", "found '(a'"},
    {"'inputs': {'x': {'shape': ['99999999999999999999']}}", "expected a name"},
    {"'inputs': {'x': {'shape': ['batch']}}, 'dims': {'bacth': 2}",
     "no shape has this name; did you mean 'batch'?"},
    {"'inputs': {'x': {'range': [3, 1]}}", "the range runs backwards"},
    {"'inputs': {'x': {'range': [3]}}", "expected [lowest, highest]"},
    {"'metadata': {'k': 3}", "expected a string"},
};

START_TEST(a_mistake_is_named)
{
    write_contract(mistakes[_i].contract);
    write_text("m.onnxtxt", DECODER);

    struct run run = run_shell("onnxlint-client check m.onnxtxt");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[_i].want);
}
END_TEST

START_TEST(info_writes_a_contract_that_the_model_meets)
{
    write_text("m.onnxtxt", DECODER);
    shell("onnxlint-client info m.onnxtxt --format contract > c.json && mv c.json .onnxlint.json");

    const char *text = read_file(".onnxlint.json", NULL);
    assert_contains(text, "\"v\": {\"dtype\": \"float\", \"shape\": [\"b\", \"p+s\"]}");
    assert_contains(text, "\"hits\": {\"dtype\": \"int64\", \"shape\": [2, null]}");
    assert_contains(text, "\"metadata\": {\"vocab\": null}");
    ck_assert_str_eq(diagnostic_lines(call_file("check", "m.onnxtxt", "'select': ['contract']")),
                     "");
}
END_TEST

START_TEST(info_states_the_size_of_a_baked_dimension)
{
    write_text("m.onnxtxt", model_at(17, "g (float[batch,seq] x) => (float[batch,seq] y) "
                                         "<float[3] t = {5, 1, 4}> { y = Add(x, t) }"));
    shell("onnxlint-client info m.onnxtxt --format contract > c.json && mv c.json .onnxlint.json");
    assert_contains(read_file(".onnxlint.json", NULL), "\"dims\": {\"seq\":3}");
    ck_assert_str_eq(diagnostic_lines(call_file("check", "m.onnxtxt", "'select': ['contract']")),
                     "");
}
END_TEST

START_TEST(info_states_a_size_that_another_one_settles)
{
    write_text(
        "m.onnxtxt",
        model_at(17, "g (float[a,b] x, float[a] v) => (float[6] y, float[2] z) <int64[1] s = {6}, "
                     "int64[1] t = {2}> { y = Reshape(x, s) z = Reshape(v, t) }"));
    assert_contains(json_line(call_file("info", "m.onnxtxt", NULL)), "'held':{'a':2,'b':3}");
}
END_TEST

SUITE(contract)
{
    ADD_TABLE(the_contract_is_held, contracts);
    tcase_add_test(tc, info_states_a_size_that_another_one_settles);
    tcase_add_test(tc, info_states_the_size_of_a_baked_dimension);
    ADD_TABLE(a_decoder_with_a_cache_can_be_stated, cases);
    tcase_add_test(tc, a_name_says_that_the_size_varies);
    tcase_add_test(tc, a_formula_may_have_a_size_called_none);
    ADD_TABLE(a_mistake_is_named, mistakes);
    tcase_add_test(tc, info_writes_a_contract_that_the_model_meets);
}
