#include "protobuf.h"

#include "format/load.h"
#include "format/payload.h"

#include <sys/resource.h>
#include <unistd.h>

static struct proto weight(const char *name, const char *location, const char *offset,
                           const char *length)
{
    return pb_initializer(
        JOIN(pb_tensor(name, DTYPE_UINT8, "4"), pb_external(location, offset, length)));
}

static const char *elements_of(const struct tensor *tensor)
{
    const int64_t *values = payload_ints(test_arena(), tensor, 4);

    return values ? text_of_ints(test_arena(), values, 4) : "unreadable";
}

static const struct {
    const char *location, *offset, *length, *want;
} cases[] = {
    {"w.bin", NULL, NULL, "[1,2,3,4]"},
    {"./sub/../w.bin", "2", "4", "[3,4,5,6]"},
    {"sub/w.bin", "0", "0", "[9,9,9,9]"},
    {NULL, "0", "4", "initializer 'w' is marked as external, but has no location"},
    {"/w.bin", NULL, NULL, "external data location '/w.bin' is an absolute path"},
    {"C:\\w.bin", NULL, NULL, "external data location 'C:\\w.bin' is an absolute path"},
    {"sub/../../w.bin", NULL, NULL,
     "external data location 'sub/../../w.bin' leads out of the model's directory"},
    {"..\\w.bin", NULL, NULL,
     "external data location '..\\w.bin' leads out of the model's directory"},
    {"v.bin", NULL, NULL,
     "external data file 'v.bin' does not exist; it should hold 1 tensor (4 bytes)"},
    {"sub", NULL, NULL,
     "external data file 'sub' cannot be read (Is a directory); it should hold 1 tensor (4 bytes)"},
    {"w.bin", "3", "4",
     "external data file 'w.bin' has 6 bytes, but initializer 'w' needs bytes 3 to 7"},
    {"w.bin", "-1", "4",
     "initializer 'w' has the external offset '-1', expected a number of bytes"},
    {"w.bin", "", "4", "initializer 'w' has the external offset '', expected a number of bytes"},
    {"w.bin", "+0", "4",
     "initializer 'w' has the external offset '+0', expected a number of bytes"},
    {"w.bin/", NULL, NULL, "external data location 'w.bin/' names a directory"},
    {"gone/../w.bin", NULL, NULL,
     "external data location 'gone/../w.bin' goes through a directory that is missing, or is a "
     "link"},
    {"w.bin", "0", "4k",
     "initializer 'w' has the external length '4k', expected a number of bytes"},
    {"w.bin", "0", "2", "initializer 'w' has 2 bytes in external_data, but uint8[4] needs 4 bytes"},
};

START_TEST(finds_or_faults_external_data)
{
    write_text("w.bin", "outside");
    write_text("m/w.bin", "\1\2\3\4\5\6");
    write_text("m/sub/w.bin", "\11\11\11\11");
    pb_write("m/model.onnx", weight("w", cases[_i].location, cases[_i].offset, cases[_i].length));

    struct model *model = load_file("m/model.onnx");
    ck_assert_str_eq(model->faults.count ? fault_lines(model) : elements_of(model->tensors[0]),
                     cases[_i].want);
    ck_assert(model->tensors[0]->is_readable == !model->faults.count);
}
END_TEST

START_TEST(follows_the_links_of_a_download_cache)
{
    pb_write("blobs/1a", weight("w", "model.onnx_data", NULL, NULL));
    write_text("blobs/2b", "\1\2\3\4");
    write_text("snapshots/main/README", "");
    ck_assert_int_eq(symlink("../../blobs/1a", "snapshots/main/model.onnx"), 0);
    ck_assert_int_eq(symlink("../../blobs/2b", "snapshots/main/model.onnx_data"), 0);
    ck_assert_str_eq(elements_of(load_file("snapshots/main/model.onnx")->tensors[0]), "[1,2,3,4]");

    remove("blobs/2b");
    assert_contains(load_file("snapshots/main/model.onnx")->faults.items[0]->help, "symbolic link");
}
END_TEST

START_TEST(reports_a_missing_file_once_with_a_near_match)
{
    write_text("model.onnx_data", "12345678");

    struct model *model = pb_load(
        JOIN(weight("a", "model.onnx.data", "0", "4"), weight("b", "model.onnx.data", "4", "4")));
    ck_assert_str_eq(
        fault_lines(model),
        "external data file 'model.onnx.data' does not exist; it should hold 2 tensors (8 bytes)");
    assert_contains(model->faults.items[0]->help, "'model.onnx_data'");
}
END_TEST

START_TEST(reads_nothing_from_a_pointer_file)
{
    write_text("w.bin",
               "version https://git-lfs.github.com/spec/v1\r\noid sha256:0\r\nsize 5004\r\n");

    struct model *model =
        pb_load(JOIN(weight("a", "w.bin", "0", "4"), weight("b", "w.bin", "5000", "4")));
    ck_assert_str_eq(
        fault_lines(model),
        "external data file 'w.bin' is a Git LFS pointer to 5.0 kB of data that was not fetched");
    ck_assert_str_eq(elements_of(model->tensors[0]), "unreadable");
}
END_TEST

START_TEST(depends_on_absent_files_and_never_on_unsafe_ones)
{
    struct dependencies dependencies = {.arena = test_arena()};
    struct buffer paths = {.arena = test_arena()};

    write_text("m/a.bin", "1234");
    pb_write("m/model.onnx",
             JOIN(weight("a", "a.bin", NULL, NULL), weight("b", "b.bin", NULL, NULL),
                  weight("c", "../c.bin", NULL, NULL)));
    model_load(test_arena(), "m/model.onnx", NULL, 0, &dependencies);
    for (size_t i = 0; i < dependencies.count; i++)
        buffer_printf(&paths, "%s ", dependencies.items[i].path);
    ck_assert_str_eq(buffer_text(&paths), "m/model.onnx m/a.bin m/b.bin m ");
}
END_TEST

START_TEST(reads_more_files_than_there_are_descriptors)
{
    struct proto bytes = RAW("");
    struct rlimit limit;

    for (int i = 0; i < 200; i++) {
        write_bytes(formatted("%d", i), (uint8_t[]){0, 0, 0, (uint8_t)i}, 4);
        bytes = JOIN(bytes, weight(formatted("w%d", i), formatted("%d", i), NULL, NULL));
    }
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &limit), 0);
    limit.rlim_cur = 48;
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);

    struct model *model = pb_load(bytes);
    for (int i = 0; i < 200; i++)
        ck_assert_str_eq(elements_of(model->tensors[i]), formatted("[0,0,0,%d]", i));
}
END_TEST

SUITE(external)
{
    ADD_TABLE(finds_or_faults_external_data, cases);
    tcase_add_test(tc, follows_the_links_of_a_download_cache);
    tcase_add_test(tc, reports_a_missing_file_once_with_a_near_match);
    tcase_add_test(tc, reads_nothing_from_a_pointer_file);
    tcase_add_test(tc, depends_on_absent_files_and_never_on_unsafe_ones);
    tcase_add_test(tc, reads_more_files_than_there_are_descriptors);
}
