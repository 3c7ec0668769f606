/* On random networks, `sizes` and `check --input-shape` accept the same sizes. */
#include "formula.h"
#include "harness.h"

enum { SEEDS = 6, NETWORKS = 12, PROBES = 24, MOST_LAYERS = 6 };

static const char constants[] =
    "float[4] twice = {1, 1, 2, 2}, int64[2] axes = {2, 3}, int64[2] ends = {90, 70},"
    "int64[2] zeros = {0, 0}, int64[2] ones = {1, 1}, int64[2] back = {-1, -2},"
    "int64[2] far = {9223372036854775807, 9223372036854775807}, int64[2] steps = {2, 3},"
    "int64[2] twos = {2, 2},"
    "int64[8] pads = {0, 0, 1, 0, 0, 0, 2, 1}, int64[4] halves = {0, 0, -1, 6}";

/* Each reads x$ and writes y$. */
static const char *const layers[] = {
    "y$ = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(x$)",
    "y$ = MaxPool<kernel_shape = [3, 3], strides = [2, 2], ceil_mode = 1>(x$)",
    "y$ = AveragePool<kernel_shape = [3, 5], strides = [1, 3], pads = [1, 0, 1, 2]>(x$)",
    "y$ = Resize(x$, , twice)",
    "y$ = Pad(x$, pads)",
    "y$ = Slice(x$, ones, back, axes)",
    "y$ = Slice(x$, zeros, far, axes, steps)",
    "y$ = SpaceToDepth<blocksize = 2>(x$)",
    "y$ = Reshape(x$, halves)",
    "a$ = Slice(x$, zeros, ends, axes) y$ = Add(x$, a$)",
    "a$ = Transpose<perm = [0, 1, 3, 2]>(x$) y$ = Mul(x$, a$)",
    "a$ = Slice(x$, zeros, far, axes, twos) b$ = Resize(a$, , twice) y$ = Add(x$, b$)",
    "a$ = Slice(x$, zeros, far, axes, twos) b$ = Resize(a$, , twice) y$ = Concat<axis=1>(x$, b$)",
};

static const char *random_network(struct world *world)
{
    struct buffer nodes = {.arena = test_arena()};
    int count = 1 + world_pick(world, MOST_LAYERS);

    for (int i = 0; i < count; i++) {
        for (const char *c = layers[world_pick(world, ARRAY_LEN(layers))]; *c; c++)
            buffer_puts(&nodes, *c == '$' ? formatted("%d", i) : (char[]){*c, 0});
        buffer_printf(&nodes, " x%d = Relu(y%d)\n", i + 1, i);
    }
    return model_at(17, formatted("g (float[1,2,h,w] x0) => (float[?,?,?,?] x%d) <%s> {\n%s}",
                                  count, constants, buffer_text(&nodes)));
}

static bool stretch_allows(const cJSON *stretch, int64_t size)
{
    const cJSON *residue;
    int64_t value;

    if (size < json_get_int(stretch, "min", 0) || size > json_get_int(stretch, "max", INT64_MAX))
        return false;
    cJSON_ArrayForEach (residue, json_get(stretch, "residues"))
        if (json_as_int(residue, &value) && size % json_get_int(stretch, "period", 1) == value)
            return true;
    return !json_get(stretch, "residues");
}

/* The sizes are those of the world's point. */
static bool answer_allows(struct world *world, const cJSON *answer, int point)
{
    const cJSON *item;
    bool allows = json_get_bool(answer, "satisfiable");

    cJSON_ArrayForEach (item, json_get(answer, "symbols")) {
        int64_t size = formula_read(world, json_get_text(item, "name")).values[point];
        bool is_member = !json_get(item, "allowed");
        const cJSON *stretch;

        cJSON_ArrayForEach (stretch, json_get(item, "allowed"))
            is_member |= stretch_allows(stretch, size);
        allows &= is_member;
    }
    cJSON_ArrayForEach (item, json_get(answer, "constraints"))
        allows &= formula_read(world, json_get_text(item, "expr")).values[point] != 0;
    return allows;
}

static bool check_accepts(const char *shapes)
{
    return json_get_int(call_file("check", "m.onnx", formatted("'input_shapes': %s", shapes)),
                        "errors", -1) == 0;
}

static void compare(struct world *world, const char *network)
{
    write_model("m.onnx", network);

    const cJSON *answer = call_file("sizes", "m.onnx", NULL);
    const cJSON *example = json_get(answer, "example");
    ck_assert_msg(json_get_bool(answer, "complete") || !json_get_bool(answer, "satisfiable"), "%s",
                  network);
    ck_assert_msg(!example || check_accepts(json_line(example)), "%s", network);
    if (cJSON_GetArraySize(json_get(answer, "symbols")) > 2)
        return; /* The formulas cannot read abbreviations. */
    for (int p = 0; p < PROBES; p++) {
        int64_t *point = world->points[p];
        int unit = 1 << world_pick(world, 4);

        point[1] = unit * (1 + world_pick(world, p % 2 ? 6 : 40));
        point[2] = p % 3 ? unit * (1 + world_pick(world, p % 2 ? 6 : 40)) : point[1];

        const char *shapes =
            formatted("{'x0': [1, 2, %" PRId64 ", %" PRId64 "]}", point[1], point[2]);
        if (answer_allows(world, answer, p) != check_accepts(shapes))
            ck_abort_msg("check says %d at %s of\n%s\n%s", check_accepts(shapes), shapes, network,
                         json_line(answer));
    }
}

START_TEST(sizes_and_check_agree)
{
    struct world *world = world_new(test_arena(), (uint64_t)_i);

    for (int i = 0; i < NETWORKS; i++)
        compare(world, random_network(world));
}
END_TEST

SUITE(agreement)
{
    tcase_add_loop_test(tc, sizes_and_check_agree, 0, SEEDS);
}
