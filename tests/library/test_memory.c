/* Each allocation of each method fails in turn. The answer must be the same, or a refusal. */
#include "failing.h"
#include "harness.h"
#include "onnxlint.h"

#include <dirent.h>

static const char model[] =
    "g (float[N,4] x, float[2] unused) => (float[?,?] y, float[2] bad)\n"
    "<float[4,2] w = {1, 2, 3, 4, 5, 6, 7, 0.5}, float[3] spare = {1, 2, 3},\n"
    " float[2] far = [\"location\": \"gone.bin\"]> {\n"
    "  product = MatMul(x, w)\n  y = Concat<axis = 0>(product, product)\n  bad = Not(far)\n}";

static const struct question {
    const char *method, *path, *params;
    bool is_lazy;
} questions[] = {
    {"check", "m.onnxtxt", NULL, false},
    {"check", "m.onnx",
     "{\"targets\": [\"tensorrt\", \"fp16\"], \"dims\": {\"N\": [1, 1234567890123456]}}", false},
    {"check", "held.onnx", "{\"config\": {\"rules\": {\"unused-*\": \"error\"}}}", false},
    {"shapes", "m.onnx", NULL, false},
    {"sizes", "m.onnx", NULL, false},
    {"info", "m.onnx", NULL, false},
    {"profile", "m.onnx", NULL, false},
    {"graph", "m.onnx", NULL, false},
    {"print", "m.onnx", NULL, false},
    {"diff", "held.onnx", "{\"other\": \"other.onnx\"}", false},
    {"fix", "m.onnx", "{\"dry_run\": true, \"infer_shapes\": true}", false},
    {"fix", "other.onnx", "{\"infer_shapes\": true}", false},
    {"fix", "other.onnx", "{\"output\": \"out.onnxtxt\", \"name_nodes\": true}", false},
    {"explain", NULL, "{\"rule\": \"cycle\"}", false},
    {"shapes", "m.onnx", NULL, true},
    {"profile", "m.onnx", NULL, true},
    {"graph", "m.onnx", NULL, true},
};

struct answer {
    onnxlint *lint;
    const char *json, *text;
};

/* The text is NULL after a refusal. */
static struct answer ask(const struct question *question, const char *bytes, size_t size)
{
    struct answer answer = {onnxlint_new(), NULL, NULL};
    enum onnxlint_status status = ONNXLINT_LIMIT;

    if (answer.lint)
        onnxlint_set_lazy(answer.lint, question->is_lazy);
    if (answer.lint && !(status = onnxlint_add_buffer(answer.lint, "held.onnx", bytes, size)))
        status = onnxlint_call(answer.lint, question->method, question->path, question->params);
    if (!status && (answer.json = onnxlint_json(answer.lint)))
        answer.text = same_text(question->method, "print") ? onnxlint_output(answer.lint, &size)
                                                           : onnxlint_text(answer.lint, NULL);
    return answer;
}

static int open_files(void)
{
    DIR *directory = opendir("/proc/self/fd");
    int count = 0;

    while (directory && readdir(directory))
        count++;
    if (directory)
        closedir(directory);
    return count;
}

/* Returns how many calls were refused. */
static int fail_each(const struct question *question, const char *bytes, size_t size, bool stays)
{
    struct answer want = ask(question, bytes, size);
    int n_refused = 0;

    ck_assert_msg(want.text, "%s", onnxlint_error(want.lint));
    for (long count = 0, has_failed = true; has_failed; count++) {
        fail_allocation(count, stays);
        struct answer got = ask(question, bytes, size);
        has_failed = stop_failing();

        if (got.text) {
            ck_assert_msg(same_text(got.json, want.json), "allocation %ld: %s", count, got.json);
            assert_same_lines(got.text, want.text);
        } else if (got.lint) {
            assert_contains(onnxlint_error(got.lint), "out of memory");
        }
        n_refused += !got.text;
        onnxlint_free(got.lint);
    }
    onnxlint_free(want.lint);
    return n_refused;
}

START_TEST(a_failed_allocation_is_a_refusal)
{
    size_t size;

    write_text("m.onnxtxt", model_at(17, model));
    write_model("m.onnx", model_at(17, model));
    write_model("other.onnx", model_at(18, "g (float[N,4] x) => (float[N,4] y) { y = Relu(x) }"));
    write_text("gone.bit", "near");
    write_text(".onnxlint.json", "{\"rules\": {\"unused-input\": \"error\"}}");

    const char *bytes = read_file("m.onnx", &size);
    int before = open_files();
    ck_assert_int_gt(fail_each(&questions[_i], bytes, size, false), 20);
    ck_assert_int_gt(fail_each(&questions[_i], bytes, size, true), 20);
    ck_assert_int_eq(open_files(), before);
}
END_TEST

SUITE(memory)
{
    tcase_set_timeout(tc, 60);
    ADD_TABLE(a_failed_allocation_is_a_refusal, questions);
}
