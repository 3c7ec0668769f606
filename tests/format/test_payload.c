#include "protobuf.h"

#include "format/load.h"
#include "format/payload.h"
#include "format/wire.h"

#include <math.h>
#include <unistd.h>

#define ROW(dtype, dims, fields, want)                                                             \
    {                                                                                              \
        DTYPE_##dtype, dims, fields, sizeof(fields) - 1, want                                      \
    }

struct row {
    enum dtype dtype;
    const char *dims, *fields;
    size_t length;
    const char *want;
};

static struct model *load_row(const struct row *row)
{
    return pb_load(
        pb_initializer(JOIN(pb_tensor("w", row->dtype, row->dims), {row->fields, row->length})));
}

/* Tags: 4a raw_data, 22 and 25 float_data, 2a and 28 int32_data, 3a int64_data, 52 double_data, 5a
 * uint64_data. */
static const struct row readings[] = {
    ROW(FLOAT, "2", "\x4a\x08\0\0\xc0\x3f\0\0\0\xc0", "1.5 -2"),
    ROW(FLOAT, "2", "\x22\x08\0\0\xc0\x3f\0\0\0\xc0", "1.5 -2"),
    ROW(FLOAT, "2", "\x25\0\0\xc0\x3f\x62\x01z\x22\0\x22\x04\0\0\0\xc0", "1.5 -2"),
    ROW(DOUBLE, "", "\x52\x08\0\0\0\0\0\0\xf8\x3f", "1.5"),
    ROW(INT8, "3", "\x28\x05\x2a\x0b\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01\x07", "5 -2 7"),
    ROW(INT16, "1", "\x4a\x02\0\x80", "-32768"),
    ROW(INT64, "2", "\x3a\x03\xac\x02\x01", "300 1"),
    ROW(UINT32, "1", "\x5a\x05\xff\xff\xff\xff\x0f", "4294967295"),
    ROW(UINT64, "1", "\x4a\x08\0\0\0\0\0\0\0\x80", "9.223372037e+18"),
    ROW(BOOL, "2", "\x4a\x02\0\x01", "0 1"),
    ROW(INT4, "3", "\x4a\x02\x87\x0f", "7 -8 -1"),
    ROW(UINT4, "3", "\x2a\x03\x87\x01\x0f", "7 8 15"),
    ROW(INT2, "4", "\x4a\x01\xe4", "0 1 -2 -1"),
    ROW(FLOAT16, "4", "\x4a\x08\xff\x7b\x01\0\0\xfc\x01\x7c", "65504 5.960464478e-08 -inf nan"),
    ROW(FLOAT16, "1", "\x2a\x02\x80\x78", "1"),
    ROW(BFLOAT16, "1", "\x4a\x02\xc0\xbf", "-1.5"),
    ROW(FLOAT8E4M3FN, "3", "\x4a\x03\x7e\xff\x01", "448 nan 0.001953125"),
    ROW(FLOAT8E4M3FNUZ, "2", "\x4a\x02\x7f\x80", "240 nan"),
    ROW(FLOAT8E5M2, "3", "\x4a\x03\x7b\x7c\x7d", "57344 inf nan"),
    ROW(FLOAT8E5M2FNUZ, "2", "\x4a\x02\xff\x80", "-57344 nan"),
    ROW(FLOAT8E8M0, "2", "\x4a\x02\x7e\xff", "0.5 nan"),
    ROW(FLOAT4E2M1, "2", "\x4a\x01\x97", "6 -0.5"),
    ROW(FLOAT, "3,0", "\x4a\0", ""),
};

START_TEST(reads_every_type_and_field)
{
    struct model *model = load_row(&readings[_i]);
    const double *values = payload_reals(test_arena(), model->tensors[0], 4);
    struct buffer text = {.arena = test_arena()};

    ck_assert_str_eq(fault_lines(model), "");
    for (int64_t i = 0; i < model->tensors[0]->count; i++)
        buffer_printf(&text, "%s%.10g", i ? " " : "", values[i]);
    ck_assert_str_eq(buffer_text(&text), readings[_i].want);
}
END_TEST

