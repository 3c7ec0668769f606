#include "harness.h"

#include "format/encode.h"
#include "format/text/text.h"

static struct source compile(const char *name, const char *text)
{
    struct arena *arena = test_arena();
    struct model model = {
        .arena = arena, .names.arena = arena, .faults.arena = arena, .path = name};

    if (!text_compile(&model, text, strlen(text)))
        ck_abort_msg("%s: %s", name, model.faults.items[0]->message);
    keep_seed("model.onnxtxt", text, strlen(text));
    return *model.source;
}

void write_model(const char *name, const char *text)
{
    struct source compiled = compile(name, text);

    write_bytes(name, compiled.bytes, compiled.size);
}

static void encode_property(struct buffer *out, const char *key, const char *value)
{
    if (!value)
        return;

    size_t entry = encode_open(out, NODE_METADATA_PROPS);
    encode_string(out, ENTRY_KEY, key);
    encode_string(out, ENTRY_VALUE, value);
    encode_close(out, entry);
}

/* A second `graph` field is merged into the first. */
void write_exported_model(const char *name, const char *text, const struct exported_node *node)
{
    struct buffer out = {.arena = test_arena()};
    struct source compiled = compile(name, text);

    buffer_append(&out, compiled.bytes, compiled.size);

    size_t graph = encode_open(&out, MODEL_GRAPH), body = encode_open(&out, GRAPH_NODE);
    for (const char *const *input = node->inputs; *input; input++)
        encode_string(&out, NODE_INPUT, *input);
    encode_string(&out, NODE_OUTPUT, node->output);
    encode_string(&out, NODE_NAME, node->name);
    encode_string(&out, NODE_OP_TYPE, node->op);
    if (node->doc_string)
        encode_string(&out, NODE_DOC_STRING, node->doc_string);
    encode_property(&out, "pkg.torch.onnx.stack_trace", node->stack_trace);
    encode_property(&out, "pkg.torch.onnx.name_scopes", node->name_scopes);
    encode_close(&out, body);
    encode_close(&out, graph);
    write_bytes(name, out.data, out.length);
}
