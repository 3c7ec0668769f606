/* Attribute lists that are long enough to stay in the file. */
#include "format/entries.h"
#include "protobuf.h"

#include <math.h>

enum { TREES = 150, ROWS = 1001, BRANCHES = ROWS / 2 };

static const char *const columns[] = {"nodes_treeids",     "nodes_nodeids",      "nodes_featureids",
                                      "nodes_truenodeids", "nodes_falsenodeids", "nodes_values",
                                      "nodes_modes",       "target_treeids",     "target_nodeids",
                                      "target_ids",        "target_weights"};

/* One entry of a column is `value` instead. */
struct change {
    const char *column;
    int tree, node;
    int64_t value;
};

static int64_t usual_entry(const char *column, int tree, int node)
{
    if (ends_with(column, "treeids"))
        return tree;
    if (ends_with(column, "_nodeids"))
        return node;
    if (ends_with(column, "nodeids") && node < BRANCHES)
        return 2 * node + 1 + (strstr(column, "false") != NULL);
    return 0;
}

static struct proto column_of(const char *name, struct change change, bool is_reversed)
{
    struct buffer out = {.arena = test_arena()};
    enum attr_type type = ends_with(name, "ids")     ? ATTR_INTS
                          : ends_with(name, "modes") ? ATTR_STRINGS
                                                     : ATTR_FLOATS;

    for (int i = 0; i < TREES; i++) {
        int tree = is_reversed && *name == 't' ? TREES - 1 - i : i;

        for (int node = *name == 't' ? BRANCHES : 0; node < ROWS; node++) {
            bool is_changed = change.column && same_text(change.column, name) &&
                              change.tree == tree && change.node == node;
            int64_t value = is_changed ? change.value : usual_entry(name, tree, node);

            if (type == ATTR_INTS)
                encode_int(&out, ATTRIBUTE_INTS, value);
            else if (type == ATTR_FLOATS)
                encode_float(&out, ATTRIBUTE_FLOATS, value < 0 ? NAN : (float)value);
            else
                encode_string(&out, ATTRIBUTE_STRINGS,
                              is_changed        ? "TWIG"
                              : node < BRANCHES ? "BRANCH_LEQ"
                                                : "LEAF");
        }
    }
    return pb_attribute(name, type, (struct proto){out.data, out.length});
}

static struct proto with_node(const char *op, const char *domain, struct proto rest)
{
    return JOIN(pb_compile("<ir_version: 10, opset_import: [\"\" : 18, \"ai.onnx.ml\" : 3]>"
                           "g (float[1,2] x) => (float[1,1] y) {}"),
                MESSAGE(MODEL_GRAPH, MESSAGE(GRAPH_NODE, pb_text(NODE_OP_TYPE, op),
                                             pb_text(NODE_DOMAIN, domain), rest)));
}

static void write_forest(const char *name, struct change change, bool has_reversed_leaves)
{
    struct proto parts[1 + ARRAY_LEN(columns)] = {
        JOIN(pb_text(NODE_INPUT, "x"), pb_text(NODE_OUTPUT, "y"),
             pb_attribute("n_targets", ATTR_INT, pb_int(field_of_attr(ATTR_INT), 1)))};

    for (size_t i = 0; i < ARRAY_LEN(columns); i++)
        parts[1 + i] = column_of(columns[i], change, has_reversed_leaves);
    pb_write(name,
             with_node("TreeEnsembleRegressor", "ai.onnx.ml", pb_join(parts, ARRAY_LEN(parts))));
}

static const struct {
    struct change change;
    bool has_reversed_leaves;
    const char *want;
} forests[] = {
    {{0}, false, NULL},
    {{0}, true, NULL},
    {{"nodes_truenodeids", 149, 7, 0}, false, "of tree 149 leads back to itself"},
    {{"nodes_falsenodeids", 70, 7, ROWS}, false, "node 7 of tree 70 leads to node 1001, which"},
    {{"nodes_modes", 140, 3, 0}, false, "node 3 of tree 140 has the unknown mode 'TWIG'"},
    {{"nodes_nodeids", 100, 1000, 999}, false, "node 999 of tree 100 is defined twice"},
    {{"nodes_treeids", 100, 0, 0}, false, "node 0 of tree 0 is defined twice"},
    {{"nodes_featureids", 100, 1, -1}, false, "nodes_featureids[100101] is -1"},
    {{"nodes_featureids", 1, 1, 2}, false, "the trees test feature 2"},
    {{"target_nodeids", 100, 500, 5000}, false, "target_nodeids[50100] is 5000, but tree 100 has"},
    {{"target_treeids", 149, 1000, 150}, false, "but tree 150 has no such node"},
    {{"target_treeids", 3, 600, 140}, false, NULL},
    {{"target_ids", 100, 500, 1}, false, "target_ids[50100] is 1, expected 0 to 0"},
    {{"target_weights", 100, 500, -1}, false, "holds NaN at [50100]"},
};

