#include "inputs.h"

#include "peer.h"

#include <err.h>
#include <sys/stat.h>

/* Attention and a feed-forward part, with shapes computed in the graph as PyTorch exports them. */
static const char transformer_layer[] =
    "$norm = LayerNormalization <axis = -1, epsilon = 1e-05> (^out, $gain, $bias)\n"
    "$shape = Shape ($norm)\n"
    "$zero = Constant <value = int64 {0}> ()\n"
    "$batch = Gather <axis = 0> ($shape, $zero)\n"
    "$one = Constant <value = int64 {1}> ()\n"
    "$length = Gather <axis = 0> ($shape, $one)\n"
    "$axes = Constant <value = int64[1] {0}> ()\n"
    "$batch_list = Unsqueeze ($batch, $axes)\n"
    "$length_list = Unsqueeze ($length, $axes)\n"
    "$heads = Constant <value = int64[2] {2, 4}> ()\n"
    "$split = Concat <axis = 0> ($batch_list, $length_list, $heads)\n"
    "$packed = MatMul ($norm, $qkv_weight)\n"
    "$q = Slice ($packed, at0, at8, last)\n"
    "$k = Slice ($packed, at8, at16, last)\n"
    "$v = Slice ($packed, at16, at24, last)\n"
    "$q_heads = Reshape ($q, $split)\n"
    "$k_heads = Reshape ($k, $split)\n"
    "$v_heads = Reshape ($v, $split)\n"
    "$query = Transpose <perm = [0, 2, 1, 3]> ($q_heads)\n"
    "$key = Transpose <perm = [0, 2, 3, 1]> ($k_heads)\n"
    "$value = Transpose <perm = [0, 2, 1, 3]> ($v_heads)\n"
    "$scores = MatMul ($query, $key)\n"
    "$root = Constant <value = float {2.#}> ()\n"
    "$scaled = Div ($scores, $root)\n"
    "$positions = Range ($zero, $length, $one)\n"
    "$rows = Unsqueeze ($positions, last)\n"
    "$causal = LessOrEqual ($positions, $rows)\n"
    "$floor = Constant <value = float {-10000}> ()\n"
    "$masked = Where ($causal, $scaled, $floor)\n"
    "$weights = Softmax <axis = -1> ($masked)\n"
    "$context = MatMul ($weights, $value)\n"
    "$gathered = Transpose <perm = [0, 2, 1, 3]> ($context)\n"
    "$join = Concat <axis = 0> ($batch_list, $length_list, last)\n"
    "$joined = Reshape ($gathered, $join)\n"
    "$projected = MatMul ($joined, $out_weight)\n"
    "$attended = Add (^out, $projected)\n"
    "$square = Mul ($attended, $attended)\n"
    "$mean = ReduceMean <keepdims = 1> ($square, last)\n"
    "$epsilon = Constant <value = float {1e-05}> ()\n"
    "$safe = Add ($mean, $epsilon)\n"
    "$deviation = Sqrt ($safe)\n"
    "$normed = Div ($attended, $deviation)\n"
    "$up = MatMul ($normed, $up_weight)\n"
    "$gate = Sigmoid ($up)\n"
    "$gated = Mul ($up, $gate)\n"
    "$down = MatMul ($gated, $down_weight)\n"
    "$half = Cast <to = 10> ($down)\n"
    "$active = Tanh ($half)\n"
    "$full = Cast <to = 1> ($active)\n"
    "$out = Add ($attended, $full)\n";

/* The main graph: `count` layers from x to y. */
static void write_layers(struct draft *draft, const char *interface, int count, const char *layer)
{
    buffer_printf(&draft->text, DRAFT_HEADER "main %s {\n", interface);
    draft_layer(draft, 0, "$out = Relu (x)\n");
    for (int i = 1; i <= count; i++)
        draft_layer(draft, i, layer);
    draft_layer(draft, count, "y = LeakyRelu <alpha = 0.1#> ($out)\n}\n");
}

