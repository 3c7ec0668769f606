#include "harness.h"

/* One tree, 0 -> (1, 2) and 2 -> (3, 4), with one attribute replaced. */
static const char *const tree_by_id[] = {
    "n_targets=2",
    "nodes_treeids=[7,7,7,7,7]",
    "nodes_nodeids=[0,1,2,3,4]",
    "nodes_featureids=[0,0,2,0,0]",
    "nodes_modes=[\"BRANCH_LEQ\",\"LEAF\",\"BRANCH_LT\",\"LEAF\",\"LEAF\"]",
    "nodes_values=[0.5,0.5,0.5,0.5,0.5]",
    "nodes_truenodeids=[1,0,3,0,0]",
    "nodes_falsenodeids=[2,0,4,0,0]",
    "target_treeids=[7,7,7]",
    "target_nodeids=[1,3,4]",
    "target_ids=[0,1,1]",
    "target_weights=[1.0,2.0,3.0]",
    NULL,
};

static const char *const tree_by_row[] = {
    "n_targets=2",
    "tree_roots=[0]",
    "nodes_featureids=[0,2]",
    "nodes_modes=uint8[2]{0,1}",
    "nodes_splits=float[2]{0.5,0.5}",
    "nodes_truenodeids=[0,1]",
    "nodes_trueleafs=[1,1]",
    "nodes_falsenodeids=[1,2]",
    "nodes_falseleafs=[0,1]",
    "leaf_targetids=[0,1,1]",
    "leaf_weights=float[3]{1,2,3}",
    NULL,
};

static const char *changed(const char *const *attrs, const char *change)
{
    struct buffer list = {.arena = test_arena()};
    size_t name_length = strcspn(change, "=") + 1;

    buffer_puts(&list, change);
    for (; *attrs; attrs++)
        if (strncmp(*attrs, change, name_length) != 0)
            buffer_printf(&list, ", %s", *attrs);
    return buffer_text(&list);
}

struct change {
    const char *attr, *want;
};

static const struct change by_row[] = {
    {"n_targets=3", "float[N,3]"},
    {"nodes_truenodeids=[0]",
     "error[tree-ensemble] nodes_truenodeids has 1 value, but nodes_featureids has 2"},
    {"leaf_weights=float[2]{1,2}",
     "error[tree-ensemble] leaf_weights has 2 values, but leaf_targetids has 3"},
    {"nodes_falsenodeids=[2,2]",
     "error[tree-ensemble] nodes_falsenodeids[0] is 2, expected 0 to 1"},
    {"nodes_falsenodeids=[1,3]",
     "error[tree-ensemble] nodes_falsenodeids[1] is 3, expected 0 to 2"},
    {"nodes_trueleafs=[1,0]", "error[tree-ensemble] node 1 leads back to itself"},
    {"tree_roots=[2]", "error[tree-ensemble] tree_roots[0] is 2, expected 0 to 1"},
    {"leaf_targetids=[0,1,2]", "error[tree-ensemble] leaf_targetids[2] is 2, expected 0 to 1"},
    {"nodes_modes=uint8[2]{0,6}",
     "error[tree-ensemble] node 1 tests membership, but there are no membership_values"},
    {"nodes_splits=double[2]{0.5,0.5}",
     "error[type-mismatch] nodes_splits holds double, expected float like X"},
    {"nodes_featureids=[0,3]",
     "error[index-out-of-range] the trees test feature 3, but X [N,3] has 3 features"},
};

START_TEST(links_by_row_are_checked)
{
    const char *node =
        formatted("y = ai.onnx.ml.TreeEnsemble<%s>(x)", changed(tree_by_row, by_row[_i].attr));

    ck_assert_str_eq(infer_nodes(21, "float[N,3] x", node), by_row[_i].want);
}
END_TEST

/* The operators that name nodes by id were withdrawn in opset 5 of their domain. */
static const char *infer_by_id(const char *op, const char *outputs, const char *attrs)
{
    return infer_text(formatted("<ir_version: 10, opset_import: [\"ai.onnx.ml\" : 3]>\n"
                                "g (float[N,3] x) => (%s) { %s = ai.onnx.ml.%s<%s>(x) }",
                                outputs, outputs, op, attrs));
}

