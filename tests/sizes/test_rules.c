/* What `check` says about input sizes. */
#include "harness.h"

#define POOL "MaxPool<kernel_shape = [2, 2], strides = [2, 2]>"

static const char unet[] =
    "g (float[batch,3,height,width] x) => (float[?,?,?,?] y) <float[4] up = {1, 1, 4, 4}> {\n"
    "  half = " POOL "(x)\n quarter = " POOL "(half)\n"
    "  back = Resize(quarter, , up)\n [join] y = Concat<axis = 1>(x, back)\n}";

/* A table of eight positions, read from `past` on. */
static const char decoder[] =
    "g (float[sequence] x, float[past] cache) => (float[?] y)\n"
    "  <float[8] table = {1, 2, 3, 4, 5, 6, 7, 8}, int64 one = {1}> {\n"
    "  start = Size(cache)\n count = Size(x)\n end = Add(start, count)\n"
    "  positions = Range(start, end, one)\n [lookup] y = Gather(table, positions)\n}";

static const char grid[] =
    "g (float[1,3,height,width] x, float[1,3,6,8] grid) => (float[?,?,?,?] y) {\n"
    "  y = Concat<axis = 1>(x, grid)\n}";

static const char flattened[] =
    "g (float[1,2,height,width] x, float[72,4] weight) => (float[1,4] y) {\n"
    "  flat = Flatten(x)\n y = MatMul(flat, weight)\n}";

#define TWO_RESHAPES(second)                                                                       \
    "g (float[n] a, float[" second "] b) => (float[?,2] even, float[?,2] odd)\n"                   \
    "  <int64[2] pairs = {-1, 2}, int64[2] pads = {0, 1}> {\n"                                     \
    "  even = Reshape(a, pairs)\n longer = Pad(b, pads)\n odd = Reshape(longer, pairs)\n}"

static const char contradiction[] =
    "g (float[n] x) => (float[?,2] even, float[?,4] odd)\n"
    "  <int64[2] pairs = {-1, 2}, int64[2] fours = {-1, 4}, int64[2] pads = {0, 1}> {\n"
    "  even = Reshape(x, pairs)\n longer = Pad(x, pads)\n odd = Reshape(longer, fours)\n}";

#define RESHAPE(shape)                                                                             \
    "g (float[batch,8,4] x, float[32,5] weight) => (float[?,?] y)\n"                               \
    "  <int64[2] shape = {" shape "}> { flat = Reshape(x, shape) y = MatMul(flat, weight) }"

static const struct {
    const char *graph, *params, *want, *note;
} cases[] = {
    {RESHAPE("1, 32"), NULL, "warning[baked-dim] batch is declared dynamic, but can only be 1",
     "entry 0 of its `shape` [1,32] is 1, in the place of batch"},
    {RESHAPE("1, -1"), NULL, "warning[baked-dim] batch is declared dynamic, but can only be 1",
     "at other sizes, MatMul (output 'y') fails"},
    {RESHAPE("-1, 32"), NULL, "", NULL},
    /* A table of positions cut to the image limits its size, and does not fix it. */
    {"g (float[h,w] x, float[16,16] table) => (float[?] y)\n"
     "  <int64[2] side = {16, 16}, int64 two = {2}, int64[1] flat = {-1}> {\n"
     "  size = Shape(x)\n spare = Sub(side, size)\n from = Div(spare, two)\n to = Add(from, size)\n"
     "  cut = Slice(table, from, to)\n a = Reshape(cut, flat)\n b = Reshape(x, flat)\n y = Add(a, "
     "b)\n}",
     NULL, "note[size-constraint] not every size works; h and w: 1 to 16 always works", NULL},
    {grid, NULL,
     "warning[baked-dim] height and width are declared dynamic, but height can only be 6; width "
     "only 8",
     "the size is fixed by 'grid': float[1,3,6,8], graph input"},
    {grid, "'input_shapes': {'x': [1, 3, 6, 8]}", "", NULL},
    {flattened, NULL,
     "warning[baked-dim] height and width are declared dynamic, but must satisfy height*width == "
     "36",
     "the size is fixed by 'weight'"},
    {"g (float[1,channels,4,4] x, float[2,3,1,1] w) => (float[1,2,4,4] y) { y = Conv(x, w) }", NULL,
     "note[size-constraint] not every size works; channels: only 3", NULL},

    {unet, NULL, "note[size-constraint] not every size works; height and width: multiples of 4",
     NULL},
    {decoder, NULL,
     "note[size-constraint] not every size works; the sizes must satisfy past+sequence <= 8", NULL},
    {"g (float[n,m] x) => (float[n,m] y) { y = Relu(x) }", NULL, "", NULL},

    {contradiction, NULL, "error[no-working-size] no size of n works", "needs n%2 == 0"},
    {TWO_RESHAPES("m"), NULL, "note[size-constraint] not every size works; n: multiples of 2",
     NULL},

    {unet, "'dims': {'height': [320, 1280], 'width': 64}",
     "error[size-range] the range fails at height 321: ",
     "height is 321; the nearest sizes that work are 320 and 324"},
    {decoder, "'dims': {'sequence': [1, 6], 'past': [0, 4]}",
     "error[size-range] the range fails at sequence 6 and past 4: ",
     "sequence is 6; with past 4, the largest size that works is 4"},
    {decoder, "'dims': {'sequence': [1, 4], 'past': [0, 4]}", "", NULL},
    /* Every sequence in the range works with some past. */
    {decoder, "'dims': {'sequence': [1, 8]}", "", NULL},
    {decoder, "'dims': {'sequence': [1, 9]}",
     "error[size-range] the range fails at sequence 9: ", NULL},

    {unet, "'input_shapes': {'x': [1, 3, 125, 414]}", "error[concat-shape] ",
     "the rule for height: multiples of 4"},
    {unet, "'input_shapes': {'x': [1, 3, 125, 414]}", "error[concat-shape] ",
     "width is 414; the nearest sizes that work are 412 and 416"},
    {unet, "'input_shapes': {'x': [1, 3, 125, 414]}", "error[concat-shape] ",
     "Try height 128 and width 416."},
    {flattened, "'input_shapes': {'x': [1, 2, 7, 7]}", "error[matmul-inner-dim] ",
     "Try height 6 and width 6."},
    {decoder, "'dims': {'sequence': 9, 'past': 0}", "error[index-out-of-range] ",
     "sequence is 9; the largest size that works is 8"},
    {decoder, "'dims': {'sequence': 8}",
     "warning[index-out-of-range] these sizes work only when past is 0; ", NULL},
};

