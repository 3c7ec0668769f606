#include "lint_case.h"

static const struct {
    const char *target;
    struct lint_case lint;
} cases[] = {
    /* TensorRT. */
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[0] roi = {}, float[4] s = {1, 1, 2, 2}> { [up] y = "
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, roi, "
      "s) }",
      "error[target-limit] TensorRT 7.0 refuses initializer 'roi': it is empty and not int64, "
      "which ends in: Assertion failed: convertOnnxWeights(initializer, &weights, ctx)",
      "it is input 1 of Resize 'up'"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[1] roi = {0}, float[4] s = {1, 1, 2, 2}> { [up] y = "
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, roi, "
      "s) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[0] roi = {}, float[4] s = {1, 1, 2, 2}> { [up] y = "
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, roi, "
      "s) }",
      "", NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big = "
      "{3000000000}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "warning[target-limit] TensorRT 7.0 does not fully support initializer 'big': it clamps "
      "int64 values to the range of int32",
      "'big' holds 3000000000"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big = "
      "{2147483647}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "", NULL}},
    {"tensorrt@10.3",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big = "
      "{3000000000}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) <int64[1] s = "
      "{0}, int64[1] e = {9223372036854775807}> { y = Slice(x, s, e) }",
      "note[target-limit] TensorRT 8.6 does not fully support initializer 'e': it clamps int64 "
      "values to the range of int32",
      NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[1] roi = {0}, float[4] s = {1, 1, 2, 2}> { y = Resize<mode = \"linear\">(x, roi, s) "
      "}",
      "error[target-limit] TensorRT 7.0 refuses Resize (output 'y'): attribute "
      "'coordinate_transformation_mode' must be 'asymmetric'",
      "is 'half_pixel' by default"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[?] x) => (float[?] y) { y = Relu(x) }",
      "error[target-limit] TensorRT 7.0 refuses input 'x': it must be declared with a size or a "
      "name for each axis",
      NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[N] x) => (float[N] y) { y = Relu(x) }",
      "", NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { t = Round(x) y "
      "= Round(t) }",
      "error[target-operator] TensorRT 7.0 has no operator Round\nwarning[target-version] the "
      "model imports ai.onnx opset 13; TensorRT 7.0 is documented for 7 to 11",
      "use TensorRT 8.2"}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (int64[2] x) => (int32[2] y) { y = Cast<to = "
      "6>(x) }",
      "warning[target-limit] TensorRT 8.6 does not fully support input 'x': int64 becomes int32, "
      "and so must the caller's buffer",
      NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (int16[2] x) => (int32[2] y) { y = Cast<to = "
      "6>(x) }",
      "error[target-limit] TensorRT 11.4 refuses input 'x': it must be float, uint8, int8, int32, "
      "int64, bool, float16, double, bfloat16, float8e4m3fn, int4 or float4e2m1",
      NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,1,1,1,1,1,1,2] x) => "
      "(float[1,1,1,1,1,1,1,1,2] y) { y = Relu(x) }",
      "error[target-limit] TensorRT 11.4 refuses input 'x' and 1 more: it must be of rank at most "
      "8",
      NULL}},
    {"tensorrt",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2,2] x) => (float y) { y = Det(x) }",
      "error[target-operator] TensorRT 11.4 has no operator Det", "plugin"}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13, \"acme\" : 1]> g (float[2] x) => (float[2] y) { y "
      "= acme.Blur(x) }",
      "warning[target-operator] TensorRT 11.4 has no operator acme.Blur", NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"I->I\">(x) }",
      "error[target-limit] TensorRT 11.4 refuses Einsum (output 'y'): the subscripts must be "
      "lower-case letters",
      NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"...->...\">(x) }",
      "error[target-limit] TensorRT 8.6 refuses Einsum (output 'y'): it cannot expand an ellipsis",
      NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"i->i\">(x) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] y) { "
      "y = local.f(x) } <domain: \"local\", opset_import: [\"\" : 17]> f (a) => (b) { b = Relu(a) "
      "} ",
      "error[target-operator] TensorRT 8.6 has no operator local.f", "Inline the"}},
    {"tensorrt",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] y) { "
      "y = local.f(x) } <domain: \"local\", opset_import: [\"\" : 17]> f (a) => (b) { b = Relu(a) "
      "} <domain: \"local\", opset_import: [\"\" : 17]> unused (a) => (b) { b = Det(a) } ",
      "", NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] y) "
      "<int64 k = {0}> { y = local.f(x, k) } <domain: \"local\", opset_import: [\"\" : 17]> f (a, "
      "axis) => (b) { b = CumSum(a, axis) } ",
      "note[target-unjudged] 1 of 2 nodes could not be judged for TensorRT 11.4: 'CumSum'", NULL}},

    /* NNEF. */
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[4] x, int64[2] n) => (float[A] y, "
      "float[B] z) { [cut] y, z = Split(x, n) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses Split 'cut': input 1 (split) must be a stored "
      "constant",
      "Make 'n' an initializer"}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[4] x) => (float[1] y, float[3] z) "
      "<int64[2] n = {1, 3}> { y, z = Split(x, n) }",
      "", NULL}},
    {"nnef@1.0.5",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"/model.24/Constant_6\"] k = Constant<value = float[1,2] {1, 2}>() y = Add(x, k) }",
      "error[target-limit] NNEF-Tools 1.0.5 refuses Constant '/model.24/Constant_6': its name is "
      "taken for an absolute path, so the weight is written to the root of the file system, or "
      "fails with 'Read-only file system'",
      "--safe-names"}},
    {"nnef@1.0.11",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"/model.24/Constant_6\"] k = Constant<value = float[1,2] {1, 2}>() y = Add(x, k) }",
      "", NULL}},
    {"nnef@1.0.5",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"/model.24/Constant_6\"] k = Constant<value = float[2] {1, 2}>() y = Add(x, k) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"a/../../k\"] k = Constant<value = float[1,2] {1, 2}>() y = Add(x, k) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses Constant 'a/../../k': its name is taken for a "
      "path out of the output directory, so the result lacks the weight",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"a/../k\"] k = Constant<value = float[1,2] {1, 2}>() y = Add(x, k) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[N] x) => (float[N] y) { t = Neg(x) y = "
      "Relu(t) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses input 'x' and 1 more: the converter needs the "
      "full shape of each tensor that a node reads",
      "--input-shape"}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) <float low = "
      "{-inf}> { y = Max(x, low) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses initializer 'low': the converter stops at a "
      "weight that is NaN or infinite",
      "holds -inf"}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = Elu<alpha = "
      "0.5>(x) }",
      "error[target-wrong-result] NNEF-Tools 1.0.11 gives wrong results for Elu (output 'y'): it "
      "ignores alpha",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = Elu<alpha = "
      "1.0>(x) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,2,2] x) => (float[1,2,2,2] y) "
      "<float[4] s = {1, 2, 1, 1}> { y = Resize(x, \"\", s) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses Resize (output 'y'): it cannot resize the "
      "batch or the channels",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[4] s = {1, 1, 2, 2}> { y = Resize(x, \"\", s) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (int64[1] y) { y = Shape(x) }",
      "error[target-operator] NNEF-Tools 1.0.11 has no operator Shape", "Fold constants"}},

    /* OpenVINO and OpenCV. An operator in neither list is not judged. */
    {"openvino",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2,2] x) => (float y) { y = Det(x) }",
      "error[target-operator] OpenVINO 2026.4 has no operator Det", NULL}},
    {"openvino",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13, \"acme\" : 1]> g (float[2] x) => (float[2] y) { y "
      "= acme.Blur(x) }",
      "warning[target-operator] OpenVINO 2026.4 has no operator acme.Blur", NULL}},
    {"opencv-dnn",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[N] x) => (float[N] y) { s = Shape(x) y "
      "= Expand(x, s) }",
      "error[target-limit] OpenCV 4.13 refuses Shape (output 's'): it needs each shape when it "
      "reads the model, and an input leaves this one free\n"
      "note[target-unjudged] 1 of 2 nodes could not be judged for OpenCV 4.13: 'Expand'",
      NULL}},
    {"opencv-dnn",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { s = Shape(x) y "
      "= ConstantOfShape(s) }",
      "warning[target-limit] OpenCV 4.13 does not fully support output 'y': it works this output "
      "out as it reads the model, and then does not give it",
      NULL}},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i].lint, formatted("'targets': ['%s']", cases[_i].target));
}
END_TEST

SUITE(converters)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
}
