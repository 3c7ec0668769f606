#include "results.h"

#include "format/encode.h"

#include <errno.h>
#include <sys/xattr.h>

/* y = x * w + v. Each weight is 4,096 bytes of w.bin: all 1.0 for w, all 2.0 for v. */
static void write_external(const char *folder, const char *nodes)
{
    float data[2048];

    for (size_t i = 0; i < ARRAY_LEN(data); i++)
        data[i] = i < 1024 ? 1 : 2;
    write_bytes(formatted("%s/w.bin", folder), data, sizeof data);
    write_model(formatted("%s/m.onnx", folder),
                model_at(13, formatted("g (float[1024] x) => (float[1024] y) <float[1024] w = "
                                       "[\"location\": \"w.bin\"], float[1024] v = [\"location\": "
                                       "\"w.bin\", \"offset\": \"4096\"]> { %s }",
                                       nodes)));
}

#define WHOLE "t = Mul(x, w) y = Add(t, v) dead = Neg(x)"

static const char *weights_of(const char *path)
{
    return run_shell("onnxlint-client print %s --weights | cksum", path).out;
}

START_TEST(a_copy_owns_its_data)
{
    write_external(".", WHOLE);
    shell("onnxlint-client fix m.onnx -o out.onnx && cmp w.bin out.onnx.data");

    const char *before = weights_of("out.onnx");
    shell("head -c 8192 /dev/zero > w.bin");
    ck_assert_str_eq(weights_of("out.onnx"), before);
}
END_TEST

START_TEST(compiled_text_keeps_the_data_that_it_names)
{
    write_external(".", WHOLE);
    shell("onnxlint-client print m.onnx > m.onnxtxt && onnxlint-client fix m.onnxtxt -o out.onnx");
    assert_contains(joined_text("out.onnx"), "w.bin");
}
END_TEST

START_TEST(removed_weights_leave_the_data)
{
    write_external(".", "y = Add(x, v)");
    shell("onnxlint-client fix m.onnx -o out.onnx && tail -c 4096 w.bin | cmp - out.onnx.data");
    shell("onnxlint-client check out.onnx --fail-on note");
    assert_contains(run_shell("onnxlint-client fix m.onnx --in-place").out, "the old data is left");
    shell("cmp m.onnx.data out.onnx.data && test $(wc -c < w.bin) = 8192");
}
END_TEST

START_TEST(a_dry_run_writes_nothing)
{
    write_external(".", "y = Add(x, v)");
    assert_contains(run_shell("TMPDIR=absent onnxlint-client fix m.onnx -n -o out.onnx").out,
                    "put the weights (4.1 kB) in 'out.onnx.data'");
    ck_assert_str_eq(run_shell("ls -A | xargs").out, "m.onnx w.bin\n");
}
END_TEST

START_TEST(a_cache_of_links_gets_plain_files)
{
    write_external("blobs", WHOLE);
    shell("mkdir snap && ln -s ../blobs/m.onnx ../blobs/w.bin snap && cp -r blobs kept");
    shell("onnxlint-client fix snap/m.onnx --in-place && diff -r blobs kept");
    shell(
        "test ! -L snap/m.onnx && test ! -L snap/m.onnx.data && cmp snap/m.onnx.data blobs/w.bin");
    assert_contains(joined_text("snap/m.onnx"), "m.onnx.data");
}
END_TEST

START_TEST(no_data_is_overwritten)
{
    write_external(".", WHOLE);
    write_external("other", WHOLE);

    struct run run = run_shell("onnxlint-client fix m.onnx -o other/w.bin");
    assert_contains(run.err, "is not a model");
    ck_assert_int_eq(run.status, 2);
    shell("cmp w.bin other/w.bin");

    shell("mkdir out && onnxlint-client fix m.onnx -o out/w.bin && cmp w.bin out/w.bin.data");
    shell("onnxlint-client fix m.onnx -o out/w.bin");
}
END_TEST

