#include "protobuf.h"

static void write_unsorted(void)
{
    write_model("m.onnx", model_at(13, "g (float[N,4] x) => (float[8] y) <int64[1] s = {8}> { y = "
                                       "Reshape(t, s) t = Relu(x) }"));
}

static const char *listing(void)
{
    return run_shell("find . ! -type d | LC_ALL=C sort | tr '\\n' ' '").out;
}

START_TEST(lists_changes_and_says_what_is_left)
{
    write_model(
        "m.onnx",
        model_at(
            13,
            "g (float x, float u) => (float y) { y = Abs(t) [\"\x1b\"] d = Neg(x) t = Relu(x) }"));

    struct run run = run_shell("onnxlint-client fix m.onnx -o out.onnx");
    ck_assert_int_eq(run.status, 0);
    assert_same_lines(run.out,
                      "dead-node\n"
                      "  removed Neg '\\x1b'\n"
                      "topological-order\n"
                      "  sorted the nodes of the graph\n"
                      "\n"
                      "Made 2 changes; wrote out.onnx; 1 warning left; --unsafe mends 1.\n");
    assert_contains(run.err, "out.onnx: warning[unused-input]");
    assert_contains(run_shell("onnxlint-client fix out.onnx --in-place").out,
                    "Nothing to mend; 1 warning left;");
    assert_contains(run_shell("onnxlint-client fix m.onnx -n --format json").out,
                    "{\"version\":1,\"written\":false");
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *said;
} refusals[] = {
    {"m.onnx --dry-run -o out.onnx", 0, "Would make 1 change"},
    {"m.onnx", 2, "either -o FILE or --in-place"},
    {"m.onnx -o out.onnx --in-place", 2, "either -o FILE or --in-place"},
    {"m.onnx -o ./m.onnx", 2, "the output is the model itself"},
    {"m.onnx -o link.onnx", 2, "the output is the model itself"},
    {"m.onnx -o .", 2, "is a directory; add the name"},
    {"m.onnx -o /dev/null", 2, "not a regular file"},
    {"m.onnx -o -", 2, "not to standard output"},
    {"m.onnx -o absent/out.onnx", 2, "cannot write 'absent/out.onnx': No such file or directory"},
    {"m.onnx --in-place --dim N=3", 1, "reshape-count"},
    {"m.onnx --in-place --dim N=3 --ignore reshape-count", 1, "Wrote nothing"},
    {"m.onnx --in-place --dim M=2", 1, "no dynamic dimension 'M'"},
    {"m.onnx --in-place --input-shape x=2,5", 1, "axis 1 is fixed at 4"},
    {"m.onnx --in-place --dim N=1..2", 2, "only one size"},
    {"m.onnx --in-place --expose tt", 2, "no tensor 'tt'"},
};

START_TEST(writes_nothing_unless_all_is_well)
{
    write_unsorted();
    shell("cp m.onnx kept && ln -s m.onnx link.onnx");

    const char *before = listing();
    struct run run = run_shell("onnxlint-client fix %s 2>&1", refusals[_i].arguments);
    assert_contains(run.out, refusals[_i].said);
    ck_assert_int_eq(run.status, refusals[_i].status);
    ck_assert_str_eq(listing(), before);
    shell("cmp m.onnx kept");
}
END_TEST

START_TEST(replaces_the_model_and_keeps_its_mode)
{
    write_unsorted();
    assert_contains(
        run_shell("chmod 640 m.onnx && onnxlint-client fix m.onnx --in-place && stat -c %%a m.onnx")
            .out,
        "640\n");
    assert_lacks(diagnostic_lines(call_file("check", "m.onnx", NULL)), "error");
}
END_TEST

START_TEST(a_refused_size_comes_with_those_that_work)
{
    write_model("m.onnx", model_at(13, "g (float[N] x) => (float[?,4] y) <int64[2] s = {-1, 4}> "
                                       "{ y = Reshape(x, s) }"));

    struct run run = run_shell("onnxlint-client fix m.onnx -o out.onnx --dim N=10");
    assert_contains(run.err, "N is 10; the nearest sizes that work are 8 and 12");
    assert_contains(run.out, "Wrote nothing");
}
END_TEST

START_TEST(private_weights_stay_private)
{
    write_model("a/m.onnx", model_at(13, "g () => (uint8[3] y) <uint8[3] w = [\"location\": "
                                         "\"w.bin\"]> { y = Identity(w) }"));
    write_text("a/w.bin", "ABC");
    ck_assert_str_eq(run_shell("umask 022; chmod 460 a/m.onnx; chmod 600 a/w.bin; "
                               "onnxlint-client fix a/m.onnx -o m.onnx >log; "
                               "stat -c %%a m.onnx w.bin")
                         .out,
                     "640\n600\n");
}
END_TEST

