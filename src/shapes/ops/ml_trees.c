/* Tree ensembles. Their attributes are the columns of a table of nodes and of one of leaves. */
#include "format/entries.h"
#include "format/payload.h"
#include "shapes/nn/groves.h"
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
    struct entries_reader reader = infer_attr_reader(in, name, in->arena);
    for (struct attr part; (part = entries_next(&reader, ENTRIES_AT_ONCE)).count;)
        for (uint32_t i = 0; i < part.count; i++)
            if (!check_entry(in, name, reader.done - part.count + i, part.ints[i], end))
                return false;
    return true;
}

static void forest_start(struct forest *forest, uint32_t count)
{
    forest->count = count;
    forest->children = arena_take(forest->scratch, count * sizeof *forest->children);
    memset(forest->children, 0xff, count * sizeof *forest->children);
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

/* The columns, as far as they have been read. */
struct tables {
    struct entries_reader trees, nodes, modes, features, links[2], leaf_trees, leaf_nodes;
    const char *leaf_nodes_name;
};

static bool link_by_id(struct infer *in, struct forest *forest, struct directory *directory,
                       struct tables *tables)
{
    const char *const *known = WORDS("LEAF", "BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT",
                                     "BRANCH_EQ", "BRANCH_NEQ", "BRANCH_MEMBER");
    uint32_t first = tables->features.done;
    const struct name *const *modes = entries_next(&tables->modes, forest->count).strings;
    const int64_t *features = entries_next(&tables->features, forest->count).ints;
    const int64_t *links[] = {entries_next(&tables->links[0], forest->count).ints,
                              entries_next(&tables->links[1], forest->count).ints};
    int mode = 0;
    for (uint32_t row = 0; row < forest->count; row++) {
        if (row == 0 || modes[row] != modes[row - 1])
            mode = word_index(known, modes[row]->text);
        if (mode < 0)
            return fail_node(
                in, directory, row,
                arena_printf(in->arena, "has the unknown mode '%s'", modes[row]->text));
        if (mode > 0 && !use_feature(in, forest, first + row, features[row]))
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

static bool check_weights(struct infer *in, struct directory *directory, struct tables *tables,
                          uint32_t end)
{
    for (uint32_t row = 0, first; (first = tables->leaf_nodes.done) < end;) {
        uint32_t count = MIN(end - first, ENTRIES_AT_ONCE);
        const int64_t *nodes = entries_next(&tables->leaf_nodes, count).ints;
        const int64_t *trees = entries_next(&tables->leaf_trees, count).ints;
        for (uint32_t i = 0; i < count; i++) {
            row = follow(directory, row, trees[i], nodes[i]);
            if (row < directory->count)
                continue;
            infer_fail(in, FAULT_TREE_ENSEMBLE,
                       "%s[%" PRIu32 "] is %" PRId64 ", but tree %" PRId64 " has no such node",
                       tables->leaf_nodes_name, first + i, nodes[i], trees[i]);
            return false;
        }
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

static bool check_grove(struct infer *in, struct forest *forest, struct tables *tables,
                        const struct grove *grove)
{
    arena_reset(forest->scratch);
    forest_start(forest, grove->nodes_end - tables->nodes.done);

    struct directory directory = {entries_next(&tables->trees, forest->count).ints,
                                  entries_next(&tables->nodes, forest->count).ints,
                                  {.arena = forest->scratch},
                                  forest->count,
                                  true};
    return list_nodes(in, &directory) && link_by_id(in, forest, &directory, tables) &&
           check_weights(in, &directory, tables, grove->leaves_end);
}

/* `leaves` names the columns of node ids, tree ids, targets and weights. */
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

    struct arena *arena = arena_scratch(in->arena);
    struct forest forest = {.scratch = arena_scratch(arena), .last_feature = -1};
    struct tables tables = {
        infer_attr_reader(in, "nodes_treeids", arena),
        infer_attr_reader(in, "nodes_nodeids", arena),
        infer_attr_reader(in, "nodes_modes", arena),
        infer_attr_reader(in, "nodes_featureids", arena),
        {infer_attr_reader(in, link_names[0], arena), infer_attr_reader(in, link_names[1], arena)},
        infer_attr_reader(in, leaves[1], arena),
        infer_attr_reader(in, leaves[0], arena),
        leaves[0]};
    const struct grove *grove = groves_of(in, arena, leaves[1]);
    bool is_sound = true;
    while (is_sound && tables.nodes.done < tables.nodes.attr->count)
        is_sound = check_grove(in, &forest, &tables, grove++);
    if (is_sound)
        check_features(in, &forest);
    arena_free(arena);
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

/* From opset 5, a link is the number of a row of either table. Notes them if there is a place. */
static bool link_by_row(struct infer *in, struct forest *forest, bool *leads_back)
{
    const char *names[] = {"nodes_featureids", link_names[0], link_names[1], "nodes_trueleafs",
                           "nodes_falseleafs"};
    struct entries_reader readers[ARRAY_LEN(names)];
    const int64_t *parts[ARRAY_LEN(names)] = {0}, **links = parts + 1, **to_leaf = parts + 3;
    int64_t leaves = attr_length(in, "leaf_targetids");
    for (size_t k = 0; k < ARRAY_LEN(names); k++)
        readers[k] = infer_attr_reader(in, names[k], forest->scratch);
    for (uint32_t row = 0; row < forest->count; row++) {
        uint32_t i = row % ENTRIES_AT_ONCE;
        for (size_t k = 0; i == 0 && k < ARRAY_LEN(names); k++)
            parts[k] = entries_next(&readers[k], ENTRIES_AT_ONCE).ints;
        if (!use_feature(in, forest, row, parts[0][i]))
            return false;
        for (int side = 0; side < 2; side++) {
            if (!check_entry(in, link_names[side], row, links[side][i],
                             to_leaf[side][i] ? leaves : forest->count))
                return false;
            *leads_back |= !to_leaf[side][i] && links[side][i] <= row;
            if (!to_leaf[side][i] && forest->children)
                forest->children[row][side] = (uint32_t)links[side][i];
        }
    }
    return true;
}

/* Links that all lead to later rows make no cycle, and need not be kept. */
static bool check_links(struct infer *in, struct forest *forest)
{
    bool leads_back = false;
    if (!link_by_row(in, forest, &leads_back))
        return false;
    if (!leads_back)
        return true;
    forest_start(forest, forest->count);
    link_by_row(in, forest, &leads_back);

    uint32_t row = find_cycle(forest);
    if (row != NO_NODE)
        infer_fail(in, FAULT_TREE_ENSEMBLE, "node %" PRIu32 " leads back to itself", row);
    return row == NO_NODE;
}

static bool check_modes(struct infer *in, const struct forest *forest)
{
    enum { BRANCH_MEMBER = 6 };
    const struct tensor *tensor = forest->count ? infer_attr(in, "nodes_modes")->tensors[0] : NULL;
    if (!tensor || !tensor->is_readable || tensor->dtype != DTYPE_UINT8)
        return true;

    struct payload_reader *reader = payload_open(forest->scratch, tensor);
    uint8_t modes[ENTRIES_AT_ONCE];
    for (uint32_t row = 0; row < forest->count; row++) {
        if (row % ENTRIES_AT_ONCE == 0)
            payload_next(reader, modes, sizeof modes);

        uint8_t mode = modes[row % ENTRIES_AT_ONCE];
        if (!check_entry(in, "nodes_modes", row, mode, BRANCH_MEMBER + 1))
            return false;
        if (mode == BRANCH_MEMBER && attr_length(in, "membership_values") == 0) {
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

    struct forest forest = {.scratch = arena_scratch(in->arena),
                            .count = (uint32_t)attr_length(in, "nodes_featureids"),
                            .last_feature = -1};
    if (check_modes(in, &forest) && check_links(in, &forest))
        check_features(in, &forest);
    arena_free(forest.scratch);
}

const struct shape_function shapes_ml_trees[] = {
    {DOMAIN_ML, "TreeEnsemble", infer_ensemble},
    {DOMAIN_ML, "TreeEnsembleClassifier", infer_classifier},
    {DOMAIN_ML, "TreeEnsembleRegressor", infer_regressor},
    {0},
};
