#include "protobuf.h"

#include "format/payload.h"
#include "weights/scan.h"

#include <math.h>

static const struct errand no_errand;

static const struct tensor *stored(enum dtype dtype, size_t count, uint32_t field,
                                   const void *bytes, size_t size)
{
    struct proto tensor =
        JOIN(pb_tensor("w", dtype, formatted("%zu", count)), pb_bytes(field, bytes, size));

    return pb_load(pb_initializer(tensor))->tensors[0];
}

static struct tensor_stats scan(const struct tensor *tensor, struct scan_options options)
{
    return *scan_tensors(test_arena(), &options, &tensor, 1, no_errand);
}

static struct tensor_stats one_by_one(enum dtype dtype, const uint8_t *bytes, size_t count)
{
    struct tensor_stats stats = {0};

    for (size_t i = 0; i < count; i++) {
        double value = element_real(dtype, bytes, i);
        struct tally *tally = isnan(value) ? &stats.nans : &stats.infinities;

        if (isfinite(value))
            stats_widen(&stats, value, 0);
        else if (!tally->count++)
            tally->first = i;
    }
    return stats;
}

static const char *stats_text(struct tensor_stats stats)
{
    return formatted("%.17g to %.17g, %" PRIu64 " NaN from %" PRIu64 ", %" PRIu64
                     " infinite from %" PRIu64,
                     stats.lowest + 0.0, stats.highest + 0.0, stats.nans.count, stats.nans.first,
                     stats.infinities.count, stats.infinities.first);
}

/* The masks give elements of both signs, of one sign, and with no NaN among them. */
START_TEST(agrees_with_a_plain_loop_for_every_type)
{
    static const uint8_t masks[][2] = {{0xff, 0}, {0xbb, 0}, {0x33, 0x01}, {0x33, 0x88}};
    enum dtype dtype = (enum dtype)_i, part = dtype_of_parts(dtype);
    size_t count = 70001, size = (size_t)dtype_bytes(dtype, (int64_t)count);
    uint64_t state = 1;

    if (dtype == DTYPE_STRING)
        return;

    uint8_t *bytes = arena_take(test_arena(), size);
    for (size_t m = 0; m < ARRAY_LEN(masks); m++) {
        for (size_t i = 0; i < size; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            bytes[i] = (uint8_t)((state >> 56 & masks[m][0]) | masks[m][1]);
        }

        const struct tensor *tensor = stored(dtype, count, TENSOR_RAW_DATA, bytes, size);
        ck_assert_str_eq(stats_text(scan(tensor, (struct scan_options){0})),
                         stats_text(one_by_one(part, bytes, tensor_part_count(tensor))));
    }
}
END_TEST

START_TEST(keeps_integer_ranges_exact)
{
    int64_t values[1000] = {[17] = INT64_MAX - 1, [900] = INT64_MIN + 1};
    struct tensor_stats stats =
        scan(stored(DTYPE_INT64, 1000, TENSOR_RAW_DATA, values, sizeof values),
             (struct scan_options){0});

    ck_assert(stats.int_highest == INT64_MAX - 1 && stats.int_lowest == INT64_MIN + 1);
}
END_TEST

START_TEST(scans_half_floats_stored_as_varints)
{
    struct buffer packed = {.arena = test_arena()};

    for (uint64_t i = 0; i < 100000; i++)
        encode_varint(&packed, i == 99000 ? 0x7e00 : i == 5 ? 0xc000 : i % 0x3c01);
    ck_assert_str_eq(stats_text(scan(stored(DTYPE_FLOAT16, 100000, TENSOR_INT32_DATA, packed.data,
                                            packed.length),
                                     (struct scan_options){0})),
                     "-2 to 1, 1 NaN from 99000, 0 infinite from 0");
}
END_TEST

static void note_progress(void *data, uint64_t done, uint64_t total)
{
    uint64_t *last = data;

    ck_assert(done >= *last && done <= total);
    *last = done;
}

enum { LARGE = 9 << 20 };

/* 36 MB, with a run of zeros that spans several slices. */
static const struct tensor *large_tensor(void)
{
    float *values = arena_take(test_arena(), LARGE * sizeof(float));

    for (size_t i = 0; i < LARGE; i++)
        values[i] = i >= 1000001 && i < 3500000 ? 0 : 0.1f;
    values[5000000] = values[8000000] = NAN;
    values[LARGE - 1] = -0.3f;
    memset(values + 6000000, 0, 4096);
    memset(values + 7000000, 0, 4092);
    write_bytes("w.bin", values, LARGE * sizeof(float));
    return pb_load(pb_initializer(JOIN(pb_tensor("w", DTYPE_FLOAT, formatted("%d", LARGE)),
                                       pb_external("w.bin", NULL, NULL))))
        ->tensors[0];
}

