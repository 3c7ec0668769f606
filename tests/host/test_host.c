/* What the calling program has made of its threads does not change an answer. */
#include "harness.h"
#include "onnxlint.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

struct mission {
    const char *method, *model;
    int n_times;
    char *json; /* NULL if a call failed, or if two answers differed. */
};

static void *run_mission(void *data)
{
    struct mission *mission = data;
    onnxlint *lint = onnxlint_new();
    bool is_steady =
        !onnxlint_add_buffer(lint, "m.onnxtxt", mission->model, strlen(mission->model));

    for (int i = 0; is_steady && i < mission->n_times; i++) {
        is_steady = !onnxlint_call(lint, mission->method, "m.onnxtxt", "{\"dims\": {}}") &&
                    onnxlint_text(lint, NULL) &&
                    (!i || same_text(mission->json, onnxlint_json(lint)));
        free(mission->json);
        mission->json = is_steady ? strdup(onnxlint_json(lint)) : NULL;
    }
    onnxlint_free(lint);
    return NULL;
}

static const char *answer_of(struct mission *mission)
{
    ck_assert_ptr_nonnull(mission->json);
    arena_defer(test_arena(), free, mission->json);
    return mission->json;
}

static const char *ask(const char *method, const char *model)
{
    struct mission mission = {method, model, 1, NULL};

    run_mission(&mission);
    return answer_of(&mission);
}

/* Reads a fraction, and writes one in a message and in JSON. */
#define FRACTIONS                                                                                  \
    model_at(17,                                                                                   \
             "g (float[2,2] x) => (float[2,2] y, float[2,2] z) <float half = {0.5}, float "        \
             "ratio = {1.1}, bool on = {1}> { a = Div(x, half) b = MatMul(a, a) c = MatMul(b, b)"  \
             " y = MatMul(c, c) z = Dropout(x, ratio, on) }")

START_TEST(the_locale_changes_nothing)
{
    const char *findings = ask("check", FRACTIONS), *profile = ask("profile", FRACTIONS);

    assert_contains(findings, "1.1");
    assert_contains(profile, "0.33");
    write_text("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\n"
                        "END LC_NUMERIC\n");
    run_shell("localedef -c -i comma ./xx_XX");
    setenv("LOCPATH", test_path("."), true);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "xx_XX"));
    ck_assert_str_eq(ask("check", FRACTIONS), findings);
    ck_assert_str_eq(ask("profile", FRACTIONS), profile);
    ck_assert_str_eq(formatted("%g", 0.5), "0,5");
}
END_TEST

START_TEST(the_rounding_mode_changes_nothing)
{
    const char *profile = ask("profile", FRACTIONS);

    fesetround(FE_UPWARD);
    ck_assert_str_eq(ask("profile", FRACTIONS), profile);
    ck_assert_int_eq(fegetround(), FE_UPWARD);
}
END_TEST

static const char *deepest_model(void)
{
    enum { N_IFS = 60, N_CALLS = 120 };
    const char *body = "y = Relu(x)";
    struct buffer text = {.arena = test_arena()};

    for (int i = 0; i < N_IFS; i++)
        body = formatted("y = If(c) <then_branch = t () => (y) { %s }, else_branch = e () => (y) "
                         "{ y = Neg(x) }>",
                         body);
    buffer_puts(&text, "<ir_version: 10, opset_import: [\"\": 17, \"f\": 1]>\n"
                       "g (float[N] x, bool c) => (float[N] y) { y = f.F0(x, c) }\n");
    for (int i = 0; i < N_CALLS; i++)
        buffer_printf(
            &text,
            "<domain: \"f\", opset_import: [\"\": 17, \"f\": 1]>\nF%d (x, c) => (y) { %s }\n", i,
            i + 1 < N_CALLS ? formatted("y = f.F%d(x, c)", i + 1) : body);
    return buffer_text(&text);
}

START_TEST(a_small_stack_is_enough)
{
    struct mission mission = {"check", deepest_model(), 1, NULL};
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    ck_assert(!pthread_attr_setstacksize(&attributes, 128 << 10));
    ck_assert(!pthread_create(&thread, &attributes, run_mission, &mission));
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    ck_assert_str_eq(answer_of(&mission), ask("check", mission.model));
    assert_lacks(mission.json, "text-syntax");
}
END_TEST

START_TEST(threads_work_at_once)
{
    static const char *const methods[] = {"check", "shapes", "sizes", "profile", "check", "info"};
    struct mission missions[ARRAY_LEN(methods)];
    pthread_t threads[ARRAY_LEN(methods)];

    for (size_t i = 0; i < ARRAY_LEN(methods); i++) {
        missions[i] = (struct mission){methods[i], FRACTIONS, 50, NULL};
        ck_assert(!pthread_create(&threads[i], NULL, run_mission, &missions[i]));
    }
    for (size_t i = 0; i < ARRAY_LEN(methods); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_str_eq(answer_of(&missions[i]), ask(methods[i], FRACTIONS));
    }
}
END_TEST

SUITE(host)
{
    tcase_add_test(tc, the_locale_changes_nothing);
    tcase_add_test(tc, the_rounding_mode_changes_nothing);
    tcase_add_test(tc, a_small_stack_is_enough);
    tcase_add_test(tc, threads_work_at_once);
}
