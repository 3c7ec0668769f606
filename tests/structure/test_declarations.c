#include "accidents.h"

static const struct lint_case cases[] = {
    /* Initializers and inputs. */
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x) => (float[2] y) <float[2] b = "
     "{1, 2}> { y = Add(x, b) }",
     "error[initializer-not-input] initializer 'b' must be listed as an input at IR version 3",
     NULL},
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float[2] b) => (float[2] y) "
     "<float[2] b = {1, 2}> { y = Add(x, b) }",
     "", NULL},
    {0,
     "<ir_version: 4, opset_import: [\"\" : 8]> g (float[2] x) => (float[2] y) <float[2] b = "
     "{1, 2}> { y = Add(x, b) }",
     "", NULL},
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float[3] b) => (float[2] y) "
     "<float[2] b = {1, 2}> { y = Add(x, b) }",
     "error[initializer-input-mismatch] input 'b' is declared float[3], but its initializer "
     "is float[2]",
     NULL},
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float[1,2] b) => (float[2] y) "
     "<float[2] b = {1, 2}> { y = Add(x, b) }",
     "error[initializer-input-mismatch] input 'b' is declared float[1,2], but its initializer "
     "is float[2]",
     NULL},
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float16[2] b) => (float[2] y) "
     "<float[2] b = {1, 2}> { y = Add(x, b) }",
     "error[initializer-input-mismatch] input 'b' is declared float16[2], but its initializer "
     "is float[2]",
     NULL},
    {0,
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float[N] b) => (float[2] y) "
     "<float[2] b = {1, 2}> { y = Add(x, b) }",
     "", NULL},
    {21, "g (float[2] x, float[2] b) => (float[2] y) <float[2] b = {1, 2}> { y = Add(x, b) }",
     "warning[initializer-as-input] initializer 'b' is also a graph input", NULL},
    {21,
     "g (int64 n, float[2] x) => (float[2] y) { y = Loop(n, \"\", x) <body = b (int64 i, bool "
     "go, float[2] v) => (bool more, float[2] w) <int64 i = {0}> { more = Identity(go) w = "
     "Relu(v) }> }",
     "error[subgraph-input-initializer] 'i' is both an input and an initializer of the body "
     "of Loop (output 'y')",
     NULL},
    {21,
     "g (int64 n, float[2] x) => (float[2] y) { y = Loop(n, \"\", x) <body = b (int64 i, bool "
     "go, float[2] v) => (bool more, float[2] w)  { more = Identity(go) w = Relu(v) }> }",
     "", NULL},

    /* Declared types. */
    {21, "g (float[N,3] x) => (float[] y) { y = Relu(x) }",
     "error[missing-io-type] output 'y' has no shape", "Declare it as float[N,3]"},
    {21, "g (x) => (float[2] y) { y = Relu(x) }", "error[missing-io-type] input 'x' has no type",
     NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (r) { r = "
     "Neg(x) }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "", NULL},
    {21, "g (map(float, float) x) => (map(float, float) x) {  }",
     "error[invalid-type] input 'x' is a map with float keys\n"
     "error[invalid-type] output 'x' is a map with float keys",
     NULL},
    {21, "g (map(string, float) x) => (map(string, float) x) {  }", "", NULL},
    {21, "g (float[-1,3] x) => (float[-1,3] y) { y = Relu(x) }",
     "warning[negative-dim] input 'x' is declared with a negative size: float[-1,3]",
     "2 declarations have one"},
    {21, "g (float[0,3] x) => (float[0,3] y) { y = Relu(x) }",
     "warning[zero-dim] input 'x' is declared float[0,3], so only an empty tensor fits it", NULL},
    {21, "g (float[?,3] x) => (float[?,3] y) { y = Relu(x) }", "", NULL},

    /* Versions and imports. */
    {0, "<opset_import: [\"\" : 21]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
     "error[ir-version] the model has no ir_version", NULL},
    {0,
     "<ir_version: 0, opset_import: [\"\" : 21]> g (float[2] x) => (float[2] y) { y = Relu(x) "
     "}",
     "error[ir-version] ir_version is 0; the versions are 1 to 13", NULL},
    {0, "<ir_version: 2, opset_import: [\"\" : 6]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
     "error[ir-version] ir_version is 2, but opset imports came with version 3", NULL},
    {0, "<ir_version: 10> g (float[2] x) => (float[2] y) { t = Neg(x) y = Relu(t) }",
     "error[missing-opset-import] Neg is in the default domain, for which the model imports "
     "no opset",
     "2 nodes are in that domain"},
    {0, "<ir_version: 10> g (float[2] x) => (float[2] x) { }",
     "error[missing-opset-import] the model imports no opset", NULL},
    {21, "g (float[2] x) => (float[2] y) { y = acme.Blur(x) }",
     "error[missing-opset-import] Blur is in domain 'acme', for which the model imports no "
     "opset",
     "acme"},
    {0,
     "<ir_version: 10, opset_import: [\"ai.onnx.ml\" : 3]> g (float[2] x) => (float[2] y) { y "
     "= ai.onnx.ml.Binarizer(x) }",
     "", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"ai.onnx\" : 21]> g (float[2] x) => (float[2] y) { y = "
     "Relu(x) }",
     "warning[default-domain-name] the default domain is imported as \"ai.onnx\", not as \"\"",
     NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21, \"acme\" : 99]> g (float[2] x) => (float[2] "
     "y) { y = acme.Blur<radius = 2>(x) }",
     "", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 99]> g (float[2] x) => (float[2] y) { y = "
     "Blur(x) }",
     "error[unknown-opset] ai.onnx has no opset 99; opsets start at 1, and the newest known is 27",
     NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 0]> g (float[2] x) => (float[2] y) { y = Relu(x) "
     "}",
     "error[unknown-opset] ai.onnx has no opset 0; opsets start at 1, and the newest known is 27",
     NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 13, \"\" : 17]> g (float[2] x) => (float[2] y) { "
     "y = HardSwish(x) }",
     "warning[conflicting-opset-import] ai.onnx is imported at opset 13 and again at 17", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 17, \"\" : 17]> g (float[2] x) => (float[2] y) { "
     "y = Relu(x) }",
     "", NULL},
    {0,
     "<ir_version: 8, opset_import: [\"\" : 19]> g (float8e5m2[2] x) => (float[2] y) { y = "
     "Cast<to = 1>(x) }",
     "note[newer-than-ir] the model has IR version 8, but element type float8e5m2 came with "
     "version 9",
     "Raise ir_version to 9"},
    {0,
     "<ir_version: 9, opset_import: [\"\" : 19]> g (float8e5m2[2] x) => (float[2] y) { y = "
     "Cast<to = 1>(x) }",
     "", NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21], metadata_props: [\"task\" : \"a\", \"task\" "
     ": \"b\"]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
     "error[duplicate-metadata-key] metadata key 'task' is given twice, with different values",
     NULL},
    {0,
     "<ir_version: 10, opset_import: [\"\" : 21], metadata_props: [\"task\" : \"a\", \"kind\" "
     ": \"a\"]> g (float[2] x) => (float[2] y) { y = Relu(x) }",
     "", NULL},

    /* What a model could do without. */
    {21, "g (float[2] x) => (float[2] y) <float[2] b = {1, 2}> { y = Relu(x) }",
     "note[unused-initializer] initializer 'b' is never read (8 bytes)", NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) <float[2] b = {1, 2}> { y = If(c) <then_branch = "
     "t () => (float[2] r) { r = Add(x, b) }, else_branch = e () => (float[2] r) { r = "
     "Identity(x) }> }",
     "", NULL},
    {21, "g (float[2] x) => (float[2] x, float[2] b) <float[2] b = {1, 2}> {  }", "", NULL},
    {21, "g (float[2] x, float[2] mask) => (float[2] y) { y = Relu(x) }",
     "warning[unused-input] input 'mask' is never read", NULL},
    {21,
     "g (float[2] x) => (float[2] y) { y = Relu(x) a = Neg(x) b = Abs(a) c = Exp(b) d = "
     "Exp(y) }",
     "warning[dead-node] Exp (output 'c') and 2 nodes before it reach no output of the graph\n"
     "warning[dead-node] Exp (output 'd') reaches no output of the graph",
     NULL},
    {21,
     "g (bool c, float[2] x) => (float[2] y) { y = If(c) <then_branch = t () => (float[2] r) "
     "{ r = Neg(x) s = Abs(x) }, else_branch = e () => (float[2] r) { r = Identity(x) }> }",
     "warning[dead-node] Abs (output 's') reaches no output of the then_branch of If (output "
     "'y')",
     NULL},
    {21, "g (float[2] x) => (float[1] y) { y, rest = Split<num_outputs = 2>(x) }", "", NULL},
    {21, "g (float[2] x) => () { y = Relu(x) }",
     "warning[no-outputs] the graph has 1 node and no outputs", NULL},
};

START_TEST(each_fault_gives_its_finding)
{
    assert_lint_case(&cases[_i], NULL);
    assert_case_has_no_accidents(&cases[_i], ACCIDENT_ALL);
}
END_TEST

SUITE(declarations)
{
    ADD_TABLE(each_fault_gives_its_finding, cases);
}
