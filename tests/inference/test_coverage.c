#include "harness.h"
#include "shapes/infer.h"

START_TEST(every_standard_operator_has_a_shape_function)
{
    struct buffer missing = {.arena = test_arena()};

    for (size_t i = 0; i < op_signature_count; i++) {
        const struct op_signature *signature = &op_signatures[i];

        if (signature->domain <= DOMAIN_TRAINING && !signature->is_runtime_only &&
            !signature->is_deprecated && !shape_function_of(signature))
            buffer_printf(&missing, " %s-%d", signature->name, signature->since);
    }
    ck_assert_msg(!missing.length, "no shape function for%.2000s", buffer_text(&missing));
}
END_TEST

SUITE(coverage)
{
    tcase_add_test(tc, every_standard_operator_has_a_shape_function);
}