static void write_transformer(struct draft *draft, int n_nodes)
{
    enum { LAYER_NODES = 50 };
    static const struct {
        const char *name;
        int rows, columns;
    } weights[] = {{"gain", 8, 0},       {"bias", 8, 0},       {"qkv_weight", 8, 24},
                   {"out_weight", 8, 8}, {"up_weight", 8, 16}, {"down_weight", 16, 8}};

    write_layers(draft,
                 "(float[batch,length,8] x) => (float[batch,length,8] y)\n"
                 "<int64[1] at0 = {0}, int64[1] at8 = {8}, int64[1] at16 = {16}, "
                 "int64[1] at24 = {24}, int64[1] last = {-1}>",
                 n_nodes / LAYER_NODES, transformer_layer);
    for (int layer = 1; layer <= n_nodes / LAYER_NODES; layer++)
        for (size_t i = 0; i < ARRAY_LEN(weights); i++)
            draft_weight(
                draft, draft_name(draft, layer, weights[i].name),
                (struct weight){{weights[i].rows, weights[i].columns}, STORAGE_RAW, false});
}

static void write_small_model(struct draft *draft, int size)
{
    (void)size;
    write_transformer(draft, 50);
}

/* A chain of products with square weights. */
static void write_products(struct draft *draft, int count, int width, enum storage storage,
                           bool in_constant_nodes)
{
    const char *type = storage == STORAGE_INT32 ? "float16" : "float";

    write_layers(draft,
                 arena_printf(draft->arena, "(%s[batch,%d] x) => (%s[batch,%d] y)", type, width,
                              type, width),
                 count, "$out = MatMul (^out, $weight)\n");
    for (int i = 1; i <= count; i++)
        draft_weight(draft, draft_name(draft, i, "weight"),
                     (struct weight){{width, width}, storage, in_constant_nodes});
}

static void write_inline(struct draft *draft, int count)
{
    write_products(draft, count, 8, STORAGE_RAW, false);
}

static void write_external(struct draft *draft, int count)
{
    write_products(draft, count, 8, STORAGE_EXTERNAL, false);
}

/* Each of these weights has a million elements. */
static void write_raw(struct draft *draft, int count)
{
    write_products(draft, count, 1000, STORAGE_RAW, false);
}

static void write_floats(struct draft *draft, int count)
{
    write_products(draft, count, 1000, STORAGE_FLOAT, false);
}

static void write_halves(struct draft *draft, int count)
{
    write_products(draft, count, 1000, STORAGE_INT32, false);
}

static void write_constants(struct draft *draft, int count)
{
    write_products(draft, count, 1000, STORAGE_RAW, true);
}

static void write_concat(struct draft *draft, int count)
{
    buffer_puts(&draft->text, DRAFT_HEADER "main (");
    for (int i = 0; i < count; i++)
        draft_layer(draft, i, i ? ", float[batch,length%] $x" : "float[batch,length%] $x");
    buffer_puts(&draft->text, ") => (float[batch,total] y) {\njoined = Concat <axis = 1> (");
    for (int i = 0; i < count; i++)
        draft_layer(draft, i, i ? ", $x" : " $x");
    draft_layer(draft, 0, ")\ny = LeakyRelu <alpha = 0.1#> (joined)\n}\n");
}

static const char branching[] = "(float[batch,8] x, bool flag, int64 trips) => (float[batch,8] y)";

/* Each level has a hundred nodes that read from the outermost graph. */
static void write_deep(struct draft *draft, int depth)
{
    enum { LEVEL_NODES = 100 };
    struct draft nest = draft_start(draft->arena, draft->path, draft->seed);

    for (int level = 1; level <= depth; level++) {
        draft_layer(&nest, level,
                    "$out = If (flag) <else_branch = no () => (float[batch,8] $no) { $no = Neg (x) "
                    "}, then_branch = yes () => (float[batch,8] $yes) {\n");
        buffer_printf(&nest.text, "v%d_0 = Abs (x)\n", level);
        for (int i = 1; i < LEVEL_NODES; i++)
            buffer_printf(&nest.text, "v%d_%d = Add (v%d_%d, x)\n", level, i, level, i - 1);
    }
    draft_layer(&nest, depth + 1, "$out = Neg (x)\n");
    for (int level = depth; level >= 1; level--)
        buffer_printf(&nest.text, "\"%s\" = Add (\"%s\", v%d_%d) }>\n",
                      draft_name(draft, level, "yes"), draft_name(draft, level + 1, "out"), level,
                      LEVEL_NODES - 1);
    buffer_printf(&draft->text, DRAFT_HEADER "main %s {\n%s", branching, nest.text.data);
    draft_layer(draft, 1, "y = LeakyRelu <alpha = 0.1#> ($out)\n}\n");
}

