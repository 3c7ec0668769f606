#include "protobuf.h"

#include "format/text/text.h"

static struct source compile(const char *name, const char *text)
{
    struct arena *arena = test_arena();
    struct model model = {
        .arena = arena, .names.arena = arena, .faults.arena = arena, .path = name};

    if (!text_compile(&model, ENCODING_TEXT, text, strlen(text)))
        ck_abort_msg("%s: %s", name, model.faults.items[0]->message);
    keep_seed("model.onnxtxt", text, strlen(text));
    return *model.source;
}

struct proto pb_compile(const char *text)
{
    struct source compiled = compile("model.onnxtxt", text);

    return (struct proto){(const char *)compiled.bytes, compiled.size};
}

void write_model(const char *name, const char *text)
{
    struct source compiled = compile(name, text);

    write_bytes(name, compiled.bytes, compiled.size);
}

struct proto pb_exported_node(const struct exported_node *node)
{
    struct proto inputs = RAW("");

    for (const char *const *input = node->inputs; *input; input++)
        inputs = JOIN(inputs, pb_text(NODE_INPUT, *input));
    return pb_nest(
        MODEL_GRAPH,
        MESSAGE(GRAPH_NODE, inputs, pb_text(NODE_OUTPUT, node->output),
                pb_text(NODE_NAME, node->name), pb_text(NODE_OP_TYPE, node->op),
                pb_text(NODE_DOC_STRING, node->doc_string),
                pb_entry(NODE_METADATA_PROPS, "pkg.torch.onnx.stack_trace", node->stack_trace),
                pb_entry(NODE_METADATA_PROPS, "pkg.torch.onnx.name_scopes", node->name_scopes)));
}

void write_exported_model(const char *name, const char *text, const struct exported_node *node)
{
    pb_write(name, JOIN(pb_compile(text), pb_exported_node(node)));
}
