/* Tree ensembles. Their attributes are the columns of a table of nodes and of one of leaves. */
#include "format/payload.h"
#include "shapes/nn/samples.h"

enum { X };

#define NO_NODE UINT32_MAX

/* The links between the rows of the table of nodes. */
struct forest {
    struct arena *scratch;
    uint32_t count;
    uint32_t (*children)[2]; /* NO_NODE where there is none, or a leaf of the other table. */
    int64_t last_feature;
};

static const int64_t *column(const struct infer *in, const char *name)
{
    int count;
    return infer_attr_ints(in, name, &count);
}

/* Each attribute is as long as the first. */
static bool check_columns(struct infer *in, const char *const *names)
{
    for (int i = 1; names[i]; i++)
        if (!expect_same_length(in, FAULT_TREE_ENSEMBLE, names[i], names[0]))
            return false;
    return true;
}

static bool check_optional_column(struct infer *in, const char *name)
{
    return attr_length(in, name) == 0 ||
           expect_same_length(in, FAULT_TREE_ENSEMBLE, name, "nodes_featureids");
}

/* Real numbers come as a list or, for more precision, as a tensor. */
static const char *reals_name(struct infer *in, const char *name)
{
    const char *tensor = arena_printf(in->arena, "%s_as_tensor", name);
    return attr_length(in, tensor) ? tensor : name;
}

static bool check_entry(struct infer *in, const char *name, size_t index, int64_t value,
                        int64_t end)
{
    if (value >= 0 && value < end)
        return true;
    if (end == INT64_MAX)
        infer_fail(in, FAULT_TREE_ENSEMBLE, "%s[%zu] is %" PRId64 ", expected at least 0", name,
                   index, value);
    else
        infer_fail(in, FAULT_TREE_ENSEMBLE, "%s[%zu] is %" PRId64 ", expected 0 to %" PRId64, name,
                   index, value, end - 1);
    return false;
}

static bool check_entries(struct infer *in, const char *name, int64_t end)
{
    int count;
    const int64_t *values = infer_attr_ints(in, name, &count);
    for (int i = 0; i < count; i++)
        if (!check_entry(in, name, (size_t)i, values[i], end))
            return false;
    return true;
}

static struct forest forest_new(struct infer *in)
{
    struct forest forest = {.scratch = arena_scratch(in->arena), .last_feature = -1};
    forest.count = (uint32_t)attr_length(in, "nodes_featureids");
    forest.children = arena_take(forest.scratch, forest.count * sizeof *forest.children);
    memset(forest.children, 0xff, forest.count * sizeof *forest.children);
    return forest;
}

static bool use_feature(struct infer *in, struct forest *forest, uint32_t row, int64_t feature)
{
    forest->last_feature = MAX(forest->last_feature, feature);
    return check_entry(in, "nodes_featureids", row, feature, INT64_MAX);
}

static void check_features(struct infer *in, const struct forest *forest)
{
    struct dim features = feature_count(in);

    /* Runtimes make do with a list only while the trees test nothing but its first entry. */
    if (forest->last_feature > 0 && !expect_rank(in, X, 2, 2))
        return;
    REQUIRE(in, dim_lt(in->pool, dim_const(forest->last_feature), features),
            FAULT_INDEX_OUT_OF_RANGE, X, NO_SLOT,
            "the trees test feature %" PRId64 ", but %s has %s features", forest->last_feature,
            operand_text(in, X), dim_text(in->pool, features));
}

/* A row that lies on a cycle, or NO_NODE. Subtrees may be shared. */
static uint32_t find_cycle(const struct forest *forest)
{
    enum { UNSEEN, AT_FIRST_CHILD, AT_SECOND_CHILD, AT_END, DONE };
    uint8_t *states = NEW_ARRAY(forest->scratch, uint8_t, forest->count);
    uint32_t *path = arena_take(forest->scratch, forest->count * sizeof *path);
    for (uint32_t root = 0; root < forest->count; root++) {
        if (states[root] != UNSEEN)
            continue;
        size_t depth = 0;
        path[depth++] = root;
        states[root] = AT_FIRST_CHILD;
        while (depth > 0) {
            uint32_t row = path[depth - 1];
            if (states[row]++ == AT_END) {
                depth--;
                continue;
            }
            uint32_t child = forest->children[row][states[row] == AT_END];
            if (child == NO_NODE || states[child] == DONE)
                continue;
            if (states[child] != UNSEEN)
                return child;
            states[child] = AT_FIRST_CHILD;
            path[depth++] = child;
        }
    }
    return NO_NODE;
}

static const char *const link_names[] = {"nodes_truenodeids", "nodes_falsenodeids"};

/* Before opset 5, a node goes by a tree id and a node id, and leaves are nodes too. */
struct directory {
    const int64_t *trees, *nodes;
    struct names rows; /* Unless sorted: a pair of ids is interned as the number of its row. */
    uint32_t count;
    bool is_sorted;
};

