#include "accidents.h"

#include "base/hash.h"
#include "ops/traits.h"
#include "protobuf.h"

#include <onnx.pb-c.h>

enum { VARIANTS = 4 };

#define UNRELATED "unrelated"

/* Each of these nodes casts a doubt of its own on what follows it. */
static const char unrelated_branch[] =
    "g (float[unrelated_n,1,4] unrelated_x, float[4,2] unrelated_z) => (float[?] unrelated_y)\n"
    "  <int64 unrelated_one = {1}> {\n"
    "  unrelated_a = Squeeze(unrelated_x)\n"
    "  unrelated_b = SplitToSequence<keepdims = 0>(unrelated_z, unrelated_one)\n"
    "  unrelated_y = unrelated.Op(unrelated_a, unrelated_b)\n"
    "}";

struct variant {
    unsigned accidents;
    uint64_t state;
    struct names kept; /* The names that callers see. */
    int n_nodes;
};

static void *allocate(void *arena, size_t size)
{
    return arena_take(arena, size);
}

static void release(void *arena, void *block)
{
    (void)arena;
    (void)block;
}

static Onnx__ModelProto *unpack(const char *text)
{
    ProtobufCAllocator allocator = {allocate, release, test_arena()};
    struct proto bytes = pb_compile(text);

    return onnx__model_proto__unpack(&allocator, bytes.length, (const uint8_t *)bytes.data);
}

static size_t roll(struct variant *variant, size_t sides)
{
    variant->state = hash_bytes(&variant->state, sizeof variant->state, 0);
    return variant->state % sides;
}

static const char *text_of(ProtobufCBinaryData name)
{
    return name.len ? formatted("%.*s", (int)name.len, (const char *)name.data) : "";
}