START_TEST(a_read_only_file_stays)
{
    write_external(".", WHOLE);
    shell("cp m.onnx out.onnx && cp m.onnx kept && chmod 444 m.onnx out.onnx");
    assert_contains(run_shell("onnxlint-client fix m.onnx -o out.onnx").err, "is read-only");
    assert_contains(run_shell("onnxlint-client fix m.onnx --in-place").err, "is read-only");
    shell("cmp m.onnx kept && cmp out.onnx kept && onnxlint-client fix m.onnx -n");
}
END_TEST

START_TEST(holes_stay_holes)
{
    write_external("a", WHOLE);
    shell("truncate -s 64M a/w.bin && onnxlint-client fix a/m.onnx -o m.onnx && cmp w.bin a/w.bin");
    shell("test $(du -k w.bin | cut -f1) -le $(($(du -k a/w.bin | cut -f1) + 1024))");
}
END_TEST

/* u::rw, u:2001:rw, g::-, m::rw, o::- */
static const uint16_t acl[] = {2,      0,      1,  6, 0xffff, 0xffff, 2,  6, 2001,   0,     4, 0,
                               0xffff, 0xffff, 16, 6, 0xffff, 0xffff, 32, 0, 0xffff, 0xffff};

static const char *const attribute_keys[] = {"user.origin", "system.posix_acl_access"};

START_TEST(extended_attributes_survive)
{
    const char *key = attribute_keys[_i];
    char after[sizeof acl];

    write_external(".", WHOLE);
    ck_assert_int_eq(setxattr("m.onnx", key, acl, sizeof acl, 0), 0);
    assert_contains(run_shell("onnxlint-client fix m.onnx --in-place").out, "wrote m.onnx");
    ck_assert_int_eq(getxattr("m.onnx", key, after, sizeof after), sizeof acl);
    ck_assert_mem_eq(after, acl, sizeof acl);
}
END_TEST

/* Widened to double, a sparse file of 1.2 GB passes 2 GiB. A dry run reads none of it. */
START_TEST(a_result_past_the_limit_gets_external_data)
{
    enum { COUNT = 300000000 };
    struct buffer out = {.arena = test_arena()}, tensor = {.arena = test_arena()};
    struct buffer graph = {.arena = test_arena()};
    size_t length;

    write_model("m.onnx", model_at(13, "g (double[N] x) => (double[?] y) { y = Add(x, w) }"));

    const char *model = read_file("m.onnx", &length);
    encode_int(&tensor, TENSOR_DIMS, COUNT);
    encode_int(&tensor, TENSOR_DATA_TYPE, DTYPE_FLOAT);
    encode_string(&tensor, TENSOR_NAME, "w");
    encode_header(&tensor, TENSOR_RAW_DATA, COUNT * sizeof(float));
    encode_header(&graph, GRAPH_INITIALIZER, tensor.length + COUNT * sizeof(float));
    buffer_append(&graph, tensor.data, tensor.length);
    buffer_append(&out, model, length);
    encode_header(&out, MODEL_GRAPH, graph.length + COUNT * sizeof(float));
    buffer_append(&out, graph.data, graph.length);
    write_bytes("m.onnx", out.data, out.length);
    shell("truncate -s +%zu m.onnx", COUNT * sizeof(float));
    assert_contains(run_shell("onnxlint-client fix m.onnx -n -o out.onnx --skip-weights").out,
                    "put the weights (2.4 GB) in 'out.onnx.data'");
}
END_TEST

SUITE(data_files)
{
    tcase_add_test(tc, a_copy_owns_its_data);
    tcase_add_test(tc, compiled_text_keeps_the_data_that_it_names);
    tcase_add_test(tc, removed_weights_leave_the_data);
    tcase_add_test(tc, a_dry_run_writes_nothing);
    tcase_add_test(tc, a_cache_of_links_gets_plain_files);
    tcase_add_test(tc, no_data_is_overwritten);
    tcase_add_test(tc, a_read_only_file_stays);
    tcase_add_test(tc, holes_stay_holes);
    for (int i = 0; i < (int)ARRAY_LEN(attribute_keys); i++) /* A file system may have neither. */
        if (getxattr("/tmp", attribute_keys[i], NULL, 0) >= 0 || errno != ENOTSUP)
            tcase_add_loop_test(tc, extended_attributes_survive, i, i + 1);
    tcase_add_test(tc, a_result_past_the_limit_gets_external_data);
}