static bool comes_before(const struct directory *directory, uint32_t row, int64_t tree,
                         int64_t node)
{
    return directory->trees[row] != tree ? directory->trees[row] < tree
                                         : directory->nodes[row] < node;
}

static bool is_at(const struct directory *directory, uint64_t row, int64_t tree, int64_t node)
{
    return row < directory->count && directory->nodes[row] == node && directory->trees[row] == tree;
}

/* A pair that is not in the table gives a row past its end. */
static uint32_t row_of(struct directory *directory, int64_t tree, int64_t node)
{
    const int64_t key[] = {tree, node};
    if (!directory->is_sorted)
        return names_intern(&directory->rows, key, sizeof key)->id;

    uint32_t low = 0;
    for (uint32_t high = directory->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (comes_before(directory, middle, tree, node))
            low = middle + 1;
        else
            high = middle;
    }
    return is_at(directory, low, tree, node) ? low : directory->count;
}

/* Nodes are mostly numbered in order, and then a link needs no search. */
static uint32_t follow(struct directory *directory, uint32_t from, int64_t tree, int64_t node)
{
    uint64_t guess = from + ((uint64_t)node - (uint64_t)directory->nodes[from]);
    return is_at(directory, guess, tree, node) ? (uint32_t)guess : row_of(directory, tree, node);
}

static bool fail_node(struct infer *in, const struct directory *directory, uint32_t row,
                      const char *problem)
{
    infer_fail(in, FAULT_TREE_ENSEMBLE, "node %" PRId64 " of tree %" PRId64 " %s",
               directory->nodes[row], directory->trees[row], problem);
    return false;
}

static bool link_by_id(struct infer *in, struct forest *forest, struct directory *directory)
{
    const char *const *known = WORDS("LEAF", "BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT",
                                     "BRANCH_EQ", "BRANCH_NEQ", "BRANCH_MEMBER");
    const struct name *const *modes = infer_attr(in, "nodes_modes")->strings;
    const int64_t *features = column(in, "nodes_featureids");
    const int64_t *links[] = {column(in, link_names[0]), column(in, link_names[1])};
    for (uint32_t row = 0; row < forest->count; row++) {
        int mode = word_index(known, modes[row]->text);
        if (mode < 0)
            return fail_node(
                in, directory, row,
                arena_printf(in->arena, "has the unknown mode '%s'", modes[row]->text));
        if (mode > 0 && !use_feature(in, forest, row, features[row]))
            return false;
        for (int side = 0; mode > 0 && side < 2; side++) {
            uint32_t child = follow(directory, row, directory->trees[row], links[side][row]);
            if (child >= forest->count)
                return fail_node(in, directory, row,
                                 arena_printf(in->arena,
                                              "leads to node %" PRId64
                                              ", which the tree does not have",
                                              links[side][row]));
            forest->children[row][side] = child;
        }
    }
    uint32_t row = find_cycle(forest);
    return row == NO_NODE || fail_node(in, directory, row, "leads back to itself");
}

/* `leaves` names the columns of node ids, tree ids, targets and weights. */
static bool check_weights(struct infer *in, struct directory *directory, const char *const *leaves)
{
    const int64_t *nodes = column(in, leaves[0]), *trees = column(in, leaves[1]);
    int64_t count = attr_length(in, leaves[0]);
    uint32_t row = 0;
    for (int64_t i = 0; i < count; i++) {
        row = follow(directory, row, trees[i], nodes[i]);
        if (row < directory->count)
            continue;
        infer_fail(in, FAULT_TREE_ENSEMBLE,
                   "%s[%" PRId64 "] is %" PRId64 ", but tree %" PRId64 " has no such node",
                   leaves[0], i, nodes[i], trees[i]);
        return false;
    }
    return true;
}

static bool list_nodes(struct infer *in, struct directory *directory)
{
    for (uint32_t row = 1; row < directory->count && directory->is_sorted; row++)
        directory->is_sorted =
            comes_before(directory, row - 1, directory->trees[row], directory->nodes[row]);
    for (uint32_t row = 0; row < directory->count && !directory->is_sorted; row++)
        if (row_of(directory, directory->trees[row], directory->nodes[row]) != row)
            return fail_node(in, directory, row, "is defined twice");
    return true;
}

static void check_trees_by_id(struct infer *in, const char *const *leaves, int64_t targets)
{
    if (!check_columns(in,
                       WORDS("nodes_nodeids", "nodes_treeids", "nodes_featureids", "nodes_modes",
                             link_names[0], link_names[1], reals_name(in, "nodes_values"))) ||
        !check_optional_column(in, reals_name(in, "nodes_hitrates")) ||
        !check_optional_column(in, "nodes_missing_value_tracks_true") ||
        !check_columns(in, leaves) || !check_entries(in, leaves[2], targets) ||
        attr_length(in, "nodes_nodeids") == 0)
        return;

    struct forest forest = forest_new(in);
    struct directory directory = {column(in, "nodes_treeids"),
                                  column(in, "nodes_nodeids"),
                                  {.arena = forest.scratch},
                                  forest.count,
                                  true};
    if (list_nodes(in, &directory) && link_by_id(in, &forest, &directory) &&
        check_weights(in, &directory, leaves))
        check_features(in, &forest);
    arena_free(forest.scratch);
}