START_TEST(joins_what_threads_found)
{
    uint64_t done = 0;
    struct tensor_stats stats =
        scan(large_tensor(), (struct scan_options){4, note_progress, &done});

    ck_assert_uint_eq(done, LARGE * sizeof(float));
    ck_assert(stats.lowest == -0.3f && stats.highest == 0.1f);
    ck_assert(stats.nans.count == 2 && stats.nans.first == 5000000);
    ck_assert_uint_eq(stats.zeros.count, 2);
    ck_assert_uint_eq(stats.zeros.offset, 4 * 1000001);
    ck_assert_uint_eq(stats.zeros.length, 4 * 2499999);
}
END_TEST

START_TEST(keeps_neighbours_apart_that_one_read_brings)
{
    enum { COUNT = 300, TENSORS = 3 };
    struct proto initializers = {0};
    double elements[COUNT] = {0};

    for (int i = 0; i < TENSORS; i++) {
        elements[0] = -i - 1;
        elements[COUNT - 1] = i == 1 ? NAN : i + 1.0;
        initializers =
            JOIN(initializers,
                 pb_initializer(JOIN(pb_tensor(formatted("w%d", i), DTYPE_DOUBLE, "300"),
                                     pb_bytes(TENSOR_RAW_DATA, elements, sizeof elements))));
    }

    const struct model *model = pb_load(initializers);
    const struct tensor_stats *stats =
        scan_tensors(test_arena(), &(struct scan_options){0},
                     (const struct tensor *const *)model->tensors, TENSORS, no_errand);
    for (int i = 0; i < TENSORS; i++) {
        ck_assert_double_eq(stats[i].lowest, -i - 1);
        ck_assert_double_eq(stats[i].highest, i == 1 ? 0 : i + 1);
        ck_assert_uint_eq(stats[i].nans.count, i == 1);
    }
    ck_assert_uint_eq(stats[1].nans.first, COUNT - 1);
}
END_TEST

static void cancel_now(void *flag, uint64_t done, uint64_t total)
{
    ck_assert(done < total);
    atomic_store((atomic_bool *)flag, true);
}

START_TEST(stops_when_cancelled)
{
    static atomic_bool cancel;
    static struct arena arena = {.cancel = &cancel};
    const struct tensor *tensor = large_tensor();
    jmp_buf escape;

    arena.escape = &escape;
    if (setjmp(escape) == 0)
        scan_tensors(&arena, &(struct scan_options){1, cancel_now, &cancel}, &tensor, 1, no_errand);
    ck_assert_int_eq(arena.refusal, REFUSAL_CANCELLED);
    arena_free(&arena);
}
END_TEST

START_TEST(passes_on_a_thread_s_failure)
{
    static struct arena arena;
    const struct tensor *tensor = large_tensor();
    struct tensor longer = *tensor;
    jmp_buf escape;

    longer.count *= 2;
    tensor = &longer;
    arena.escape = &escape;
    if (setjmp(escape) == 0)
        scan_tensors(&arena, &(struct scan_options){.threads = 4}, &tensor, 1, no_errand);
    ck_assert_str_eq(arena.reason, "the file changed while it was being read");
    arena_free(&arena);
}
END_TEST

static void refuse(void *arena)
{
    arena_refuse(arena, REFUSAL_LIMIT, "too much");
}

START_TEST(stops_its_threads_when_the_job_is_refused_meanwhile)
{
    static struct arena arena;
    static const struct errand refusal = {refuse, &arena};
    const struct tensor *tensor = large_tensor();
    jmp_buf escape;

    arena.escape = &escape;
    if (setjmp(escape) == 0)
        scan_tensors(&arena, &(struct scan_options){.threads = 4}, &tensor, 1, refusal);
    ck_assert_str_eq(arena.reason, "too much");
    ck_assert_ptr_eq(arena.escape, &escape);
    arena_free(&arena);
}
END_TEST

SUITE(scan)
{
    tcase_add_loop_test(tc, agrees_with_a_plain_loop_for_every_type, DTYPE_FLOAT, DTYPE_COUNT);
    tcase_add_test(tc, keeps_integer_ranges_exact);
    tcase_add_test(tc, scans_half_floats_stored_as_varints);
    tcase_add_test(tc, joins_what_threads_found);
    tcase_add_test(tc, keeps_neighbours_apart_that_one_read_brings);
    tcase_add_test(tc, stops_when_cancelled);
    tcase_add_test(tc, stops_its_threads_when_the_job_is_refused_meanwhile);
    tcase_add_test(tc, passes_on_a_thread_s_failure);
}
