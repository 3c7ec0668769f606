#include "lint_case.h"

static const struct {
    const char *target;
    struct lint_case lint;
} cases[] = {
    /* ONNX Runtime. */
    {"onnxruntime@1.14",
     {0,
      "<ir_version: 10, opset_import: [\"\" : 17]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "error[target-version] the model has IR version 10; ONNX Runtime 1.14 reads up to 8",
      "Set ir_version to 8, which is all that the contents need, or use ONNX Runtime 1.18"}},
    {"onnxruntime@1.17",
     {0,
      "<ir_version: 9, opset_import: [\"\" : 21]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "error[target-version] the model imports ai.onnx opset 21; ONNX Runtime 1.17 takes 1 to 20",
      "opset 20, or use ONNX Runtime 1.18 or later"}},
    {"onnxruntime@1.18",
     {0,
      "<ir_version: 10, opset_import: [\"\" : 21]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "", NULL}},
    {"onnxruntime",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (double[1,1,4] x, double[1,1,2] w) => "
      "(double[1,1,3] y) { y = Conv(x, w) }",
      "error[target-kernel] ONNX Runtime 1.31 has no CPU kernel for Conv with double 'x'",
      "Export the model in float"}},
    {"onnxruntime",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float16[1,1,4] x, float16[1,1,2] w) => "
      "(float16[1,1,3] y) { y = Conv(x, w) }",
      "", NULL}},
    {"onnxruntime@1.26",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 6]> g (float[2] x) => (float[2] y) { y = Add(x, x) }",
      "error[target-kernel] ONNX Runtime 1.26 has no CPU kernel for Add at opset 6",
      "Move the model to opset 7"}},
    {"onnxruntime",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 14]> g (float[2] x) => (float[2] y) { y = "
      "HardSwish(x) }",
      "", NULL}},
    {"onnxruntime",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13, \"acme\" : 1]> g (float[2] x) => (float[2] y) { y "
      "= acme.Blur(x) }",
      "warning[target-operator] ONNX Runtime 1.31 has no operator acme.Blur", NULL}},

    /* The mobile package. */
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { [soft] y = "
      "Softplus(x) }",
      "error[target-operator] ORT Mobile 1.18 has no operator Softplus", NULL}},
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 17]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "error[target-version] the model imports ai.onnx opset 17; ORT Mobile 1.18 takes 12 to 15",
      "opset 15"}},
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "error[target-version] the model imports ai.onnx opset 11; ORT Mobile 1.18 takes 12 to 15",
      "opset 12"}},
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 15]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
      "", NULL}},
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (bool c, float[2] x) => (float[2] y) { y = "
      "If(c) <then_branch = t () => (float[2] r) { r = Tan(x) }, else_branch = e () => (float[2] "
      "r) { r = Identity(x) }> }",
      "error[target-operator] ORT Mobile 1.18 has no operator Tan", NULL}},
    {"ort-mobile",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float16[2] x) => (float[2] y) { y = Cast<to = "
      "1>(x) }",
      "error[target-limit] ORT Mobile 1.18 refuses input 'x': it must be float, uint8, int8, "
      "int32, int64 or bool",
      NULL}},

    /* Accelerators. */
    {"ort-webgpu",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { t = Round(x) y "
      "= Round(t) }",
      "note[target-fallback] ORT Web 1.31 with WebGPU leaves 2 Round nodes to the CPU: it lacks "
      "the operator",
      NULL}},
    {"ort-webgpu",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { k = "
      "Constant<value_float = 1.0>() r = Round(k) y = Add(x, r) }",
      "", NULL}},
    {"ort-webgpu",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 20]> g (float[1,1,2,2] x) => (float[1,1,1,2] y) { y = "
      "GridSample(x, x) }",
      "note[target-fallback] ORT Web 1.31 with WebGPU leaves 1 GridSample node to the CPU: it "
      "lacks the "
      "operator at this opset",
      NULL}},
    {"nnapi",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { a = Relu(x) b = "
      "Identity(a) y = Tanh(b) }",
      "note[target-partitions] NNAPI would take 2 of 2 nodes (100%) in 1 partition, and should be "
      "faster than the CPU",
      NULL}},
    {"nnapi",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { a = Relu(x) b = "
      "Neg(a) c = Erf(b) d = Abs(c) y = Tanh(d) }",
      "note[target-partitions] NNAPI would take 4 of 5 nodes (80%) in 2 partitions, and may be "
      "faster than the CPU\nnote[target-fallback] NNAPI leaves 1 Erf node to the CPU: it lacks the "
      "operator",
      NULL}},
    {"nnapi",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { a = Relu(x) b = "
      "Erf(a) c = Abs(b) d = Erf(c) y = Tanh(d) }",
      "warning[target-partitions] NNAPI would take 3 of 5 nodes (60%) in 3 partitions, and is "
      "unlikely to be faster than the CPU\nnote[target-fallback] NNAPI leaves 2 Erf nodes to the "
      "CPU: it lacks the operator",
      NULL}},
    {"nnapi",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { a = Relu(x) b = "
      "Erf(x) y = Add(a, b) }",
      "note[target-partitions] NNAPI would take 2 of 3 nodes (66%) in 1 partition, and may be "
      "faster than the CPU\nnote[target-fallback] NNAPI leaves 1 Erf node to the CPU: it lacks the "
      "operator",
      NULL}},
    {"nnapi",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[N] x) => (float[N] y) { a = Relu(x) y = "
      "Tanh(a) }",
      "warning[target-partitions] NNAPI would take 0 of 2 nodes (0%) in 0 partitions, and is "
      "unlikely to be faster than the CPU\nnote[target-fallback] NNAPI leaves Relu (output 'a') "
      "and 1 more to the CPU: input 0 (X) must be of a fixed shape",
      "with fixed input sizes it would take 2 of 2 nodes"}},
    {"coreml",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = Erf(x) }",
      "note[target-partitions] Core ML (mlprogram) would take 1 of 1 node (100%) in 1 partition, "
      "and should be faster than the CPU",
      NULL}},
    {"coreml@neuralnetwork",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = Erf(x) }",
      "warning[target-partitions] Core ML (neuralnetwork) would take 0 of 1 node (0%) in 0 "
      "partitions, and is unlikely to be faster than the CPU\nnote[target-fallback] Core ML "
      "(neuralnetwork) leaves 1 Erf node to the CPU: it lacks the operator",
      NULL}},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i].lint, formatted("'targets': ['%s']", cases[_i].target));
}
END_TEST

SUITE(runtimes)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
}