static void write_subgraphs(struct draft *draft, int count)
{
    write_layers(draft, branching, count / 3,
                 "$chosen = If (flag) <then_branch = yes () => (float[batch,8] $yes) {\n"
                 "$yes = Add (^out, x)\n"
                 "}, else_branch = no () => (float[batch,8] $no) {\n"
                 "$no = Mul (^out, x)\n"
                 "}>\n"
                 "$out = Loop (trips, flag, $chosen) <body = step (int64 $trip, bool $going, "
                 "float[batch,8] $state) => (bool $more, float[batch,8] $next) {\n"
                 "$more = Identity ($going)\n"
                 "$next = Sub ($state, x)\n"
                 "}>\n");
}

static void write_functions(struct draft *draft, int count)
{
    static const char header[] = "<domain: \"local\", opset_import: [\"\" : 18, \"local\" : 1]>\n";

    write_layers(draft, "(float[batch,8] x) => (float[batch,8] y)", count,
                 "$out = local.Block% <slope = 0.2> (^out)\n");
    for (int i = 1; i <= count; i++)
        buffer_printf(&draft->text,
                      "%sBlock%d <slope> (a) => (d) {\n b = LeakyRelu <alpha: float = @slope> (a)\n"
                      "c = local.Swish (b)\n d = Add (a, c)\n}\n",
                      header, i);
    buffer_printf(&draft->text, "%sSwish (a) => (c) {\n b = Sigmoid (a)\n c = Mul (a, b)\n}\n",
                  header);
}

/* A wrong shape, a wrong type, a misspelt attribute, a misspelt name and an unused weight. */
static void write_findings(struct draft *draft, int count)
{
    write_layers(draft,
                 "(float[batch,8] x, float[batch,7] odd, int64[8] whole) => (float[batch,8] y)",
                 count / 5,
                 "$shape = Add (x, odd)\n"
                 "$type = Mul (x, whole)\n"
                 "$attribute = Softmax <axes = 1> (x)\n"
                 "$name = Relu ($atribute)\n"
                 "$out = Sum (^out, $shape, $type, $attribute, $name)\n");
    for (int i = 1; i <= count / 5; i++)
        draft_weight(draft, draft_name(draft, i, "spare"),
                     (struct weight){{64, 8}, STORAGE_RAW, false});
}

enum { TREE_NODES = 1000 };

static int64_t tree_column(int column, int row)
{
    int node = row % TREE_NODES;
    bool is_leaf = 2 * node + 2 >= TREE_NODES;
    const int64_t columns[] = {row / TREE_NODES, node, row % 8, is_leaf ? 0 : 2 * node + 1,
                               is_leaf ? 0 : 2 * node + 2};

    return columns[column];
}

/* Complete binary trees, in lists that are not packed, as scikit-learn's converter writes them. */
static void write_forest(struct draft *draft, int n_nodes)
{
    enum { TREE, NODE, FEATURE, IF_TRUE, IF_FALSE, THRESHOLD, MODE };
    static const struct {
        const char *name;
        int column;
        bool is_of_leaves;
    } lists[] = {{"nodes_treeids", TREE, false},
                 {"nodes_nodeids", NODE, false},
                 {"nodes_featureids", FEATURE, false},
                 {"nodes_truenodeids", IF_TRUE, false},
                 {"nodes_falsenodeids", IF_FALSE, false},
                 {"nodes_values", THRESHOLD, false},
                 {"nodes_modes", MODE, false},
                 {"target_treeids", TREE, true},
                 {"target_nodeids", NODE, true},
                 {"target_ids", IF_TRUE, true},
                 {"target_weights", THRESHOLD, true}};
    struct buffer *text = &draft->text;

    buffer_puts(text, "<ir_version: 10, opset_import: [\"\" : 18, \"ai.onnx.ml\" : 3]>\n"
                      "main (float[batch,8] x) => (float[batch,1] y) {\n"
                      "y = ai.onnx.ml.TreeEnsembleRegressor <n_targets = 1");
    for (size_t i = 0; i < ARRAY_LEN(lists); i++) {
        const char *separator = arena_printf(draft->arena, ", %s = [", lists[i].name);

        for (int row = 0; row < n_nodes; row++) {
            bool is_leaf = !tree_column(IF_TRUE, row);

            if (lists[i].is_of_leaves && !is_leaf)
                continue;
            buffer_puts(text, separator);
            separator = ",";
            if (lists[i].column == MODE)
                buffer_puts(text, is_leaf ? "\"LEAF\"" : "\"BRANCH_LEQ\"");
            else if (lists[i].column == THRESHOLD)
                buffer_printf(text, "0.%d", row + draft->seed);
            else
                buffer_printf(text, "%" PRId64, tree_column(lists[i].column, row));
        }
        buffer_puts(text, "]");
    }
    buffer_puts(text, "> (x)\n}\n");
}