static void encode_float_value(struct buffer *out, uint32_t field, const char *name, int64_t size)
{
    size_t starts[5];

    starts[0] = encode_open(out, field);
    encode_string(out, VALUE_INFO_NAME, name);
    starts[1] = encode_open(out, VALUE_INFO_TYPE);
    starts[2] = encode_open(out, field_of_kind(TYPE_TENSOR));
    encode_int(out, KIND_ELEM_TYPE, DTYPE_FLOAT);
    starts[3] = encode_open(out, KIND_SHAPE);
    starts[4] = encode_open(out, SHAPE_DIM);
    encode_int(out, DIMENSION_VALUE, size);
    for (int i = 4; i >= 0; i--) {
        encode_string(out, 77, "unknown");
        encode_close(out, starts[i]);
    }
}

enum { WEIGHTS = 700000 };

/* y = Add(x, w), with an unknown field in each message, and a weight that spans several writes. */
static void write_odd_model(const char *name, int64_t output_size, bool has_docs)
{
    struct buffer out = {.arena = test_arena()};
    size_t graph = encode_open(&out, MODEL_GRAPH), start = encode_open(&out, GRAPH_NODE);

    encode_string(&out, NODE_INPUT, "x");
    encode_string(&out, NODE_INPUT, "w");
    encode_string(&out, NODE_OUTPUT, "y");
    encode_string(&out, NODE_OP_TYPE, "Add");
    if (has_docs) {
        encode_string(&out, NODE_DOC_STRING, "net.py(3): forward");
        encode_string(&out, NODE_METADATA_PROPS, "\n\x1apkg.torch.onnx.stack_trace\x12\x01-");
    }
    encode_string(&out, NODE_METADATA_PROPS, "\n\x05other\x12\x01-");
    encode_float(&out, 77, 1);
    encode_close(&out, start);
    encode_string(&out, GRAPH_NAME, "g");
    start = encode_open(&out, GRAPH_INITIALIZER);
    encode_int(&out, TENSOR_DIMS, WEIGHTS);
    encode_int(&out, TENSOR_DATA_TYPE, DTYPE_FLOAT);
    encode_string(&out, TENSOR_NAME, "w");
    encode_header(&out, TENSOR_RAW_DATA, WEIGHTS * sizeof(float));
    for (int i = 0; i < WEIGHTS; i++)
        buffer_append(&out, &(float){(float)i}, sizeof(float));
    encode_close(&out, start);
    encode_float_value(&out, GRAPH_INPUT, "x", WEIGHTS);
    encode_float_value(&out, GRAPH_OUTPUT, "y", output_size);
    encode_int(&out, 77, 1);
    encode_close(&out, graph);
    encode_int(&out, MODEL_IR_VERSION, 10);
    encode_string(&out, MODEL_OPSET_IMPORT, "\x10\x0d");
    encode_string(&out, 77, "unknown");
    write_bytes(name, out.data, out.length);
}

START_TEST(changes_no_byte_but_those_it_must)
{
    write_odd_model("m.onnx", 5, true);
    write_odd_model("want.onnx", WEIGHTS, false);

    struct run run =
        run_shell("onnxlint-client fix m.onnx -o out.onnx --strip-docs && cmp out.onnx want.onnx");
    assert_contains(run.out, "removed 1 doc string and 1 stack trace");
    ck_assert_int_eq(run.status, 0);
}
END_TEST

/* A limit on file size fails a write as a full disk does or, with its signal, kills in mid-write.
 */
static const char *const interruptions[] = {"trap '' XFSZ", "ulimit -c 0"};

START_TEST(an_interrupted_write_leaves_the_original)
{
    write_odd_model("m.onnx", 5, false);
    shell("cp m.onnx kept");

    struct run run =
        run_shell("%s; ulimit -f 1000; onnxlint-client fix m.onnx --in-place", interruptions[_i]);
    ck_assert_int_ge(run.status, 2);
    if (_i == 0)
        assert_contains(run.err, "cannot write 'm.onnx': File too large");
    shell("cmp m.onnx kept");
}
END_TEST