static const struct change by_id[] = {
    {"n_targets=3", "float[N,3]"},
    {"nodes_nodeids=[0,4,2,3,1]", "float[N,2]"},
    {"nodes_truenodeids=[4,0,3,0,0]", "float[N,2]"},
    {"nodes_featureids=[0,9,2,-1,0]", "float[N,2]"},
    {"nodes_values=[0.5]",
     "error[tree-ensemble] nodes_values has 1 value, but nodes_nodeids has 5"},
    {"target_ids=[0,1]", "error[tree-ensemble] target_ids has 2 values, but target_nodeids has 3"},
    {"nodes_nodeids=[0,1,2,3,3]", "error[tree-ensemble] node 3 of tree 7 is defined twice"},
    {"nodes_truenodeids=[1,0,9,0,0]",
     "error[tree-ensemble] node 2 of tree 7 leads to node 9, which the tree does not have"},
    {"nodes_falsenodeids=[2,0,0,0,0]",
     "error[tree-ensemble] node 0 of tree 7 leads back to itself"},
    {"target_treeids=[7,7,8]",
     "error[tree-ensemble] target_nodeids[2] is 4, but tree 8 has no such node"},
    {"target_ids=[0,1,2]", "error[tree-ensemble] target_ids[2] is 2, expected 0 to 1"},
    {"nodes_modes=[\"LEQ\",\"LEAF\",\"LEAF\",\"LEAF\",\"LEAF\"]",
     "error[tree-ensemble] node 0 of tree 7 has the unknown mode 'LEQ'"},
    {"nodes_featureids=[-1,0,2,0,0]",
     "error[tree-ensemble] nodes_featureids[0] is -1, expected at least 0"},
};

START_TEST(links_by_id_are_checked)
{
    ck_assert_str_eq(infer_by_id("TreeEnsembleRegressor", "y", changed(tree_by_id, by_id[_i].attr)),
                     by_id[_i].want);
}
END_TEST

START_TEST(a_classifier_gives_labels_and_scores)
{
    ck_assert_str_eq(
        infer_by_id("TreeEnsembleClassifier", "y, z", "classlabels_strings=[\"a\",\"b\",\"c\"]"),
        "string[N], float[N,3]");
}
END_TEST

static void add_column(struct buffer *attrs, const char *name, int count, int first, int step)
{
    buffer_printf(attrs, "%s=[%d", name, first);
    for (int i = 1; i < count; i++)
        buffer_printf(attrs, ",%d", (first + i * step) % count);
    buffer_puts(attrs, "], ");
}

/* Both links of each node lead to the next, so there are 2^100000 paths, and they close a ring. */
START_TEST(a_long_ring_is_found_without_recursion)
{
    enum { COUNT = 100000 };
    struct buffer attrs = {.arena = test_arena()}, modes = attrs, values = attrs;

    add_column(&attrs, "nodes_treeids", COUNT, 0, 0);
    add_column(&attrs, "nodes_featureids", COUNT, 0, 0);
    add_column(&attrs, "nodes_nodeids", COUNT, 0, 1);
    add_column(&attrs, "nodes_truenodeids", COUNT, 1, 1);
    add_column(&attrs, "nodes_falsenodeids", COUNT, 1, 1);
    for (int i = 0; i < COUNT; i++) {
        buffer_printf(&modes, "%s\"BRANCH_LT\"", i ? "," : "");
        buffer_printf(&values, "%s0.5", i ? "," : "");
    }
    buffer_printf(&attrs, "nodes_modes=[%s], nodes_values=[%s]", buffer_text(&modes),
                  buffer_text(&values));
    ck_assert_str_eq(infer_by_id("TreeEnsembleRegressor", "y", buffer_text(&attrs)),
                     "error[tree-ensemble] node 0 of tree 0 leads back to itself");
}
END_TEST

SUITE(trees)
{
    ADD_TABLE(links_by_row_are_checked, by_row);
    ADD_TABLE(links_by_id_are_checked, by_id);
    tcase_add_test(tc, a_classifier_gives_labels_and_scores);
    tcase_add_test(tc, a_long_ring_is_found_without_recursion);
}
