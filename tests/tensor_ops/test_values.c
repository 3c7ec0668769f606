/* Values that graphs compute from sizes, shown as the shape that they give a ConstantOfShape. */
#include "harness.h"

/* Each row's nodes start from `s`, the shape [H,W], and its entries `h` and `w`; they define `v`.
 */
static const char inputs[] =
    "float[H,W] x, int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64 back = {-1}, "
    "int64[1] zeros = {0}, int64[1] ones = {1}, int64[1] backs = {-1}, int64 free";
static const char prologue[] = "s = Shape(x)\nh = Gather(s, zero)\nw = Gather(s, back)\n"
                               "hf = Cast<to=1>(h)\nwf = Cast<to=1>(w)\n";
static const char epilogue[] = "\nlist = Reshape(v, backs)\nwhole = Cast<to=7>(list)\n"
                               "y = ConstantOfShape(whole)";

#define INTS(name, ...) #name " = Constant<value_ints=[" #__VA_ARGS__ "]>()\n"
#define REAL(name, value) #name " = Constant<value_float=" #value ">()\n"

static const struct {
    const char *nodes, *want;
} values[] = {
    {"v = Identity(s)", "[H,W]"},
    {"v = Size(x)", "[H*W]"},
    {"a = Mul(s, two)\nv = Sub(a, one)", "[2*H-1,2*W-1]"},
    {"v = Div(s, two)", "[H//2,W//2]"},
    {"v = Mod(h, two)", "[H%2]"},
    {INTS(a, -7) "b = Div(a, two)\nv = Neg(b)", "[3]"},
    {INTS(a, -7) "v = Mod(a, two)", "[1]"},
    {INTS(a, -7) "b = Mod<fmod=1>(a, two)\nv = Add(b, two)", "[1]"},
    {"v = Pow(h, two)", "[H*H]"},
    {"v = Min(h, w)", "[min(H,W)]"},
    {"v = Clip(h, \"\", two)", "[min(H,2)]"},
    {"a = Neg(s)\nv = Abs(a)", "[H,W]"},
    {"v = Sign(s)", "[1,1]"},
    {"v = Div(h, free)", "[n0]"},
    {"a = Unsqueeze(free, zeros)\nv = Concat<axis=0>(a, s)", "[n0,H,W]"},
    /* How PyTorch writes expand(-1, ...). */
    {"a = Concat<axis=0>(backs, s)\nb = Equal(a, back)\nv = Where(b, one, a)", "[1,H,W]"},
    {"a = Less(zero, h)\nb = Not(a)\nc = Or(a, b)\nv = Xor(b, c)", "[1]"},

    /* Narrow types wrap around. */
    {"v = Cast<to=6>(s)", "[H,W]"},
    {INTS(a, 300, -1) "v = Cast<to=2>(a)", "[44,255]"},
    {INTS(a, 4294967299) "v = Cast<to=6>(a)", "[3]"},
    {"v = Cast<to=2>(h)", "[H%256]"},
    {INTS(a, 200) "b = Cast<to=2>(a)\nv = Add(b, b)", "[144]"},
    {INTS(a, 6) "b = Cast<to=12>(a)\nv = BitShift<direction=\"LEFT\">(b, b)", "[384]"},
    {INTS(a, 6) "v = BitwiseAnd(a, two)", "[2]"},
    {REAL(a, 300.0) "v = Cast<to=2>(a)", "[n0]"},

    /* Floats. */
    {REAL(a, 7.0) "b = Div(hf, a)\nv = Ceil(b)", "[(H+6)//7]"},
    {REAL(a, 7.0) "b = Div(hf, a)\nc = Floor(b)\nv = Mul(c, a)", "[7*(H//7)]"},
    {REAL(a, 1.5) "v = Mul(hf, a)", "[3*H//2]"},
    {REAL(a, 4.0) "b = Reciprocal(a)\nv = Mul(hf, b)", "[H//4]"},
    {REAL(a, 49.0) "v = Sqrt(a)", "[7]"},
    {REAL(a, 64.0) REAL(b, 0.5) "v = Pow(a, b)", "[8]"},
    {REAL(a, 2.5) "v = Round(a)", "[2]"},
    {"a = Mul(hf, wf)\nv = Div(a, wf)", "[H]"},
    {INTS(a, 16777217) "v = Cast<to=1>(a)", "[16777216]"},
    /* W * (H / W) is sometimes just below H. */
    {"a = Div(hf, wf)\nv = Mul(a, wf)", "[r0]"},
    /* DINOv2 adds 0.1 to keep clear of that. */
    {REAL(a, 0.1) REAL(b, 37.0) "c = Add(hf, a)\nd = Div(c, b)\nv = Mul(d, b)", "[H]"},
    {"v = Cast<to=10>(h)", "[r0]"},
    {INTS(a, 2048, 2049) "v = Cast<to=10>(a)", "[2048,n0]"},

    /* Moving elements. */
    {INTS(a, -9) "v = Slice(s, backs, a, zeros, backs)", "[W,H]"},
    {INTS(a, 2) "v = Tile(s, a)", "[H,W,H,W]"},
    {INTS(a, 2, 2) "b = Expand(s, a)\nv = Transpose(b)", "[H,H,W,W]"},
    {INTS(a, 2, 1) "b = Reshape(s, a)\nv = Concat<axis=1>(b, b)", "[H,H,W,W]"},
    {"a, v = Split<num_outputs=2>(s)", "[W]"},
    {INTS(a, 2, 1) "v = Pad(s, a, two)", "[2,2,H,W,2]"},
    {INTS(a, 1, 1, 0) "v = GatherElements(s, a)", "[W,W,H]"},
    {"v = GatherND(s, ones)", "[W]"},
    {"v = ScatterND(s, ones, two)", "[H,2]"},
    {"v = ScatterElements(s, zeros, ones)", "[1,W]"},
    {"a = Unsqueeze(free, zeros)\nv = ScatterElements(s, a, ones)", "[n0,n1]"},
    {INTS(a, 0, 5) "b = Cast<to=9>(a)\nv = Compress(s, b)", "[W]"},
    {INTS(a, 0, 5, 0, 1) "v = NonZero(a)", "[1,3]"},
    {"a = SequenceConstruct(wf, hf)\nv = ConcatFromSequence<axis=0, new_axis=1>(a)", "[W,H]"},
    {"v = ReduceProd(s)", "[H*W]"},
    {"v = ReduceMax(s)", "[max(H,W)]"},
    {"v = CumSum(s, zero)", "[H,H+W]"},
    {"v = CumSum<exclusive=1, reverse=1>(s, zero)", "[W,0]"},

    /* Tensors too large to list. */
    {"a = Range(zero, h, one)\nv = Gather(a, back)", "[H-1]"},
    {"a = Range(zero, h, one)\nb = Mul(a, two)\nv = ReduceMax(b)", "[2*H-2]"},
    {"a = Expand(one, s)\nv = ReduceSum(a)", "[H*W]"},
};