static ProtobufCBinaryData bytes_of(char *text)
{
    return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static void rename_value(struct variant *variant, ProtobufCBinaryData *name)
{
    if (variant->accidents & ACCIDENT_RENAME && name->len &&
        !names_find(&variant->kept, text_of(*name)) && !starts_with(text_of(*name), UNRELATED))
        *name =
            bytes_of(arena_printf(test_arena(), "v%" PRIx64, hash_bytes(name->data, name->len, 0)));
}

static void rename_declared(struct variant *variant, Onnx__ValueInfoProto **list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rename_value(variant, &list[i]->name);
}

static bool share_a_name(const ProtobufCBinaryData *a, size_t n_a, const ProtobufCBinaryData *b,
                         size_t n_b)
{
    for (size_t i = 0; i < n_a; i++)
        for (size_t j = 0; j < n_b; j++)
            if (a[i].len && a[i].len == b[j].len && memcmp(a[i].data, b[j].data, a[i].len) == 0)
                return true;
    return false;
}

/* Whether the node, or one in its subgraphs, reads or repeats an output of the other. */
static bool touches(const Onnx__NodeProto *node, const Onnx__NodeProto *other)
{
    for (size_t i = 0; i < node->n_attribute; i++) {
        const Onnx__GraphProto *graph = node->attribute[i]->g;

        for (size_t j = 0; graph && j < graph->n_node; j++)
            if (touches(graph->node[j], other))
                return true;
        for (size_t j = 0; graph && j < graph->n_output; j++)
            if (share_a_name(&graph->output[j]->name, 1, other->output, other->n_output))
                return true;
    }
    return share_a_name(node->input, node->n_input, other->output, other->n_output) ||
           share_a_name(node->output, node->n_output, other->output, other->n_output);
}

static void reorder(struct variant *variant, Onnx__NodeProto **nodes, size_t count)
{
    for (size_t i = 0; count > 1 && i < 4 * count * count; i++) {
        Onnx__NodeProto **pair = &nodes[roll(variant, count - 1)], *first = pair[0];

        if (roll(variant, 4) && !touches(first, pair[1]) && !touches(pair[1], first)) {
            pair[0] = pair[1];
            pair[1] = first;
        }
    }
}

static void vary_graph(struct variant *variant, Onnx__GraphProto *graph);

static void vary_node(struct variant *variant, Onnx__NodeProto *node)
{
    const char *op = text_of(node->op_type);

    if (!node->name.len)
        node->name = bytes_of(arena_printf(test_arena(), "%s_%d", op, variant->n_nodes++));
    node->has_name = true;
    for (size_t i = 0; i < node->n_input; i++)
        rename_value(variant, &node->input[i]);
    for (size_t i = 0; i < node->n_output; i++)
        rename_value(variant, &node->output[i]);
    for (size_t i = 0; i < node->n_attribute; i++)
        if (node->attribute[i]->g)
            vary_graph(variant, node->attribute[i]->g);
    if (variant->accidents & ACCIDENT_SWAP && op_traits(op) & OP_COMMUTATIVE &&
        node->n_input == 2 && roll(variant, 3)) {
        ProtobufCBinaryData first = node->input[0];

        node->input[0] = node->input[1];
        node->input[1] = first;
    }
}

static void vary_graph(struct variant *variant, Onnx__GraphProto *graph)
{
    rename_declared(variant, graph->input, graph->n_input);
    rename_declared(variant, graph->output, graph->n_output);
    rename_declared(variant, graph->value_info, graph->n_value_info);
    for (size_t i = 0; i < graph->n_initializer; i++)
        rename_value(variant, &graph->initializer[i]->name);
    for (size_t i = 0; i < graph->n_sparse_initializer; i++)
        if (graph->sparse_initializer[i]->values)
            rename_value(variant, &graph->sparse_initializer[i]->values->name);
    for (size_t i = 0; i < graph->n_node; i++)
        vary_node(variant, graph->node[i]);
    if (variant->accidents & ACCIDENT_REORDER)
        reorder(variant, graph->node, graph->n_node);
}

#define APPEND_ALL(to, from, field)                                                                \
    do {                                                                                           \
        void **all = NEW_ARRAY(test_arena(), void *, (to)->n_##field + (from)->n_##field);         \
        for (size_t i = 0; i < (to)->n_##field + (from)->n_##field; i++)                           \
            all[i] = i < (to)->n_##field ? (to)->field[i] : (from)->field[i - (to)->n_##field];    \
        (to)->field = (void *)all;                                                                 \
        (to)->n_##field += (from)->n_##field;                                                      \
    } while (0)

static void add_branch(Onnx__ModelProto *model)
{
    Onnx__ModelProto *other = unpack(
        formatted("<ir_version: 8, opset_import: [\"unrelated\" : 1]> %s", unrelated_branch));

    for (size_t i = 0; i < other->graph->n_node; i++)
        other->graph->node[i]->name = other->graph->node[i]->output[0];
    APPEND_ALL(model, other, opset_import);
    APPEND_ALL(model->graph, other->graph, input);
    APPEND_ALL(model->graph, other->graph, output);
    APPEND_ALL(model->graph, other->graph, initializer);
    APPEND_ALL(model->graph, other->graph, node);
}

/* An empty or a broken header is a finding about the model as a whole. */
static bool can_take_branch(const Onnx__ModelProto *model)
{
    const Onnx__OperatorSetIdProto *first = model->n_opset_import ? model->opset_import[0] : NULL;

    return first && !first->domain.len && first->version >= 11 && model->ir_version >= 6 &&
           model->graph->n_output;
}

static const char *write_variant(const char *text, unsigned accidents, int seed)
{
    struct variant variant = {accidents, (uint64_t)seed, .kept.arena = test_arena()};
    Onnx__ModelProto *model = unpack(text);
    Onnx__GraphProto *graph = model->graph;
    const char *path = formatted("variant%d.onnx", seed);

    if (accidents & ACCIDENT_BRANCH && can_take_branch(model))
        add_branch(model);
    for (size_t i = 0; i < graph->n_input; i++)
        names_intern_text(&variant.kept, text_of(graph->input[i]->name));
    for (size_t i = 0; i < graph->n_output; i++)
        names_intern_text(&variant.kept, text_of(graph->output[i]->name));
    vary_graph(&variant, graph);

    uint8_t *bytes = arena_take(test_arena(), onnx__model_proto__get_packed_size(model));
    write_bytes(path, bytes, onnx__model_proto__pack(model, bytes));
    return path;
}

/* "error[rule] at node" for each finding outside the unrelated branch, sorted. */
static const char *findings_of(const char *path, const char *options)
{
    struct run run = run_shell("onnxlint-client check %s --format json %s", path, options);
    const cJSON *file = json_at(parsed(run.out), "files.0"), *item;
    const char **lines = NULL;
    size_t count = 0;

    ck_assert_msg(json_get(file, "diagnostics"), "%s%s", run.out, run.err);
    cJSON_ArrayForEach (item, json_get(file, "diagnostics")) {
        const char *node = json_get_text(json_get(item, "node"), "name");

        if (!node || !starts_with(node, UNRELATED))
            *PUSH(test_arena(), lines, count) =
                formatted("%s[%s] at %s\n", json_get_text(item, "severity"),
                          json_get_text(item, "rule"), node ? node : "no node");
    }
    return sorted_and_joined(lines, count, "");
}

void assert_no_accidents(const char *text, const char *options, unsigned accidents)
{
    const char *plain = findings_of(write_variant(text, 0, 0), options);

    for (int seed = 1; seed <= VARIANTS; seed++) {
        const char *varied = findings_of(write_variant(text, accidents, seed), options);

        ck_assert_msg(same_text(plain, varied), "seed %d gives\n%sin place of\n%sfor %.1500s", seed,
                      varied, plain, text);
    }
}

void assert_case_has_no_accidents(const struct lint_case *row, unsigned accidents)
{
    /* The variants are protobuf, so text that is broken or leaves out weights has none. */
    if (!strstr(row->want, "[text-syntax]") && !strstr(row->model, "..."))
        assert_no_accidents(row->opset ? model_at(row->opset, row->model) : row->model, "",
                            accidents);
}
