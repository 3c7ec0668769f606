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
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, "
      "roi, s) }",
      "error[target-limit] TensorRT 7.0 refuses initializer 'roi': an empty initializer that "
      "is not int64 stops the parse: Assertion failed: convertOnnxWeights(initializer, "
      "&weights, ctx)",
      "it is input 1 of Resize 'up'"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[1] roi = {0}, float[4] s = {1, 1, 2, 2}> { [up] y = "
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, "
      "roi, s) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[0] roi = {}, float[4] s = {1, 1, 2, 2}> { [up] y = "
      "Resize<coordinate_transformation_mode = \"asymmetric\", nearest_mode = \"floor\">(x, "
      "roi, s) }",
      "", NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big "
      "= {3000000000}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "warning[target-limit] TensorRT 7.0 does not fully support initializer 'big': int64 "
      "values outside the int32 range are clamped with a warning (harmless for Slice bounds "
      "that mean \"to the end\")",
      "'big' holds 3000000000"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big "
      "= {2147483647}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "", NULL}},
    {"tensorrt@10.3",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (int32[1] x) => (int32[1] y) <int64[1] big "
      "= {3000000000}> { w = Cast<to = 7>(x) m = Div(w, big) y = Cast<to = 6>(m) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) <int64[1] s = "
      "{0}, int64[1] e = {9223372036854775807}> { y = Slice(x, s, e) }",
      "note[target-limit] TensorRT 8.6 does not fully support initializer 'e': int64 values "
      "outside the int32 range are clamped with a warning (harmless for Slice bounds that mean "
      "\"to the end\")",
      NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[1] roi = {0}, float[4] s = {1, 1, 2, 2}> { y = Resize<mode = \"linear\">(x, roi, "
      "s) }",
      "error[target-limit] TensorRT 7.0 refuses Resize (output 'y'): only the asymmetric "
      "coordinate mode is supported",
      "is 'half_pixel' by default"}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[?] x) => (float[?] y) { y = Relu(x) "
      "}",
      "error[target-limit] TensorRT 7.0 refuses input 'x': each input dimension needs a "
      "non-zero size or a symbolic name",
      NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 11]> g (float[N] x) => (float[N] y) { y = Relu(x) "
      "}",
      "", NULL}},
    {"tensorrt@7.0",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { t = "
      "Round(x) y = Round(t) }",
      "error[target-operator] TensorRT 7.0 has no operator Round\n"
      "warning[target-version] the model imports ai.onnx opset 13; TensorRT 7.0 is documented "
      "for 7 to 11",
      "use TensorRT 8.6"}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (int64[2] x) => (int32[2] y) { y = Cast<to "
      "= 6>(x) }",
      "warning[target-limit] TensorRT 8.6 does not fully support input 'x': int64 becomes "
      "int32, and so must the caller's buffer",
      NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (int16[2] x) => (int32[2] y) { y = Cast<to "
      "= 6>(x) }",
      "error[target-limit] TensorRT 10.15 refuses input 'x': this element type is not supported",
      NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,1,1,1,1,1,1,2] x) => "
      "(float[1,1,1,1,1,1,1,1,2] y) { y = Relu(x) }",
      "error[target-limit] TensorRT 10.15 refuses input 'x' and 1 more: tensors have at most 8 "
      "dimensions",
      NULL}},
    {"tensorrt",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2,2] x) => (float y) { y = Det(x) }",
      "error[target-operator] TensorRT 10.15 has no operator Det", "plugin"}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13, \"acme\" : 1]> g (float[2] x) => (float[2] y) "
      "{ y = acme.Blur(x) }",
      "warning[target-operator] TensorRT 10.15 has no operator acme.Blur", NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"I->I\">(x) }",
      "error[target-limit] TensorRT 10.15 refuses Einsum (output 'y'): subscripts must be "
      "lower-case letters",
      NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"...->...\">(x) }",
      "error[target-limit] TensorRT 8.6 refuses Einsum (output 'y'): an ellipsis is not "
      "supported",
      NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Einsum<equation = \"i->i\">(x) }",
      "", NULL}},
    {"tensorrt@8.6",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] "
      "y) { y = local.f(x) } <domain: \"local\", opset_import: [\"\" : 17]> f (a) => (b) { b = "
      "Relu(a) } ",
      "error[target-operator] TensorRT 8.6 has no operator local.f", "onnx.inliner"}},
    {"tensorrt",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] "
      "y) { y = local.f(x) } <domain: \"local\", opset_import: [\"\" : 17]> f (a) => (b) { b = "
      "Relu(a) } <domain: \"local\", opset_import: [\"\" : 17]> unused (a) => (b) { b = Det(a) "
      "} ",
      "", NULL}},
    {"tensorrt",
     {0,
      "<ir_version: 8, opset_import: [\"\" : 17, \"local\" : 1]> g (float[2] x) => (float[2] "
      "y) <int64 k = {0}> { y = local.f(x, k) } <domain: \"local\", opset_import: [\"\" : 17]> "
      "f (a, axis) => (b) { b = CumSum(a, axis) } ",
      "", NULL}},

    /* NNEF. */
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[4] x, int64[2] n) => (float[A] y, "
      "float[B] z) { [cut] y, z = Split(x, n) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses Split 'cut': split (input 1) must be "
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
      "error[target-limit] NNEF-Tools 1.0.5 refuses Constant '/model.24/Constant_6': the node "
      "name becomes an absolute file path, so the weight file goes to the file system root or "
      "the write fails (Read-only file system, Permission denied)",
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
      "error[target-limit] NNEF-Tools 1.0.11 refuses Constant 'a/../../k': the node name "
      "becomes a file path that leaves the output directory, so the weight is missing from the "
      "result",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,2] x) => (float[1,2] y) { "
      "[\"a/../k\"] k = Constant<value = float[1,2] {1, 2}>() y = Add(x, k) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[N] x) => (float[N] y) { t = Neg(x) "
      "y = Relu(t) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses input 'x' and 1 more: every tensor that a "
      "node reads needs a fully known shape after shape inference",
      "--input-shape"}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) <float low = "
      "{-inf}> { y = Max(x, low) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses initializer 'low': a NaN or infinity in a "
      "weight stops the conversion",
      "holds -inf"}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Elu<alpha = 0.5>(x) }",
      "error[target-wrong-result] NNEF-Tools 1.0.11 gives wrong results for Elu (output 'y'): "
      "alpha is dropped",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { y = "
      "Elu<alpha = 1.0>(x) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,2,2] x) => (float[1,2,2,2] y) "
      "<float[4] s = {1, 2, 1, 1}> { y = Resize(x, \"\", s) }",
      "error[target-limit] NNEF-Tools 1.0.11 refuses Resize (output 'y'): batch and channel "
      "axes cannot be resized",
      NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[1,1,2,2] x) => (float[1,1,4,4] y) "
      "<float[4] s = {1, 1, 2, 2}> { y = Resize(x, \"\", s) }",
      "", NULL}},
    {"nnef",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (int64[1] y) { y = "
      "Shape(x) }",
      "error[target-operator] NNEF-Tools 1.0.11 has no operator Shape", "Fold constants"}},

    /* OpenVINO and OpenCV. An operator in neither list is not judged. */
    {"openvino",
     {0, "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2,2] x) => (float y) { y = Det(x) }",
      "error[target-operator] OpenVINO 2026.4 has no operator Det", NULL}},
    {"openvino",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13, \"acme\" : 1]> g (float[2] x) => (float[2] y) "
      "{ y = acme.Blur(x) }",
      "", NULL}},
    {"opencv-dnn",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[N] x) => (float[N] y) { s = "
      "Shape(x) y = ConstantOfShape(s) }",
      "error[target-limit] OpenCV 4.13 refuses ConstantOfShape (output 'y'): shape (input 0) "
      "must be constant",
      NULL}},
    {"opencv-dnn",
     {0,
      "<ir_version: 7, opset_import: [\"\" : 13]> g (float[2] x) => (float[2] y) { s = "
      "Shape(x) y = ConstantOfShape(s) }",
      "", NULL}},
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