static void infer_classifier(struct infer *in)
{
    int64_t classes = set_labels(in, "classlabels_int64s");
    if (classes >= 0 && set_scores(in, 1, dim_const(classes)))
        check_trees_by_id(
            in,
            WORDS("class_nodeids", "class_treeids", "class_ids", reals_name(in, "class_weights")),
            MAX(classes, 2));
}

/* Sets the output. Gives the number of targets, INT64_MAX if it is not stated, or 0 on a fault. */
static int64_t set_targets(struct infer *in)
{
    int64_t targets = INT64_MAX;
    if (!read_positive(in, "n_targets", &targets) ||
        !set_scores(in, 0, targets == INT64_MAX ? DIM_UNKNOWN : dim_const(targets)))
        return 0;
    return targets;
}

static void infer_regressor(struct infer *in)
{
    int64_t targets = set_targets(in);
    if (targets &&
        infer_attr_choice(in, "aggregate_function", WORDS("AVERAGE", "SUM", "MIN", "MAX"), 1) >= 0)
        check_trees_by_id(in,
                          WORDS("target_nodeids", "target_treeids", "target_ids",
                                reals_name(in, "target_weights")),
                          targets);
}

/* From opset 5, a link is the number of a row of either table. */
static bool link_by_row(struct infer *in, struct forest *forest)
{
    const int64_t *features = column(in, "nodes_featureids");
    const int64_t *links[] = {column(in, link_names[0]), column(in, link_names[1])};
    const int64_t *to_leaf[] = {column(in, "nodes_trueleafs"), column(in, "nodes_falseleafs")};
    int64_t leaves = attr_length(in, "leaf_targetids");
    for (uint32_t row = 0; row < forest->count; row++) {
        if (!use_feature(in, forest, row, features[row]))
            return false;
        for (int side = 0; side < 2; side++) {
            if (!check_entry(in, link_names[side], row, links[side][row],
                             to_leaf[side][row] ? leaves : forest->count))
                return false;
            if (!to_leaf[side][row])
                forest->children[row][side] = (uint32_t)links[side][row];
        }
    }
    uint32_t row = find_cycle(forest);
    if (row != NO_NODE)
        infer_fail(in, FAULT_TREE_ENSEMBLE, "node %" PRIu32 " leads back to itself", row);
    return row == NO_NODE;
}

static bool check_modes(struct infer *in, const struct forest *forest)
{
    enum { BRANCH_MEMBER = 6 };
    const struct attr *attr = infer_attr(in, "nodes_modes");
    const int64_t *modes =
        forest->count ? payload_ints(forest->scratch, attr->tensors[0], forest->count) : NULL;
    for (uint32_t row = 0; modes && row < forest->count; row++) {
        if (!check_entry(in, "nodes_modes", row, modes[row], BRANCH_MEMBER + 1))
            return false;
        if (modes[row] == BRANCH_MEMBER && attr_length(in, "membership_values") == 0) {
            infer_fail(in, FAULT_TREE_ENSEMBLE,
                       "node %" PRIu32 " tests membership, but there are no membership_values",
                       row);
            return false;
        }
    }
    return true;
}

static void infer_ensemble(struct infer *in)
{
    enum dtype dtype = infer_input(in, X)->dtype;
    int64_t targets = set_targets(in);
    if (!targets || !expect_rank(in, X, 2, 2) ||
        !expect_attr_range(in, "aggregate_function", 0, 3) ||
        !expect_attr_range(in, "post_transform", 0, 4) ||
        !check_attr_dtype(in, "nodes_splits", "X", dtype) ||
        !check_attr_dtype(in, "leaf_weights", "X", dtype) ||
        !check_attr_dtype(in, "membership_values", "X", dtype) ||
        !check_attr_dtype(in, "nodes_modes", "the specification", DTYPE_UINT8) ||
        !check_columns(in, WORDS("nodes_featureids", "nodes_splits", "nodes_modes", link_names[0],
                                 link_names[1], "nodes_trueleafs", "nodes_falseleafs")) ||
        !check_optional_column(in, "nodes_hitrates") ||
        !check_optional_column(in, "nodes_missing_value_tracks_true") ||
        !check_columns(in, WORDS("leaf_targetids", "leaf_weights")) ||
        !check_entries(in, "leaf_targetids", targets) ||
        !check_entries(in, "tree_roots", attr_length(in, "nodes_featureids")))
        return;

    struct forest forest = forest_new(in);
    if (check_modes(in, &forest) && link_by_row(in, &forest))
        check_features(in, &forest);
    arena_free(forest.scratch);
}

const struct shape_function shapes_ml_trees[] = {
    {DOMAIN_ML, "TreeEnsemble", infer_ensemble},
    {DOMAIN_ML, "TreeEnsembleClassifier", infer_classifier},
    {DOMAIN_ML, "TreeEnsembleRegressor", infer_regressor},
    {0},
};
