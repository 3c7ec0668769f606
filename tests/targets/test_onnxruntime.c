#include "format/load.h"
#include "lint_case.h"
#include "targets/evaluate.h"

#define MODEL(opset, graph)                                                                        \
    "<ir_version: 8, opset_import: [\"\" : " #opset ", \"com.microsoft\" : 1]> g " graph
#define UNARY(opset, type, op) MODEL(opset, "(" type "[2] x) => (" type "[2] y) { y = " op "(x) }")
#define LRN "LRN<size = 3>(x)"
#define BRANCHED(inputs, stored)                                                                   \
    MODEL(13, "(float[1,2,3] x" inputs ") => (float[1,2,3] y) " stored                             \
              " { y = If(c) <then_branch = t () => (float[1,2,3] r) { r = " LRN                    \
              " }, else_branch = e () => (float[1,2,3] r) { r = Relu(x) }> }")
#define SURPLUS MODEL(13, "(float[2] x) => (float[2] y) { y = com.microsoft.Gelu(x, x) }")

static const struct {
    const char *target;
    struct lint_case lint;
} cases[] = {
    /* Each release has its own kernels. */
    {"onnxruntime@1.20",
     {0, MODEL(14, "(int8[2] x) => (int8[2] y) { y = Add(x, x) }"),
      "error[target-kernel] ONNX Runtime 1.20 has no CPU kernel for Add with int8 'x'",
      "or use ONNX Runtime 1.21"}},
    {"onnxruntime@1.21", {0, MODEL(14, "(int8[2] x) => (int8[2] y) { y = Add(x, x) }"), "", NULL}},
    /* The body of a function needs kernels too. */
    {"onnxruntime@1.26",
     {0, UNARY(19, "double", "Mish"),
      "error[target-kernel] ONNX Runtime 1.26 has no CPU kernel for Mish with double 'x'", NULL}},
    {"onnxruntime@1.26", {0, UNARY(19, "float16", "Mish"), "", NULL}},
    {"onnxruntime@1.28",
     {0, UNARY(19, "double", "Mish"),
      "error[target-kernel] ONNX Runtime 1.28 has no CPU kernel for Mish with double 'x'", NULL}},

    /* And its own schemas. */
    {"onnxruntime@1.26",
     {0, SURPLUS, "error[input-count] Gelu has 2 inputs; ONNX Runtime takes 1 (X)", NULL}},
    {"onnxruntime@1.16",
     {0,
      MODEL(13, "(float[1,16] a, uint8[1,1,8] b, float[1] s) => (float[1,1] y) { y = "
                "com.microsoft.MatMulNBits<K = 16, N = 1, bits = 4, block_size = 16, "
                "accuracy_level = 4>(a, b, s) }"),
      "error[target-limit] ONNX Runtime 1.16 refuses MatMulNBits (output 'y'): "
      "attribute 'accuracy_level' must not be given",
      NULL}},

    /* A limit in a branch counts if the branch runs. */
    {"onnxruntime", {0, BRANCHED("", "<bool c = {0}>"), "", NULL}},
    {"onnxruntime",
     {0, BRANCHED("", "<bool c = {1}>"),
      "error[target-limit] ONNX Runtime 1.31 refuses LRN (output 'r'): input 0 (X) must be of rank "
      "4",
      NULL}},
    {"onnxruntime",
     {0, BRANCHED(", bool c", ""),
      "warning[target-limit] ONNX Runtime 1.31 does not fully support LRN (output 'r'): input 0 "
      "(X) must be of rank 4",
      NULL}},

    /* A device takes what it can, and the CPU gets the rest. */
    {"onnxruntime-cuda",
     {0, MODEL(13, "(double[1,1,4] x) => (double[1,1,1] y) { y = Conv(x, x) }"), "", NULL}},
    {"onnxruntime-cuda@1.22",
     {0, MODEL(22, "(float[1,1,4] x) => (float[1,1,1] y) { y = Conv(x, x) }"),
      "note[target-fallback] ONNX Runtime 1.22 with CUDA leaves 1 Conv node to the CPU: it lacks "
      "the operator at this opset",
      NULL}},
    {"onnxruntime-cuda@1.22",
     {0, MODEL(22, "(double[1,1,4] x) => (double[1,1,1] y) { y = Conv(x, x) }"),
      "error[target-kernel] ONNX Runtime 1.22 with CUDA has no CPU kernel for Conv with double "
      "'x'\nnote[target-fallback] ONNX Runtime 1.22 with CUDA leaves 1 Conv node to the CPU: it "
      "lacks the operator at this opset",
      NULL}},
    {"ort-web", {0, UNARY(13, "float", "Round"), "", NULL}},
    {"ort-web",
     {0, MODEL(13, "(bfloat16[2] x) => (float[2] y) { y = Cast<to = 1>(x) }"),
      "error[target-limit] ORT Web 1.31 refuses input 'x': JavaScript has no tensor of this type",
      NULL}},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i].lint, formatted("'targets': ['%s']", cases[_i].target));
}
END_TEST