static const struct row faults[] = {
    ROW(FLOAT, "2", "\x4a\x04....", "has 4 bytes in raw_data, but float[2] needs 8 bytes"),
    ROW(INT8, "2", "\x2a\x03\x01\x02\x03",
        "has 3 values in int32_data, but int8[2] needs 2 values"),
    ROW(INT4, "3", "\x4a\x01.", "has 1 byte in raw_data, but int4[3] needs 2 bytes"),
    ROW(COMPLEX64, "1", "\x22\x04....",
        "has 1 value in float_data, but complex64[1] needs 2 values"),
    ROW(FLOAT, "0", "\x4a\x04....", "has 4 bytes in raw_data, but float[0] needs 0 bytes"),
    ROW(FLOAT, "2", "", "has no data, but float[2] needs 2 values"),
    ROW(UNKNOWN, "1", "\x4a\x01.", "has no data_type"),
    ROW(COUNT, "1", "\x4a\x01.", "has data_type 27, expected 1 to 26"),
    ROW(FLOAT, "-1", "", "is float[-1], but a stored tensor's dimensions cannot be negative"),
    ROW(FLOAT, "4611686018427387904", "",
        "is float[4611686018427387904], whose size does not fit in 64 bits"),
    ROW(FLOAT, "1", "\x4a\x04....\x25....",
        "has data in raw_data and float_data, expected one of them"),
    ROW(INT32, "1", "\x25....",
        "has its int32 elements in float_data, expected int32_data or raw_data"),
    ROW(STRING, "1", "\x4a\x01.", "has its string elements in raw_data, expected string_data"),
};

START_TEST(reports_wrong_storage)
{
    struct model *model = load_row(&faults[_i]);

    ck_assert_str_eq(fault_lines(model), formatted("initializer 'w' %s", faults[_i].want));
    ck_assert_ptr_null(payload_reals(test_arena(), model->tensors[0], INT64_MAX));
}
END_TEST

START_TEST(suggests_the_type_that_fits)
{
    assert_contains(load_row(&faults[0])->faults.items[0]->help, "as many float16 elements");
}
END_TEST

START_TEST(spares_a_type_from_a_newer_ir)
{
    struct proto tensor = JOIN(pb_tensor("w", DTYPE_COUNT, "1"), pb_text(TENSOR_RAW_DATA, "."));

    ck_assert_str_eq(
        fault_lines(pb_load(JOIN(pb_int(MODEL_IR_VERSION, 99), pb_initializer(tensor)))), "");
}
END_TEST

START_TEST(reads_strings)
{
    struct model *model = pb_load(
        pb_initializer(JOIN(pb_text(TENSOR_STRING_DATA, ""), pb_tensor("w", DTYPE_STRING, "2"),
                            pb_text(TENSOR_STRING_DATA, "cat"))));
    struct wire strings = wire_over_runs(model->window, model->tensors[0]);
    struct wire_field field;

    ck_assert(wire_next(&strings, &field) && field.body.length == 0);
    ck_assert(wire_next(&strings, &field) && field.body.length == 3);
    ck_assert_mem_eq(window_bytes(model->window, field.body), "cat", 3);
    ck_assert(!wire_next(&strings, &field));
}
END_TEST

static int64_t number_at(int64_t i)
{
    return i % 3 ? i * i : -i;
}

static struct model *load_varints(int64_t count, const char *dims)
{
    struct buffer packed = {.arena = test_arena()};

    for (int64_t i = 0; i < count; i++)
        encode_varint(&packed, (uint64_t)number_at(i));
    return pb_load(pb_initializer(JOIN(pb_tensor("w", DTYPE_INT64, dims),
                                       pb_bytes(TENSOR_INT64_DATA, packed.data, packed.length))));
}

START_TEST(streams_a_long_list_of_varints)
{
    struct model *model = load_varints(50000, "50000");
    struct payload_reader *reader = payload_open(test_arena(), model->tensors[0]);
    int64_t chunk[1000], index = 0, n_wrong = 0;

    for (size_t size; (size = payload_next(reader, chunk, sizeof chunk));)
        for (size_t i = 0; i < size / sizeof *chunk; i++)
            n_wrong += chunk[i] != number_at(index++);
    ck_assert_int_eq(index, 50000);
    ck_assert_int_eq(n_wrong, 0);
}
END_TEST

static const enum dtype narrow_types[] = {DTYPE_INT8, DTYPE_UINT8, DTYPE_INT16, DTYPE_UINT16};

/* Entries of 1, 2, 3 and 10 bytes, in an order that puts each across the edge of a block. */
START_TEST(reads_long_lists_of_narrow_varints)
{
    enum { COUNT = 40000 };
    enum dtype dtype = narrow_types[_i];
    int64_t span = (int64_t)1 << dtype_table[dtype].bits;
    int64_t lowest = dtype_table[dtype].class == CLASS_SIGNED ? -span / 2 : 0;
    int64_t *want = NEW_ARRAY(test_arena(), int64_t, COUNT);
    struct buffer packed = {.arena = test_arena()};

    for (int64_t i = 0; i < COUNT; i++) {
        want[i] = (lowest + i * i * 7919 % span) / (1 << i % 13);
        encode_varint(&packed, (uint64_t)want[i]);
    }

    struct model *model = pb_load(pb_initializer(JOIN(
        pb_tensor("w", dtype, "40000"), pb_bytes(TENSOR_INT32_DATA, packed.data, packed.length))));
    ck_assert_mem_eq(payload_ints(test_arena(), model->tensors[0], COUNT), want,
                     COUNT * sizeof *want);

    memset(packed.data + 1000, 0xff, 11);
    model = pb_load(pb_initializer(JOIN(pb_tensor("w", dtype, "39000"),
                                        pb_bytes(TENSOR_INT32_DATA, packed.data, packed.length))));
    ck_assert_ptr_null(payload_ints(test_arena(), model->tensors[0], COUNT));
}
END_TEST

