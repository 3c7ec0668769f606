#include "../fix/results.h"
#include "protobuf.h"

#include "edit/edit.h"
#include "format/source.h"

static struct model *model;
static struct store *store;
static struct edit *edit;

static void begin(const char *text)
{
    model = load_text("m.onnxtxt", text, strlen(text));
    ck_assert_ptr_nonnull(model->graph);
    store = store_open(test_arena());
    edit = edit_begin(model, store);
}

/* The result's text from its graph on, with its lines joined. It has no error. */
static const char *finish(void)
{
    struct pieces *draft = pieces_new(test_arena());

    edit_finish(edit, draft);

    const struct source *source = pieces_source(draft);
    void *bytes = arena_take(test_arena(), source->size);
    source_read(test_arena(), source, 0, bytes, source->size);
    write_bytes("out.onnx", bytes, source->size);
    assert_lacks(diagnostic_lines(call_file("check", "out.onnx", NULL)), "error");
    return joined_text("out.onnx");
}

static const struct value *value(const char *name)
{
    return model_find_value(model, name);
}

START_TEST(a_replacement_inherits_names_and_what_it_replaced_goes)
{
    begin(model_at(13, "g (float[2] x) => (float[2] y) <float k = {2}, float[2] t> { [scale] t = "
                       "Mul(x, k) y = Abs(t) dead = Neg(x) }"));
    edit_replace(edit, value("t"),
                 edit_op(edit, value("t")->producer, "Add", VALUES(value("x"), value("x"))));
    assert_contains(finish(), ") { [scale] t = Add (x, x) y = Abs (t) dead = Neg (x) }");
}
END_TEST

START_TEST(outputs_keep_their_names)
{
    begin(model_at(13, "g (float x) => (float a, float b, float c) { t = Neg(x) a = Identity(t) b "
                       "= Identity(t) c = Identity(x) }"));
    ck_assert(!edit_needs_identity(edit, value("a"), value("t")));
    edit_replace(edit, value("a"), value("t"));
    ck_assert(edit_needs_identity(edit, value("b"), value("t")));
    ck_assert(edit_needs_identity(edit, value("c"), value("x")));
    edit_replace(edit, value("b"), value("t"));
    edit_replace(edit, value("c"), value("x"));
    assert_contains(
        finish(),
        "( float a, float b, float c ) { b = Neg (x) a = Identity (b) c = Identity (x) }");
}
END_TEST

START_TEST(new_nodes_that_read_the_old_value_keep_it)
{
    begin(model_at(13, "g (float x) => (float y) { t = Neg(x) y = Abs(t) }"));

    const struct node *origin = value("t")->producer;
    const struct value *wide = edit_cast(edit, origin, value("t"), DTYPE_DOUBLE);
    edit_replace(edit, value("t"), edit_cast(edit, origin, wide, DTYPE_FLOAT));
    assert_contains(finish(), "t = Neg (x) t_double = Cast <to = 11> (t) t_double_float = Cast <to "
                              "= 1> (t_double) y = Abs (t_double_float)");
}
END_TEST

START_TEST(a_subgraph_does_not_hide_its_new_operand)
{
    begin(model_at(13, "g (int64 n, float v) => (float y) { t = Identity(v) y = Loop(n, , v) <body "
                       "= b (int64 i, bool go, float v) => (bool more, float w) { more = "
                       "Identity(go) w = Add(v, t) }> }"));
    edit_replace(edit, value("t"), value("v"));
    assert_contains(
        finish(), "float v_1 ) => ( bool more, float w ) { more = Identity (go) w = Add (v_1, v)");
}
END_TEST

START_TEST(inlining_binds_attributes_and_copies_subgraphs)
{
    begin(
        "<ir_version: 10, opset_import: [\"\" : 13, \"d\" : 1]> g (float x, bool c) => (float y) "
        "{ t = d.F<a = 0.5>(x, c) y = d.F(t, c) } <domain: \"d\", opset_import: [\"\" : 13]> F <a> "
        "(p, c) => (r) { r = If(c) <then_branch = i () => (float u) { u = Elu<alpha: float = "
        "@a>(p) }, else_branch = e () => (float w) { w = Neg(p) }> }");
    for (uint32_t i = 0; i < 2; i++) {
        const struct node *call = edit_now(edit, model->graph->nodes[i]);

        edit_replace(edit, call->outputs[0],
                     edit_inline(edit, call, call->op->callee->body, inputs_of(call)).items[0]);
    }
    edit_remove_function(edit, model->functions[0]);

    const char *text = finish();
    assert_contains(text, "u = Elu <alpha = 0.5> (x)");
    assert_contains(text, "u_2 = Elu (r)");
    assert_lacks(text, "domain");
}
END_TEST