/* The examples are what the runtime was seen to refuse, so each must break its limit here too. */
START_TEST(each_limit_finds_its_examples)
{
    struct arena *arena = test_arena();
    const struct target *target = target_find(arena, "onnxruntime")->target;
    size_t count = 0;

    for (const char *at =
             read_file(SOURCE_DIR "/src/targets/data/onnxruntime.limits.txt", &(size_t){0});
         (at = strstr(at, "\n#> ")); count++) {
        at += strlen("\n#> ");

        int n_imports = (int)strcspn(at, " "), length = (int)strcspn(at, "\n");
        const char *limit = strstr(at, "\n@") + 1;
        struct statement_entry entry = {.length = (uint16_t)strcspn(limit, "\n")};
        struct statements in = {.arena = arena, .target = target, .next = {limit, &entry}};
        const char *text = formatted("<ir_version: 7, opset_import: [%.*s]> g%.*s", n_imports, at,
                                     length - n_imports, at + n_imports);

        ck_assert(statement_next(&in));

        const char *version = target->versions[63 - __builtin_clzll(statement_releases(&in))];
        struct model *model = model_load(arena, "model.onnxtxt", text, strlen(text),
                                         &(struct dependencies){.arena = arena});
        ck_assert_msg(model->graph, "cannot read %s", text);

        struct judge judge = {.arena = arena,
                              .inference = inference_run(model, NULL),
                              .weights =
                                  weights_open(arena, model, (struct scan_options){0}, false)};
        const struct evaluation *evaluation =
            target_evaluate(&judge, target_find(arena, formatted("onnxruntime@%s", version)));
        ck_assert_msg(evaluation->n_breaches, "no limit of %s is broken by %s", version, text);
    }
    ck_assert_uint_gt(count, 100);
}
END_TEST

#define SORT(sizes, nodes)                                                                         \
    "g (float[" sizes "] x) => (float[?,?] y, int64[?,?] j) <int64[1] i = {1}> { " nodes           \
    " s = Shape(r) k = Gather(s, i) y, j = TopK(r, k) }"

static const struct {
    const char *graph, *options;
    bool is_refused;
} sorts[] = {
    {SORT("2,5", "r = Relu(x)"), "@1.26", true},
    {SORT("2,5", "r = Relu(x)"), "@1.29", false},
    {SORT("n,5", "r = Relu(x)"), "@1.26", false},
    {SORT("n,5", "r = Relu(x)"), "@1.26 --dim n=2", false},
    {SORT("2,5", "a = Shape(x) b = Abs(a) r = Reshape(x, b)"), "@1.26", false},
};

START_TEST(a_sort_of_fixed_length_is_refused_by_some_releases)
{
    write_model("m.onnx", model_at(17, sorts[_i].graph));

    struct run run =
        run_shell("onnxlint-client check m.onnx --target onnxruntime%s", sorts[_i].options);
    ck_assert_int_eq(run.status, sorts[_i].is_refused);
    if (sorts[_i].is_refused) {
        assert_contains(run.out, "for a scalar");
        shell("onnxlint-client fix m.onnx -o out.onnx --target onnxruntime@1.26");
        assert_lacks(run_shell("onnxlint-client print out.onnx").out, "Gather");
    }
}
END_TEST

SUITE(onnxruntime)
{
    ADD_TABLE(a_sort_of_fixed_length_is_refused_by_some_releases, sorts);
    ADD_TABLE(each_fault_gives_its_finding, cases);
    tcase_add_test(tc, each_limit_finds_its_examples);
}
