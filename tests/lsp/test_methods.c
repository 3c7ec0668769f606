/* The API methods behind hover and hints. */
#include "editor.h"

#include "format/fields.h"
#include "protobuf.h"

static void append_node(int line, const char *output, const char *op, const char *const *inputs)
{
    struct exported_node node = {.op = op, .output = output, .inputs = inputs};
    struct proto model;

    node.doc_string = line ? formatted("net.py(%d): forward\n", line) : NULL;
    model.data = read_file("m.onnx", &model.length);
    pb_write("m.onnx", JOIN(model, pb_exported_node(&node)));
}

START_TEST(origins_tell_a_lines_result_from_its_steps)
{
    write_model("m.onnx", model_at(17, "g (float[N,2] x) => (float[N,2] y) {}"));
    append_node(1, "sizes", "Shape", WORDS("x"));
    append_node(2, "a", "Abs", WORDS("x"));
    append_node(0, "fused", "Neg", WORDS("a"));
    append_node(2, "b", "Relu", WORDS("fused"));
    append_node(2, "c", "Relu", WORDS("b"));
    append_node(3, "y", "Reshape", WORDS("c", "sizes"));
    ck_assert_str_eq(json_line(json_get(call_file("origins", "m.onnx", NULL), "lines")),
                     "[{'file':'net.py','line':2,'tensors':[{'name':'a','op':'Abs','type':'float[N,"
                     "2]','count':1},"
                     "{'name':'b','op':'Relu','type':'float[N,2]','count':2,'result':true}]},"
                     "{'file':'net.py','line':3,'tensors':["
                     "{'name':'y','op':'Reshape','type':'float[N,2]','count':1,'result':true}]}]");
}
END_TEST

START_TEST(annotate_needs_a_text_model)
{
    write_model("m.onnx", GOOD);
    assert_contains(json_line(call_file("annotate", "m.onnx", NULL)), "only a model in the text");
    ck_assert_str_eq(
        json_line(json_get(call_text("annotate", GOOD, "'brief': true"), "marks")),
        "[{'kind':'output','range':{'line':2,'column':38,'end_line':2,'end_column':39},"
        "'type':'float[N,2]'}]");
}
END_TEST

SUITE(methods)
{
    tcase_add_test(tc, origins_tell_a_lines_result_from_its_steps);
    tcase_add_test(tc, annotate_needs_a_text_model);
}
