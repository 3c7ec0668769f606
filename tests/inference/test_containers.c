#include "harness.h"

#define PAIR "float[2,3] a, float[4,3] b"
#define BOTH "s = SequenceConstruct(a, b)\n"

static const struct shape_case sequences[] = {
    {17, PAIR, "y = SequenceConstruct(a, b)", "seq(float[?,3])"},
    {17, "float[2] a", "y = SequenceEmpty<dtype = 7>()", "seq(int64[...])"},
    {17, PAIR ", int64 i = {-1}", BOTH "y = SequenceAt(s, i)", "float[4,3]"},
    {17, PAIR ", int64 i", BOTH "y = SequenceAt(s, i)", "float[?,3]"},
    {17, PAIR ", int64 i = {2}", BOTH "y = SequenceAt(s, i)",
     "error[index-out-of-range] position is 2, expected -2 to 1 for a sequence of length 2"},
    {17, PAIR ", float[9] c, int64 i = {1}",
     BOTH "t = SequenceInsert(s, c, i)\n y = SequenceAt(t, i)", "float[9]"},
    {17, PAIR ", int64[9] c", BOTH "y = SequenceInsert(s, c)",
     "error[type-mismatch] tensor of SequenceInsert is int64, expected float like the sequence's "
     "items"},
    {17, PAIR, BOTH "y = SequenceErase(s)", "seq(float[2,3])"},
    {17, PAIR ", int64 i = {0}", BOTH "y = SequenceErase(s, i)", "seq(float[4,3])"},
    {17, "float[2] a", "s = SequenceEmpty()\n y = SequenceErase(s)",
     "error[index-out-of-range] the sequence is empty"},
    {17, PAIR ", int64[1] z = {0}",
     BOTH "n = SequenceLength(s)\n m = Unsqueeze(n, z)\n y = ConstantOfShape(m)", "float[2]"},
    {17, "float[2] a, int64[2] b", "y = SequenceConstruct(a, b)", "error[type-mismatch]"},
    {17, "float[2] a", "y = SequenceLength(a)",
     "error[type-not-allowed] input_sequence of SequenceLength is float, expected seq(...)"},

    {17, PAIR, BOTH "y = ConcatFromSequence<axis = 0>(s)", "float[6,3]"},
    {17, PAIR, BOTH "y = ConcatFromSequence<axis = 1>(s)",
     "error[concat-shape] item 1 has shape [4,3], which does not fit item 0 with [2,3]"},
    {17, "float[N,3] a, float[N,3] b", BOTH "y = ConcatFromSequence<axis = -1, new_axis = 1>(s)",
     "float[N,3,2]"},
    {17, PAIR, BOTH "y = ConcatFromSequence<axis = 2>(s)",
     "error[axis-out-of-range] axis is 2, expected -2 to 1"},
    {17, "float[2] a", "s = SequenceEmpty()\n y = ConcatFromSequence<axis = 0>(s)",
     "error[input-value] the sequence is empty"},
    {17, "seq(float[N,3]) s", "y = ConcatFromSequence<axis = 0>(s)", "float[?,3]"},
    {17, "int64 a = {5}, int64 b = {6}",
     BOTH "m = ConcatFromSequence<axis = 0, new_axis = 1>(s)\n y = ConstantOfShape(m)",
     "float[5,6]"},

    {17, "float[N,3] x", "y = SplitToSequence(x)", "seq(float[1,3])"},
    {17, "float[N,3] x", "y = SplitToSequence<axis = 1, keepdims = 0>(x)", "seq(float[N])"},
    {17, "float[N,3] x, int64 k = {1}", "y = SplitToSequence<axis = 1, keepdims = 0>(x, k)",
     "seq(float[N])"},
    {17, "float[N,2] x, int64[2] k = {1, 1}", "y = SplitToSequence<axis = 1, keepdims = 0>(x, k)",
     "seq(float[N,1])"},
    {17, "float[7] x, int64 k = {3}, int64 i = {-1}",
     "s = SplitToSequence(x, k)\n y = SequenceAt(s, i)", "float[1]"},
    {17, "float[N] x, int64 k = {3}, int64 i = {0}",
     "s = SplitToSequence(x, k)\n y = SequenceAt(s, i)", "float[min(N,3)]"},
    {17, "float[N] x, int64 k = {3}",
     "s = SplitToSequence(x, k)\n y = ConcatFromSequence<axis = 0>(s)", "float[N]"},
    {17, "float[N] x, int64[2] k = {3, 4}, int64 i = {1}",
     "s = SplitToSequence(x, k)\n y = SequenceAt(s, i)", "float[4] if N == 7"},
    {17, "float[8] x, int64[2] k = {3, 4}", "y = SplitToSequence(x, k)",
     "error[split-sizes] the parts add up to 7, but axis 0 has length 8"},
    {17, "float[8] x, int64 k = {0}", "y = SplitToSequence(x, k)",
     "error[split-sizes] split holds 0, expected at least 1"},

    {17, PAIR, BOTH "y = SequenceMap(s) <body = m (v) => (w) { w = Shape(v) }>", "seq(int64[2])"},
    {17, PAIR ", int64 i = {1}",
     BOTH "t = SequenceMap(s) <body = m (v) => (w) { w = Transpose(v) }>\n y = SequenceAt(t, i)",
     "float[3,4]"},
    {17, "seq(float[5]) s", "y = SequenceMap(s) <body = m (v) => (w) { w = NonZero(v) }>",
     "seq(int64[1,?])"},
    {17, PAIR,
     BOTH
     "t = SequenceConstruct(a)\n y = SequenceMap(s, t) <body = m (u, v) => (w) { w = Neg(u) }>",
     "error[shape-mismatch] input 1 has length 1, expected 2 like the first"},
};

#define ON_PRESENCE                                                                                \
    "c = OptionalHasElement(o)\n y = If(c) <then_branch = t () => (p) { p = "                      \
    "OptionalGetElement(o) }, else_branch = e () => (q) { q = Neg(z) }>"

static const struct shape_case optionals[] = {
    {18, "float[N] x", "y = Optional(x)", "optional(float[N])"},
    {18, "float[N] x", "y = Optional<type = float[2]>()", "optional(float[2])"},
    {18, "float[N] x", "y = Optional()",
     "error[operator-arguments] Optional has neither an input nor the attribute 'type'"},
    {18, "optional(seq(float[2])) o", "y = OptionalGetElement(o)", "seq(float[2])"},
    {18, "float[N] x", "y = OptionalGetElement(x)", "float[N]"},
    {18, "float[N] x", "o = Optional<type = float[2]>()\n y = OptionalGetElement(o)",
     "error[input-value] the optional is empty"},
    {18, "float[N] x, float[5] z", "o = Optional(x)\n" ON_PRESENCE, "float[N]"},
    {18, "float[5] z", "o = Optional<type = float[2]>()\n" ON_PRESENCE, "float[5]"},
};

START_TEST(sequences_track_their_items)
{
    assert_shape_case(&sequences[_i]);
}
END_TEST

START_TEST(optionals_track_their_element)
{
    assert_shape_case(&optionals[_i]);
}
END_TEST

SUITE(containers)
{
    ADD_TABLE(sequences_track_their_items, sequences);
    ADD_TABLE(optionals_track_their_element, optionals);
}
