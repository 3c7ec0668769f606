/* Each limit of docs/files.md: just within it there is a result, and past it a refusal. */
#include "base/limits.h"
#include "capped.h"
#include "protobuf.h"
#include "rules/table.h"

#include <unistd.h>

#define IMPORTS "opset_import: [\"\" : 21, \"my\" : 1]"
#define FUNCTION "\n<domain: \"my\", " IMPORTS "> "
#define GRAPH(nodes)                                                                               \
    "<ir_version: 10, " IMPORTS "> g (float[N] x, bool c) => (float[N] y) {" nodes "}"

static const char *nested_graphs(int depth)
{
    return formatted(GRAPH("%s y = Relu(x) %s"),
                     repeated("y = If(c) <else_branch = e () => (z) { z = Neg(x) }, "
                              "then_branch = t () => (y) {",
                              depth),
                     repeated("}>", depth));
}

static const char *nested_types(int depth)
{
    return model_at(
        21, formatted("g (%sfloat%s x) => (x) {}", repeated("seq(", depth), repeated(")", depth)));
}

static const char *high_rank(int rank)
{
    return model_at(21, formatted("g (float[%s1] x) => (x) {}", repeated("1,", rank - 1)));
}

static const char *node_attributes(int count)
{
    return formatted(GRAPH("y = my.Op <%s last = 1> (x)"), repeated("a# = 1,", count - 1));
}

static const char *function_attributes(int count)
{
    return formatted(GRAPH("y = my.f(x)") FUNCTION "f <%s last> (a) => (b) { b = Relu(a) }",
                     repeated("a#,", count - 1));
}

/* Function f+ has `body`, which calls f#. */
static const char *tower(int height, const char *body, const char *base)
{
    return formatted(GRAPH("y = my.f%d(x)") FUNCTION "f0 (a) => (b) { %s } %s", height, base,
                     repeated(formatted(FUNCTION "f+ (a) => (b) { %s }", body), height));
}

static const char *call_chain(int depth)
{
    return tower(depth - 1, "b = my.f#(a)", "b = Relu(a)");
}

static const char *doubling_calls(int height)
{
    return tower(height, "t = my.f#(a) b = my.f#(t)", "b = Relu(a)");
}

static const char *long_list_in_calls(int length)
{
    return tower(12, "t = my.f#(a) b = my.f#(t)",
                 formatted("b = my.Op <list = [%s1]> (a)", repeated("1,", length)));
}

static const char *many_findings(int count)
{
    return formatted(GRAPH("y = Sum(%s x)"), repeated("absent#,", count));
}

static const char *long_name_in_findings(int count)
{
    return formatted(GRAPH("[\"%s\"] y = my.f(x)") FUNCTION "f (a) => (b) { b = Relu(a) %s }",
                     repeated("name", 250000), repeated("t# = Flatten <axis = 7> (a) ", count));
}

static const struct {
    const char *(*model)(int size);
    int within, past;
    const char *refusal;
} limits[] = {
    {nested_graphs, LIMIT_NESTING, LIMIT_NESTING + 1, "graphs nest deeper than the limit of 64"},
    {nested_types, LIMIT_NESTING - 1, LIMIT_NESTING + 1, "types nest deeper than the limit of 64"},
    {high_rank, LIMIT_RANK, LIMIT_RANK + 1, "65 dimensions, more than the limit of 64"},
    {node_attributes, LIMIT_ATTRIBUTES, LIMIT_ATTRIBUTES + 1,
     "a node has 1025 attributes, more than the limit of 1024"},
    {function_attributes, LIMIT_ATTRIBUTES, LIMIT_ATTRIBUTES + 1,
     "a function has 1025 attributes, more than the limit of 1024"},
    {call_chain, LIMIT_CALL_DEPTH, LIMIT_CALL_DEPTH + 1, "call each other more than 128 deep"},
    {doubling_calls, 12, 80, "the model has more than 5,000,000 nodes"},
    {long_list_in_calls, 1000, 100000, "the model has more than 5,000,000 nodes"},
    {many_findings, 1000, LIMIT_FINDINGS + 1,
     "more than the limit of 250,000 findings; one is [undefined-input] "},
    {long_name_in_findings, 2, 20000, "the result is larger than the limit of 256 MB"},
};

