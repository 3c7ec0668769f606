#include "fix/repairs.h"
#include "flow/spot.h"

static int axis_of(const struct lint *lint, const struct node *node)
{
    return axis_at_rank(dim_const(node_attr_int(node, "axis", -1)),
                        lint_fact(lint, node_input(node, 0))->rank);
}

/* By symbol, the node that keeps as many elements as the data say. */
static void *find_filters(struct lint *lint)
{
    const struct node **filters =
        NEW_ARRAY(lint->arena, const struct node *, dim_symbol_count(lint->pool));

    for (const char *const *op = WORDS("NonZero", "Compress", "NonMaxSuppression"); *op; op++) {
        for (const struct node *node = model_nodes_of(lint->model, *op); node;
             node = node->next_of_op) {
            const struct fact *kept = lint_fact(lint, node_output(node, 0));

            for (int i = 0; i < kept->rank; i++) {
                int symbol = dim_as_symbol(lint->pool, kept->dims[i]);

                if (symbol >= 0 && !filters[symbol] &&
                    dim_depends_on(lint->pool, kept->dims[i], SYMBOL_DATA))
                    filters[symbol] = node;
            }
        }
    }
    return filters;
}

static void check_node(struct lint *lint, const struct node *node)
{
    int axis = axis_of(lint, node);
    struct dim length = axis < 0 ? DIM_UNKNOWN : lint_fact(lint, node_input(node, 0))->dims[axis];
    int symbol = dim_as_symbol(lint->pool, length);
    struct numbers k;

    spot_numbers(&(struct spot){.inference = lint->inference, .node = node}, 1, NULL, &k);
    /* In a branch, the length may have been tested. */
    if (symbol < 0 || k.count != 1 || !dim_is_const(*k.items) || k.items->constant < 1 ||
        node->graph->owner)
        return;

    const struct node *filter = ((const struct node **)lint_shared(lint, find_filters))[symbol];
    struct dim least = dim_symbol_at(lint->pool, (size_t)symbol)->lowest;
    if (!filter || !dim_is_const(least) || least.constant >= k.items->constant)
        return;

    struct finding *finding = lint_report(lint, at_node(node),
                                          "k is always %" PRId64 ", but the list may be shorter: "
                                          "the data decide its length",
                                          k.items->constant);
    finding_tensor(finding, node->inputs[1]->name);
    finding_note(finding, "%s filters it", node_label(lint->arena, filter));
}

const struct rule rule_topk_after_filter = {
    .name = "topk-after-filter",
    .severity = SEVERITY_WARNING,
    .summary = "A TopK takes a constant number from a list whose length depends on the data.",
    .why = "It works on the traced example, and fails on an input with fewer candidates.",
    .help = "Python's min(k, len(x)) is traced as a number. Write torch.minimum(torch.tensor(k), "
            "torch._shape_as_tensor(x)[0]), or take the top k before filtering.",
    .example = "<ir_version: 8, opset_import: [\"\" : 17]>\n"
               "g (float[400] scores, bool[400] keep) => (float[?] best, int64[?] at) <int64[1] k "
               "= {100}> {\n"
               "  kept = Compress(scores, keep)\n"
               "  best, at = TopK(kept, k)\n"
               "}\n",
    .check_node = check_node,
    .ops = WORDS("TopK"),
    .repair = &repair_topk,
};
