/* What the rules say of themselves is true, and docs/rules.md says the same. */
#include "harness.h"

#include "lint/lint.h"
#include "rules/table.h"

START_TEST(each_example_triggers_its_rule)
{
    const struct rule *rule = rule_table[_i];

    ck_assert_msg(rule->summary && rule->why && rule->help && rule->severity, "%s", rule->name);
    ck_assert_msg(rule->example || rule->example_in_words, "%s has no example", rule->name);
    ck_assert_ptr_eq(rule_named(rule_table, rule->name), rule);
    if (!rule->example)
        return;
    write_text("example.onnxtxt", rule->example);
    if (rule->example_config)
        write_text(".onnxlint.json", rule->example_config);

    struct run run = run_shell("onnxlint-client check example.onnxtxt %s",
                               rule->example_options ? rule->example_options : "");
    assert_contains(formatted("%s%s", run.out, run.err), formatted("[%s]: ", rule->name));
}
END_TEST

START_TEST(each_fault_has_a_rule)
{
    ck_assert_ptr_nonnull(rule_for_fault((enum fault)_i));
}
END_TEST

START_TEST(the_reference_page_is_current)
{
    assert_same_lines(read_file(SOURCE_DIR "/docs/rules.md", NULL),
                      run_shell("onnxlint-client rules --format markdown").out);
}
END_TEST

START_TEST(explain_shows_one_rule)
{
    const struct rule *rule = rule_named(rule_table, "dead-node");
    struct run run = run_shell("onnxlint-client explain dead-node");

    assert_contains(run.out, "dead-node (warning)\n");
    assert_contains(run.out, "\nExample:\n    <ir_version");
    assert_contains(run_shell("onnxlint-client explain dead-node --format json").out,
                    rule->summary);
    assert_contains(run_shell("onnxlint-client rules").out, rule->summary);
    assert_contains(run_shell("onnxlint-client rules --targets").out, "7.0, 8.0");

    run = run_shell("onnxlint-client explain dead-nodes");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "did you mean 'dead-node'?");
}
END_TEST

SUITE(reference)
{
    tcase_add_loop_test(tc, each_example_triggers_its_rule, 0, count_rules());
    tcase_add_loop_test(tc, each_fault_has_a_rule, FAULT_NONE + 1, FAULT_COUNT);
    tcase_add_test(tc, the_reference_page_is_current);
    tcase_add_test(tc, explain_shows_one_rule);
}