START_TEST(counts_a_long_list_only_when_asked)
{
    struct model *model = load_varints(50000, "50001");

    ck_assert_str_eq(fault_lines(model), "");
    ck_assert_ptr_null(payload_ints(test_arena(), model->tensors[0], INT64_MAX));
    model_count_payloads(model);
    ck_assert_str_eq(
        fault_lines(model),
        "initializer 'w' has 50,000 values in int64_data, but int64[50001] needs 50,001 values");
    assert_contains(fault_lines(load_varints(50000, "2")), "has 50,000 values");
}
END_TEST

START_TEST(refuses_a_file_that_shrank)
{
    struct model *model = pb_load(pb_initializer(JOIN(
        pb_tensor("w", DTYPE_INT8, "9000"), pb_text(TENSOR_RAW_DATA, formatted("%9000s", "")))));
    static struct arena arena;
    jmp_buf escape;

    ck_assert_int_eq(truncate("model.onnx", 5000), 0);
    arena.escape = &escape;
    if (setjmp(escape) == 0)
        payload_ints(&arena, model->tensors[0], INT64_MAX);
    ck_assert_str_eq(arena.reason, "the file changed while it was being read");
    arena_free(&arena);
}
END_TEST

static const struct {
    const char *tensor, *want;
} sparse_cases[] = {
    {"[3,4]) w = {float[2] {1,2}, int64[2] {0,11}}", NULL},
    {"[3,4]) w = {float[2] {1,2}, int64[2,2] {0,3, 1,0}}", NULL},
    {"[3,4]) w = {float[0] {}}", NULL},
    {"[3,4]) w = {float[2] {1,2}}", "has values but no indices"},
    {"[3,0]) w = {float[0] {}}", "has the shape [3,0], expected one or more positive dimensions"},
    {"[3,4]) w = {float[1,1] {1}, int64[1] {0}}", "has values of shape [1,1], expected rank 1"},
    {"[3,4]) w = {float[1] {1}, int32[1] {0}}", "has int32 indices, expected int64"},
    {"[3,4]) w = {float[1] {1}, int64[2] {0,1}}",
     "has indices of shape [2], expected [1] or [1,2]"},
    {"[3,4]) w = {float[2] {1,2}, int64[2] {0,12}}",
     "has the index 12 for value 1, expected 0 to 11"},
    {"[3,4]) w = {float[1] {1}, int64[1,2] {3,0}}", "has the index 3 for value 0, expected 0 to 2"},
    {"[3,4]) w = {float[2] {1,2}, int64[2,2] {1,0, 0,3}}",
     "has an index for value 1 that goes back, expected ascending order"},
    {"[3,4]) w = {float[2] {1,2}, int64[2] {5,5}}",
     "has an index for value 1 that repeats the one before, expected ascending order"},
};

START_TEST(checks_sparse_tensors)
{
    const char *text =
        model_at(21, formatted("g () => () <sparse_tensor(float%s> {}", sparse_cases[_i].tensor));
    const char *want = sparse_cases[_i].want;

    ck_assert_str_eq(check_text(text, "'select': ['sparse-tensor']"),
                     want ? formatted("error[sparse-tensor] sparse tensor 'w' %s", want) : "");
}
END_TEST

START_TEST(warns_once_of_elided_weights)
{
    ck_assert_str_eq(
        check_text(
            model_at(21,
                     "g () => (float[2] y) <float[2] a = ..., float[2] b = ...> { y = Add(a, b) }"),
            NULL),
        "warning[tensor-data-size] the elements of 2 tensors are left out");
}
END_TEST

SUITE(payload)
{
    ADD_TABLE(reads_every_type_and_field, readings);
    ADD_TABLE(reports_wrong_storage, faults);
    tcase_add_test(tc, suggests_the_type_that_fits);
    tcase_add_test(tc, spares_a_type_from_a_newer_ir);
    tcase_add_test(tc, reads_strings);
    tcase_add_test(tc, streams_a_long_list_of_varints);
    ADD_TABLE(reads_long_lists_of_narrow_varints, narrow_types);
    tcase_add_test(tc, counts_a_long_list_only_when_asked);
    tcase_add_test(tc, refuses_a_file_that_shrank);
    ADD_TABLE(checks_sparse_tensors, sparse_cases);
    tcase_add_test(tc, warns_once_of_elided_weights);
}
