#include "protobuf.h"

#include <unistd.h>

#define ROW(bytes, want)                                                                           \
    {                                                                                              \
        bytes, sizeof(bytes) - 1, want                                                             \
    }

static const struct {
    const char *bytes;
    size_t length;
    const char *want;
} strangers[] = {
    ROW("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 438187734\n",
        "a Git LFS pointer to 438.2 MB of data that was not fetched"),
    ROW("\xef\xbb\xbf\r\n<!DOCTYPE html><html>", "an HTML page"),
    ROW("<?xml version=\"1.0\"?><Error>", "an XML document"),
    ROW("PK\x03\x04\0\0\0\0archive/data.pkl", "a PyTorch checkpoint (a zip archive)"),
    ROW("PK\x03\x04\0\0\0\0model.onnx", "a zip archive"),
    ROW("\x80\x02\x8a\x0al\xfc\x9c\x46", "a PyTorch checkpoint (a pickle)"),
    ROW("\x80\x04\x95\x10", "a Python pickle"),
    ROW("\x08\0\0\0\0\0\0\0{\"w\":{}}", "a safetensors file, which holds weights and no graph"),
    ROW("GGUF\x03\0\0\0", "a GGUF model"),
    ROW("\x14\0\0\0ORTM", "a model in ONNX Runtime's own .ort format"),
    ROW("\x1c\0\0\0TFL3", "a TensorFlow Lite model"),
    ROW("\x1f\x8b\x08\0", "a gzip archive"),
    ROW("\x0a\x10\x0a\x01x\x12\x0bPlaceholder", "a TensorFlow graph"),
    ROW("{\"error\": \"not found\"}", "JSON text"),
    ROW("{\"irVersion\": \"8\"}", "a model written as JSON"),
    ROW("ir_version: 8\ngraph {", "in protobuf's text format"),
    ROW("<\n  ir_version: 8\n>\ng () => () {}", "in ONNX's text syntax"),
    ROW("Entry not found", "plain text"),
    ROW("\xff\xd8\xff\xe0\0\x10", "in no format that onnxlint knows"),
    ROW("\x08\x01\x10\x07\x4a\x01\0",
        "protobuf, but of another kind, such as a single tensor or another framework's model"),
};

static const char *check_bytes(struct proto bytes)
{
    pb_write("model.onnx", bytes);
    return diagnostic_lines(call_file("check", "model.onnx", NULL));
}

START_TEST(names_what_the_file_is_instead)
{
    ck_assert_str_eq(
        check_bytes((struct proto){strangers[_i].bytes, strangers[_i].length}),
        formatted("error[not-onnx] not an ONNX model: the file is %s", strangers[_i].want));
}
END_TEST

static struct proto sample(void)
{
    return JOIN(
        pb_int(MODEL_IR_VERSION, 8),
        MESSAGE(MODEL_GRAPH,
                MESSAGE(GRAPH_NODE, pb_text(NODE_NAME, "first"), pb_text(NODE_OP_TYPE, "Relu")),
                MESSAGE(GRAPH_INITIALIZER, pb_tensor("w", DTYPE_UINT8, "2000"),
                        pb_text(TENSOR_RAW_DATA, formatted("%2000s", "")))));
}

START_TEST(reports_an_empty_file_and_a_missing_graph)
{
    ck_assert_str_eq(check_bytes(RAW("")), "error[empty-file] the file is empty");
    ck_assert_str_eq(check_bytes(pb_int(MODEL_IR_VERSION, 8)),
                     "error[empty-file] the model has no graph");
}
END_TEST

START_TEST(says_where_a_file_was_cut)
{
    struct proto model = sample();

    ck_assert_str_eq(check_bytes((struct proto){model.data, 1000}),
                     "error[truncated-file] the file ends after 1,000 bytes, in initializer 'w'; "
                     "expected at least 2,034");
    assert_contains(check_bytes((struct proto){model.data, 16}), "in node 'first';");
    assert_contains(check_bytes((struct proto){model.data, 10}), "in node 0;");
    for (size_t length = 3; length < 64; length++)
        assert_contains(check_bytes((struct proto){model.data, length}), "error[truncated-file]");
}
END_TEST

static const char *check_damaged(size_t offset, struct proto damage)
{
    struct proto model = sample();
    char *bytes = arena_copy(test_arena(), model.data, model.length, 1);

    memcpy(bytes + offset, damage.data, damage.length);
    return check_bytes((struct proto){bytes, model.length});
}

START_TEST(says_where_a_file_is_corrupt)
{
    static const char zeros[100];

    ck_assert_str_eq(check_damaged(14, RAW("\x07")),
                     "error[corrupt-file] the file is corrupt at byte 14, in node 'first': no "
                     "field can start there");
    assert_contains(
        check_bytes(JOIN(sample(), pb_initializer(JOIN(
                                       pb_tensor("v", DTYPE_INT64, ""),
                                       pb_text(TENSOR_INT64_DATA,
                                               "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))))),
        "in initializer 'v': a list of numbers is malformed");
    assert_contains(check_damaged(15, RAW("\x70")),
                    "at byte 14, in node 'first': a field runs past the end of the message");
    assert_contains(check_damaged(20, (struct proto){zeros, sizeof zeros}),
                    "at byte 20: a run of zeros");
    assert_contains(
        check_bytes(JOIN(sample(), pb_initializer(pb_text(TENSOR_FLOAT_DATA, "abcde")))),
        "in initializer 0: a list of numbers is malformed");
    for (uint32_t list = ATTRIBUTE_FLOATS; list <= ATTRIBUTE_INTS; list++) {
        struct proto node = MESSAGE(GRAPH_NODE, pb_nest(NODE_ATTRIBUTE, pb_text(list, "\x01\x80")));

        assert_contains(check_bytes(JOIN(sample(), pb_nest(MODEL_GRAPH, node))),
                        "a list of numbers is malformed");
    }
    assert_contains(check_bytes(JOIN(sample(), pb_nest(MODEL_TRAINING_INFO, pb_text(1, "\x07")))),
                    "no field can start there");
}
END_TEST

START_TEST(explains_a_file_beyond_protobuf)
{
    pb_write("model.onnx", sample());
    ck_assert_int_eq(truncate("model.onnx", (off_t)3 << 30), 0);
    ck_assert_str_eq(fault_lines(load_file("model.onnx")),
                     "the file has 3,221,225,472 bytes, but protobuf reads at most 2,147,483,647");
}
END_TEST

SUITE(damage)
{
    ADD_TABLE(names_what_the_file_is_instead, strangers);
    tcase_add_test(tc, reports_an_empty_file_and_a_missing_graph);
    tcase_add_test(tc, says_where_a_file_was_cut);
    tcase_add_test(tc, says_where_a_file_is_corrupt);
    tcase_add_test(tc, explains_a_file_beyond_protobuf);
}