START_TEST(checks_every_tree_of_a_large_forest)
{
    write_forest("a.onnx", forests[_i].change, forests[_i].has_reversed_leaves);

    const char *lines = diagnostic_lines(call_file("check", "a.onnx", NULL));
    if (forests[_i].want)
        assert_contains(lines, forests[_i].want);
    else
        ck_assert_str_eq(lines, "");
}
END_TEST

START_TEST(loads_a_forest_without_its_lists)
{
    write_forest("a.onnx", (struct change){0}, false);

    size_t before = test_arena()->used;
    const struct attr *modes = node_attr(load_file("a.onnx")->graph->nodes[0], "nodes_modes");
    ck_assert(attr_is_in_file(modes));
    ck_assert_uint_eq(modes->count, (unsigned)(TREES * ROWS));
    ck_assert_uint_le(test_arena()->used - before, 2 << 20);
}
END_TEST

START_TEST(other_commands_read_the_lists)
{
    write_forest("a.onnx", (struct change){0}, false);
    write_forest("b.onnx", (struct change){"nodes_values", 100, 0, 7}, false);
    assert_contains(run_shell("onnxlint-client diff a.onnx b.onnx").out,
                    "attribute nodes_values [(100100 entries)...,0,0,");
    assert_contains(run_shell("onnxlint-client info a.onnx").out, "225,300");
    assert_contains(run_shell("onnxlint-client print a.onnx | tee a.onnxtxt").out,
                    "nodes_modes = [... 150150 strings]");
    assert_contains(run_shell("onnxlint-client check a.onnxtxt").out, "were left out");
    assert_lacks(run_shell("onnxlint-client print --format pbtxt a.onnx").out, "LEAF");
    shell("onnxlint-client print --weights b.onnx > b.onnxtxt");
    shell("onnxlint-client diff b.onnx b.onnxtxt");
    shell("onnxlint-client fix --simplify b.onnx -o c.onnx && onnxlint-client diff b.onnx c.onnx");
    shell("onnxlint-client graph a.onnx && onnxlint-client profile a.onnx");
}
END_TEST

enum { LONG = 50000 };

static struct proto packed_numbers(void)
{
    struct buffer out = {.arena = test_arena()};

    for (int64_t i = 0; i < LONG; i++)
        encode_varint(&out, (uint64_t)(i - 5));
    return pb_bytes(ATTRIBUTE_INTS, out.data, out.length);
}

START_TEST(another_operator_has_its_list_in_memory)
{
    struct proto values = JOIN(packed_numbers(), pb_int(ATTRIBUTE_INTS, 7));
    const struct model *model = pb_load(
        with_node("Constant", "",
                  JOIN(pb_text(NODE_OUTPUT, "y"), pb_attribute("value_ints", ATTR_INTS, values))));
    const struct node *node = model->graph->nodes[0];

    ck_assert_uint_eq(node->attrs->count, LONG + 1);
    ck_assert_int_eq(node->attrs->ints[0], -5);
    ck_assert_int_eq(node->attrs->ints[LONG - 1], LONG - 6);
    ck_assert_int_eq(node->attrs->ints[LONG], 7);
    ck_assert_ptr_eq(value_tensor(node->outputs[0])->bytes, node->attrs->ints);
}
END_TEST

START_TEST(finds_damage_in_a_list_that_it_does_not_keep)
{
    struct proto values = JOIN(packed_numbers(), pb_bytes(ATTRIBUTE_INTS, "\x80", 1));

    ck_assert_ptr_null(pb_load(with_node("LabelEncoder", "ai.onnx.ml",
                                         pb_attribute("keys_int64s", ATTR_INTS, values)))
                           ->graph);
}
END_TEST

SUITE(entries)
{
    ADD_TABLE(checks_every_tree_of_a_large_forest, forests);
    tcase_add_test(tc, loads_a_forest_without_its_lists);
    tcase_add_test(tc, other_commands_read_the_lists);
    tcase_add_test(tc, another_operator_has_its_list_in_memory);
    tcase_add_test(tc, finds_damage_in_a_list_that_it_does_not_keep);
}