START_TEST(a_model_past_a_limit_is_refused)
{
    write_text("within.onnxtxt", limits[_i].model(limits[_i].within));
    assert_commands_end("within.onnxtxt");
    ck_assert_int_lt(run_capped("check within.onnxtxt >/dev/null").status, 2);

    write_text("past.onnxtxt", limits[_i].model(limits[_i].past));

    struct run run = run_capped("check past.onnxtxt");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, limits[_i].refusal);
}
END_TEST

START_TEST(inlining_past_the_limit_is_refused)
{
    write_text("calls.onnxtxt", doubling_calls(19));

    struct run run = run_capped("fix --simplify calls.onnxtxt -o inlined.onnx");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "would add more than the limit of 1,000,000 nodes");
}
END_TEST

START_TEST(a_million_empty_nodes_are_refused)
{
    struct buffer nodes = {.arena = test_arena()};

    for (int i = 0; i < 1000000; i++)
        encode_header(&nodes, GRAPH_NODE, 0);
    pb_write("empty.onnx", JOIN(pb_compile(GRAPH("y = Relu(x)")),
                                pb_nest(MODEL_GRAPH, (struct proto){nodes.data, nodes.length})));

    struct run run = run_capped("check empty.onnx");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "250,000 findings; one is [malformed-node] ");
}
END_TEST

/* The files are holes, and take no room. */
START_TEST(a_file_past_two_gigabytes_is_not_read)
{
    write_model("huge.onnx", GRAPH("y = Relu(x)"));
    write_text("huge.onnxtxt", GRAPH("y = Relu(x)"));
    ck_assert(truncate("huge.onnx", INT64_C(5) << 30) == 0);
    ck_assert(truncate("huge.onnxtxt", INT64_C(5) << 30) == 0);
    assert_contains(run_capped("check huge.onnx").out, "error[corrupt-file]");
    assert_contains(run_capped("check huge.onnxtxt").err, "needs more than the limit of 2048 MB");
}
END_TEST

/* Wherever a job is cut short it must release what it holds, which LeakSanitizer then sees. */
START_TEST(memory_may_run_out_at_any_point)
{
    const char *method = WORDS("check", "shapes", "sizes", "info", "profile", "graph")[_i];
    cJSON *params = json_owned(test_arena(), cJSON_CreateObject());
    struct api_request request = {.method = method, .params = params};
    struct api_reply reply = {.error = ONNXLINT_LIMIT};
    struct arena arena = {0};
    int n_refusals = -1;

    write_model("model.onnx",
                formatted(GRAPH("t0 = Relu(x) %s y = Relu(t300)"),
                          repeated("t+ = Concat <axis = 0> (t#, x) u# = Not(t#) ", 300)));
    json_add_text(params, "path", "model.onnx");
    for (; reply.error == ONNXLINT_LIMIT; n_refusals++) {
        request.memory += 1 << 16;
        api_call(&arena, &request, &reply);
    }
    ck_assert_int_eq(reply.error, ONNXLINT_OK);
    ck_assert_int_gt(n_refusals, 3);
    cJSON_Delete(reply.result);
    arena_free(&arena);
}
END_TEST

SUITE(limits)
{
    ADD_TABLE(a_model_past_a_limit_is_refused, limits);
    tcase_add_test(tc, inlining_past_the_limit_is_refused);
    tcase_add_test(tc, a_million_empty_nodes_are_refused);
    tcase_add_test(tc, a_file_past_two_gigabytes_is_not_read);
    tcase_add_loop_test(tc, memory_may_run_out_at_any_point, 0, 6);
}