START_TEST(reports)
{
    const cJSON *result = call_text("check", model_at(17, cases[_i].graph), cases[_i].params);
    const char *lines = diagnostic_lines(result);
    const char *want = cases[_i].want;

    /* After a closing space come the words of the node that fails. */
    if (*want && want[strlen(want) - 1] == ' ')
        ck_assert_msg(starts_with(lines, want) && !strchr(lines, '\n'), "%s", lines);
    else
        ck_assert_str_eq(lines, want);
    if (cases[_i].note)
        assert_contains(json_line(result), cases[_i].note);
}
END_TEST

START_TEST(a_shared_name_proves_no_error)
{
    const char *lines = check_text(model_at(17, TWO_RESHAPES("n")), NULL);

    assert_contains(lines, "share a name");
    assert_lacks(lines, "error[");
}
END_TEST

START_TEST(answers_in_json)
{
    const char *answer = json_line(call_text("sizes", model_at(17, unet), NULL));

    assert_contains(answer, "'complete':true,'satisfiable':true");
    assert_contains(answer,
                    "{'name':'height','allowed':[{'min':4,'max':null,'period':4,'residues':[0]}],"
                    "'multiple_of':4,'rule':'multiples of 4','because':['join'],'zero':false}");
    assert_contains(answer, "'example':{'x':[1,3,224,224]}");
}
END_TEST

static const struct {
    const char *graph, *options;
    int status;
    const char *want;
} texts[] = {
    {unet, "", 0,
     "batch   any size\n"
     "height  multiples of 4  join\n"
     "width   multiples of 4  join\n\n"
     "input  shape                   example that works\n"
     "x      [batch,3,height,width]  [1,3,224,224]\n"},
    {decoder, "", 0,
     "sequence  as below\n"
     "past      as below; may be 0\n"
     "past+sequence <= 8            lookup\n\n"

     "input  shape       example that works\n"
     "x      [sequence]  [1]\n"
     "cache  [past]      [1]\n"},
    {decoder, "--dim past=5", 0,
     "sequence  1 to 3; may be 0  lookup\n\n"
     "input  shape       example that works\n"
     "x      [sequence]  [1]\n"
     "cache  [5]         [5]\n"},
    {contradiction, "", 1,
     "No size works, because these cannot all hold:\n"
     "  n%2 == 0      even\n"
     "  (n+1)%4 == 0  odd\n\n"
     "input  shape\n"
     "x      [n]\n"},
    {"g (float[a] x, float[b] z) => (float[?] y) { [sum] y = Add(x, z) }", "", 0,
     "a  as below; may be 0\n"
     "b  as below; may be 0\n"
     "a == b                                 sum\n"
     "  exactly: b == 1 or a == 1 or a == b\n\n"
     "input  shape  example that works\n"
     "x      [a]    [1]\n"
     "z      [b]    [1]\n"},
    {"g (float[s] x, float[past] cache, float[s,s] mask) => (float[?,?] y) {\n"
     "  all = Concat<axis = 0>(cache, x)\n [masked] y = Add(all, mask)\n}",
     "", 0,
     "s     only 1            masked\n"
     "past  any size, even 0\n\n"
     "When past is 0, these apply instead:\n"
     "  s  any size\n\n"
     "input  shape   example that works\n"
     "x      [s]     [1]\n"
     "cache  [past]  [1]\n"
     "mask   [s,s]   [1,1]\n"},
    {"g (float[2] x) => (float[2] y) { y = Relu(x) }", "", 0,
     "No input has a dynamic dimension.\n\n"
     "input  shape\n"
     "x      [2]\n"},
    {"g (float[n] x, int64[2] s) => (float[?,?] y) { [fold] y = Reshape(x, s) }", "", 0,
     "n  no limit found\n\n"
     "input  shape  example to try\n"
     "x      [n]    [1]\n"
     "s      [2]    [2]\n\n"
     "Incomplete: what Reshape 'fold' asks of the sizes could not be worked out.\n"
     "Sizes outside these rules fail; some within them may fail too.\n"},
};

START_TEST(answers_in_text)
{
    write_model("m.onnx", model_at(17, texts[_i].graph));

    struct run run = run_shell("onnxlint-client sizes m.onnx %s", texts[_i].options);
    assert_same_lines(run.out, texts[_i].want);
    ck_assert_int_eq(run.status, texts[_i].status);
}
END_TEST

SUITE(rules)
{
    ADD_TABLE(reports, cases);
    tcase_add_test(tc, a_shared_name_proves_no_error);
    tcase_add_test(tc, answers_in_json);
    ADD_TABLE(answers_in_text, texts);
}
