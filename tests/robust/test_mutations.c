/* A short run of the fuzzers' mutators, with fixed seeds. A crash is the usual way to fail it. */
#include "exercise.h"
#include "mutate.h"
#include "protobuf.h"
#include "rules/table.h"
#include "scratch.h"

enum { N_SHARDS = 4, N_MUTANTS = 10, N_CHANGES = 2 };

/* The mutants are worth something only while most of them can still be read. */
static bool try_mutant(struct dice *dice, mutator *mutate, const char *name, struct proto model)
{
    for (int i = 0; i < N_CHANGES; i++) {
        struct buffer changed = mutate(dice, model.data, model.length);

        model = (struct proto){buffer_text(&changed), changed.length};
    }
    exercise_briefly(name, model.data, model.length);
    return !json_get(call_file("info", name, NULL), "damaged");
}

START_TEST(mutants_of_the_rule_examples_do_no_harm)
{
    struct dice dice = {test_arena(), (uint64_t)_i};
    int n_tried = 0, n_read = 0;

    /* The streams and not their descriptors, so that a sanitizer's report is still seen. */
    stdout = stderr = fopen("output", "w");
    ck_assert(stdout);
    scratch_furnish();
    for (int i = 0; rule_table[i]; i++) {
        const struct rule *rule = rule_table[i];

        if (i % N_SHARDS != _i || !rule->example || rule->fault == FAULT_TEXT_SYNTAX)
            continue;

        struct proto text = {rule->example, strlen(rule->example)};
        exercise_fully("model.onnxtxt", text.data, text.length);
        for (int j = 0; j < N_MUTANTS; j++, n_tried += 2) {
            n_read += try_mutant(&dice, mutate_text, "model.onnxtxt", text);
            n_read += try_mutant(&dice, mutate_protobuf, "model.onnx", pb_compile(rule->example));
        }
    }
    ck_assert_int_gt(n_read, n_tried / 2);
}
END_TEST

SUITE(mutations)
{
    tcase_add_loop_test(tc, mutants_of_the_rule_examples_do_no_harm, 0, N_SHARDS);
}
