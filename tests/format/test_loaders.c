/* What onnx's and ONNX Runtime's loaders refuse, or take without a word. */
#include "protobuf.h"

#include "format/fields.h"

#define PAIR "g (uint8[3] x) => (uint8[3] y) <uint8[3] w = [\"location\": %s]> { y = Add(x, w) }"

static const struct {
    const char *command, *entries, *want;
} externals[] = {
    {"mv m/w w; ln -s ../w m/w", "\"w\"",
     "error[external-data-link] external data file 'w' is linked"},
    {"mkdir d; mv m/w d; ln -s ../d m/d", "\"d/w\"", "error[external-data-link]"},
    {"ln -s w m/v", "\"v\"", "note[external-data-link] external data file 'v' is a symbolic link"},
    {"ln m/w v", "\"w\"", "note[external-data-link] external data file 'w' has several hard links"},
    {"mv m blobs; mkdir m; ln -s ../blobs/w ../blobs/m.onnx m", "\"w\"",
     "note[external-data-link]"},
    {"mv m real; ln -s real m; mkdir m/d; mv m/w m/d", "\"d/w\"", ""},
    {"", "\"w\", \"ofset\": \"0\"",
     "error[external-data-location] initializer 'w' has the unknown"},
    {"", "\"w\", \"basepath\": \"/\"", "warning[external-data-location]"},
    {"", "\"w\", \"prepacked_0\": \"k\"", ""},
    {"", "\"w\", \"checksum\": \"A9993E364706816ABA3E25717850C26C9CD0D89D\"", ""},
    {"echo more >>m/w", "\"w\", \"checksum\": \"a9993e364706816aba3e25717850c26c9cd0d89d\"", ""},
    {"printf abd >m/w", "\"w\", \"checksum\": \"a9993e364706816aba3e25717850c26c9cd0d89d\"",
     "error[external-data-checksum]"},
};

START_TEST(external_data_is_judged_as_loaders_judge_it)
{
    write_text("m/w", "abc");
    write_model("m/m.onnx", model_at(17, formatted(PAIR, externals[_i].entries)));
    shell("true; %s", externals[_i].command);
    assert_starts(diagnostic_lines(call_file("check", "m/m.onnx", NULL)), externals[_i].want);
}
END_TEST

static const int sizes[] = {55, 56, 64, 65536, 200001};

START_TEST(checksums_agree_with_sha1sum)
{
    const char *sum = run_shell("seq 99999 | head -c %d >w; sha1sum w", sizes[_i]).out;

    write_model("m.onnx",
                model_at(17, formatted(PAIR, formatted("\"w\", \"checksum\": \"%.40s\"", sum))));
    assert_starts(diagnostic_lines(call_file("check", "m.onnx", NULL)), "");
}
END_TEST

static const struct {
    int offset;
    const char *want;
} seconds[] = {
    {0, ""},
    {4, ""},
    {2, "warning[external-data-overlap] initializer 'b' (bytes 2 to 6) overlaps initializer 'a' "
        "(bytes 0 to 4) in 'w'"},
};

START_TEST(tensors_share_all_their_bytes_or_none)
{
    write_text("w", "12345678");
    write_model(
        "m.onnx",
        model_at(17, formatted("g () => (uint8[4] y) <uint8[4] a = [\"location\": \"w\"], uint8[4] "
                               "b = [\"location\": \"w\", \"offset\": \"%d\"]> { y = Add(a, b) }",
                               seconds[_i].offset)));
    assert_starts(diagnostic_lines(call_file("check", "m.onnx", "'select': ['external-*']")),
                  seconds[_i].want);
}
END_TEST

static const struct {
    enum dtype dtype;
    int count, at;
    int64_t entry;
    const char *want;
} entries[] = {
    {DTYPE_FLOAT16, 1, 0, 65535, ""},
    {DTYPE_FLOAT16, 1, 0, 65536,
     "has 65536 at [0] in int32_data, expected the bits of a float16, from 0 to 65535"},
    {DTYPE_BFLOAT16, 40000, 21845, -17408, "has -17408 at [21845]"},
    {DTYPE_FLOAT16, 40000, 32767, 70000, "has 70000 at [32767]"},
    {DTYPE_FLOAT8E5M2, 40, 39, 255, ""},
    {DTYPE_FLOAT8E5M2, 40, 39, 256, "has 256 at [39]"},
    {DTYPE_FLOAT8E5M2, 40, 3, 256, "has 256 at [3]"},
    {DTYPE_UINT8, 40, 3, 300, ""},
};

START_TEST(int32_data_holds_the_bits_of_small_floats)
{
    struct buffer packed = {.arena = test_arena()};

    for (int i = 0; i < entries[_i].count; i++)
        encode_varint(&packed, i == entries[_i].at ? (uint64_t)entries[_i].entry : 200);
    pb_write("m.onnx", pb_initializer(JOIN(
                           pb_tensor("w", entries[_i].dtype, formatted("%d", entries[_i].count)),
                           pb_bytes(TENSOR_INT32_DATA, packed.data, packed.length))));

    const char *got = diagnostic_lines(call_file("check", "m.onnx", "'select': ['tensor-*']"));
    assert_contains(got, entries[_i].want);
    ck_assert_int_eq(!*got, !*entries[_i].want);
}
END_TEST

static const char *nested(int depth)
{
    const char *body = "y0 = Identity(x)";

    for (int i = 1; i <= depth; i++)
        body = formatted("y%d = If(c) <then_branch = t () => (float[2] y%d) { %s }, else_branch = "
                         "e () => (float[2] e%d) { e%d = Neg(x) }>",
                         i, i - 1, body, i, i);
    return check_text(
        model_at(17, formatted("g (float[2] x, bool c) => (float[2] y%d) { %s }", depth, body)),
        "'select': ['nested-too-deep']");
}

START_TEST(protobuf_reads_a_hundred_messages_deep)
{
    assert_starts(nested(31), "");
    assert_starts(nested(32), "error[nested-too-deep] graphs and types nest 102 messages deep");
}
END_TEST

START_TEST(an_unknown_group_is_passed_over)
{
    struct proto model = pb_compile(model_at(17, "g (float x) => (float y) { y = Neg(x) }"));

    /* Field 100 holds a group 1, which holds an ir_version that is not the model's. */
    ck_assert_int_eq(pb_load(JOIN(model, RAW("\xa3\x06\x0b\x08\x01\x0c\xa4\x06")))->ir_version, 10);
    ck_assert_ptr_null(pb_load(JOIN(model, RAW("\xa3\x06\x08\x01")))->graph);
    ck_assert_ptr_null(pb_load(JOIN(model, RAW("\xa3\x06\x0c")))->graph);
}
END_TEST

SUITE(loaders)
{
    ADD_TABLE(external_data_is_judged_as_loaders_judge_it, externals);
    ADD_TABLE(checksums_agree_with_sha1sum, sizes);
    ADD_TABLE(tensors_share_all_their_bytes_or_none, seconds);
    ADD_TABLE(int32_data_holds_the_bits_of_small_floats, entries);
    tcase_add_test(tc, protobuf_reads_a_hundred_messages_deep);
    tcase_add_test(tc, an_unknown_group_is_passed_over);
}
