/* Changes that an option asks for, and no finding. */
#include "results.h"

#define IO "g (float[N,3] x) => (float[N,3] y) "
#define NET                                                                                        \
    "g (float[N,\"the width\"] \"../x\") => (float[N,?] \"y:0\") { [\"/a\"] t = Relu(\"../x\") "   \
    "\"y:0\" = Concat<axis = 1>(t, t) }"
/* ONNX Runtime drops the last window, and ONNX's inference counts it. */
#define POOL(from, to)                                                                             \
    "g (float[1,1," from "] x) => (float[1,1," to "] y) { p = MaxPool<ceil_mode = 1, "             \
    "kernel_shape = [2], pads = [1, 1], strides = [2]>(x) y = Relu(p) }"

static const struct {
    const char *graph, *options, *part;
} requests[] = {
    {NET, "--dim N=2", "g ( float[2,\"the width\"] \"../x\" ) => ( float[2,?] \"y:0\" )"},
    {NET, "--input-shape ../x=2x5", "g ( float[2,5] \"../x\" ) => ( float[2,10] \"y:0\" )"},
    {NET, "--infer-shapes", "float[N,\"2*the_width\"] \"y:0\" ) < float[N,\"the width\"] t >"},
    {NET, "--expose t --expose '*'", "\"y:0\", float[N,\"the width\"] t ) {"},
    {POOL("5", "4"), "--infer-shapes", "( float[1,1,4] y ) < float[] p >"},
    {POOL("5", "4"), "--opset 22", "( float[1,1,3] y )"},
    {POOL("N", "M"), "--dim N=5", "( float[1,1,M] y )"},
    {POOL("N", "M"), "--dim N=6", "( float[1,1,4] y )"},
    {"g (float[N,3] x) => (float[A,B] y) <int64 k = {1}> { s = SplitToSequence<keepdims = 0>(x, k) "
     "y = SequenceAt(s, k) }",
     "--dim N=2", "( float[A,B] y )"},
    {"g (float[N] x) => (float[N] y) <int64[1] i = {-1}> { s = Shape(x) k = Gather(s, i) "
     "y, at = TopK(x, k) }",
     "--dim N=5", "{5} > { y, at = TopK (x, "},
    {NET, "--name-nodes", "[\"/a\"] t = Relu (\"../x\") [Concat_1] \"y:0\""},
    {NET, "--safe-names", "{ [_a] t = Relu (___x) y_0 = Concat"},
    {"g (float \"a/b\", float a_b) => (float y) { y = Add(\"a/b\", a_b) }", "--safe-names",
     "Add (a_b_1, a_b)"},
    {"g (float[N] x) => (float[1,N] y) { y = Unsqueeze<axes = [0]>(x) }", "--dim N=4",
     "( float[1,4] y )"},
    {IO "{ y = Relu(x) a = Neg(x) }", "--expose a", "float[N,3] a ) { y = Relu (x) a = Neg (x) }"},
    {IO "{ y = Relu(x) a = Neg(x) }", "--ignore dead-node", "a = Neg (x)"},
    {IO "{ y = d.F(x) } <domain: \"d\", opset_import: [\"\" : 13]> F (p) => (r) { q = "
        "Unsqueeze<axes = [0]>(p) r = Squeeze<axes = [0]>(q) }",
     "",
     "q_axes = Constant <value = int64[1] {0}> () q = Unsqueeze (p, q_axes) r = Squeeze (q, "
     "q_axes)"},
};

START_TEST(does_what_is_asked)
{
    write_model("m.onnx", formatted("<ir_version: 8, opset_import: [\"\" : 13, \"d\" : 1]> %s",
                                    requests[_i].graph));
    ck_assert_int_eq(
        run_shell("onnxlint-client fix m.onnx -o out.onnx %s", requests[_i].options).status, 0);
    assert_contains(joined_text("out.onnx"), requests[_i].part);
}
END_TEST

#define CHAIN                                                                                      \
    "g (float[N,3] x, float[3] u) => (float[N,3] y) <float k = {2}> { a = Mul(x, k) b = Add(a, "   \
    "u) dead = Neg(x) c = Relu(b) y = Abs(c) }"

static const struct {
    const char *options;
    int status;
    const char *part; /* Of the result, or else of the complaint. */
} surgery[] = {
    {"--outputs a", 0,
     "g ( float[N,3] x ) => ( float[N,3] a ) < float k = {2.0} > { a = Mul (x, k) }"},
    {"--inputs b --outputs c,y", 0,
     "g ( float[N,3] b ) => ( float[N,3] c, float[N,3] y ) { c = Relu (b) y = Abs (c) }"},
    {"--inputs u,a", 0, "g ( float[3] u, float[N,3] a ) => ( float[N,3] y ) { b = Add"},
    {"--inputs k,x --outputs a", 0, "g ( float k, float[N,3] x ) => ( float[N,3] a ) { a ="},
    {"--inputs a", 1, "the outputs depend on input 'u' too"},
    {"--outputs a,a", 2, "gives 'a' twice"},
    {"--outputs zz", 2, "no tensor 'zz'"},
    {"--rename x=y --rename y=x", 0, "g ( float[N,3] y, float[3] u ) => ( float[N,3] x )"},
    {"--rename k=gain", 0, "float gain = {2.0} > { a = Mul (x, gain)"},
    {"--rename x=a", 2, "which is taken"},
    {"--rename x", 2, "write it as OLD=NEW"},
    {"--metadata task=a=b", 0, "[\"task\": \"a=b\"]"},
    {"--input-shape x=N,3,1", 2, "is given 3 axes"},
    {"--input-shape x=N,4", 2, "is fixed at 3, not 4"},
};

START_TEST(cuts_renames_and_labels)
{
    write_model("m.onnx", model_at(13, CHAIN));

    struct run run = run_shell("onnxlint-client fix m.onnx -o out.onnx %s", surgery[_i].options);
    assert_contains(run.status ? run.err : joined_text("out.onnx"), surgery[_i].part);
    ck_assert_int_eq(run.status, surgery[_i].status);
    if (run.status)
        shell("test ! -e out.onnx");
}
END_TEST

SUITE(requests)
{
    ADD_TABLE(does_what_is_asked, requests);
    ADD_TABLE(cuts_renames_and_labels, surgery);
}