static const char *infer_from_sizes(const char *nodes, const char *tail)
{
    return infer_nodes(18, inputs, formatted("%s%s%s", prologue, nodes, tail));
}

START_TEST(computes_values)
{
    ck_assert_str_eq(infer_from_sizes(values[_i].nodes, epilogue),
                     formatted("float%s", values[_i].want));
}
END_TEST

/* Each row defines the positions `p` that are looked up in a table of 1,024 rows. */
static const struct {
    const char *nodes, *want;
} positions[] = {
    {"p = Range(zero, h, one)", "float[H] if H <= 1024"},
    {"a = Add(h, w)\np = Range(w, a, one)", "float[H] if H+W <= 1024"},
    {"a = Range(zero, h, one)\np = Add(a, two)", "float[H] if H <= 1022"},
    {"a = Range(zero, h, one)\np = Neg(a)", "float[H] if H <= 1025"},
    {"a = Range(zero, w, one)\nb = Cast<to=6>(a)\np = Expand(b, s)", "float[H,W] if W <= 1024"},
    {REAL(a, 0.0) REAL(b, 1.0) "c = Range(a, hf, b)\np = Cast<to=7>(c)", "float[H] if H <= 1024"},
    {"a = Expand(one, s)\np = CumSum(a, one)", "float[H,W] if W <= 1023"},
    {"a = Range(zero, h, one)\nb = Range(zero, w, one)\nc = Unsqueeze(a, ones)\np = Add(c, b)",
     "float[H,W] if H+W <= 1025"},
    /* Counting as exporters did before Range. */
    {"a = Unsqueeze(h, zeros)\nb = Expand(one, a)\np = NonZero(b)", "float[1,H] if H <= 1024"},
    /* Bounds that need not be attained prove nothing. */
    {"a = Range(zero, h, one)\np = Sub(a, a)", "float[H]"},
    {"a = Range(zero, h, one)\np = Min(a, two)", "float[H]"},
    {"a = Range(zero, h, one)\np = Add(a, free)", "float[H]"},
};

START_TEST(limits_positions)
{
    const char *lookup =
        "\n" INTS(rows, 1024) "table = ConstantOfShape(rows)\ny = Gather(table, p)";

    ck_assert_str_eq(infer_from_sizes(positions[_i].nodes, lookup), positions[_i].want);
}
END_TEST

static const char *stored_ints(const char *name, int count, int first, int step)
{
    struct buffer text = {.arena = test_arena()};

    buffer_printf(&text, "int64[%d] %s = {", count, name);
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "%s%d", i ? "," : "", first + i * step);
    return formatted("%s}", buffer_text(&text));
}

START_TEST(follows_a_stored_position_buffer)
{
    const char *declared = formatted("float[S] x, float[300] table, int64[1] zeros = {0}, %s",
                                     stored_ints("buffer", 5000, 2, 1));

    assert_contains(infer_nodes(18, declared,
                                "s = Shape(x)\np = Slice(buffer, zeros, s)\ny = Gather(table, p)"),
                    " if S <= 298");
    assert_contains(infer_nodes(18, declared, "y = Gather(table, buffer)"),
                    "index 5001 is outside axis 0 of [300]");
}
END_TEST

START_TEST(splits_into_more_parts_than_are_tracked)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 200; i++)
        buffer_printf(&nodes, "%sp%d", i ? ", " : "", i);
    buffer_puts(&nodes, " = Split(x, parts)\ny = Identity(p199)");
    ck_assert_str_eq(infer_nodes(13, formatted("float[600] x, %s", stored_ints("parts", 200, 3, 0)),
                                 buffer_text(&nodes)),
                     "float[3]");
}
END_TEST

SUITE(values)
{
    ADD_TABLE(computes_values, values);
    ADD_TABLE(limits_positions, positions);
    tcase_add_test(tc, follows_a_stored_position_buffer);
    tcase_add_test(tc, splits_into_more_parts_than_are_tracked);
}