START_TEST(equal_constants_share_a_value)
{
    begin(model_at(
        13, "g (float[2] x) => (float[1,2] y) <int64[1] zero = {0}> { y = Unsqueeze(x, zero) }"));
    ck_assert_ptr_eq(edit_ints(edit, model->graph, &(int64_t){0}, 1), value("zero"));
    ck_assert_ptr_eq(edit_int(edit, model->graph, 0), edit_int(edit, model->graph, 0));
    ck_assert_ptr_ne(edit_int(edit, model->graph, 0), value("zero"));
    ck_assert_ptr_null(edit_scalar(edit, model->graph, DTYPE_INT8, 128));
    assert_contains(finish(), "< int64[1] zero = {0} >");
}
END_TEST

static void add_index(const void *data, uint64_t first, size_t count, const void *in, void *out)
{
    (void)data;
    for (size_t i = 0; i < count; i++)
        ((int64_t *)out)[i] = ((const int16_t *)in)[i] + (int64_t)(first + i);
}

START_TEST(a_recipe_can_be_read_from_any_byte)
{
    enum { COUNT = 50000, START = 13, LENGTH = COUNT * 8 - 20 };
    int16_t *ones = NEW_ARRAY(test_arena(), int16_t, COUNT);
    int64_t *want = NEW_ARRAY(test_arena(), int64_t, COUNT);
    char *got = arena_take(test_arena(), LENGTH);

    for (int i = 0; i < COUNT; i++)
        want[i] = (ones[i] = 1) + i;
    store = store_open(test_arena());

    const struct tensor *from =
        store_bytes(store, test_arena(), (struct layout){DTYPE_INT16, 1, &(int64_t){COUNT}}, ones);
    const struct tensor *to =
        store_convert(store, test_arena(), layout_as(from, DTYPE_INT64), from, add_index, NULL);
    source_read(test_arena(), to->source, to->offset + START, got, LENGTH);
    ck_assert_mem_eq(got, (char *)want + START, LENGTH);
}
END_TEST

static const struct {
    double value;
    uint16_t bits;
} halves[] = {{1, 0x3c00},    {-0.0, 0x8000}, {65519, 0x7bff},   {65520, 0x7c00},
              {2049, 0x6800}, {2051, 0x6802}, {0x1p-25, 0x0000}, {0x1.8p-24, 0x0002}};

START_TEST(rounds_to_the_nearest_even_half)
{
    const struct tensor *tensor =
        store_reals(store_open(test_arena()), test_arena(), (struct layout){.dtype = DTYPE_FLOAT16},
                    &halves[_i].value);

    ck_assert_mem_eq(tensor->bytes, &halves[_i].bits, 2);
}
END_TEST

#define FIRST_PART                                                                                 \
    JOIN(pb_tensor("w", DTYPE_FLOAT, "2"), pb_bytes(TENSOR_FLOAT_DATA, &(float){3}, 4))
#define LATER_PART pb_bytes(TENSOR_FLOAT_DATA, &(float){4}, 4)

/* Protobuf merges the parts of a message that comes twice in a field for one. */
START_TEST(a_tensor_in_two_parts_stays_whole)
{
    struct proto indices = JOIN(pb_tensor("", DTYPE_INT64, "2"), pb_int(TENSOR_INT64_DATA, 0),
                                pb_int(TENSOR_INT64_DATA, 1));
    struct proto sparse = MESSAGE(GRAPH_SPARSE_INITIALIZER, pb_nest(SPARSE_VALUES, FIRST_PART),
                                  pb_nest(SPARSE_INDICES, indices),
                                  pb_nest(SPARSE_VALUES, LATER_PART), pb_int(SPARSE_DIMS, 2));
    struct proto constant =
        MESSAGE(GRAPH_NODE, pb_text(NODE_OUTPUT, "w"), pb_text(NODE_OP_TYPE, "Constant"),
                MESSAGE(NODE_ATTRIBUTE, pb_text(ATTRIBUTE_NAME, "value"),
                        pb_int(ATTRIBUTE_TYPE, ATTR_TENSOR), pb_nest(ATTRIBUTE_T, FIRST_PART),
                        pb_nest(ATTRIBUTE_T, LATER_PART)));

    pb_write("m.onnx",
             JOIN(pb_nest(MODEL_GRAPH, _i ? constant : sparse),
                  pb_compile(model_at(
                      13, "g (float[2] x) => (float[2] y) { t = Identity(x) y = Add(t, w) }"))));
    shell("onnxlint-client fix m.onnx -o out.onnx --simplify --rename w=v");
    assert_contains(run_shell("onnxlint-client print out.onnx").out, "{3.0, 4.0}");
}
END_TEST

SUITE(edit)
{
    tcase_add_loop_test(tc, a_tensor_in_two_parts_stays_whole, 0, 2);
    tcase_add_test(tc, a_replacement_inherits_names_and_what_it_replaced_goes);
    tcase_add_test(tc, outputs_keep_their_names);
    tcase_add_test(tc, new_nodes_that_read_the_old_value_keep_it);
    tcase_add_test(tc, a_subgraph_does_not_hide_its_new_operand);
    tcase_add_test(tc, inlining_binds_attributes_and_copies_subgraphs);
    tcase_add_test(tc, equal_constants_share_a_value);
    tcase_add_test(tc, a_recipe_can_be_read_from_any_byte);
    ADD_TABLE(rounds_to_the_nearest_even_half, halves);
}
