#include "accidents.h"

static const struct lint_case cases[] = {
    /* Operators. */
    {13, "g (float[2] x) => (float[2] y) { y = HardSwish(x) }",
     "error[op-not-in-opset] HardSwish does not exist at opset 13; it came with opset 14", NULL},
    {14, "g (float[2] x) => (float[2] y) { y = HardSwish(x) }", "", NULL},
    {14, "g (float[2] x) => (float[2] y) { y = LayerNormalization(x, x) }",
     "error[op-not-in-opset] LayerNormalization does not exist at opset 14; it came with "
     "opset 17",
     "ONNX Runtime runs it"},
    {21, "g (float[2] x) => (float[2] y) { y = Sigmiod(x) }",
     "error[op-not-in-opset] ai.onnx has no operator named Sigmiod", "Did you mean Sigmoid?"},
    {21, "g (float[2] x) => (float[2] y) { y = FastGelu(x) }",
     "error[op-not-in-opset] ai.onnx has no operator named FastGelu", "domain com.microsoft"},
    {11,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = "
     "Upsample(x, s) }",
     "error[deprecated-op] Upsample is deprecated from opset 10, and the import is opset 11",
     "Use Resize"},
    {9,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = "
     "Upsample(x, s) }",
     "", NULL},
    {17, "g (float[2] x) => (float[2] y) { y = ATen<operator = \"mish\">(x) }",
     "error[framework-op] ATen ('mish') is an operator of PyTorch, not of ONNX", NULL},
    {17, "g (float[2] x) => (float[2] y) { y = prim.PythonOp<name = \"Swish\">(x) }",
     "error[framework-op] prim::PythonOp ('Swish') is an operator of PyTorch, not of ONNX",
     "symbolic"},
    {21,
     "g (float[2] x) => (float[2] y) { t = SimplifiedLayerNormalization(x, x) y = "
     "SimplifiedLayerNormalization(t, x) }",
     "warning[runtime-only-op] SimplifiedLayerNormalization is in the default domain, but "
     "ONNX does not define it",
     "2 such nodes"},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21, \"com.microsoft\" : 1]> g (float[2] x) => "
     "(float[2] y) { y = com.microsoft.Gelu(x) }",
     "", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21, \"com.microsoft\" : 1]> g (float[2] x) => "
     "(float[2] y) { y = com.microsoft.NotYetKnown(x) }",
     "", NULL},

    /* Counts. */
    {11,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, "
     "s) }",
     "error[input-count] Resize has 2 inputs; opset 11 takes 3 or 4 (X, roi, scales, sizes)",
     "insert an empty roi"},
    {10,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, "
     "s) }",
     "", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = Relu(x, x) }",
     "error[input-count] Relu has 2 inputs; opset 21 takes 1 (X)", NULL},
    {21, "g (float[2] x) => (float[2] y) { t = Sum() y = Add(x, t) }",
     "error[input-count] Sum has 0 inputs; opset 21 takes at least 1 (data_0...)", NULL},
    {21, "g (float[2] x) => (float[2] y) { y, z = Relu(x) }",
     "error[input-count] Relu has 2 outputs; opset 21 gives 1 (Y)", NULL},
    {9, "g (float[2,2] x) => (float[2,2] y) { y = Gemm(x, x) }",
     "error[input-count] Gemm has 2 inputs; opset 9 takes 3 (A, B, C)",
     "The node fits opset 11 or later"},
    {15,
     "g (float[1,1] x) => (float[1,1] y) <float[1] p = {1}> { y, m = BatchNormalization(x, p, "
     "p, p, p) }",
     "error[input-count] BatchNormalization has 2 outputs; opset 15 gives 1 or 3 (Y, "
     "running_mean, running_var)",
     NULL},
    {9, "g (float[2] x) => (float[2] y) <int64[1] i = {0}> { y = Slice(x, i, i, i, i) }",
     "error[input-count] Slice has 5 inputs; opset 9 takes 1 (data)", "opset 10 or later"},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21, \"com.microsoft\" : 1]> g (float[2] x) => "
     "(float[2] y) { y = com.microsoft.Gelu(x, x) }",
     "warning[input-count] Gelu has 2 inputs; ONNX Runtime takes 1 (X)", "newer than"},
    {11,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, "
     "\"\", s) }",
     "error[required-input-empty] Resize leaves input 1 (roi) empty; opset 11 requires it",
     "shape [0]"},
    {13,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) <float[4] s = {1, 1, 2, 2}> { y = Resize(x, "
     "\"\", s) }",
     "", NULL},
    {15,
     "g (float[1,1] x) => (float[1,1] y) <float[1] p = {1}> { y = BatchNormalization(x, p, p, "
     "\"\", \"\") }",
     "error[required-input-empty] BatchNormalization leaves inputs 3 (input_mean), 4 "
     "(input_var) empty; opset 15 requires them",
     NULL},
    {21, "g (float[2] x) => (int64[1] y) <int64[1] k = {1}> { \"\", y = TopK(x, k) }",
     "error[required-input-empty] TopK leaves output 0 (Values) empty; opset 21 requires it", NULL},

    /* Attributes that became inputs. */
    {13, "g (float[2] x) => (float[1,2] y) { y = Unsqueeze<axes = [0]>(x) }",
     "error[attribute-moved-to-input] Unsqueeze has 'axes' as an attribute; opset 13 takes it "
     "as input 1",
     "import any opset from 1 to 12"},
    {12, "g (float[2] x) => (float[1,2] y) { y = Unsqueeze<axes = [0]>(x) }", "", NULL},
    {11, "g (float[2] x) => (float[2] y) { y = Clip<min = 0.0, max = 6.0>(x) }",
     "error[attribute-moved-to-input] Clip has 'min' and 'max' as attributes; opset 11 takes "
     "them as inputs 1 and 2",
     NULL},
    {11, "g (float[2] x) => (float[4] y) { y = Pad<pads = [1, 1], value = 0.0>(x) }",
     "error[attribute-moved-to-input] Pad has 'pads' and 'value' as attributes; opset 11 "
     "takes them as inputs 1 and 2",
     NULL},
    {10, "g (float[2] x) => (float[1] y, int64[1] i) { y, i = TopK<k = 1>(x) }",
     "error[attribute-moved-to-input] TopK has 'k' as an attribute; opset 10 takes it as "
     "input 1",
     NULL},
    {18, "g (float[2] x) => (float[1] y) { y = ReduceMean<axes = [0]>(x) }",
     "error[attribute-moved-to-input] ReduceMean has 'axes' as an attribute; opset 18 takes "
     "it as input 1",
     NULL},
    {17, "g (float[2] x) => (float[1] y) <int64[1] a = {0}> { y = ReduceMean(x, a) }",
     "error[attribute-moved-to-input] ReduceMean has 'axes' as input 1; opset 17 takes it as "
     "an attribute",
     "import opset 18 or later"},
    {11, "g (float[2] x) => (float[1,2] y) <int64[1] a = {0}> { y = Unsqueeze(x, a) }",
     "error[attribute-moved-to-input] Unsqueeze has 'axes' as input 1; opset 11 takes it as "
     "an attribute",
     NULL},

    /* Other attribute faults. */
    {21, "g (float[2] x) => (float[4] y) { y = Concat(x, x) }",
     "error[missing-attribute] Concat lacks attribute 'axis' (int), which opset 21 requires", NULL},
    {21, "g (float[2] x) => (float[4] y) { y = Concat<axes = 0>(x, x) }",
     "error[unknown-attribute] Concat has attribute 'axes', which opset 21 does not define",
     "Did you mean 'axis'?"},
    {13, "g (float[2] x) => (float[2] y) <int64[1] s = {2}> { y = Reshape<allowzero = 0>(x, s) }",
     "error[unknown-attribute] Reshape has attribute 'allowzero', which opset 13 does not "
     "define",
     "It came with opset 14"},
    {7, "g (float[2] x) => (float[2] y) { y = Add<broadcast = 1>(x, x) }",
     "error[unknown-attribute] Add has attribute 'broadcast', which opset 7 does not define",
     "It was removed in opset 7"},
    {13,
     "g (float[1,1,2,2] x) => (float[1,1,4,4] y) { y = Resize<scales = [1.0, 1.0, 2.0, "
     "2.0]>(x) }",
     "error[unknown-attribute] Resize has attribute 'scales', which opset 13 does not define",
     "Pass it as input 2"},
    {21, "g (float[2] x) => (float[2] y) { y = Relu<inplace = 1>(x) }",
     "error[unknown-attribute] Relu has attribute 'inplace', which opset 21 does not define",
     "Relu takes no attributes"},
    {21, "g (float[2] x) => (float[2] y) { y = Relu<__hint = 1>(x) }", "", NULL},
    {17, "g (float[2] x) => (float[2] y) { y = LayerNormalization<extra = 1>(x, x) }", "", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = LeakyRelu<alpha = 1>(x) }",
     "error[attribute-type] LeakyRelu attribute 'alpha' is int; opset 21 takes float",
     "decimal point"},
    {21, "g (float[2] x) => (float[2] y) { y = Softmax<axis = [0]>(x) }",
     "error[attribute-type] Softmax attribute 'axis' is ints; opset 21 takes int", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = Softmax<axis = 0, axis = 0>(x) }",
     "error[duplicate-attribute] Softmax has attribute 'axis' twice", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21, \"acme\" : 1]> g (float[2] x) => (float[2] "
     "y) { y = acme.Blur<r = 1, r = 2>(x) }",
     "error[duplicate-attribute] Blur has attribute 'r' twice", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = LeakyRelu<alpha: float = @slope>(x) }",
     "error[attribute-reference] LeakyRelu attribute 'alpha' refers to 'slope', but the node "
     "is in no function",
     NULL},

    /* Training mode. */
    {15,
     "g (float[1,1,2] x) => (float[1,1,2] y) <float[1] p = {1}, float[1,1,2] w = {1, 2}> { n, m, v "
     "= "
     "BatchNormalization<training_mode = 1>(w, p, p, p, p) y = Mul(x, n) }",
     "", NULL},
    {21, "g (float[2] x) => (float[2] y) <float r = {0.5}, bool t = {1}> { y = Dropout(x, r, t) }",
     "warning[training-mode] Dropout is in training mode, so it zeroes values at random", NULL},
    {21, "g (float[2] x) => (float[2] y) <float r = {0.5}, bool t = {0}> { y = Dropout(x, r, t) }",
     "", NULL},
    {21, "g (float[2] x) => (float[2] y) <float r = {0}, bool t = {1}> { y = Dropout(x, r, t) }",
     "", NULL},
    {21, "g (float[2] x, bool t) => (float[2] y) { y = Dropout(x, \"\", t) }", "", NULL},
    {15,
     "g (float[1,1] x) => (float[1,1] y) <float[1] p = {1}> { y, m, v = "
     "BatchNormalization<training_mode = 1>(x, p, p, p, p) }",
     "warning[training-mode] BatchNormalization is in training mode, so it uses each batch's "
     "own statistics, not the stored ones",
     NULL},
    {9,
     "g (float[1,1] x) => (float[1,1] y) <float[1] p = {1}> { y, m, v, sm, sv = "
     "BatchNormalization(x, p, p, p, p) }",
     "warning[training-mode] BatchNormalization is in training mode, so it uses each batch's "
     "own statistics, not the stored ones",
     NULL},
    {15,
     "g (float[1,1] x) => (float[1,1] y) <float[1] p = {1}> { y = BatchNormalization(x, p, p, "
     "p, p) }",
     "", NULL},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i], NULL);
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL);
}
END_TEST

SUITE(nodes)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
}