const struct input inputs[] = {
    {"nodes", "nodes of a transformer with dynamic shapes", 150000, .write = write_transformer},
    {"text", "nodes of the same, in the text syntax", 50000, write_transformer, .form = FORM_TEXT},
    {"inline", "small initializers, with a node each", 100000, .write = write_inline},
    {"external", "small initializers in an external file", 100000, .write = write_external},
    {"concat", "inputs of one Concat, each with its own symbol", 10000, .write = write_concat},
    {"deep", "levels of If within If, of 100 nodes each", 60, .write = write_deep},
    {"subgraphs", "subgraphs of If and Loop, one after another", 30000, .write = write_subgraphs},
    {"functions", "local functions, which each call another", 10000, .write = write_functions},
    {"forest", "nodes of trees, in one ensemble", 1000000, .write = write_forest},
    {"findings", "faults of five kinds", 5000, write_findings, .has_errors = true},
    {"raw", "million floats in `raw_data`", 100, .write = write_raw},
    {"floats", "million floats in `float_data`", 50, .write = write_floats},
    {"halves", "million float16 in `int32_data`", 50, .write = write_halves},
    {"constants", "million floats in Constant nodes", 50, .write = write_constants},
    {"files", "models of 50 nodes in a directory", 10000, write_small_model,
     .form = FORM_DIRECTORY},
    {0},
};

const char *input_path(struct arena *arena, const struct input *input, int size, int seed)
{
    static const char *const endings[] = {
        [FORM_PROTOBUF] = ".onnx", [FORM_TEXT] = ".onnxtxt", [FORM_DIRECTORY] = ""};

    return arena_printf(arena, "%s-%d%s%s", input->name, size, seed ? "-changed" : "",
                        endings[input->form]);
}

const char *input_member(struct arena *arena, const char *directory, int index)
{
    return arena_printf(arena, "%s/%d.onnx", directory, index);
}

static void write_protobuf(struct arena *scratch, const struct input *input, const char *path,
                           int size, int seed)
{
    struct draft draft = draft_start(scratch, path, seed);

    input->write(&draft, size);
    draft_finish(&draft);
    arena_reset(scratch);
}

void input_generate(struct arena *arena, const struct input *input, int size, int seed)
{
    const char *path = input_path(arena, input, size, seed);
    struct arena *scratch = arena_scratch(arena);

    if (input->form == FORM_DIRECTORY) {
        if (mkdir(path, 0700) != 0)
            err(1, "%s", path);
        for (int i = 0; i < size; i++)
            write_protobuf(scratch, input, input_member(arena, path, i), size, i);
    } else if (input->form == FORM_TEXT) {
        const char *convert = arena_printf(arena,
                                           "'" PROGRAM_DIR "/onnxlint-client' print --weights "
                                           "--no-daemon draft.onnx >%s && rm draft.onnx",
                                           path);

        write_protobuf(scratch, input, "draft.onnx", size, seed);
        if (process_wait(process_start(convert)) != 0)
            errx(1, "cannot write %s", path);
    } else {
        write_protobuf(scratch, input, path, size, seed);
    }
}
