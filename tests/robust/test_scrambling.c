/* A short run of the edit layer's fuzzer, with fixed seeds. */
#include "protobuf.h"
#include "rules/table.h"
#include "scramble.h"

enum { N_TRIES = 20, N_TRIES_OF_NESTED = 4000 };

/* Calls within branches within a loop, with names that hide and repeat each other. */
static const char nested[] =
    "<ir_version: 10, opset_import: [\"\" : 13, \"d\" : 1]>"
    "g (float x, bool c, int64 n) => (float y, float t, float z) <float k = {2}> {"
    "  t = d.F<a = 0.5>(x, c)"
    "  u = Mul(k, t)"
    "  y = Loop(n, , u) <body = b (int64 i, bool go, float x) => (bool more, float z) {"
    "    more = Identity(go)"
    "    z = If(go) <then_branch = p () => (float v) <float k = {3}> { w = Add(k, t) v = d.F(w, c) "
    "},"
    "                else_branch = q () => (float v) { w = Neg(u) v = Add(x, w) }>"
    "  }>"
    "  z = Abs(y)"
    "}"
    "<domain: \"d\", opset_import: [\"\" : 13]> F <a> (x, c) => (r) {"
    "  k = Constant<value = float {1}>()"
    "  t = Add(k, x)"
    "  r = If(c) <then_branch = i () => (float u) { u = Elu<alpha: float = @a>(t) },"
    "             else_branch = e () => (float u) { u = Neg(x) }>"
    "}";

static void try_seeds(const char *text, uint64_t count)
{
    struct proto model = pb_compile(text);

    for (uint64_t seed = 0; seed < count; seed++) {
        struct arena *scratch = arena_scratch(test_arena());
        const char *fault = scramble(&(struct dice){scratch, seed}, model.data, model.length);

        ck_assert_msg(!fault, "with seed %" PRIu64 ", %s: %s", seed, fault, text);
        arena_free(scratch);
    }
}

START_TEST(edits_of_the_rule_examples_stay_sound)
{
    for (const struct rule *const *rule = rule_table; *rule; rule++)
        if ((*rule)->example && (*rule)->fault != FAULT_TEXT_SYNTAX)
            try_seeds((*rule)->example, N_TRIES);
}
END_TEST

START_TEST(edits_of_nested_graphs_stay_sound)
{
    assert_lacks(check_text(nested, NULL), "error");
    try_seeds(nested, N_TRIES_OF_NESTED);
}
END_TEST

SUITE(scrambling)
{
    tcase_add_test(tc, edits_of_the_rule_examples_stay_sound);
    tcase_add_test(tc, edits_of_nested_graphs_stay_sound);
}
