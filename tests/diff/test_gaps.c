#include "diff/gaps.h"
#include "format/payload.h"
#include "protobuf.h"

#include <math.h>

static const enum dtype narrow_types[] = {DTYPE_FLOAT16, DTYPE_BFLOAT16};

START_TEST(reads_every_narrow_float_as_the_plain_reader_does)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        const uint16_t narrow[4] = {0, 0, (uint16_t)bits, 0};
        const float wide[4] = {0, 0, (float)element_real(narrow_types[_i], narrow, 2), 0};
        struct gaps gaps;
        bool is_summed = sum_gaps((struct numbers){narrow_types[_i], (const void *)narrow},
                                  (struct numbers){DTYPE_FLOAT, (const void *)wide}, 4, 0, &gaps);

        if (is_summed != (bool)isfinite(wide[2]) ||
            (is_summed && (gaps.changed || gaps.norm != (double)wide[2] * wide[2])))
            ck_abort_msg("%#x is misread", bits);
    }
}
END_TEST

enum { COUNT = 2250000 };

static void write_weights(const char *name, const float *first, const float *second)
{
    struct proto head = pb_tensor("same", DTYPE_FLOAT, "2250000");

    pb_write(name, JOIN(pb_compile(model_at(21, "g () => (w, same) {}")),
                        pb_initializer(JOIN(head, pb_bytes(TENSOR_RAW_DATA, first, 4L * COUNT))),
                        pb_initializer(JOIN(pb_tensor("w", DTYPE_FLOAT, "2250000"),
                                            pb_bytes(TENSOR_RAW_DATA, second, 4L * COUNT)))));
}

START_TEST(joins_the_parts_of_a_large_weight)
{
    float *ones = NEW_ARRAY(test_arena(), float, COUNT);

    for (int i = 0; i < COUNT; i++)
        ones[i] = 1;

    float *changed = arena_copy(test_arena(), ones, COUNT, sizeof *ones);
    changed[5] = changed[70000] = 2;
    changed[2200000] = changed[2240000] = -1;
    changed[2240001] = 3;
    changed[COUNT - 1] = changed[2230000] = 0;
    write_weights("a.onnx", ones, ones);
    write_weights("b.onnx", ones, changed);
    assert_same_lines(run_shell("onnxlint-client diff a.onnx b.onnx").out,
                      "Weights\n  ~ w: 7 of 2,250,000 elements differ, by up to 2 at [2200000], "
                      "relative 0.00267\n\n1 difference; 2 stored tensors compared.\n");
}
END_TEST

SUITE(gaps)
{
    ADD_TABLE(reads_every_narrow_float_as_the_plain_reader_does, narrow_types);
    tcase_add_test(tc, joins_the_parts_of_a_large_weight);
}