START_TEST(keeps_what_training_refers_to)
{
    struct proto model =
        pb_compile(model_at(13, "g (float x) => (float y) <float rate = {1}> { y = Relu(x) }"));

    pb_write("m.onnx", JOIN(model, pb_text(MODEL_TRAINING_INFO, "\x22\x09\n\x04rate\x12\x01y")));
    assert_lacks(json_line(call_file("check", "m.onnx", NULL)), "'fixable':true");
    ck_assert_int_eq(
        run_shell("onnxlint-client fix m.onnx -o out.onnx && cmp m.onnx out.onnx").status, 0);
}
END_TEST

START_TEST(carries_external_data_and_replaces_none)
{
    const char *fix = "onnxlint-client fix a/m.onnx -o b/m.onnx";

    write_model("a/m.onnx", model_at(13, "g () => (uint8[3] y) <uint8[3] w = [\"location\": "
                                         "\"data/w.bin\"]> { y = Identity(w) }"));
    write_text("a/data/w.bin", "ABC");
    assert_contains(run_shell("onnxlint-client fix a/m.onnx -o a/data/w.bin").err,
                    "holds the model's weights");
    assert_contains(run_shell("onnxlint-client fix a/m.onnx -o a/n.onnx").out,
                    "beside the output as 'n.onnx.data'");
    assert_contains(run_shell("mkdir b && %s", fix).out,
                    "copied 'data/w.bin' (3 bytes) beside the output\n");
    shell("cmp a/m.onnx b/m.onnx");
    assert_contains(run_shell("%s", fix).out, "wrote");
    ck_assert_str_eq(run_shell("ls b b/data | xargs").out, "b: data m.onnx b/data: w.bin\n");

    write_text("a/data/w.bin", "DEF");
    assert_contains(run_shell("%s", fix).out, "as 'm.onnx.data'");
    assert_contains(run_shell("onnxlint-client print b/m.onnx --weights").out, "{68, 69, 70}");
    ck_assert_str_eq(read_file("b/data/w.bin", NULL), "ABC");
}
END_TEST

START_TEST(rewrites_text_with_its_comments)
{
    write_text("m.onnxtxt", "# Licence.\n"
                            "<ir_version: 8, opset_import: [\"\" : 13]>\n"
                            "g (float x  # Metres.\n"
                            ") => (float y) {\n"
                            "  # Last.\n"
                            "  y = Abs(t)\n"
                            "  d = Neg(x) # Unused.\n"
                            "  t = Relu(x) # First.\n"
                            "}");
    assert_contains(
        run_shell("onnxlint-client fix m.onnxtxt -o m.onnx && onnxlint-client check m.onnx").out,
        "wrote m.onnx");
    ck_assert_int_eq(run_shell("onnxlint-client fix m.onnxtxt --ignore '*' -o same.onnxtxt && cmp "
                               "m.onnxtxt same.onnxtxt")
                         .status,
                     0);
    shell("onnxlint-client fix m.onnxtxt --in-place");
    assert_same_lines(read_file("m.onnxtxt", NULL), "# Licence.\n"
                                                    "<\n"
                                                    "  ir_version: 8,\n"
                                                    "  opset_import: [\"\" : 13]\n"
                                                    ">\n"
                                                    "g (\n"
                                                    "  # Metres.\n"
                                                    "  float x\n"
                                                    ") => (\n"
                                                    "  float y\n"
                                                    ") {\n"
                                                    "  # First.\n"
                                                    "  t = Relu (x)\n"
                                                    "  # Last.\n"
                                                    "  y = Abs (t)\n"
                                                    "}\n"
                                                    "# Unused.\n");

    write_text("elided.onnxtxt", model_at(13, "g () => (float[99] y) <float[99] y = ...> {}"));
    assert_contains(run_shell("onnxlint-client fix elided.onnxtxt --in-place").err,
                    "weights are left out");
}
END_TEST

SUITE(writing)
{
    tcase_add_test(tc, lists_changes_and_says_what_is_left);
    ADD_TABLE(writes_nothing_unless_all_is_well, refusals);
    tcase_add_test(tc, replaces_the_model_and_keeps_its_mode);
    tcase_add_test(tc, a_refused_size_comes_with_those_that_work);
    tcase_add_test(tc, private_weights_stay_private);
    tcase_add_test(tc, changes_no_byte_but_those_it_must);
    ADD_TABLE(an_interrupted_write_leaves_the_original, interruptions);
    tcase_add_test(tc, keeps_what_training_refers_to);
    tcase_add_test(tc, carries_external_data_and_replaces_none);
    tcase_add_test(tc, rewrites_text_with_its_comments);
}
