#include "protobuf.h"

#define BRANCHES(nodes)                                                                            \
    "If <then_branch = t () => (r) {" nodes "}, else_branch = e () => (s) {s = Abs(x)}> (c)"

/* Each node's output in order: "!" marks a cycle, "-" a dead node and "*" a second definition. */
static const struct {
    const char *nodes, *want;
} cases[] = {
    {"a = Abs(x) y = Abs(a)", "a y"},
    {"y = Abs(b) b = Abs(a) a = Abs(x)", "unsorted a b y"},
    {"a = Abs(x) b = Abs(a) y = Abs(x)", "a- b- y"},
    {"y = Abs(b) a = Add(x, b) b = Abs(a)", "unsorted a! b! y"},
    {"y = Abs(y)", "unsorted y!"},
    {"a = Abs(x) a = Abs(a) y = Abs(a)", "a a* y"},
    {"a = Abs(x) y = " BRANCHES("r = Abs(a)"), "a y"},
    {"y = " BRANCHES("r = Abs(a)") " a = Abs(x)", "unsorted a y"},
    {"y = " BRANCHES("r = Abs(y)"), "unsorted y!"},
    {"y = " BRANCHES("a = Abs(x) r = Abs(a)") " a = Abs(x)", "y a-"},
};

START_TEST(nodes_are_ordered_through_their_subgraphs)
{
    struct buffer got = {.arena = test_arena()};
    const char *text =
        model_at(17, formatted("g (float x, bool c) => (float y) {%s}", cases[_i].nodes));
    const struct graph *graph = load_text("m.onnxtxt", text, strlen(text))->graph;

    buffer_puts(&got, graph->is_sorted ? "" : "unsorted");
    for (uint32_t i = 0; i < graph->n_nodes; i++) {
        const struct node *node = graph->order[i];

        buffer_printf(&got, "%s%s%s%s%s", got.length ? " " : "", node_output_name(node, 0)->text,
                      node->in_cycle ? "!" : "", node->is_live ? "" : "-",
                      node->outputs[0]->extra->redefines ? "*" : "");
    }
    ck_assert_str_eq(buffer_text(&got), cases[_i].want);
}
END_TEST

SUITE(link)
{
    ADD_TABLE(nodes_are_ordered_through_their_subgraphs, cases);
}
